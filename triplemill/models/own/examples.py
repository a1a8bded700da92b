"""A user's labelled text in terms of a reading's tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from triplemill.models.analyser import Analyser
from triplemill.models.annotations import Cluster, Mention
from triplemill.models.arrays import Bools
from triplemill.models.reading import Reading
from triplemill.models.relations.inputs import Passage
from triplemill.models.relations.passages import Layout
from triplemill.schemas.labels import LabelledEntity, LabelledText
from triplemill.schemas.spans import Span


@dataclass(frozen=True)
class Example:
    reading: Reading
    clusters: list[Cluster]
    """The labelled entities, then any others that the built-in heads find."""
    facts: dict[tuple[int, str, int], set[int]]
    """Each with its evidence sentences."""

    @property
    def mentions(self) -> list[Mention]:
        return [mention for cluster in self.clusters for mention in cluster.mentions]

    def passages(self) -> Iterator[Passage]:
        sections = Layout(self.reading, self.clusters).sections()
        return (passage for passage in sections if len(passage.clusters) > 1)

    def targets(self, passage: Passage, labels: Sequence[str]) -> tuple[Bools, Bools]:
        """(subject, object, label), and (subject, object, sentence) for the evidence."""
        rows = {cluster: row for row, cluster in enumerate(passage.clusters)}
        holds = np.zeros((len(rows), len(rows), len(labels)), bool)
        evidence = np.zeros((len(rows), len(rows), len(passage.sentences)), bool)
        for (subject, relation, obj), sentences in self.facts.items():
            if subject in rows and obj in rows:
                holds[rows[subject], rows[obj], labels.index(relation)] = True
                evidence[rows[subject], rows[obj]] |= np.isin(passage.sentences, list(sentences))
        return holds, evidence | evidence.transpose(1, 0, 2)


def prepare(analyser: Analyser, text: LabelledText) -> Example:
    reading, found = analyser.find_entities(text.text, text.title)
    labelled = [_cluster(reading, entity, found) for entity in text.entities]
    mentions = [mention for cluster in labelled for mention in cluster.mentions]
    reading = reading.keeping_whole(mentions)
    taken = {at for mention in mentions for at in range(mention.first, mention.stop)}
    others = [
        cluster
        for cluster in found
        if all(taken.isdisjoint(range(each.first, each.stop)) for each in cluster.mentions)
    ]
    index = {entity.id: at for at, entity in enumerate(text.entities)}
    facts = {
        (index[fact.subject], fact.relation, index[fact.object]): {
            sentence
            for span in fact.evidence
            for sentence in reading.sentence_of[slice(*_tokens(reading, span))].tolist()
        }
        for fact in text.facts
    }
    return Example(reading, labelled + others, facts)


def _cluster(reading: Reading, entity: LabelledEntity, found: Sequence[Cluster]) -> Cluster:
    """As it will be in use: with the type and pronouns of a built-in cluster of the same span."""
    spans = {_tokens(reading, span) for span in entity.mentions}
    spans |= {_tokens(reading, span, -reading.body_start) for span in entity.title_mentions}
    mentions = [Mention.labelled(first, stop, entity.type) for first, stop in sorted(spans)]
    pronouns = {_tokens(reading, span)[0] for span in entity.pronouns}
    for twin in (one for one in found if any(each[:2] in spans for each in one.mentions)):
        pronouns.update(twin.pronouns)
        if mentions[0].subtype:
            mentions = [each._replace(type=twin.type) for each in mentions]
    return Cluster(mentions[0].type, tuple(mentions), tuple(sorted(pronouns)))


def _tokens(reading: Reading, span: Span, shift: int = 0) -> tuple[int, int]:
    """One at least, though the span may hold only what the tokenizer drops."""
    first, stop = reading.tokens_in(span.start + shift, span.end + shift)
    first = min(first, len(reading.ids) - 1)
    return first, max(stop, first + 1)
