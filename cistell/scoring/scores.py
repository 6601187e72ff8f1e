"""The result of scoring, for programs and for people."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from cistell.scoring.metrics import Counts, Score

LABELS = {
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafe": "CEAF-e",
    "ceafm": "CEAF-m",
    "lea": "LEA",
    "blanc": "BLANC",
    "pairwise": "Pairwise",
    "rand": "Rand",
    "mentions": "Mentions",
    "semeval": "Mentions (SemEval)",
    "mor": "Mention overlap",
}


@dataclass(frozen=True)
class Scores:
    """Percentages over a corpus. Replace `documents` with a sample of them to score that sample."""

    documents: tuple[Counts, ...] = field(repr=False)  # in the key's order
    match: str
    singletons: bool = False
    zeros: str = "dependent"
    alpha: float = 0.5
    note: str | None = None

    @cached_property
    def counts(self) -> Counts:
        return sum(self.documents, Counts())

    @property
    def conll(self) -> float:
        return (self.muc.f1 + self.bcub.f1 + self.ceafe.f1) / 3

    @property
    def muc(self) -> Score:
        return self.counts.muc.score()

    @property
    def bcub(self) -> Score:
        return self.counts.bcub.score()

    @property
    def ceafe(self) -> Score:
        return self.counts.ceafe.score()

    @property
    def ceafm(self) -> Score:
        return self.counts.ceafm.score()

    @property
    def lea(self) -> Score:
        return self.counts.lea.score()

    @property
    def blanc(self) -> Score:
        return self.counts.blanc(self.alpha)

    @property
    def pairwise(self) -> Score:
        return self.counts.links.score()

    @property
    def rand(self) -> Score:
        """Where both sides have the same mentions, all three values are the Rand index."""
        return (self.counts.links + self.counts.non_links).score()

    @property
    def mentions(self) -> Score:
        return self.counts.mentions.score()

    @property
    def semeval(self) -> Score:
        return self.counts.semeval.score()

    @property
    def mor(self) -> Score:
        return self.counts.mor.score()

    def to_dict(self) -> dict[str, Any]:
        """What `--json` writes."""
        measures = {name: getattr(self, name)._asdict() for name in LABELS}
        settings = {name: getattr(self, name) for name in ("match", "singletons", "zeros", "alpha", "note")}
        return {"conll": self.conll, **measures, **settings, "documents": len(self.documents)}

    def __str__(self) -> str:
        n = len(self.documents)
        lines = [
            f"{n} document{'s' * (n != 1)}, {self.match} match, "
            f"{'with' if self.singletons else 'no'} singletons, zeros: {self.zeros}",
            *([self.note] if self.note else []),
            "",
            f"{'':18}{'Recall':>10}{'Precision':>11}{'F1':>8}",
        ]
        for name, label in LABELS.items():
            if name == "blanc" and self.alpha != 0.5:
                label += f" (alpha {self.alpha:g})"
            recall, precision, f1 = getattr(self, name)
            lines.append(f"{label:18}{recall:10.2f}{precision:11.2f}{f1:8.2f}")
        return "\n".join([*lines, "", f"{'CoNLL':39}{self.conll:8.2f}"])
