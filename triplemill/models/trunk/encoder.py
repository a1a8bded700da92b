"""Runs the trunk: text to tokens, tokens to features."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from threading import Lock
from typing import TypeAlias

import numpy as np
import regex
from filelock import FileLock
from tokenizers import Regex, Tokenizer, pre_tokenizers

from triplemill.models import eager
from triplemill.models.arrays import Floats, Inputs, Ints
from triplemill.models.runtime import open_session
from triplemill.models.trunk.build import build_trunk
from triplemill.models.trunk.spec import RECIPE, BuiltTrunk, TrunkSpec
from triplemill.schemas.errors import ModelError

WINDOW_OVERLAP = 128
WORD_START = "▁"
# One character for one, so offsets hold. Typography should not change what is extracted.
PLAIN_TYPOGRAPHY = str.maketrans("‘’“”„\u2010\u2011\0", '\'\'"""-- ')  # noqa: RUF001
_loading = Lock()
_loaded: dict[tuple[TrunkSpec, Path], "Trunk"] = {}


@dataclass(frozen=True)
class Tokens:
    ids: Ints
    starts: Ints
    ends: Ints


class Trunk:
    def __init__(self, spec: TrunkSpec, cache: Path) -> None:
        if spec.recipe != RECIPE:
            raise ModelError(
                f"These heads need trunk recipe {spec.recipe} and this release builds {RECIPE}. "
                "Use the release that trained them, or train them again."
            )
        self.folder = folder = spec.folder(cache)
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_suffix(".lock")):
                if not folder.exists():
                    build_trunk(spec, folder)
        try:
            self.built = BuiltTrunk.model_validate_json((folder / "trunk.json").read_bytes())
            self._words = np.load(folder / "words.npy", mmap_mode="r")
            self._positions = np.load(folder / "positions.npy")
            self._session = open_session(folder / "encoder.onnx")
            self._tokenizer = _load_tokenizer(folder / "tokenizer.json")
        except Exception as error:  # Four libraries, each with its own errors for a bad file.
            raise ModelError(
                f"The cached trunk is damaged ({error}). Delete {folder} and run again."
            ) from error
        self._opening, self._closing = self._tokenizer.encode("").ids
        self.width = self._positions.shape[1] * len(spec.taps)
        self.window = len(self._positions) - 2
        self.is_int8 = not eager.is_chosen()
        self._encode = self._in_int8 if self.is_int8 else eager.open_encoder(spec, self.window + 2)

    def tokenize(self, text: str) -> Tokens:
        encoding = self._tokenizer.encode(
            text.translate(PLAIN_TYPOGRAPHY), add_special_tokens=False
        )
        offsets = np.array(encoding.offsets, np.int64).reshape(-1, 2)
        starts, ends = offsets[:, 0], offsets[:, 1]
        # The tokenizer reads a letter and its combining accent as one, but reports the letter only.
        for marks in regex.finditer(r"\p{M}+", text):
            after = np.searchsorted(starts, marks.start())
            if after and ends[after - 1] == marks.start():
                ends[after - 1] = min([marks.end(), *starts[after : after + 1]])
        return Tokens(np.array(encoding.ids, np.int64), starts, ends)

    def divide(self, tokens: Tokens, text: str, cuts: Container[int]) -> Tokens:
        """Spells anew, piece by piece, each token that one of these offsets falls inside."""
        rows = []
        for row in np.stack([tokens.ids, tokens.starts, tokens.ends], axis=1).tolist():
            token, start, end = row
            inside = [at for at in range(start + 1, end) if at in cuts]
            if not inside:
                rows.append(row)
                continue
            opening = WORD_START * str(self._tokenizer.id_to_token(token)).startswith(WORD_START)
            for first, stop in pairwise([start, *inside, end]):
                at = first - len(opening)
                for piece in self._tokenizer.model.tokenize(opening + text[first:stop]):
                    rows.append([piece.id, max(at, first), max(at + len(piece.value), first + 1)])
                    at += len(piece.value)
                opening = ""
        return Tokens(*np.array(rows, np.int64).reshape(-1, 3).T)

    def features(self, ids: Ints) -> Floats:
        """One row a token. In a long text each comes from the window where it is more central."""
        features = np.empty((len(ids), self.width), np.float16)
        start = filled = 0
        while filled < len(ids):
            end = min(start + self.window, len(ids))
            keep = end if end == len(ids) else end - WINDOW_OVERLAP // 2
            features[filled:keep] = self._window(ids[start:end])[filled - start : keep - start]
            start, filled = end - WINDOW_OVERLAP, keep
        return features

    def word_vectors(self, text: str) -> Floats:
        """One row a token, straight from the word table."""
        return self.token_vectors(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def token_vectors(self, ids: Ints | list[int]) -> Floats:
        return np.asarray(self._words)[ids].astype(np.float32)

    def embed(self, framed: Ints) -> Inputs:
        """The graph's input for one window. The word table stays on disk, outside the graph."""
        return {"embeddings": (self._words[framed] + self._positions[: len(framed)])[None]}

    def frame(self, ids: Ints) -> Ints:
        return np.concatenate([[self._opening], ids, [self._closing]])

    def _window(self, ids: Ints) -> Floats:
        return self._encode(self.frame(ids))[1:-1]

    def _in_int8(self, framed: Ints) -> Floats:
        # Never batched: the int8 scale is per call, so batch-mates would move each other's outputs.
        features: Floats = self._session.run(None, self.embed(framed))[0][0]
        return features


OpenTrunk: TypeAlias = Callable[[TrunkSpec, Path], Trunk]


def shared_trunk(spec: TrunkSpec, cache: Path) -> Trunk:
    """One for each process, since a tokenizer alone takes hundreds of megabytes."""
    with _loading:
        if (spec, cache) not in _loaded:
            _loaded[spec, cache] = Trunk(spec, cache)
        return _loaded[spec, cache]


def _load_tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # "<s>" in a document is text.
    # The vocabulary has pieces such as "1990." and ")," that would hide where a name ends.
    punctuation = pre_tokenizers.Split(Regex(r"▁?\p{P}"), "isolated")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([tokenizer.pre_tokenizer, punctuation])
    return tokenizer
