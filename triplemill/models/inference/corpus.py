"""The labelled pairs' documents, as a graph would hold them after ingest."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path as Folder

import numpy as np
from tqdm import tqdm

from triplemill.models.coreference.pronouns import attach_pronouns
from triplemill.models.datasets.crossdoc import GivenPair, read_keyed_documents
from triplemill.models.gold import gold_clusters
from triplemill.models.heads import Head
from triplemill.models.inference.paths import Leg, Named, Path
from triplemill.models.linking.vectors import MentionVectors, unpack
from triplemill.models.passages.encoder import PassageEncoder
from triplemill.models.passages.index import IndexedDocument, PassageIndex
from triplemill.models.passages.words import title_key
from triplemill.models.reading import Reading, read
from triplemill.models.relations.predict import RelationFinder
from triplemill.models.trunk.encoder import Trunk
from triplemill.schemas.names import plain
from triplemill.schemas.ontology import BY_PROPERTY

LEAST_LOGIT = -1.0
"""A head that has learned from few documents is this much less sure than the shipped one."""


class Corpus:
    """Entities are gold. Facts are those of a head that has not seen the paths' documents."""

    def __init__(
        self,
        data: Folder,
        pairs: Sequence[GivenPair],
        trunk: Trunk,
        unseen: Folder,
        vectors: MentionVectors,
        encoder: PassageEncoder,
        threads: int,
        is_trial: bool = False,
    ) -> None:
        """A trial retrieves from the paths' documents alone."""
        self.documents, head = read_keyed_documents(data), Head(unseen)
        self._finder = RelationFinder(head, [BY_PROPERTY[each] for each in head.manifest.labels])
        self._vectors = vectors
        self.things: dict[str, list[Named]] = {}
        self.index = PassageIndex()
        on_paths = {
            title for one in pairs for path in one.paths for title in (path.doc_h, path.doc_t)
        }

        def digest(title: str) -> IndexedDocument:
            text = self.documents[title].labelled.text
            reading = read(trunk, text)
            if title in on_paths:
                self.things[title] = self._things(title, reading)
            return IndexedDocument(title, title, text, encoder.passages(reading, trunk.built))

        titles = sorted(on_paths if is_trial else self.documents)
        with ThreadPoolExecutor(threads) as pool:
            for document in tqdm(pool.map(digest, titles), "Reading", len(titles), unit="doc"):
                self.index.add(document)

    def paths(self, pair: GivenPair) -> list[Path]:
        return [
            Path(
                self.leg(one.doc_h, one.h_idx, one.b_idx_h),
                self.leg(one.doc_t, one.t_idx, one.b_idx_t),
            )
            for one in pair.paths
        ]

    def leg(self, title: str, end: int, bridge: int) -> Leg:
        return Leg(title, self.things[title][end], self.things[title][bridge])

    def _things(self, title: str, reading: Reading) -> list[Named]:
        document, keys = self.documents[title]
        clusters = attach_pronouns(reading, gold_clusters(reading, document))
        claims: dict[int, dict[tuple[str, str, bool], float]] = defaultdict(dict)
        for claim in self._finder.find(reading, clusters):
            if claim.logit > LEAST_LOGIT:
                label, sure = (
                    str(claim.relation.property),
                    1 / (1 + np.exp((LEAST_LOGIT - claim.logit) / 2)),
                )
                claims[claim.subject][keys[claim.object], label, True] = sure
                claims[claim.object][keys[claim.subject], label, False] = sure
        spans = [[(each.first, each.stop) for each in one.mentions] for one in clusters]
        vectors = unpack(self._vectors.encode(reading.features, spans))
        return [
            Named(
                name=document.name(own[0]),
                names=(names := {plain(document.name(each)) for each in own}),
                type=clusters[at].type,
                count=len(own),
                start=own[0].start,
                is_title=title_key(title) in names,
                vector=vectors[at],
                claims=claims[at],
                id=keys[at],
            )
            for at, own in enumerate(document.entities)
        ]
