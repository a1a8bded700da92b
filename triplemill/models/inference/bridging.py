"""Retrieves each bridge's passage, and ranks paths by it."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from triplemill.models.arrays import Floats
from triplemill.models.inference.paths import Bridging, Leg, Path
from triplemill.models.passages.index import Passage, PassageIndex, joined_vector
from triplemill.models.passages.words import count_names, sketch
from triplemill.schemas.names import plain
from triplemill.schemas.passages import MEANING_WIDTH

MOST_PATHS = 8
MOST_PASSAGES = 3
MEANING_WEIGHT = 0.3


class PathReader:
    """The passages of some paths' documents, and of their bridges."""

    def __init__(self, index: PassageIndex, paths: Sequence[Path], depth: int = 1) -> None:
        """`depth` hits are kept for each bridge, for those who must hide some."""
        self._own: dict[str, list[Passage]] = defaultdict(list)
        for passage in index.of_documents(
            {leg.document for one in paths for leg in (one.first, one.second)}
        ):
            self._own[passage.document].append(passage)
        self._queries = {
            _key(one): joined_vector(
                MEANING_WEIGHT * self.meaning(one.second), sketch(one.second.bridge.name)
            )
            for one in {_key(one): one for one in paths}.values()
        }
        hits = index.nearest(np.stack(list(self._queries.values())), depth) if paths else []
        self._hits = dict(zip(self._queries, hits, strict=True))

    def meaning(self, leg: Leg) -> Floats:
        """Of the passage that first names its end."""
        later = (one for one in self._own[leg.document] if one.end > leg.end.start)
        passage = next(later, None)
        return passage.vector[:MEANING_WIDTH] if passage else np.zeros(MEANING_WIDTH, np.float32)

    def bridged(self, bag: Iterable[Path], hidden: Container[str] = ()) -> list[Path]:
        """The most important first, and without those whose passage does not name the bridge."""
        found = [replace(one, bridging=own) for one in bag if (own := self._bridging(one, hidden))]
        ranked = sorted(found, key=lambda one: -one.importance)[:MOST_PATHS]
        best = list(dict.fromkeys(one.second.bridge.name for one in ranked))[:MOST_PASSAGES]
        return [
            one if one.second.bridge.name in best else replace(one, bridging=None) for one in ranked
        ]

    def _bridging(self, path: Path, hidden: Container[str]) -> Bridging | None:
        """The corpus's best passage, or else the best of the path's own documents."""
        query = self._queries[_key(path)]
        hits = [one for one in self._hits[_key(path)] if one.document not in hidden][:1]
        own = self._own[path.second.document] + self._own[path.first.document]
        hits += [max(own, key=lambda one: float(one.vector @ query))] if own else []
        for passage in hits:
            text = _plain_text(passage)
            if count_names(path.first.bridge.names | path.second.bridge.names, text):
                ends = (count_names(leg.end.names, text) for leg in (path.first, path.second))
                return Bridging(passage, *ends)
        return None


def _key(path: Path) -> tuple[str, str, str]:
    return path.second.document, path.second.bridge.id, path.second.end.id


@lru_cache(maxsize=2_000)
def _plain_text(passage: Passage) -> str:
    return plain(f"{passage.title}\n{passage.text}")
