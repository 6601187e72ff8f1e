"""What an explanation holds, and how it reads."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from cistell.explaining.wording import basket_in_words, printable, quoted

Attributes = Mapping[str, str | int | None]

_WIDTH = 100
_SHOWN = 3
_STEPS_SHOWN = 6
_SERIOUS = 0.005  # a lower vote would read 0.00


class Verdict(StrEnum):
    LINKED = "linked"
    LINKED_THROUGH = "linked-through"
    NOT_A_MENTION = "not-a-mention"
    NOT_A_CANDIDATE = "not-a-candidate"
    BELOW_THRESHOLD = "below-threshold"
    VETOED = "vetoed"
    RIVAL = "rival"
    TOO_FAR = "too-far"
    TOO_FEW_MATCHES = "too-few-matches"
    CUT = "cut"
    BASELINE = "baseline"
    JOINED_BY_RULE = "joined-by-rule"
    PARTED_BY_RULE = "parted-by-rule"
    SAME_PARTY = "same-party"
    OTHER_PARTY = "other-party"


@dataclass(frozen=True)
class Basket:
    text: str
    start: int
    end: int
    attributes: Attributes

    def __str__(self) -> str:
        return f"{quoted(self.text)} ({self.start}-{self.end})"


@dataclass(frozen=True)
class Source:
    """Where one of a user's examples came from. Examples and documents are counted from 1, in the order taught."""

    example: int
    document: int
    spans: tuple[tuple[int, int], ...]
    title: str | None = None  # this and the quotation only if the text was kept
    quote: str | None = None

    def __str__(self) -> str:
        title = f" ({printable(self.title)})" if self.title else ""
        spans = " and ".join(f"{start}-{end}" for start, end in self.spans)
        return f"your example {self.example}, document {self.document}{title}, characters {spans}"


@dataclass(frozen=True)
class Voter:
    """A stored pair. A pair's vote is the sum, over its voters, of `weight * coreferent / pairs`."""

    weight: float  # its share of the whole vote
    coreferent: int  # of the training pairs that it stands for
    pairs: int
    distance: float
    features: Mapping[str, str | int]
    differences: tuple[str, ...]  # from the pair that it votes on, in words
    baskets: tuple[Attributes, ...] = ()  # the overlap memory stores none
    source: Source | None = None  # None for a shipped precedent

    def lines(self) -> Iterator[str]:
        said = f"{self.coreferent:,} of {self.pairs:,} linked"
        said = ("linked" if self.coreferent else "not linked") if self.source else said
        about = [str(self.source)] if self.source else []
        about += [printable(self.source.quote)] if self.source and self.source.quote else []
        about += [" + ".join(map(basket_in_words, self.baskets))] if self.baskets else []
        if not self.baskets:
            about.append("but " + "; ".join(self.differences) if self.differences else "the same features")
        for number, line in enumerate(about):
            yield _wrapped(f"  {self.weight:4.0%}  {said}" if number == 0 else "", line, 30)


@dataclass(frozen=True)
class Step:
    """A link that growth made: `mention` joined the grown basket of `antecedent`."""

    antecedent: Basket
    mention: Basket
    vote: float | None
    confidence: float | None


@dataclass(frozen=True)
class Rival:
    """A grown basket that the later mention could have joined, by the member with the highest vote."""

    member: Basket
    vote: float
    members: int  # that were candidates
    support: float | None  # the sum of their odds, which pooled growth compares
    chosen: bool
    veto: str | None

    def __str__(self) -> str:
        notes = [f"support {self.support:.2f} from {self.members} members"] if self.support else []
        notes = notes * (self.members > 1) + ["chosen"] * self.chosen
        notes += [f"ruled out by the {self.veto} veto"] if self.veto else []
        return ", ".join([f"  {self.vote:.2f}  {self.member}", *notes])


@dataclass(frozen=True)
class Veto:
    name: str
    member: Basket  # of the grown basket, whose claim clashes


@dataclass(frozen=True)
class Explanation:
    """Print it to read it. `first` is the earlier mention, and all else is about the decision for `second`."""

    verdict: Verdict
    reason: str
    strategy: str
    threshold: float | None = None
    first: Basket | None = None
    second: Basket | None = None
    vote: float | None = None  # None if the memory was never asked about this pair
    features: Mapping[str, str | int] | None = None
    features_in_words: tuple[str, ...] = ()
    voters: tuple[Voter, ...] = ()  # heaviest first
    rivals: tuple[Rival, ...] = ()  # strongest first
    veto: Veto | None = None
    path: tuple[Step, ...] = ()  # the links between the two, if growth joined them

    @property
    def linked(self) -> bool:
        return self.verdict in (
            Verdict.LINKED,
            Verdict.LINKED_THROUGH,
            Verdict.JOINED_BY_RULE,
            Verdict.SAME_PARTY,
        )

    def to_dict(self) -> dict[str, Any]:
        return {"linked": self.linked, **asdict(self), "verdict": self.verdict.value}

    def __str__(self) -> str:
        opening = _wrapped("", f"{'Linked' if self.linked else 'Not linked'}: {self.reason}", 0)
        sections = ([opening], self._pair(), self._path(), self._voters(), self._rivals())
        return "\n\n".join(filter(None, map("\n".join, sections)))

    def _pair(self) -> Iterator[str]:
        for basket in filter(None, (self.first, self.second)):
            yield f"  {basket}: {basket_in_words(basket.attributes)}"
        if self.features_in_words:
            yield _wrapped("  The pair:", "; ".join(self.features_in_words), 12)

    def _path(self) -> Iterator[str]:
        if len(self.path) > 1:
            yield "The links between them:"
            lines = [
                f"  {'' if step.vote is None else f'{step.vote:.2f}  '}{step.mention} joined {step.antecedent}"
                for step in self.path
            ]
            if len(lines) > _STEPS_SHOWN + 1:
                lines[_STEPS_SHOWN // 2 : -_STEPS_SHOWN // 2] = [f"  and {len(lines) - _STEPS_SHOWN:,} more"]
            yield from lines

    def _voters(self) -> Iterator[str]:
        if self.voters:
            yield f"The vote on this pair is {self.vote:.2f}. The nearest stored pairs, by their share of it:"
            shown = _SHOWN + (len(self.voters) == _SHOWN + 1)
            for voter in self.voters[:shown]:
                yield from voter.lines()
            if rest := self.voters[shown:]:
                weight = sum(voter.weight for voter in rest)
                vote = sum(voter.weight * voter.coreferent / voter.pairs for voter in rest) / (weight or 1)
                yield f"  {weight:4.0%}  {len(rest):,} more, which together vote {vote:.2f}"

    def _rivals(self) -> Iterator[str]:
        serious = [r for n, r in enumerate(self.rivals) if r.chosen or (n < _SHOWN and r.vote >= _SERIOUS)]
        if serious and self.second:
            yield f"Other entities that {quoted(self.second.text)} could have joined, by their best vote:"
            yield from map(str, serious)


def _wrapped(label: str, text: str, indent: int) -> str:
    opening = f"{label} ".ljust(indent) if indent else ""
    return textwrap.fill(
        text, _WIDTH, initial_indent=opening, subsequent_indent=" " * indent, break_on_hyphens=False
    )
