"""ONNX Runtime sessions."""

from pathlib import Path
from typing import TypeAlias

import onnxruntime

Session: TypeAlias = onnxruntime.InferenceSession


def open_session(model: Path | bytes) -> Session:
    # One thread a call: documents run side by side instead, which scales better and keeps a
    # text's result independent of the number of cores.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # Each session would keep its own peak for ever.
    options.log_severity_level = 3
    # The fused kernel takes six times as long as the two that it replaces.
    slower = ["SkipLayerNormFusion"]
    return Session(model, options, ["CPUExecutionProvider"], disabled_optimizers=slower)
