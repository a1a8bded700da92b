"""A document's passages, as they are stored with it."""

import base64
import json
from dataclasses import dataclass

MEANING_WIDTH = 192


@dataclass(frozen=True)
class Passages:
    spans: tuple[tuple[int, int], ...] = ()
    encoder: str = ""
    """Names the head that gave the vectors. Without one they are zero."""
    vectors: bytes = b""
    """A signed byte for each number."""

    @classmethod
    def from_json(cls, stored: str | None) -> "Passages":
        spans, encoder, vectors = json.loads(stored or '[[], "", ""]')
        return cls(tuple(map(tuple, spans)), encoder, base64.b64decode(vectors))

    def to_json(self) -> str:
        return json.dumps([self.spans, self.encoder, base64.b64encode(self.vectors).decode()])
