"""Finds the relations between a document's clusters."""

from collections.abc import Sequence

import numpy as np

from triplemill.models.annotations import ENTITY_TYPES, Claim, Cluster
from triplemill.models.arrays import Floats, Network
from triplemill.models.places.gazetteer import Gazetteer
from triplemill.models.reading import Reading
from triplemill.models.relations.inputs import Passage, relation_inputs
from triplemill.models.relations.passages import Layout
from triplemill.models.relations.sentence_sets import distant_pairs, merged, within_budget
from triplemill.schemas.ontology import Relation

LOWEST_LOGIT = -3.0


class RelationFinder:
    def __init__(
        self, network: Network, relations: Sequence[Relation], gazetteer: Gazetteer | None = None
    ) -> None:
        """`relations` are the network's labels, in order."""
        self._network, self._gazetteer = network, gazetteer
        self._relations = relations
        kinds = {*ENTITY_TYPES}.union(*(one.domain | one.range for one in relations))
        self._sides = {
            kind: np.array([(kind in one.domain, kind in one.range) for one in relations])
            for kind in kinds
        }
        index = {relation.name: label for label, relation in enumerate(relations)}
        self._inverses = {
            label: index[relation.inverse]
            for label, relation in enumerate(relations)
            if relation.inverse in index
        }

    def find(self, reading: Reading, clusters: Sequence[Cluster]) -> list[Claim]:
        """Every claim above LOWEST_LOGIT, each from the passage that supports it best."""
        return self.find_with_passages(reading, clusters)[0]

    def find_with_passages(
        self, reading: Reading, clusters: Sequence[Cluster]
    ) -> tuple[list[Claim], list[Passage]]:
        layout = Layout(reading, clusters)
        best: dict[tuple[int, int, int], Claim] = {}

        def judge(passage: Passage) -> Passage:
            outputs = self._network(relation_inputs(reading, clusters, passage, self._gazetteer))
            logits = self._by_ontology(outputs["relations"], clusters, passage)
            for row, column, label in np.argwhere(logits > LOWEST_LOGIT).tolist():
                subject, obj = passage.clusters[row], passage.clusters[column]
                logit = min(float(logits[row, column, label]), passage.ceiling(subject, obj))
                key = (subject, obj, label)
                if logit <= (best[key].logit if key in best else LOWEST_LOGIT):
                    continue
                scores = (outputs["evidence"][row, column] + outputs["evidence"][column, row]) / 2
                by_sentence = dict(zip(passage.sentences, scores.tolist(), strict=True))
                if sentences := _evidence(reading, by_sentence, layout.present, (subject, obj)):
                    best[key] = Claim(subject, self._relations[label], obj, logit, sentences)
            return passage

        sections = [judge(each) for each in layout.sections() if len(each.clusters) > 1]
        pairs = distant_pairs(layout, list(best.values()), sections)
        sets = [judge(each) for each in within_budget(layout, merged(layout, pairs))]
        return [best[key] for key in sorted(best)], sections + sets

    def _by_ontology(self, logits: Floats, clusters: Sequence[Cluster], passage: Passage) -> Floats:
        """Makes inverses agree, and rules out what breaks a domain or a range."""
        agreed = logits.copy()
        for label, inverse in self._inverses.items():
            if self._inverses.get(inverse) == label:
                agreed[..., label] = (logits[..., label] + logits[..., inverse].T) / 2
            else:
                agreed[..., inverse] = np.maximum(agreed[..., inverse], logits[..., label].T)
        chosen = [clusters[index] for index in passage.clusters]
        sides = np.array(
            [self._sides[one.type] | self._sides.get(one.label, False) for one in chosen]
        )
        allowed = sides[:, None, :, 0] & sides[:, :, 1]
        return np.where(allowed & ~np.eye(len(chosen), dtype=bool)[..., None], agreed, -np.inf)


def _evidence(
    reading: Reading, logits: dict[int, float], present: Sequence[set[int]], ends: tuple[int, int]
) -> tuple[int, ...]:
    """The likely sentences of the body, completed so that they refer to both ends."""
    body = [at for at in logits if reading.sentence_bounds[at] >= reading.title_tokens]
    body.sort(key=logits.__getitem__, reverse=True)
    if all(present[at].isdisjoint(ends) for at in body):
        return ()
    chosen = [at for at in body if logits[at] > 0]
    for at in body:
        if present[at].intersection(ends).difference(*(present[each] for each in chosen)):
            chosen.append(at)
    return tuple(sorted(chosen))
