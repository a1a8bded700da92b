"""Puts a head's large linear maps in int8 as it loads."""

from collections.abc import Mapping

import onnx

from triplemill.models.arrays import Floats
from triplemill.models.graph_builder import CONTRIB, GraphBuilder

LEAST_WEIGHTS = 30_000


class Int8Maps(GraphBuilder):
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        super().__init__()
        self._matrices = {
            name: one.T.astype("float32")
            for name, one in weights.items()
            if one.ndim == 2 and one.size >= LEAST_WEIGHTS
        }

    def rewrite(self, model: onnx.ModelProto) -> None:
        """torch exports a linear map as a Gemm, or for a table as a Transpose and a MatMul."""
        graph = model.graph
        transposed = {
            one.output[0]: one.input[0] for one in graph.node if one.op_type == "Transpose"
        }
        for node in graph.node:
            weight = node.input[1] if node.op_type in ("Gemm", "MatMul") else ""
            matrix = self._matrices.get(
                weight if node.op_type == "Gemm" else transposed.get(weight, "")
            )
            if matrix is not None:
                self._int8_product(node.input[0], matrix, *node.input[2:])
                self._nodes[-1].output[0] = node.output[0]
                node.CopyFrom(self._nodes[-1])
        graph.initializer.extend(self._constants)
        model.opset_import.append(onnx.helper.make_opsetid(CONTRIB, 1))
