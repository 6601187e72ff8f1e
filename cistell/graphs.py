"""Running ONNX graphs."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

# For a program that imported the runtime before Cistell could ask it, by its variable, to report nothing.
onnxruntime.disable_telemetry_events()


class Graph:
    """A graph on one thread, so that its results cannot depend on how the work is divided."""

    def __init__(self, source: bytes | Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # plans are kept for each input shape, and shapes seldom repeat
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            source,
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # the fused kernel is the slower one
        )
        self._inputs = [each.name for each in self._session.get_inputs()]

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return self._session.run(
            None, dict(zip(self._inputs, map(np.ascontiguousarray, inputs), strict=True))
        )
