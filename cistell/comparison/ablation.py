"""What each feature is worth: alone, when left out, and when added to the better ones (thesis, 3.4.2)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cistell.comparison import plots
from cistell.comparison.bench import Bench
from cistell.comparison.measures import AnyScores, labels, setting
from cistell.comparison.running import benches, prepared
from cistell.comparison.trials import ENTITIES, Trial, trials
from cistell.comparison.uncertainty import CHANGE, LEVEL, Estimate, Resampling, change, holm, method, p_value
from cistell.config import Config
from cistell.document import Document
from cistell.errors import CistellError, unknown
from cistell.growth import STRATEGIES
from cistell.pairs import feature_set
from cistell.progress import progress
from cistell.tables import Cell, Table, page, render

STUDIES = ("gain-ratio", "leave-one-out", "forward")
_ALL = "(none)"


class Step(NamedTuple):
    """The scores with one feature left out, or added."""

    feature: str
    scores: AnyScores
    difference: dict[str, Estimate]  # by measure; empty where there is nothing to differ from
    significant: bool = False
    kept: bool = True

    @property
    def gap(self) -> Estimate | None:
        return self.difference.get(list(labels(self.scores))[-1])


@dataclass
class Ablation:
    """A study that was not asked for is empty. The first step of `leave_one_out` has every feature."""

    resampling: Resampling
    gain_ratio: dict[str, Estimate] = field(default_factory=dict)  # best first
    leave_one_out: list[Step] = field(default_factory=list)  # most missed first
    forward: list[Step] = field(default_factory=list)

    @property
    def selected(self) -> list[str]:
        return [step.feature for step in self.forward if step.kept]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` writes."""

        def entry(step: Step) -> dict[str, Any]:
            difference = {measure: each.to_dict() for measure, each in step.difference.items()}
            found = {"feature": step.feature, "difference": difference, "significant": step.significant}
            return found | step.scores.to_dict()

        studies = {
            "gain_ratio": [{"feature": name, **each.to_dict()} for name, each in self.gain_ratio.items()],
            "all_features": self.leave_one_out and self.leave_one_out[0].scores.to_dict(),
            "leave_one_out": [entry(step) for step in self.leave_one_out[1:]],
            "forward": [entry(step) | {"kept": step.kept} for step in self.forward],
            "selected": self.selected,
        }
        return {name: study for name, study in studies.items() if study}

    def render(self, style: str) -> str:
        """As text, csv, markdown, latex or html."""
        tables, figures = zip(*self._parts(), strict=True)
        if style == "html":
            return page(
                "Ablation",
                [part for t, plot in zip(tables, figures, strict=True) for part in (t.html(), plot)],
            )
        return self._flat().csv() if style == "csv" else render(tables, style)

    def __str__(self) -> str:
        return self.render("text")

    def _parts(self) -> Iterator[tuple[Table, str]]:
        if self.gain_ratio:
            rows: list[list[Cell]] = [
                [name, *each[:3], p_value(each.p)] for name, each in self.gain_ratio.items()
            ]
            note = "Intervals are 95%, by bootstrap over the training documents. p tests the lead over the next row."
            table = Table(["Feature", "Gain ratio", "from", "to", "p"], rows, "Gain ratio", [note], 4)
            yield table, plots.intervals("Gain ratio, with 95% intervals", self.gain_ratio, 0)
        if steps := self.leave_one_out:
            note = "A star: significant at 5% in a paired randomisation test, after Holm's correction."
            gaps = {step.feature: step.gap for step in steps if step.gap}
            yield (
                self._table("Left out", steps, note),
                plots.intervals("The change without each feature", gaps, 0),
            )
        if steps := self.forward:
            note = (
                "Each row is tested against the last that was kept, by paired randomisation. A star: significant at "
                "5%. The selection saw the test set, so its score is too hopeful."
            )
            main = {step.feature: [*self.resampling.estimates(step.scores).values()][-1] for step in steps}
            yield self._table("Added", steps, note), plots.intervals("The score as features are added", main)

    def _table(self, what: str, steps: list[Step], note: str) -> Table:
        first, adding = steps[0].scores, steps is self.forward
        rows: list[list[Cell]] = [
            [
                step.feature,
                *(each.value for each in self.resampling.estimates(step.scores).values()),
                *change(step.gap, significant=step.significant),
                *[None if step.kept else "dropped"] * adding,
            ]
            for step in steps
        ]
        title = f"{'Forward selection' if adding else 'Leave one out'}, {setting(first)}"
        header = [what, *labels(first).values(), *CHANGE, *[""] * adding]
        return Table(header, rows, title, [*method(len(first.documents)), note])

    def _flat(self) -> Table:
        """Every study in one table, a figure a row."""
        rows: list[list[Cell]] = [
            ["gain-ratio", name, "gain_ratio", *each[:3], None, None, None, each.p, None, None]
            for name, each in self.gain_ratio.items()
        ]
        for study, steps in zip(STUDIES[1:], (self.leave_one_out, self.forward), strict=True):
            for step in steps:
                for measure, each in self.resampling.estimates(step.scores).items():
                    gap = step.difference.get(measure)
                    significant = step.significant if gap and gap is step.gap else None
                    kept = step.kept if steps is self.forward else None
                    rows.append(
                        [study, step.feature, measure, *each[:3], *(gap or [None] * 4), significant, kept]
                    )
        header = "study feature measure value low high difference difference.low difference.high p significant kept"
        return Table(header.split(), rows)


