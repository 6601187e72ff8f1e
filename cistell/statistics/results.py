"""Several corpora's figures, side by side."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cistell.statistics.forms import PRONOUNS
from cistell.tables import Cell, Table, render

_SIZE = {
    "documents": "documents",
    "sentences": "sentences",
    "words": "words",
    "mentions": "mentions",
    "entities": "entities",
    "singletons": "singleton entities",
    "multi_mention_entities": "multi-mention entities",
    "mean_chain": "their mean size",
    "longest_chain": "largest entity",
}
_SHARES = {
    "mention_kinds": "Mentions by kind",
    "mention_forms": "Mentions by form",
    "mention_positions": "Mentions by place in their chain",
    "entity_sizes": "Entities by size",
    "entity_types": "Entities by type",
    "link_types": "Links by type",
    "sentences_apart": "Sentences back to the antecedent",
}


@dataclass(frozen=True)
class Statistics:
    """`corpora` has each one's figures under its name, as docs/corpora.md describes them."""

    corpora: dict[str, dict[str, Any]]

    def to_dict(self) -> dict[str, Any]:
        return {"corpora": self.corpora}

    def render(self, style: str) -> str:
        return render(self.tables(), style, "Corpus statistics")

    def __str__(self) -> str:
        return self.render("text")

    def tables(self) -> Iterator[Table]:
        corpora = self.corpora.values()
        rows = [[label, *(corpus[key] for corpus in corpora)] for key, label in _SIZE.items()]
        yield Table(["Size", *self.corpora], rows)
        for key, title in _SHARES.items():
            yield from self._shares(title, [corpus[key] for corpus in corpora], forms=key == "mention_forms")
        rows = [
            [f"{measure} in {unit}", *(corpus["distances"].get(unit, {}).get(measure) for corpus in corpora)]
            for unit in dict.fromkeys(unit for corpus in corpora for unit in corpus["distances"])
            for measure in ("mean", "median", "longest")
        ]
        if rows:
            yield Table(["Distance to the antecedent", *self.corpora], rows)
        for name in dict.fromkeys(name for corpus in corpora for name in corpus["attributes"]):
            yield from self._shares(
                f"Attribute {name}", [corpus["attributes"].get(name, {}) for corpus in corpora]
            )

    def _shares(
        self, title: str, columns: Sequence[Mapping[str, int]], forms: bool = False
    ) -> Iterator[Table]:
        """Counts, each with its percentage of the column. Nothing, if all are zero."""
        totals = [sum(column.values()) for column in columns]
        notes = []
        if forms:
            columns = [
                {"all pronouns": sum(column[form] for form in PRONOUNS), **column} for column in columns
            ]
            codes = ", ".join(corpus["language"] for corpus in self.corpora.values())
            notes = [
                f"Where a corpus does not give them, kinds and forms are estimated with word lists ({codes})."
            ]
        rows: list[list[Cell]] = []
        for label in dict.fromkeys(label for column in columns for label in column):
            rows.append([label])
            for column, total in zip(columns, totals, strict=True):
                rows[-1] += (
                    [column.get(label, 0), 100 * column.get(label, 0) / total] if total else [None, None]
                )
        if any(totals):
            yield Table([title, *(cell for name in self.corpora for cell in (name, "%"))], rows, notes=notes)
