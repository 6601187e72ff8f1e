"""Reading the reason for a link, or for its absence, from what growth did."""

from collections.abc import Iterator

import numpy as np

from cistell.baskets import Baskets
from cistell.explaining.explanation import Basket, Explanation, Rival, Step, Verdict, Veto
from cistell.explaining.naming import words_of
from cistell.explaining.voters import voters
from cistell.explaining.wording import attributes, notable, quoted, values
from cistell.growth import Evidence
from cistell.growth.confidence import confidence
from cistell.growth.pooled import odds
from cistell.growth.vetoes import claims
from cistell.memory.space import DESCRIBED
from cistell.pairs import Pairs, feature_matrix, feature_set
from cistell.resolver import Resolver

Reason = tuple[Verdict, str]


class Decisions:
    """One document's growth, with the votes that it rested on."""

    def __init__(self, resolver: Resolver, baskets: Baskets) -> None:
        self.resolver, self.baskets, self.growth = resolver, baskets, resolver.config.growth
        self.evidence = Evidence(baskets, resolver.memory)
        self.links = resolver.grow(self.evidence)
        self.entity = self.links.entities()
        calibration = resolver.model.calibration.get(resolver.config.scheme)
        self.sure = confidence(self.evidence, self.links, self.growth.window, calibration)
        self.pooled = self.growth.strategy == "pooled"
        self.claimed = claims(baskets, self.growth.vetoes) if self.pooled else {}

    def of_mention(self, row: int) -> Explanation:
        """Why a mention joined its antecedent, or did not even join its best candidate."""
        votes = self._votes(row)
        if self.links.antecedent[row] >= 0 or votes:
            joined = int(self.links.antecedent[row])
            return self.of_pair(joined if joined >= 0 else max(votes, key=votes.__getitem__), row, alone=True)
        verdict = Verdict.BASELINE if self.links.vote is None else Verdict.NOT_A_CANDIDATE
        why = (
            "it had no candidates"
            if row == 0 or self.links.vote is not None
            else "the baseline's rule found none"
        )
        reason = f"{self._name(row)} joined no earlier mention, as {why}.{self._followers(row)}"
        return Explanation(verdict, reason, self.growth.strategy, second=self.basket(row))

    def of_pair(self, m1: int, m2: int, *, alone: bool = False) -> Explanation:
        together = self.entity[m1] == self.entity[m2]
        path = tuple(map(self._step, self._path(m1, m2))) if together else ()
        verdict, reason = self._joined(m1, m2, path) if together else self._apart(m1, m2)
        if alone and not together:
            reason = f"{self._name(m2)} joined no earlier mention. Of its best candidate: {reason}"
            reason += self._followers(m2)
        known = verdict, reason, self.growth.strategy
        first, second = self.basket(m1), self.basket(m2)
        if self.links.vote is None:
            return Explanation(*known, first=first, second=second, path=path)
        pair, model = Pairs(self.baskets, np.array([m1]), np.array([m2])), self.resolver.model
        features = feature_set(model.config.memory.features)
        found = values(features, feature_matrix(features, pair)[0])
        vote = self._votes(m2).get(m1, self.evidence.further.get((m1, m2), (None,))[0])
        return Explanation(
            *known,
            threshold=self.growth.threshold,
            first=first,
            second=second,
            vote=vote,
            features=found,
            features_in_words=notable(features, found),
            voters=() if vote is None else voters(model, self.evidence.memory, pair),
            rivals=tuple(rival for grown, rival in self._offers(m2).items() if grown != self.entity[m1]),
            veto=self._veto(self.entity[m1], m2),
            path=path,
        )

    def _joined(self, m1: int, m2: int, path: tuple[Step, ...]) -> Reason:
        for step in path:
            if step.confidence is not None and step.confidence < self.growth.min_confidence:
                return Verdict.CUT, (
                    f"{step.mention} joined {step.antecedent}, but that link was cut: its confidence of "
                    f"{step.confidence:.2f} is below min-confidence, {self.growth.min_confidence:g}."
                )
        if len(path) > 1:
            between = self.basket(self.links.antecedent[m2])
            more = f" and {len(path) - 2:,} more" if len(path) > 2 else ""
            return Verdict.LINKED_THROUGH, (
                f"{self._name(m2)} is in one entity with {self._name(m1)} through another mention, {between}{more}."
            )
        if ruling := self.links.ruled.get(m2):
            return (
                Verdict.JOINED_BY_RULE,
                f"{self._name(m2)} joined {self._name(m1)} by the {ruling.rule} rule.",
            )
        how = f"by the rule of the baseline {self.growth.strategy}."
        if path[0].vote is not None:
            how = f"with a vote of {path[0].vote:.2f}, above the threshold of {self.growth.threshold:g}"
            how += f" (confidence {path[0].confidence:.2f})."
        return Verdict.LINKED, f"{self._name(m2)} joined {self._name(m1)} {how}"

    def _apart(self, m1: int, m2: int) -> Reason:
        if self.links.vote is None:
            return Verdict.BASELINE, f"the rule of the baseline {self.growth.strategy} does not join them."
        if members := self.links.members.get(m2):
            listed = " and ".join(str(self.basket(member)) for member in members)
            return Verdict.PARTED_BY_RULE, f"{self._name(m2)} is a group, whose members are {listed}."
        if ruling := self.links.ruled.get(m2):
            other = self.links.antecedent[m2]
            done = f"joined it to {self.basket(other)}" if other >= 0 else "keeps it apart"
            return (
                Verdict.PARTED_BY_RULE,
                f"whatever the votes on {self._name(m2)}, the {ruling.rule} rule {done}.",
            )
        if self.baskets.supplied is not None and self.baskets.supplied[[m1, m2]].any():
            return (
                Verdict.PARTED_BY_RULE,
                "one of them was found by a rule, and only rules link such a mention.",
            )
        verdict, reason = self._refusal(m1, m2)
        if verdict != Verdict.RIVAL and (other := self.links.antecedent[m2]) >= 0:
            cut = self.sure is not None and self.sure[m2] < self.growth.min_confidence
            reason += f" {self._name(m2)} joined {self.basket(other)} instead"
            reason += ", by a link that min-confidence cut." if cut else "."
        return verdict, reason

    def _refusal(self, m1: int, m2: int) -> Reason:
        """Why m2 did not join the grown basket of m1."""
        votes, threshold, grown = self._votes(m2), self.growth.threshold, self.entity[m1]
        first, second, offer = self._name(m1), self._name(m2), self._offers(m2).get(grown)
        above = f"above the threshold of {threshold:g}"
        if offer is None or offer.vote <= threshold:
            if m1 in votes:
                verdict = Verdict.BELOW_THRESHOLD
                reason = f"the vote for {first} and {second} is {votes[m1]:.2f}, not {above}."
            else:
                verdict, reason = Verdict.NOT_A_CANDIDATE, f"{first} was never a candidate for {second}: "
                far = 0 < self.growth.window < m2 - m1
                reason += (
                    f"it is {m2 - m1:,} mentions back, and the window is {self.growth.window}."
                    if far
                    else "it did not make the shortlist of the likeliest antecedents."
                )
            if offer and offer.member != self.basket(m1):
                reason += f" The best vote in its entity, for {offer.member}, is only {offer.vote:.2f}."
            if veto := self._veto(grown, m2):
                reason += f" The {veto.name} veto would also forbid it."
            return verdict, reason
        passed = f"the vote for {offer.member} and {second} is {offer.vote:.2f}, {above}, but"
        if offer.member != self.basket(m1):
            passed = f"{first} is in one entity with {offer.member}; {passed}"
        if veto := self._veto(grown, m2):
            return Verdict.VETOED, (
                f"{passed} the {veto.name} veto keeps {second} out of an entity that holds {veto.member}."
            )
        verdict, why = self._outdone(grown, m2, offer)
        return verdict, f"{passed} {why}"

    def _outdone(self, grown: int, row: int, offer: Rival) -> Reason:
        """Why a grown basket that had a match and no veto was not joined."""
        chosen, strategy = self.links.antecedent[row], self.growth.strategy
        if self.pooled:
            if (rival := self._offers(row).get(self.entity[chosen]) if chosen >= 0 else None) is None:
                return Verdict.PARTED_BY_RULE, "a rule has since moved one of them."
            support = rival.support
            return Verdict.RIVAL, (
                f"the entity of {self.basket(chosen)} had more support: {support:.2f} against {offer.support:.2f}."
            )
        tried = [self.entity[match] for match in self._matches(row)]
        if grown not in tried:
            return Verdict.TOO_FAR, f"{strategy} needs a stored pair nearer than {self.growth.distance:g}."
        if chosen >= 0 and tried.index(self.entity[chosen]) < tried.index(grown):
            order = (
                "the highest vote" if strategy == "best" else f"the first match going {self.growth.direction}"
            )
            return Verdict.RIVAL, f"{strategy} takes {order}, which was {self.basket(chosen)}."
        needed = self.growth.matches or "all"
        return (
            Verdict.TOO_FEW_MATCHES,
            f"{strategy} needs {needed} of that entity's members to match, and fewer do.",
        )

    def _matches(self, row: int) -> list[int]:
        """The candidates that match, in the order in which the thesis's strategies try them."""
        growth, (m1, m2, vote, distance) = self.growth, self.evidence.candidates(self.growth.window)
        near = distance < (growth.distance if growth.strategy == "super-strong" else np.inf)
        at = np.flatnonzero((m2 == row) & (vote > growth.threshold) & near)
        at = at if growth.direction == "forward" else at[::-1]
        return m1[at[np.argsort(-vote[at], kind="stable")] if growth.strategy == "best" else at].tolist()

    def _votes(self, row: int) -> dict[int, float]:
        if self.links.vote is None:
            return {}
        m1, m2, vote, _ = self.evidence.candidates(self.growth.window)
        at = slice(*np.searchsorted(m2, [row, row + 1]))
        return dict(zip(m1[at].tolist(), vote[at].tolist(), strict=True))

    def _offers(self, row: int) -> dict[int, Rival]:
        """The grown baskets that had a member among a mention's candidates, best vote first."""
        ballots: dict[int, list[tuple[float, int]]] = {}
        for member, vote in self._votes(row).items():
            ballots.setdefault(int(self.entity[member]), []).append((vote, member))
        offers = {}
        for grown, votes in sorted(ballots.items(), key=lambda item: max(item[1]), reverse=True):
            (vote, member), veto = max(votes), self._veto(grown, row)
            support = float(odds(np.array(votes)[:, 0]).sum()) if self.pooled else None
            chosen = bool(self.entity[row] == grown)
            offers[grown] = Rival(
                self.basket(member), vote, len(votes), support, chosen, veto.name if veto else None
            )
        return offers

    def _veto(self, grown: int, row: int) -> Veto | None:
        own = dict(self.claimed.get(row, ()))
        for member in np.flatnonzero(self.entity[:row] == grown).tolist() if own else ():
            for subject, value in self.claimed.get(member, ()):
                if own.get(subject, value) != value:
                    return Veto(subject[0], self.basket(member))
        return None

    def _path(self, m1: int, m2: int) -> Iterator[int]:
        """The mentions whose links lead from two members of one entity back to where they meet."""
        while m1 != m2:
            m1, m2 = sorted((m1, m2))
            yield m2
            m2 = int(self.links.antecedent[m2])

    def _step(self, row: int) -> Step:
        numbers = (None if column is None else float(column[row]) for column in (self.links.vote, self.sure))
        return Step(self.basket(self.links.antecedent[row]), self.basket(row), *numbers)

    def _followers(self, row: int) -> str:
        kept = True if self.sure is None else self.sure >= self.growth.min_confidence
        later = np.flatnonzero((self.links.antecedent == row) & kept)
        return f" It opens an entity, which {self.basket(later[0])} joined." if len(later) else ""

    def basket(self, row: int) -> Basket:
        mention, codes = self.baskets.mention(row), [getattr(self.baskets, name)[row] for name in DESCRIBED]
        return Basket(words_of(self.baskets, row), mention.start, mention.end, attributes(codes))

    def _name(self, row: int) -> str:
        return quoted(words_of(self.baskets, row))
