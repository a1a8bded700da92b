"""The first layers of a BERT-shaped encoder as an ONNX graph, in fp32 or int8."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import onnx

from triplemill.models.arrays import Floats
from triplemill.models.graph_builder import CONTRIB, GraphBuilder


class EncoderGraph(GraphBuilder):
    """Takes summed embeddings (1, tokens, width) and gives the tapped layers side by side.

    Without `peaks` the graph is fp32 and also returns the input of every linear map. With the
    per-channel peaks of those inputs it is int8.
    """

    def __init__(
        self,
        weight: Callable[[str], Floats],
        config: Mapping[str, Any],
        taps: Sequence[int],
        peaks: Mapping[str, Floats] | None = None,
    ) -> None:
        super().__init__()
        self._weight = weight
        self._config = config
        self._peaks = peaks
        self._linear_inputs: list[str] = []
        state = self._normalise("embeddings.LayerNorm", "embeddings")
        tapped = []
        for layer in range(max(taps)):
            state = self._layer(f"encoder.layer.{layer}", state)
            if layer + 1 in taps:
                tapped.append(state)
        self._add_as(["features"], "Concat", tapped, axis=-1)

    def model(self) -> onnx.ModelProto:
        shape: list[int | str] = [1, "tokens", self._config["hidden_size"]]
        return self._model("trunk", {"embeddings": shape}, ["features", *self._linear_inputs])

    def _layer(self, name: str, state: str) -> str:
        projections = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        parts = [f"{projection}.output" for projection in projections]
        packed = self._linear(projections, state)
        self._add_as(parts, "Split", [packed], axis=-1)
        heads = self._config["num_attention_heads"]
        attended = self._add("MultiHeadAttention", parts, domain=CONTRIB, num_heads=heads)
        mixed = self._linear([f"{name}.attention.output.dense"], attended)
        state = self._add("Add", [state, mixed])
        state = self._normalise(f"{name}.attention.output.LayerNorm", state)
        wide = self._linear([f"{name}.intermediate.dense"], state)
        wide = self._add("Gelu", [wide], domain=CONTRIB)
        narrow = self._linear([f"{name}.output.dense"], wide, per_token=True)
        return self._normalise(f"{name}.output.LayerNorm", self._add("Add", [state, narrow]))

    def _normalise(self, name: str, value: str) -> str:
        affine = [self._constant(self._weight(f"{name}.{part}")) for part in ("weight", "bias")]
        epsilon = self._config["layer_norm_eps"]
        return self._add("LayerNormalization", [value, *affine], epsilon=epsilon)

    def _linear(self, names: Sequence[str], value: str, per_token: bool = False) -> str:
        matrix = np.concatenate([self._weight(f"{name}.weight") for name in names]).T
        bias = self._constant(np.concatenate([self._weight(f"{name}.bias") for name in names]))
        if self._peaks is None:
            self._add_as(names[:1], "Identity", [value])
            self._linear_inputs.append(names[0])
            return self._add("Add", [self._add("MatMul", [value, self._constant(matrix)]), bias])
        if per_token:
            # After the GELU a few tokens are far larger than the rest, so each gets its own scale.
            largest = self._add("ReduceMax", [value], axes=[-1])
            size = self._add("Max", [largest, self._constant(np.ones(1, np.float32))])
            product = self._int8_product(self._add("Div", [value, size]), matrix)
            return self._add("Add", [self._add("Mul", [product, size]), bias])
        # Elsewhere a few channels are, so half of their size moves into the weights.
        peaks = np.maximum(self._peaks[names[0]], 0.1)
        balance = np.sqrt(peaks / np.maximum(np.abs(matrix).max(axis=1), 1e-3))
        balanced = self._add("Mul", [value, self._constant(1 / balance)])
        return self._int8_product(balanced, matrix * balance[:, None], bias)