def ablate(
    config: Config | Trial | str | Path,
    train: Iterable[Document] | None = None,
    test: Iterable[Document] | None = None,
    *,
    studies: Sequence[str] = STUDIES,
    test_on: str = "representative",
    **scoring: Any,
) -> Ablation:
    """Study the config's features on these documents or, given none, on the corpora that it lists.

    `test_on` is a kind of pairs to classify, or `entities`, which are scored with the options of `cistell.score`.
    """
    trial = config if isinstance(config, Trial) else only(trials(config, test_on=test_on))
    features = _checked(trial, studies)
    bench = next(benches(trial.config, prepared(trial.config, train, test), scoring, {}))
    found = Ablation(Resampling(trial.config.seed))

    @cache
    def scores(*chosen: str) -> AnyScores:
        in_order = [name for name in features if name in chosen]
        return bench.scores(replace(trial, config=trial.config.updated({"memory": {"features": in_order}})))

    ranking = _gain_ratios(bench, trial, found.resampling)
    if "gain-ratio" in studies:
        found.gain_ratio = ranking
    if "leave-one-out" in studies:
        found.leave_one_out = _leave_one_out([*ranking], scores, found.resampling)
    if "forward" in studies:
        found.forward = _forward([*ranking], scores, found.resampling)
    return found


def only(rows: list[Trial]) -> Trial:
    if len(rows) > 1:
        raise CistellError(
            f"The config {rows[0].origin!r} sweeps {', '.join(rows[0].varied)}. Give each setting one value to ablate."
        )
    return rows[0]


def _checked(trial: Trial, studies: Sequence[str]) -> list[str]:
    config = trial.config
    for study in studies or [""]:
        if study not in STUDIES:
            raise unknown("study", study, STUDIES)
    features = [each.name for each in feature_set(config.memory.features)]
    if config.analyser.name != "syntax":
        fault = "its reader is trained with its features. Use a config such as classic, or sweep them in `compare`"
    elif not 1 < len(set(features)) == len(features):
        fault = "it needs two features or more, each named once"
    elif trial.test_on == ENTITIES and not STRATEGIES[config.growth.strategy].needs_memory:
        fault = f"{config.growth.strategy} uses no features. Choose a strategy that does"
    else:
        return features
    raise CistellError(f"The config {config.name!r} cannot be ablated: {fault}.")


def _gain_ratios(bench: Bench, trial: Trial, resampling: Resampling) -> dict[str, Estimate]:
    """The memory's own weights, best first."""
    from cistell.memory.instances import binned, gain_ratio

    instances, classes = bench.training_set(trial)
    sizes = [len(coreferent) for _, coreferent in bench.training_sample(trial).documents]
    document = np.repeat(np.arange(len(sizes)), sizes)
    weights = []
    for each, column in zip(feature_set(trial.config.memory.features), instances.T, strict=True):
        codes = binned(np.searchsorted(np.unique(column), column), numeric=each.numeric)
        cells = 2 * (int(codes.max()) + 1)
        tables = np.bincount(document * cells + 2 * codes + classes, minlength=len(sizes) * cells).reshape(
            -1, cells
        )
        totals = np.vstack([tables.sum(axis=0), resampling.totals(tables.astype(float))])
        by_value = totals.reshape(len(totals), -1, 2)
        weights.append((each.name, gain_ratio(by_value.sum(axis=2), by_value.sum(axis=1), totals)))
    weights.sort(key=lambda weight: -weight[1][0])
    ranking = {}
    for (name, own), following in zip(weights, [*weights[1:], None], strict=True):
        p = following and min(2 * (1 + int((own[1:] <= following[1][1:]).sum())) / len(own), 1.0)
        ranking[name] = Estimate.of(own[0], own[1:], p or None)
    return ranking


def _leave_one_out(
    features: list[str], scores: Callable[..., AnyScores], resampling: Resampling
) -> list[Step]:
    whole, steps = scores(*features), []
    for name in progress(features, "Leaving out", unit="feature"):
        without = scores(*(other for other in features if other != name))
        steps.append(Step(name, without, resampling.differences(without, whole)))
    passed = holm([step.gap for step in steps if step.gap])
    steps = [step._replace(significant=flag) for step, flag in zip(steps, passed, strict=True)]
    return [Step(_ALL, whole, {}), *sorted(steps, key=lambda step: step.gap.value if step.gap else 0)]


def _forward(ranking: list[str], scores: Callable[..., AnyScores], resampling: Resampling) -> list[Step]:
    """Features join in the order of their gain ratio. One that lowers the score significantly is dropped."""
    kept, steps = ranking[:1], [Step(ranking[0], scores(ranking[0]), {})]
    for name in progress(ranking[1:], "Adding", unit="feature"):
        step = Step(name, scores(*kept, name), resampling.differences(scores(*kept, name), scores(*kept)))
        if step.gap and (step.gap.p or 1) < LEVEL:
            step = step._replace(significant=True, kept=step.gap.value > 0)
        kept += [name] * step.kept
        steps.append(step)
    return steps
