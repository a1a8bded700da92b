"""Writes a trained network as a head that runs without torch, and reads its weights back."""

import shutil
import warnings
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from safetensors.numpy import load_file, save
from torch import Tensor, nn

from triplemill.models.arrays import Inputs
from triplemill.models.head_sets import GRAPH, MANIFEST, WEIGHTS
from triplemill.models.heads import Manifest
from triplemill.models.training.loop import tensors


class _Positional(nn.Module):
    def __init__(self, network: nn.Module, inputs: Sequence[str], outputs: Sequence[str]) -> None:
        super().__init__()
        self.network, self._inputs, self._outputs = network, inputs, outputs

    def forward(self, *values: Tensor) -> tuple[Tensor, ...]:
        results = self.network(**dict(zip(self._inputs, values, strict=True)))
        return tuple(results[name] for name in self._outputs)


def save_head(
    network: nn.Module, sample: Inputs, outputs: Sequence[str], manifest: Manifest, folder: Path
) -> None:
    draft = folder.with_suffix(".partial")
    draft.mkdir(parents=True, exist_ok=True)
    served = _Positional(network, list(sample), outputs).eval()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter, since the newer one unrolls an LSTM to the sample's length.
        torch.onnx.export(
            served,
            tuple(tensors(sample).values()),
            str(draft / GRAPH),
            input_names=list(sample),
            output_names=list(outputs),
            dynamic_axes={name: list(range(array.ndim)) for name, array in sample.items()},
            opset_version=17,
            export_params=False,
            do_constant_folding=False,
            dynamo=False,
        )
    graph = onnx.load(draft / GRAPH)
    onnx.helper.strip_doc_string(graph)  # They hold this machine's paths.
    onnx.save(graph, draft / GRAPH)
    weights = {name: value.half().numpy() for name, value in served.state_dict().items()}
    (draft / WEIGHTS).write_bytes(save(weights))
    write_manifest(manifest, draft)
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)


def start_from(network: nn.Module, folder: Path, without_prefix: str = "") -> None:
    """Takes a head's weights where the names agree. A larger table keeps its further rows."""
    own = network.state_dict()
    for stored, weight in load_file(folder / WEIGHTS).items():
        target = own.get(stored.removeprefix("network.").removeprefix(without_prefix))
        if target is not None and target.shape[1:] == weight.shape[1:]:
            rows = min(len(target), len(weight))
            target[:rows] = torch.from_numpy(weight[:rows].astype("float32"))


def write_manifest(manifest: Manifest, folder: Path) -> None:
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=1, exclude_none=True) + "\n")
