"""The lower layers of a BERT or RoBERTa checkpoint, as an int8 ONNX graph for one window of subwords."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

# Seven bits: processors without VNNI add pairs of 8-bit products in 16 bits, and full weights overflow there.
_WEIGHT_RANGE = 63


class _Graph:
    def __init__(self, tensors: Mapping[str, NDArray[Any]], epsilon: float) -> None:
        self.tensors = tensors
        self.epsilon = epsilon
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        self.nodes.append(helper.make_node(kind, names, [f"n{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def fused(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        return self.op(kind, *inputs, domain="com.microsoft", **attributes)

    def linear(self, x: str, name: str, *, by_row: bool = False) -> str:
        weight, bias = self.tensors[f"{name}.weight"].T, self.tensors[f"{name}.bias"]
        scale = np.maximum(np.abs(weight).max(axis=0), 1e-8) / _WEIGHT_RANGE
        quantised = np.ascontiguousarray(np.round(weight / scale), dtype=np.int8)
        if not by_row:
            return self.fused("DynamicQuantizeMatMul", x, quantised, scale, "", bias)
        # A few subwords have huge activations here, and one scale for the window would flatten all the others.
        peak = self.op("ReduceMax", self.op("Abs", x), axes=[2])
        product = self.fused("DynamicQuantizeMatMul", self.op("Div", x, peak), quantised, scale)
        return self.op("Add", self.op("Mul", product, peak), bias)

    def add_and_norm(self, x: str, skip: str, name: str) -> str:
        gain, bias = self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]
        return self.op("LayerNormalization", self.op("Add", x, skip), gain, bias, epsilon=self.epsilon)

    def layer(self, x: str, name: str, heads: int) -> str:
        parts = [self.linear(x, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = self.fused("MultiHeadAttention", *parts, num_heads=heads)
        attended = self.linear(attended, f"{name}.attention.output.dense")
        x = self.add_and_norm(attended, x, f"{name}.attention.output.LayerNorm")
        inner = self.fused("FastGelu", self.linear(x, f"{name}.intermediate.dense"))
        outer = self.linear(inner, f"{name}.output.dense", by_row=True)
        return self.add_and_norm(outer, x, f"{name}.output.LayerNorm")


def build_graph(checkpoint: Mapping[str, NDArray[Any]], layers: Sequence[int], heads: int) -> onnx.ModelProto:
    """Map `ids` to `states`: the chosen layers side by side, averaged over each word's `first` and `last` subword.

    Layer 0 is the embeddings.
    """
    roberta = any(name.startswith("roberta.") for name in checkpoint)
    tensors = {
        name.removeprefix("roberta.").removeprefix("bert."): value for name, value in checkpoint.items()
    }
    graph = _Graph(tensors, 1e-5 if roberta else 1e-12)
    table = tensors["embeddings.word_embeddings.weight"].astype(np.float16)
    # RoBERTa's positions start after the padding index.
    places = tensors["embeddings.position_embeddings.weight"][2 if roberta else 0 :]
    places = places + tensors["embeddings.token_type_embeddings.weight"][0]
    axis = np.array([0])
    subwords = graph.op("Cast", graph.op("Gather", table, "ids"), to=TensorProto.FLOAT)
    positions = graph.op("Slice", places, axis, graph.op("Shape", "ids"))
    batched = [graph.op("Unsqueeze", x, axis) for x in (subwords, positions)]
    states = [graph.add_and_norm(batched[0], batched[1], "embeddings.LayerNorm")]
    for index in range(max(layers)):
        states.append(graph.layer(states[-1], f"encoder.layer.{index}", heads))
    joined = graph.op("Squeeze", graph.op("Concat", *(states[index] for index in layers), axis=2), axis)
    edges = graph.op("Add", graph.op("Gather", joined, "first"), graph.op("Gather", joined, "last"))
    graph.op("Mul", edges, np.array(0.5, dtype=np.float32))
    graph.nodes[-1].output[0] = "states"
    sizes = {"ids": "subwords", "first": "words", "last": "words"}
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [size]) for name, size in sizes.items()]
    outputs = [helper.make_tensor_value_info("states", TensorProto.FLOAT, ["words", None])]
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    body = helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants)
    return helper.make_model(body, opset_imports=opsets, ir_version=8)
