"""What a comparison found, for programs and for people."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from cistell.comparison import plots
from cistell.comparison.measures import AnyScores, PairScores, counts, figures, labels, setting
from cistell.comparison.trials import Trial, label
from cistell.comparison.uncertainty import CHANGE, Estimate, Resampling, change, holm, method
from cistell.tables import Cell, Table, page, render


class Row(NamedTuple):
    name: str
    scores: AnyScores


class Section:
    """Rows that were scored on the same documents by the same measures. The first is the one to beat."""

    def __init__(
        self, rows: Mapping[str, AnyScores], corpus: str, resampling: Resampling, folds: list[list[int]]
    ) -> None:
        self.rows, self.corpus = rows, corpus
        self.first, *others = rows
        self.labels = labels(rows[self.first])
        self.main = list(self.labels)[-1]
        self.of_pairs = isinstance(rows[self.first], PairScores)
        self.estimates = {name: resampling.estimates(scores) for name, scores in rows.items()}
        self.differences = {name: resampling.differences(rows[name], rows[self.first]) for name in others}
        self.significant = dict(
            zip(others, holm([self.differences[n][self.main] for n in others]), strict=True)
        )
        self.folds = {name: _by_fold(scores, folds) for name, scores in rows.items()} if folds else {}

    @cached_property
    def ranks(self) -> dict[str, dict[str, int]]:
        """Each row's place by each measure. Rows whose figures look alike share the better place."""
        shown = np.array([[round(each.value, 2) for each in row.values()] for row in self.estimates.values()])
        places = 1 + (shown[None] > shown[:, None]).sum(axis=1)
        return {
            name: dict(zip(self.labels, row, strict=True))
            for name, row in zip(self.rows, places.tolist(), strict=True)
        }

    @property
    def rankings_differ(self) -> bool:
        """Whether one measure puts a row above another, and another measure below it."""
        gaps = ([a[m] - b[m] for m in a] for a, b in combinations(self.ranks.values(), 2))
        # That precision and recall pull apart is no news.
        return not self.of_pairs and any(min(gap) < 0 < max(gap) for gap in gaps)

    def details(self, name: str) -> dict[str, Any]:
        against = {
            "row": self.first,
            "significant": self.significant.get(name),
            **{measure: each.to_dict() for measure, each in self.differences.get(name, {}).items()},
        }
        return {
            **({"corpus": self.corpus} if self.corpus else {}),
            "intervals": {measure: [each.low, each.high] for measure, each in self.estimates[name].items()},
            "against": against if name in self.differences else None,
            "ranks": self.ranks[name],
            **({"folds": self.folds[name]} if self.folds else {}),
        }

    def tables(self) -> list[Table]:
        return [self._figures(), self._uncertainty(), *([self._ranks()] if self.rankings_differ else [])]

    def plots(self, trials: Mapping[str, Trial]) -> Iterator[str]:
        main = {name: row[self.main] for name, row in self.estimates.items()}
        yield plots.intervals(f"{self.labels[self.main]}, with 95% intervals", main, main[self.first].value)
        if 1 < len(main) <= plots.MOST_LINES and not self.of_pairs:
            series = {name: [each.value for each in row.values()] for name, row in self.estimates.items()}
            yield plots.lines(
                "F1 by each measure: lines cross where rankings differ", [*self.labels.values()], series
            )
        for swept, steps, curves in _curves({name: trials[name] for name in main}, main):
            yield plots.lines(f"{self.labels[self.main]} against {swept}", steps, curves)

    def _figures(self) -> Table:
        settings = [setting(scores) for scores in self.rows.values()]
        alike = len(set(settings)) == 1
        rows: list[list[Cell]] = [
            [name, *(each.value for each in row.values()), *([] if alike else [own])]
            for (name, row), own in zip(self.estimates.items(), settings, strict=True)
        ]
        title = ["Pair classification" if self.of_pairs else "F1", settings[0] * alike, self.corpus]
        title.append(f"{len(self.folds[self.first])} folds pooled" if self.folds else "")
        notes = dict.fromkeys(
            note for scores in self.rows.values() if (note := getattr(scores, "note", None))
        )
        return Table(
            ["", *self.labels.values(), *[""] * (not alike)], rows, ", ".join(filter(None, title)), [*notes]
        )

    def _uncertainty(self) -> Table:
        header = ["", self.labels[self.main], "from", "to", *["SD of folds"] * bool(self.folds)]
        notes, rows = method(len(self.rows[self.first].documents)), []
        for name, estimates in self.estimates.items():
            row: list[Cell] = [name, *estimates[self.main][:3]]
            if self.folds:
                row.append(float(np.std(self.folds[name], ddof=1)))
            if self.differences:
                gap = self.differences.get(name, {}).get(self.main)
                row += change(gap, significant=self.significant.get(name, False))
            rows.append(row)
        if not self.differences:
            return Table(header, rows, "Uncertainty", notes)
        notes.append(
            "p is from a paired randomisation test. A star: significant at 5%, after Holm's correction."
        )
        return Table([*header, *CHANGE], rows, f"Uncertainty, and differences from {self.first}", notes)

    def _ranks(self) -> Table:
        rows: list[list[Cell]] = [[name, *places.values()] for name, places in self.ranks.items()]
        return Table(["", *self.labels.values()], rows, "The measures rank the rows differently")


