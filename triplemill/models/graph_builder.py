"""Assembles ONNX graphs from a hub model's weights, so that serving needs no torch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from triplemill.models.arrays import Floats

CONTRIB = "com.microsoft"
# Seven bits: with eight, AVX2 kernels saturate where VNNI kernels do not, and outputs differ.
WEIGHT_LIMIT = 63


class GraphBuilder:
    """Values are known by their names."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def _model(
        self, name: str, inputs: Mapping[str, Sequence[int | str]], outputs: Sequence[str]
    ) -> onnx.ModelProto:
        graph = helper.make_graph(
            self._nodes,
            name,
            [
                helper.make_tensor_value_info(each, TensorProto.FLOAT, inputs[each])
                for each in inputs
            ],
            [helper.make_tensor_value_info(each, TensorProto.FLOAT, None) for each in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def _int8_product(self, value: str, matrix: Floats, bias: str = "") -> str:
        scale = np.maximum(np.abs(matrix).max(axis=0), 1e-8) / WEIGHT_LIMIT
        rounded = self._constant(np.round(matrix / scale).astype(np.int8))
        inputs = [value, rounded, self._constant(scale), "", bias]
        return self._add("DynamicQuantizeMatMul", inputs, domain=CONTRIB)

    def _constant(self, value: np.ndarray[Any, Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def _add(self, operator: str, inputs: Sequence[str], **attributes: Any) -> str:
        return self._add_as([f"value{len(self._nodes)}"], operator, inputs, **attributes)[0]

    def _add_as(
        self, names: Sequence[str], operator: str, inputs: Sequence[str], **attributes: Any
    ) -> Sequence[str]:
        self._nodes.append(helper.make_node(operator, inputs, names, **attributes))
        return names
