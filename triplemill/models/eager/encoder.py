"""The trunk, straight from the hub's weights."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from threading import Lock

import torch
import transformers

from triplemill.models.arrays import Floats, Ints
from triplemill.models.eager.devices import CPU, chosen_device
from triplemill.models.hub import fetch
from triplemill.models.trunk.build import SOURCE_FILES
from triplemill.models.trunk.spec import TrunkSpec

ROWS = 8
SHORTEST = 128


class Encoder:
    def __init__(self, spec: TrunkSpec, device: torch.device) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._taps, self._device = spec.taps, device
        self._model = transformers.AutoModel.from_pretrained(
            fetch(spec.source, SOURCE_FILES),
            num_hidden_layers=max(spec.taps),
            add_pooling_layer=False,
            dtype=torch.float32,
        ).to(device)

    def __call__(self, ids: Ints) -> Floats:
        return self.batch([ids], 1, len(ids))[0]

    @torch.inference_mode()
    def batch(self, windows: Sequence[Ints], rows: int, length: int) -> list[Floats]:
        """Padded to that shape."""
        ids = torch.full((rows, length), self._model.config.pad_token_id)
        sizes = torch.tensor([*map(len, windows), *[1] * (rows - len(windows))])
        for row, window in enumerate(windows):
            ids[row, : len(window)] = torch.from_numpy(window)
        mask = torch.arange(length) < sizes[:, None]
        layers = self._model(
            ids.to(self._device), mask.to(self._device), output_hidden_states=True
        ).hidden_states
        features = torch.cat([layers[tap][: len(windows)] for tap in self._taps], -1).half().cpu()
        return [features[row, : len(window)].numpy() for row, window in enumerate(windows)]


class Batcher:
    """Runs together the windows that threads bring while the device is busy.

    A batch's shape depends only on each window's own length, so batch-mates do not choose the
    kernels that round its outputs.
    """

    def __init__(self, encoder: Encoder, longest: int) -> None:
        self._encoder, self._longest, self._busy = encoder, longest, Lock()
        self._waiting: dict[int, deque[tuple[Ints, Future[Floats]]]] = {}

    def __call__(self, ids: Ints) -> Floats:
        length = min(max(SHORTEST, 1 << (len(ids) - 1).bit_length()), self._longest)
        waiting, own = self._waiting.setdefault(length, deque()), Future[Floats]()
        waiting.append((ids, own))
        with self._busy:
            while not own.done():
                self._run([waiting.popleft() for _ in range(min(len(waiting), ROWS))], length)
        return own.result()

    def _run(self, batch: Sequence[tuple[Ints, Future[Floats]]], length: int) -> None:
        try:
            outputs = self._encoder.batch([ids for ids, _ in batch], ROWS, length)
        except Exception as error:  # Each caller raises it.
            for _, future in batch:
                future.set_exception(error)
        else:
            for (_, future), features in zip(batch, outputs, strict=True):
                future.set_result(features)


def open_encoder(spec: TrunkSpec, longest: int) -> Callable[[Ints], Floats]:
    torch.set_num_threads(1)  # Documents run side by side instead.
    device = chosen_device()
    encoder = Encoder(spec, device)
    return encoder if device == CPU else Batcher(encoder, longest)
