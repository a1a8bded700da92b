"""One sentence with one labelled pair, as KLUE-RE has them and the generative model reads them."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from triplemill.models.datasets.labelled import LabelledDocument
from triplemill.schemas.ontology import BY_PROPERTY, EntityType

NO_RELATION = "no_relation"
UNRELATED_PER_FACT = 0.5


class PairEnd(NamedTuple):
    start: int
    end: int
    """Equal to `start` if the sentence leaves this one unsaid."""
    type: EntityType


@dataclass(frozen=True)
class LabelledPair:
    text: str
    subject: PairEnd
    object: PairEnd
    label: str


def sentence_pairs(documents: Sequence[LabelledDocument]) -> list[LabelledPair]:
    """From completely labelled documents, in a fixed random order. A third are unrelated."""
    counts = Counter(fact.property for document in documents for fact in document.facts or ())
    order = random.Random(0)
    pairs = [pair for one in documents if one.facts for pair in _pairs(one, counts)]
    related = [pair for pair in pairs if pair.label != NO_RELATION]
    unrelated = [pair for pair in pairs if pair.label == NO_RELATION]
    count = min(round(UNRELATED_PER_FACT * len(related)), len(unrelated))
    chosen = related + order.sample(unrelated, count)
    return order.sample(chosen, len(chosen))


def _pairs(document: LabelledDocument, counts: Counter[str]) -> Iterator[LabelledPair]:
    """Each in the first sentence that names both. Of several relations it gets the rarest."""
    labels = {}
    for fact in sorted(document.facts or (), key=lambda fact: (-counts[fact.property], fact)):
        relation = BY_PROPERTY[fact.property]
        subject, obj = (document.entities[end][0].type for end in fact[::2])
        is_allowed = subject in relation.domain and obj in relation.range
        labels[fact.subject, fact.object] = relation.name if is_allowed else None
    seen = set()
    for start, end in document.sentences:
        present = {
            index: PairEnd(each.start - start, each.end - start, entity[0].type)
            for index, entity in enumerate(document.entities)
            for each in reversed(entity)
            if start <= each.start and each.end <= end
        }
        for ends in permutations(present, 2):
            if ends not in seen and (label := labels.get(ends, NO_RELATION)):
                seen.add(ends)
                yield LabelledPair(
                    document.text[start:end], present[ends[0]], present[ends[1]], label
                )