class Comparison(list[Row]):
    """A row for each config and swept value, in the order given. Its `str` is the tables."""

    def __init__(
        self,
        rows: Sequence[Row],
        trials: Mapping[str, Trial],
        resampling: Resampling,
        corpora: Mapping[str, str],
        folds: list[list[int]],
    ) -> None:
        super().__init__(rows)
        self.trials, self._resampling, self._corpora, self._folds = trials, resampling, corpora, folds

    @cached_property
    def sections(self) -> list[Section]:
        groups: dict[tuple[str, type], dict[str, AnyScores]] = {}
        for name, scores in self:
            groups.setdefault((self._corpora[name], type(scores)), {})[name] = scores
        return [Section(rows, corpus, self._resampling, self._folds) for (corpus, _), rows in groups.items()]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` writes."""
        details = {name: section.details(name) for section in self.sections for name in section.rows}
        return {
            name: scores.to_dict() | {"sweep": dict(self.trials[name].varied)} | details[name]
            for name, scores in self
        }

    def render(self, style: str) -> str:
        """As text, csv, markdown, latex or html."""
        if style == "csv":
            rows = [{"name": name, **dict(_flat(row))} for name, row in self.to_dict().items()]
            header = list(dict.fromkeys(column for row in rows for column in row))
            return Table(header, [[row.get(column) for column in header] for row in rows]).csv()
        if style == "html":
            parts = ((*(table.html() for table in s.tables()), *s.plots(self.trials)) for s in self.sections)
            return page("Comparison", [part for section in parts for part in section])
        return render([table for section in self.sections for table in section.tables()], style)

    def __str__(self) -> str:
        return self.render("text")


def _by_fold(scores: AnyScores, folds: list[list[int]]) -> list[float]:
    documents = counts(scores)
    return figures(scores, np.array([documents[fold].sum(axis=0) for fold in folds]))[:, -1].tolist()


def _curves(
    trials: Mapping[str, Trial], main: Mapping[str, Estimate]
) -> Iterator[tuple[str, list[str], dict[str, list[float]]]]:
    """For each numeric setting that a config sweeps: its values, and a curve for each choice of the others."""
    points: dict[tuple[str, str], dict[str, dict[float, float]]] = {}
    for name, trial in trials.items():
        for swept, value in trial.varied.items():
            if type(value) in (int, float):
                others = label(trial.origin, {k: v for k, v in trial.varied.items() if k != swept})
                points.setdefault((trial.origin, swept), {}).setdefault(others, {})[value] = main[name].value
    for (_, swept), curves in points.items():
        steps = sorted(set.intersection(*map(set, curves.values())))
        if steps and len(curves) <= plots.MOST_LINES:
            yield (
                swept,
                [f"{step:g}" for step in steps],
                {name: [c[step] for step in steps] for name, c in curves.items()},
            )


def _flat(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Cell]]:
    for key, value in row.items():
        if prefix == "intervals.":
            yield from zip((f"{key}.low", f"{key}.high"), value, strict=True)
        elif key == "folds":
            yield from ((f"fold.{number}", figure) for number, figure in enumerate(value, 1))
        elif isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        elif value is not None:
            yield prefix + key, "+".join(map(str, value)) if isinstance(value, list | tuple) else value
