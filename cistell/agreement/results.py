"""An agreement study's figures, and their tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from cistell.agreement.alignment import Text
from cistell.agreement.disagreements import Disagreement, disagreements
from cistell.agreement.measures import Figures, on_chains, on_pairs, on_properties
from cistell.agreement.properties import users
from cistell.tables import Cell, Table, render

LISTED = 20
_DIGITS = 3
_DISTANCES = {
    "passonneau": "Passonneau",
    "jaccard": "Jaccard",
    "dice": "Dice",
    "masi": "MASI",
    "hanapin_product": "HANAPIN product",
}


@dataclass(frozen=True)
class Agreement:
    """The fields are those of the JSON, which docs/corpora.md describes. An undefined coefficient is None."""

    annotators: list[str]
    documents: int
    match: str
    exclusive: bool
    pairs: list[Figures]
    chains: dict[str, Figures] = field(repr=False)
    properties: dict[str, Figures] = field(repr=False)
    not_compared: list[str]
    disagreements: list[Disagreement] = field(repr=False)
    listed: int | None = LISTED  # how many of them plain text shows

    @classmethod
    def of(cls, names: list[str], texts: Sequence[Text], match: str, exclusive: bool) -> "Agreement":
        given = users(texts)
        using = {property: who for property, who in given.items() if len(who) > 1}
        return cls(
            names,
            len(texts),
            match,
            exclusive,
            list(on_pairs(names, texts, exclusive)),
            {scope: on_chains(texts, exclusive, shared=scope == "shared") for scope in ("all", "shared")},
            on_properties(names, texts, using),
            [property for property in given if property not in using],
            [found for text in texts for found in disagreements(text, using)],
        )

    def to_dict(self) -> dict[str, Any]:
        data = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "listed"}
        return data | {"disagreements": [found._asdict() for found in self.disagreements]}

    def render(self, style: str) -> str:
        listed = self.listed if style == "text" else None
        tables = self._markables(), self._chains(), self._properties(), self._disagreements(listed)
        return render([table for table in tables if table.rows], style, "Agreement")

    def __str__(self) -> str:
        return self.render("text")

    def _markables(self) -> Table:
        header = "First", "Second", "Documents", "By first", "By second", "By both", "Agreement"
        rows: list[list[Cell]] = [
            [*pair["annotators"], pair["documents"], *pair["marked"], pair["both"], pair["agreement"]]
            for pair in self.pairs
        ]
        extras = {
            "With heads": [pair["with_heads"] for pair in self.pairs],
            "α (MASI)": [pair["alpha"]["masi"] if len(self.pairs) > 1 else None for pair in self.pairs],
        }
        extras = {name: cells for name, cells in extras.items() if any(cell is not None for cell in cells)}
        rows = [[*row, *(cells[n] for cells in extras.values())] for n, row in enumerate(rows)]
        return Table([*header, *extras], rows, f"Markables ({self.match} match)", digits=_DIGITS)

    def _chains(self) -> Table:
        everything, shared = scopes = self.chains["all"], self.chains["shared"]
        rows = [
            [label, *(scope[key][name] for scope in scopes for key in ("alpha", "mean_of_documents"))]
            for name, label in _DISTANCES.items()
        ]
        notes = [
            f"All: the {everything['markables']:,} that anyone marked; one that an annotator left unmarked is "
            f"their singleton. Shared: the {shared['markables']:,} that everyone marked.",
            "The HANAPIN product is Passonneau's distance times Jaccard's. It is more lenient than MASI.",
        ]
        header = "Distance", "All markables", "Mean of documents", "Shared markables", "Mean of documents"
        title = f"Chains: Krippendorff's α{', each markable left out of its own' if self.exclusive else ''}"
        return Table(header, rows, title, notes, _DIGITS)

    def _properties(self) -> Table:
        keys = "markables", "observed", "expected", "cohen", "pooled", "fleiss"
        rows = [[name, *(figures[key] for key in keys)] for name, figures in self.properties.items()]
        notes = []
        if len(self.pairs) > 1:
            notes.append("Cohen's κ and the pooled κ are means over the pairs of annotators.")
        if any(None in row for row in rows):
            notes.append("A κ is undefined where only one value is ever given.")
        if self.not_compared:
            notes.append(f"Given by one annotator only, and not compared: {', '.join(self.not_compared)}.")
        header = "Property", "Markables", "P(A)", "P(E)", "Cohen's κ", "Pooled κ", "Fleiss's κ"
        return Table(header, rows, "Link types and attributes", notes, _DIGITS)

    def _disagreements(self, listed: int | None) -> Table:
        rows = [
            [d.document, f"{d.start}–{d.end}", d.text, d.about, *map(d.values.get, self.annotators)]
            for d in self.disagreements[:listed]
        ]
        rest = len(self.disagreements) - len(rows)
        notes = (
            [f"And {rest:,} more. List them with --all, or write a page with -o FILE.html."] if rest else []
        )
        header = "Document", "Characters", "Markable", "About", *self.annotators
        return Table(header, rows, f"Disagreements: {len(self.disagreements):,}", notes)
