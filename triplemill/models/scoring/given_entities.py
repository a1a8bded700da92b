"""Scores of the relation head alone, with the labelled entities as its input."""

from collections import defaultdict
from collections.abc import Iterable, Set
from statistics import fmean

from triplemill.models.annotations import Cluster
from triplemill.models.coreference.pronouns import attach_pronouns
from triplemill.models.datasets.labelled import LabelledDocument, Triple
from triplemill.models.english import English
from triplemill.models.gold import gold_clusters
from triplemill.models.reading import Reading, read
from triplemill.models.scoring.metrics import Tally, harmonic_mean, percent

NamedFact = tuple[str, str, str]


def read_given_entities(
    english: English, document: LabelledDocument
) -> tuple[Reading, list[Cluster]]:
    reading = read(english.trunk, document.text)
    clusters = gold_clusters(reading, document)
    reading = reading.keeping_whole(each for cluster in clusters for each in cluster.mentions)
    return reading, attach_pronouns(reading, clusters)


def logits_given_entities(english: English, document: LabelledDocument) -> dict[Triple, float]:
    claims = english.finder.find(*read_given_entities(english, document))
    return {
        Triple(one.subject, str(one.relation.property), one.object): one.logit for one in claims
    }


def named_facts(document: LabelledDocument, facts: Iterable[Triple]) -> set[NamedFact]:
    return {
        (document.name(subject), fact.property, document.name(obj))
        for fact in facts
        for subject in document.entities[fact.subject]
        for obj in document.entities[fact.object]
    }


class GivenEntityScores:
    def __init__(self, seen_in_training: Set[NamedFact]) -> None:
        self._seen_in_training = seen_in_training
        self._all = Tally()
        self._by_property: dict[str, Tally] = defaultdict(Tally)
        self._correct_but_seen = 0

    def add(self, document: LabelledDocument, predicted: Set[Triple]) -> None:
        gold = set(document.facts or ())
        self._all.add(predicted, gold)
        for fact in gold | predicted:
            self._by_property[fact.property].add({fact} & predicted, {fact} & gold)
        self._correct_but_seen += sum(
            not named_facts(document, [fact]).isdisjoint(self._seen_in_training)
            for fact in gold & predicted
        )

    def figures(self) -> dict[str, float]:
        # As in DocRED's scorer, facts seen in training leave precision but stay in recall.
        seen = self._correct_but_seen
        unseen = Tally(self._all.correct - seen, self._all.predicted - seen)
        per_property = [tally.f1 for tally in self._by_property.values() if tally.gold]
        return {
            **self._all.figures("relation"),
            "relation_ign_f1": percent(harmonic_mean(unseen.precision, self._all.recall)),
            "relation_macro_f1": percent(fmean(per_property or [0])),
        }
