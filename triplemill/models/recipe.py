"""All that decides what a text gives. Its name tells which stored documents are out of date."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from triplemill.models.head_sets import MANIFEST, HeadSet, file_digest
from triplemill.schemas.errors import ModelError
from triplemill.schemas.user_schema import Schema

# Raise it when a change to the code gives other extractions, so that `ingest` redoes old ones.
REVISION = 4


@dataclass(frozen=True)
class Recipe:
    name: str
    heads: HeadSet
    schema: Schema
    second_opinion: Path | None

    @classmethod
    def of(cls, heads: HeadSet, schema: Schema, second_opinion: Path | None = None) -> "Recipe":
        files = heads.extracting_files()
        if second_opinion:
            files.append(second_opinion / MANIFEST)  # It holds a digest of the weights.
            if not files[-1].is_file():
                raise ModelError(
                    f"{second_opinion} holds no generative model. Point TRIPLEMILL_SECOND_OPINION "
                    "at the folder that `triplemill train --head generative` named, or unset it."
                )
        parts = json.dumps([*map(file_digest, files), schema.meaning()])
        digest = hashlib.sha256(parts.encode()).hexdigest()[:8]
        return cls(f"document-level/{REVISION}.{digest}", heads, schema, second_opinion)
