"""The training loop, which can be interrupted and resumed."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from cistell.analysis.encoder.anchors import WIDE
from cistell.config import Config
from cistell.files import atomically
from cistell.pairs import feature_set
from cistell.progress import progress
from cistell.training.reader.lessons import Lesson, batches
from cistell.training.reader.losses import Step
from cistell.training.reader.network import Network
from cistell.training.reader.states import load_states

log = logging.getLogger("cistell")

# A small corpus needs more passes, or the network has barely moved when they end.
_FEWEST_STEPS = 400
_WARM_UP = 0.04
_SAVES = 40


def _new_network(lessons: Sequence[Lesson], config: Config, n_schemes: int) -> Network:
    drawn = lessons[:: len(lessons) // 200 + 1]
    states = np.concatenate([load_states(lesson.states[0], lesson.edges[1]) for lesson in drawn]).astype(
        np.float32
    )
    n_slots = 1 + max(int(each.slot.max(initial=WIDE)) for lesson in lessons for each in lesson.targets)
    network = Network(states.shape[1], n_schemes, n_slots, feature_set(config.memory.features), config.reader)
    network.mean.copy_(torch.from_numpy(states.mean(axis=0)))
    network.scale.copy_(torch.from_numpy(1 / (states.std(axis=0) + 1e-3)))
    return network


def fit(
    lessons: Sequence[Lesson], config: Config, n_schemes: int, saved: Path, report: Callable[[Network], str]
) -> Network:
    """The network with its weights averaged over the last steps. Its state is kept in `saved` as it goes."""
    torch.manual_seed(config.seed)
    network = _new_network(lessons, config, n_schemes)
    n_batches = max(len(batches(lessons, np.random.default_rng(config.seed))), 1)
    epochs = max(config.reader.epochs, math.ceil(_FEWEST_STEPS / n_batches))
    averaged = AveragedModel(
        network, multi_avg_fn=get_ema_multi_avg_fn(1 - min(10 / (epochs * n_batches), 0.1))
    )
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    mean_network = cast(Network, averaged.module)
    parts: dict[str, Any] = {"network": network, "averaged": averaged, "optimiser": optimiser}
    done = 0
    if saved.exists():
        state = torch.load(saved, weights_only=True)
        for name, part in parts.items():
            part.load_state_dict(state[name])
        done = state["epochs"]
        log.info("Resuming after epoch %d of %d.", done, epochs)
    fast_halves = torch.cpu._is_avx512_bf16_supported()
    for epoch in range(done, epochs):
        began, total = time.monotonic(), 0.0
        # Seeded by epoch, so that a resumed run ends as an unbroken one does.
        random = np.random.default_rng([config.seed, epoch])
        torch.manual_seed(int(random.integers(2**31)))
        dealt = batches(lessons, random)
        network.train()
        for number, batch in enumerate(progress(dealt, f"Epoch {epoch + 1} of {epochs}", unit="batch")):
            elapsed = (epoch + (number + 1) / len(dealt)) / epochs
            optimiser.param_groups[0]["lr"] = config.reader.rate * min(elapsed / _WARM_UP, 1.05 - elapsed)
            with torch.autocast("cpu", torch.bfloat16, enabled=fast_halves):
                loss = Step(network, batch, config, random).run()
            optimiser.zero_grad()
            (loss / 1000).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimiser.step()
            averaged.update_parameters(network)
            total += loss.item() / sum(piece.size for piece in batch) / len(dealt)
        if (epoch + 1) % math.ceil(epochs / _SAVES) == 0:
            with atomically(saved) as draft:
                torch.save(
                    {"epochs": epoch + 1} | {name: part.state_dict() for name, part in parts.items()}, draft
                )
            seconds = time.monotonic() - began
            log.info(
                "Epoch %d of %d: loss %.3f in %.0f s%s",
                epoch + 1,
                epochs,
                total,
                seconds,
                report(mean_network),
            )
    return mean_network.eval()
