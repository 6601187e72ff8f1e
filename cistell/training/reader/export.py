"""The network as ONNX graphs, with half-precision weights."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from cistell.analysis.encoder.inputs import N_INPUTS
from cistell.training.reader.network import Network

# How much more a step along the network's own score counts than one along the other axes.
SCORE_WEIGHT = 4.0


def _context(network: Network, states: Tensor, inputs: Tensor) -> tuple[Tensor, ...]:
    return network.context(network.standardise(states), inputs)


def _spans(network: Network, context: Tensor, head: Tensor, *others: Tensor) -> tuple[Tensor, ...]:
    left, right = network.edges(context, head, *others)
    return head - left.argmax(1), head + right.argmax(1)


def _describe(network: Network, *inputs: Tensor) -> tuple[Tensor, ...]:
    vectors, attributes = network.describe(*inputs)
    return vectors, torch.stack([scores.argmax(1) for scores in attributes], dim=1)


def _place(network: Network, *inputs: Tensor) -> Tensor:
    score, point = network.pair(*inputs)
    return torch.cat([SCORE_WEIGHT * score[:, None], point @ network.axes], dim=1)


class _Part(nn.Module):
    def __init__(self, network: Network, compute: Callable[..., Any]) -> None:
        super().__init__()
        self.network, self.compute = network, compute

    def forward(self, *inputs: Tensor) -> Any:
        return self.compute(self.network, *inputs)


def export(network: Network) -> dict[str, bytes]:
    def indices(*shape: int) -> Tensor:
        return torch.zeros(shape, dtype=torch.int64)

    def vectors() -> Tensor:
        return torch.zeros(7, network.width)

    parts: dict[str, tuple[Callable[..., Any], list[Tensor]]] = {
        "context": (_context, [torch.zeros(7, len(network.mean)), indices(7, N_INPUTS)]),
        "spans": (_spans, [vectors(), *(indices(3) for _ in range(5))]),
        "describe": (_describe, [vectors(), vectors(), *(indices(3) for _ in range(5)), torch.zeros(3)]),
        "affinity": (Network.affinity, [vectors(), indices(3), indices(3, 5)]),
        "place": (_place, [vectors(), indices(3), indices(3), indices(3, len(network.code_offsets))]),
    }
    return {
        name: _halved(_traced(_Part(network, compute), inputs)) for name, (compute, inputs) in parts.items()
    }


def _traced(part: _Part, inputs: list[Tensor]) -> onnx.ModelProto:
    names = [f"input{n}" for n in range(len(inputs))]
    axes = {
        name: {axis: f"{name}_{axis}" for axis in range(x.dim())}
        for name, x in zip(names, inputs, strict=True)
    }
    file: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            part.eval(),
            tuple(inputs),
            file,
            input_names=names,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def _halved(model: onnx.ModelProto) -> bytes:
    """Store the weights in 16 bits. The runtime widens them once, when it loads the graph."""
    graph = model.graph
    for tensor in graph.initializer:
        values, name = numpy_helper.to_array(tensor), tensor.name
        if values.dtype == np.float32 and values.ndim > 1:
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=TensorProto.FLOAT))
    # The tracer's notes name the files of the machine that ran it.
    for node in graph.node:
        node.ClearField("doc_string")
    return bytes(model.SerializeToString())
