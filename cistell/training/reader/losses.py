"""One batch through the network, along the path that inference takes, and what it gets wrong."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, from_numpy
from torch.nn.functional import binary_cross_entropy_with_logits as binary_loss
from torch.nn.functional import cross_entropy

from cistell.analysis.encoder.analyser import TRIED_FROM, sentence_reach
from cistell.analysis.encoder.anchors import LEFT, RIGHT, ZERO
from cistell.analysis.encoder.filling import PREDICTED, Spans, arranged, fill
from cistell.config import Config
from cistell.memory.space import feature_codes, likeliest
from cistell.pairs import Pairs, feature_set
from cistell.pairs.candidates import distinct, indexed, recent
from cistell.pairs.sampling import fellow_members
from cistell.training.reader.lessons import Piece
from cistell.training.reader.network import IMPOSSIBLE, N_TAGS, Layout, Network
from cistell.training.reader.states import load_states
from cistell.training.reader.targets import Targets
from cistell.words import Ints

WEIGHTS = {
    "heads": 1.0,
    "sentences": 0.5,
    "tags": 0.15,
    "arcs": 0.2,
    "edges": 0.6,
    "attributes": 0.25,
    "shortlist": 0.3,
    "ranking": 1.5,
    "pairs": 0.2,
}
FELLOWS = 2
_WITHOUT_SPEAKERS = 0.4
_MOST_TRIED = 0.45  # mentions per word, which matters while the reader still guesses
_UNKNOWN = -1


class _Reading(NamedTuple):
    """A piece as one scheme annotates it."""

    piece: Piece
    targets: Targets
    shift: int  # from the lesson's positions to the batch's


class _Mentions(NamedTuple):
    """The gold mentions and those that the reader would try, in the batch's positions."""

    reading: Ints
    first: Ints  # like `last`, -1 until it is predicted, unless the mention is gold
    last: Ints
    head: Ints
    slot: Ints
    scheme: Ints
    chain: Ints
    attributes: NDArray[Any]
    weights: NDArray[Any]

    def at(self, rows: Ints) -> "_Mentions":
        return _Mentions(*(column[rows] for column in self))


