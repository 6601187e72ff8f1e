"""The reader and the pair network. Each method that inference needs is exported as a graph."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, relu

from cistell.analysis.encoder.anchors import LEFT, RIGHT
from cistell.analysis.encoder.filling import PREDICTED
from cistell.analysis.encoder.inputs import N_CODES, N_INPUTS
from cistell.config import ReaderSettings
from cistell.memory.space import n_codes
from cistell.pairs import Feature

IMPOSSIBLE = -1e4
N_AXES = 12
N_TAGS = 128
_POINTER = 96
_AFFINITY = 64
_CODE = 6
_POINT = 48
_FARTHEST = 256
_POOL = 1 << 24


def _embedding(count: int, width: int) -> nn.Embedding:
    embedding = nn.Embedding(count, width)
    nn.init.normal_(embedding.weight, std=0.1)
    return embedding


class _Dropout(nn.Module):
    """Dropout whose mask is cut from a fixed pool: on a CPU, drawing one costs more than the layer after it."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate
        pool = (torch.rand(_POOL) >= rate) / (1 - rate)
        self.pools = {torch.float32: pool, torch.bfloat16: pool.bfloat16()}

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or 2 * x.numel() > _POOL:
            return dropout(x, self.rate, self.training)
        start = int(torch.randint(_POOL - x.numel(), ()))
        return x * self.pools[x.dtype][start : start + x.numel()].view(x.shape)


