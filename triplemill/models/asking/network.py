"""The two halves of a T5 model as int8 ONNX graphs."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import onnx

from triplemill.models.arrays import Floats
from triplemill.models.graph_builder import CONTRIB, GraphBuilder


class T5Graph(GraphBuilder):
    """Both take `embeddings` (1, tokens, width) and a `bias` on attention, for positions."""

    def __init__(self, weight: Callable[[str], Floats], config: Mapping[str, Any]) -> None:
        super().__init__()
        self._weight, self._config = weight, config
        self._memory = [
            f"decoder.block.{layer}.layer.1.EncDecAttention.{part}"
            for layer in range(config.get("num_decoder_layers", config["num_layers"]))
            for part in "kv"
        ]
        self._inputs: dict[str, list[int | str]] = {
            "embeddings": [1, "tokens", config["d_model"]],
            "bias": [1, config["num_heads"], "tokens", "tokens"],
        }

    def encoder(self) -> onnx.ModelProto:
        """Gives the keys and values that each layer of the decoder attends to."""
        state = "embeddings"
        for layer in range(self._config["num_layers"]):
            name = f"encoder.block.{layer}.layer"
            state = self._feed_forward(f"{name}.1", self._self_attention(f"{name}.0", state))
        state = self._normalise("encoder.final_layer_norm", state)
        for name in self._memory:
            self._add_as([name], "Identity", [self._linear(name, state)])
        return self._model("encoder", self._inputs, self._memory)

    def decoder(self) -> onnx.ModelProto:
        """Also takes what the encoder gives. Gives each next token's log probability."""
        state = "embeddings"
        for layer in range(len(self._memory) // 2):
            name = f"decoder.block.{layer}.layer"
            state = self._self_attention(f"{name}.0", state)
            part = f"{name}.1.EncDecAttention"
            query = self._linear(f"{part}.q", self._normalise(f"{name}.1.layer_norm", state))
            state = self._attend(part, state, [query, f"{part}.k", f"{part}.v"])
            state = self._feed_forward(f"{name}.2", state)
        logits = self._linear("lm_head", self._normalise("decoder.final_layer_norm", state))
        self._add_as(["next"], "LogSoftmax", [logits], axis=-1)
        shape: list[int | str] = [1, "prompt", self._config["num_heads"] * self._config["d_kv"]]
        return self._model("decoder", self._inputs | dict.fromkeys(self._memory, shape), ["next"])

    def _self_attention(self, name: str, state: str) -> str:
        normalised = self._normalise(f"{name}.layer_norm", state)
        parts = [self._linear(f"{name}.SelfAttention.{part}", normalised) for part in "qkv"]
        return self._attend(f"{name}.SelfAttention", state, [*parts, "", "", "bias"])

    def _attend(self, name: str, state: str, inputs: list[str]) -> str:
        heads = self._config["num_heads"]
        mixed = self._add("MultiHeadAttention", inputs, domain=CONTRIB, num_heads=heads, scale=1.0)
        return self._add("Add", [state, self._linear(f"{name}.o", mixed)])

    def _feed_forward(self, name: str, state: str) -> str:
        normalised = self._normalise(f"{name}.layer_norm", state)
        gate, wide = (self._linear(f"{name}.DenseReluDense.wi_{n}", normalised) for n in (0, 1))
        gated = self._add("Mul", [self._add("FastGelu", [gate], domain=CONTRIB), wide])
        return self._add("Add", [state, self._linear(f"{name}.DenseReluDense.wo", gated)])

    def _normalise(self, name: str, value: str) -> str:
        inputs = [value, self._constant(self._weight(f"{name}.weight"))]
        epsilon = self._config["layer_norm_epsilon"]
        return self._add("SimplifiedLayerNormalization", inputs, axis=-1, epsilon=epsilon)

    def _linear(self, name: str, value: str) -> str:
        """Each token has its own scale, since some of T5's are a thousand times the rest."""
        largest = self._add("ReduceMax", [self._add("Abs", [value])], axes=[-1])
        size = self._add("Max", [largest, self._constant(np.full(1, 1e-6, np.float32))])
        matrix = self._weight(f"{name}.weight").T
        return self._add("Mul", [self._int8_product(self._add("Div", [value, size]), matrix), size])