class Step:
    """The losses of one batch, each summed over it."""

    def __init__(
        self, network: Network, batch: Sequence[Piece], config: Config, random: np.random.Generator
    ) -> None:
        self.network, self.batch, self.config, self.random = network, batch, config, random
        self.losses: dict[str, Tensor] = {}
        self.offsets = np.cumsum([0, *(piece.size for piece in batch)]).tolist()
        self.readings = [
            _Reading(piece, targets, offset - piece.span[0])
            for piece, offset in zip(batch, self.offsets, strict=False)
            for targets in piece.lesson.targets
        ]

    def _add(self, name: str, loss: Tensor) -> None:
        self.losses[name] = self.losses.get(name, 0) + loss

    def _joined(self, column: str) -> NDArray[Any]:
        return np.concatenate([getattr(piece.lesson, column)[slice(*piece.span)] for piece in self.batch])

    def run(self) -> Tensor:
        context, lexical, heads, reach = self._read_words()
        chosen = [self._choose(number, heads) for number in range(len(self.readings))]
        mentions = _Mentions(*map(np.concatenate, zip(*chosen, strict=True)))
        if len(mentions.head):
            mentions = self._find_edges(mentions, context, reach, heads.detach().numpy())
            first, last, head, slot, scheme = map(from_numpy, mentions[1:6])
            score = heads.detach()[head, scheme, slot]
            vectors, attributes = self.network.describe(
                context, lexical, first, last, head, slot, scheme, score
            )
            for scores, wanted, weight in zip(
                attributes, mentions.attributes.T, mentions.weights.T, strict=True
            ):
                self._add(
                    "attributes",
                    (cross_entropy(scores, from_numpy(wanted), reduction="none") * from_numpy(weight)).sum(),
                )
            self._link(
                mentions, vectors, np.column_stack([scores.argmax(1).numpy() for scores in attributes])
            )
        return torch.stack([WEIGHTS[name] * loss.float() for name, loss in self.losses.items()]).sum()

    def _read_words(self) -> tuple[Tensor, Tensor, Tensor, tuple[Ints, Ints]]:
        lengths = np.concatenate(
            [np.diff(piece.lesson.edges[piece.first : piece.stop + 1]) for piece in self.batch]
        )
        paths = [path for piece in self.batch for path in piece.lesson.states[piece.first : piece.stop]]
        states = from_numpy(
            np.concatenate([load_states(*stored) for stored in zip(paths, lengths, strict=True)])
        )
        states = self.network.standardise(states.float()).to(
            torch.bfloat16 if torch.is_autocast_enabled("cpu") else torch.float32
        )
        inputs = from_numpy(self._joined("inputs"))
        context, lexical, heads, openings = self.network.context(states, inputs, Layout(from_numpy(lengths)))
        opens = self._joined("opens")
        # A text that came without sentences was cut by a rough rule, which is not worth learning.
        known = np.repeat(
            [not piece.lesson.targets[0].partial for piece in self.batch], np.diff(self.offsets)
        )
        self._add(
            "sentences",
            binary_loss(openings, from_numpy(opens).float(), from_numpy(known).float(), reduction="sum"),
        )
        opens[np.cumsum(lengths)[:-1]] = True
        reach = sentence_reach(opens)
        for piece, offset in zip(self.batch, self.offsets, strict=False):
            self._parse(
                piece,
                context[offset : offset + piece.size],
                [edge[offset : offset + piece.size] - offset for edge in reach],
            )
        return context, lexical, heads, reach

    def _parse(self, piece: Piece, context: Tensor, reach: list[Ints]) -> None:
        if piece.lesson.syntax is None:
            return
        wanted = from_numpy(piece.lesson.syntax[slice(*piece.span)])
        tags = self.network.tags(context).float().view(-1, N_TAGS)
        self._add("tags", cross_entropy(tags, wanted[:, :2].flatten(), reduction="sum"))
        # Each scheme asks in its own way, since corpora differ in which word heads a phrase.
        offered, *asked = self.network.arcs(context).chunk(
            self.network.asker_scheme.num_embeddings + 1, dim=1
        )
        at = torch.arange(piece.size)[:, None] + torch.arange(-LEFT, LEFT + 1)
        allowed = (at >= from_numpy(reach[0])[:, None]) & (at <= from_numpy(reach[1])[:, None])
        scores = (
            (asked[piece.lesson.targets[0].scheme] @ offered.T).gather(1, at.clamp(0, piece.size - 1)).float()
        )
        right = allowed & (at + piece.span[0] == wanted[:, 2:])
        self._add("arcs", _choice_loss(torch.where(allowed, scores / 4, IMPOSSIBLE), right))

    def _choose(self, number: int, heads: Tensor) -> _Mentions:
        piece, targets, shift = self.readings[number]
        start, end = piece.span
        scores = heads[start + shift : end + shift, targets.scheme]
        gold = np.full(scores.shape, -1)
        rows = np.flatnonzero((targets.head >= start) & (targets.head < end))
        gold[targets.head[rows] - start, targets.slot[rows]] = rows
        odds = scores.detach().numpy()
        tried = odds > max(
            TRIED_FROM, np.quantile(odds, 1 - _MOST_TRIED / odds.shape[1]) if odds.size > 100 else -np.inf
        )
        if targets.partial:
            return self._labelled_by_region(number, *np.nonzero(tried))
        marked = None if targets.marked is None else from_numpy(targets.marked[start:end, None]).float()
        self._add("heads", binary_loss(scores, from_numpy(gold >= 0).float(), marked, reduction="sum"))
        word, slot = np.nonzero(tried | (gold >= 0))
        row = gold[word, slot]
        first, last = (
            np.append(np.clip(edge, start, end - 1) + shift, -1)[row]
            for edge in (targets.first, targets.last)
        )
        chain = np.where(
            row >= 0, np.append(targets.chain, 0)[row], targets.chain.max(initial=0) + 1 + np.arange(len(row))
        )
        attributes, weights = (
            np.pad(each, ((0, 1), (0, 0)))[row] for each in (targets.attributes, targets.weights)
        )
        return _Mentions(
            0 * row + number,
            first,
            last,
            word + start + shift,
            slot,
            0 * row + targets.scheme,
            chain,
            attributes,
            weights,
        )

    def _labelled_by_region(self, number: int, word: Ints, slot: Ints) -> _Mentions:
        """Where only some names and pronouns are marked, a mention takes the chain of the words at its head."""
        piece, targets, shift = self.readings[number]
        chain_at = np.full(len(piece.lesson.opens), _UNKNOWN)
        for first, last, chain in zip(targets.first, targets.last, targets.chain, strict=True):
            chain_at[first : last + 1] = chain
        head = word + piece.span[0]
        chain, none = np.where(slot == 0, chain_at[head], _UNKNOWN), np.full(len(head), -1)
        unlabelled = np.zeros((len(head), len(PREDICTED)), dtype=np.int64)
        return _Mentions(
            none + 1 + number,
            none,
            none,
            head + shift,
            slot,
            none + 1 + targets.scheme,
            chain,
            unlabelled,
            unlabelled * 0.0,
        )

    def _find_edges(
        self, mentions: _Mentions, context: Tensor, reach: tuple[Ints, Ints], heads: NDArray[Any]
    ) -> _Mentions:
        """The mentions with all their spans, each reading's in the order of baskets."""
        head, gold = mentions.head, mentions.first >= 0
        asked = [
            from_numpy(column)
            for column in (head, mentions.slot, mentions.scheme, reach[0][head], reach[1][head])
        ]
        scores = self.network.edges(context, *asked)
        for side, wanted, size in zip(
            scores, (head - mentions.first, mentions.last - head), (LEFT, RIGHT), strict=True
        ):
            right = from_numpy(gold[:, None] & (wanted[:, None] == np.arange(size))) & (side > IMPOSSIBLE)
            self._add("edges", _choice_loss(side, right))
        zero = mentions.slot == ZERO
        first = np.where(gold, mentions.first, head - scores[0].argmax(1).numpy() * ~zero)
        last = np.where(gold, mentions.last, head + scores[1].argmax(1).numpy() * ~zero)
        apart = mentions.reading * len(context)
        standing = np.where(gold, np.inf, heads[head, mentions.scheme, mentions.slot])
        return mentions._replace(first=first, last=last).at(
            arranged(Spans(first + apart, last + apart, head, zero), standing)
        )

    def _link(self, mentions: _Mentions, vectors: Tensor, predicted: Ints) -> None:
        rows = np.arange(len(mentions.head))
        earlier = recent(
            rows, max(min(self.config.growth.window or len(rows), np.bincount(mentions.reading).max()), 1)
        )
        earlier[mentions.reading[earlier] != mentions.reading[:, None]] = -1
        affinity = self.network.affinity(vectors, from_numpy(rows), from_numpy(earlier.clip(min=0)))
        known, right = _labels(mentions.chain, earlier)
        self._add("shortlist", _choice_loss(torch.where(known, affinity, IMPOSSIBLE), right))
        shortlist = likeliest(earlier, affinity.detach().numpy(), self.config.reader.shortlist)
        bounds = np.searchsorted(mentions.reading, np.arange(len(self.readings) + 1))
        parts = [self._pairs(mentions, predicted, shortlist, a, b) for a, b in pairwise(bounds) if b > a]
        earlier = np.concatenate([matrix for matrix, _ in parts])
        known, right = _labels(mentions.chain, earlier)
        m2, column = np.nonzero(earlier >= 0)
        codes = from_numpy(np.concatenate([codes for _, codes in parts]))
        scores, _ = self.network.pair(vectors, from_numpy(earlier[m2, column]), from_numpy(m2), codes)
        self._add("pairs", binary_loss(scores, right[known].float(), reduction="sum"))
        matrix = torch.full(earlier.shape, IMPOSSIBLE).masked_scatter(known, scores)[:, :-FELLOWS]
        right = right[:, :-FELLOWS]
        new = ~right.any(dim=1, keepdim=True)
        self._add(
            "ranking", _choice_loss(torch.cat([0 * new, matrix], dim=1), torch.cat([new, right], dim=1))
        )

    def _pairs(
        self, mentions: _Mentions, predicted: Ints, shortlist: Ints, start: int, stop: int
    ) -> tuple[Ints, Ints]:
        """For one reading's mentions: the earlier ones whose relation to each is known, and those pairs' features."""
        piece, _, shift = self.readings[mentions.reading[start]]
        words = piece.lesson.unvoiced if self.random.random() < _WITHOUT_SPEAKERS else piece.lesson.words
        first, last, head = (words.spoken[column[start:stop] - shift] for column in mentions[1:4])
        spans = Spans(first, last + 1, head, mentions.slot[start:stop] == ZERO)
        baskets = fill(words, spans, predicted[start:stop])
        chains = mentions.chain[start:stop]
        earlier = distinct(np.hstack([np.maximum(shortlist[start:stop] - start, -1), indexed(baskets)]))
        earlier = np.pad(
            earlier, ((0, 0), (shortlist.shape[1] + 16 - earlier.shape[1], 0)), constant_values=-1
        )
        earlier = np.hstack([earlier, fellow_members(earlier, chains, FELLOWS, self.random)])
        earlier[(chains[earlier] == _UNKNOWN) | (chains[:, None] == _UNKNOWN)] = -1
        m2, column = np.nonzero(earlier >= 0)
        codes = feature_codes(
            feature_set(self.config.memory.features), Pairs(baskets, earlier[m2, column], m2)
        )
        return np.where(earlier < 0, -1, earlier + start), codes


def _labels(chains: Ints, earlier: Ints) -> tuple[Tensor, Tensor]:
    """Which pairs have a known relation, and which are coreferent."""
    known = (earlier >= 0) & (chains[earlier] != _UNKNOWN) & (chains[:, None] != _UNKNOWN)
    return from_numpy(known), from_numpy(known & (chains[earlier] == chains[:, None]))


def _choice_loss(scores: Tensor, right: Tensor) -> Tensor:
    """Minus the log-likelihood of choosing any right column, over the rows that have one."""
    loss = scores.logsumexp(dim=1) - torch.where(right, scores, IMPOSSIBLE).logsumexp(dim=1)
    return (loss * right.any(dim=1)).sum()