class Layout:
    """How to lay the words of several windows side by side for an LSTM, in both directions, and back again."""

    def __init__(self, lengths: Tensor) -> None:
        ends = lengths.cumsum(0)
        # Rounded up, since the LSTM kernel is compiled anew for each length.
        steps = torch.arange(-(-int(lengths.max()) // 16) * 16)[:, None]
        self.grids = (
            (ends - lengths + steps).clamp(max=ends - 1),
            (ends - 1 - steps).clamp(min=ends - lengths),
        )
        window = torch.repeat_interleave(torch.arange(len(lengths)), lengths)
        from_end = ends[window] - 1 - torch.arange(len(window))
        self.places = (
            (lengths[window] - 1 - from_end) * len(lengths) + window,
            from_end * len(lengths) + window,
        )

    def run(self, lstm: nn.Module, x: Tensor, direction: int) -> Tensor:
        grid = self.grids[direction]
        output = lstm(x.index_select(0, grid.flatten()).view(*grid.shape, -1))[0]
        return output.flatten(0, 1).index_select(0, self.places[direction])


class _Recurrent(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.directions = nn.ModuleList(nn.LSTM(width, width // 2) for _ in range(2))

    def forward(self, x: Tensor, layout: Layout | None) -> Tensor:
        if layout:
            return torch.cat([layout.run(lstm, x, n) for n, lstm in enumerate(self.directions)], dim=1)
        forwards, backwards = self.directions
        return torch.cat([forwards(x[:, None])[0], backwards(x.flip(0)[:, None])[0].flip(0)], dim=2)[:, 0]


class Network(nn.Module):
    mean: Tensor
    scale: Tensor
    axes: Tensor
    input_offsets: Tensor
    code_offsets: Tensor
    code_sums: Tensor

    def __init__(
        self,
        n_states: int,
        n_schemes: int,
        n_slots: int,
        features: Sequence[Feature],
        settings: ReaderSettings,
    ) -> None:
        super().__init__()
        width = self.width = settings.width // 4 * 4
        self.drop = _Dropout(settings.dropout)
        self.drop_lightly = _Dropout(settings.dropout / 2)
        self.register_buffer("mean", torch.zeros(n_states))
        self.register_buffer("scale", torch.ones(n_states))
        self.register_buffer("input_offsets", torch.arange(N_INPUTS) * N_CODES)
        self.states = nn.Linear(n_states, width)
        self.input_codes = _embedding(N_INPUTS * N_CODES, 8)
        self.inputs = nn.Linear(N_INPUTS * 8, width)
        self.recurrent = nn.ModuleList(_Recurrent(width) for _ in range(settings.depth))
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(settings.depth + 1))
        self.word = nn.Linear(width, width)
        # The slots for what all schemes share, those of each scheme, and the start of a sentence.
        self.word_outputs = nn.Linear(width, n_slots * (1 + n_schemes) + 1)

        self.asker = nn.Linear(width, width)
        self.asker_slot, self.asker_scheme = _embedding(n_slots, width), _embedding(n_schemes, width)
        self.questions = nn.Linear(width, 2 * _POINTER + LEFT + RIGHT)
        self.edge = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 2 * _POINTER))

        self.mention = nn.Linear(5 * width + 1, width)
        self.mention_slot, self.mention_scheme = _embedding(n_slots, width), _embedding(n_schemes, width)
        self.mention_length = _embedding(12, width)
        self.attributes = nn.Linear(width, sum(PREDICTED.values()))

        self.affinities = nn.Linear(width, 2 * _AFFINITY)
        self.nearness = nn.Linear(width, 2)
        self._build_pair_network(features, width * 3 // 4, width // 2)

        # Used in training only: tags and arcs teach the reader some syntax.
        self.tags = nn.Linear(width, 2 * N_TAGS)
        self.arcs = nn.Sequential(
            nn.Linear(width, width), nn.ReLU(), nn.Linear(width, (n_schemes + 1) * _AFFINITY)
        )

    def _build_pair_network(self, features: Sequence[Feature], hidden: int, product: int) -> None:
        sizes = [n_codes(feature) for feature in features]
        self.register_buffer("code_offsets", torch.tensor([0, *accumulate(sizes)][:-1]))
        # A step of a number adds to the steps below it, so one that training never met acts like its neighbour.
        blocks = [
            torch.ones(n, n).tril() if f.numeric else torch.eye(n)
            for f, n in zip(features, sizes, strict=True)
        ]
        self.register_buffer("code_sums", torch.block_diag(*blocks), persistent=False)
        self.codes = nn.Parameter(
            torch.randn(sum(sizes), _CODE) * 0.3 * (self.code_sums.sum(1, keepdim=True) == 1)
        )
        self.sides = nn.ModuleList(nn.Linear(self.width, hidden + product) for _ in range(2))
        self.joint = nn.Linear(product + _CODE * len(sizes), hidden)
        self.point = nn.Linear(hidden, _POINT)
        self.score = nn.Linear(_POINT, 1)
        self.register_buffer("axes", torch.zeros(_POINT, N_AXES))

    def standardise(self, states: Tensor) -> Tensor:
        return (states - self.mean) * self.scale

    def context(self, states: Tensor, inputs: Tensor, layout: Layout | None = None) -> tuple[Tensor, ...]:
        """For each word: its vector in context and by itself, its log-odds of heading a mention in each scheme
        and slot, and those of opening a sentence."""
        codes = self.input_codes(inputs + self.input_offsets).flatten(1)
        lexical = self.norms[0](self.states(self.drop(states)) + self.inputs(codes))
        context = lexical
        for layer, norm in zip(self.recurrent, list(self.norms)[1:], strict=True):
            context = norm(context + 2 * layer(self.drop(context), layout))
        context = self.drop_lightly(context)
        outputs = self.word_outputs(relu(self.word(context))).float()
        n_schemes, n_slots = self.asker_scheme.num_embeddings, self.asker_slot.num_embeddings
        heads = outputs[:, None, :n_slots] + outputs[:, n_slots:-1].reshape(-1, n_schemes, n_slots)
        return context, lexical, heads, outputs[:, -1]

    def edges(
        self, context: Tensor, head: Tensor, slot: Tensor, scheme: Tensor, lowest: Tensor, highest: Tensor
    ) -> list[Tensor]:
        """Scores for how many words before its head a mention starts, and how many after it it ends."""
        asker = self.asker(context.index_select(0, head)) + self.asker_slot(slot) + self.asker_scheme(scheme)
        questions = self.questions(relu(asker)).split([_POINTER, _POINTER, LEFT, RIGHT], dim=1)
        places = head[:, None] - torch.arange(LEFT), head[:, None] + torch.arange(RIGHT)
        scores = []
        for side, (answers, at) in enumerate(
            zip(self.edge(context).split(_POINTER, dim=1), places, strict=True)
        ):
            allowed = (at >= lowest[:, None]) & (at <= highest[:, None])
            fit = (questions[side] @ answers.T).gather(1, torch.where(allowed, at, head[:, None]))
            scores.append(torch.where(allowed, fit.float() / 4 + questions[2 + side].float(), IMPOSSIBLE))
        return scores

    def describe(
        self,
        context: Tensor,
        lexical: Tensor,
        first: Tensor,
        last: Tensor,
        head: Tensor,
        slot: Tensor,
        scheme: Tensor,
        score: Tensor,
    ) -> tuple[Tensor, Sequence[Tensor]]:
        """Each mention's vector, and scores for the values of each of its attributes."""
        sums = lexical.float().cumsum(0)
        total = sums.index_select(0, last) - sums.index_select(0, first) + lexical.index_select(0, first)
        content = total / (last - first + 1).clamp(min=1)[:, None]
        parts = [
            *(context.index_select(0, at) for at in (head, first, last)),
            lexical.index_select(0, head),
            content,
        ]
        parts.append(score.clamp(-4, 4)[:, None])
        vectors = self.mention(
            self.drop_lightly(torch.cat([part.to(context.dtype) for part in parts], dim=1))
        )
        length = self.mention_length((last - first).clamp(0, 11))
        vectors = relu(vectors + self.mention_slot(slot) + self.mention_scheme(scheme) + length)
        return vectors, self.attributes(vectors).float().split(list(PREDICTED.values()), dim=1)

    def affinity(self, vectors: Tensor, rows: Tensor, earlier: Tensor) -> Tensor:
        """A cheap guess at how likely each earlier mention is as the antecedent of its row's."""
        asked, offered = self.affinities(vectors).split(_AFFINITY, dim=1)
        fit = (asked.index_select(0, rows) @ offered.T).gather(1, earlier).float()
        distance = (rows[:, None] - earlier).clamp(1, _FARTHEST).float()
        slopes = self.nearness(vectors.index_select(0, rows)).float()
        return fit / 4 - (slopes[:, :1] + 1) * distance.log() - slopes[:, 1:] * distance / 64

    def pair(self, vectors: Tensor, m1: Tensor, m2: Tensor, codes: Tensor) -> tuple[Tensor, Tensor]:
        """Each pair's score against a new entity's 0, and the layer that it is read from."""
        vectors = self.drop_lightly(vectors)
        sizes = [self.joint.out_features, self.width // 2]
        (own1, factor1), (own2, factor2) = (
            [part.contiguous().index_select(0, at) for part in side(vectors).split(sizes, dim=1)]
            for side, at in zip(self.sides, (m1, m2), strict=True)
        )
        table = (self.code_sums @ self.codes).float()
        symbols = table.index_select(0, (codes + self.code_offsets).flatten()).reshape(
            -1, _CODE * len(self.code_offsets)
        )
        hidden = relu(own1 + own2 + self.joint(torch.cat([factor1 * factor2, symbols.to(own1.dtype)], dim=1)))
        point = relu(self.point(self.drop_lightly(hidden)))
        return self.score(point)[:, 0].float(), point
