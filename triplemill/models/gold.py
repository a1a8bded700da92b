"""Labelled documents in terms of a reading's tokens."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from triplemill.models.annotations import Cluster, Mention
from triplemill.models.arrays import Ints
from triplemill.models.datasets.labelled import LabelledDocument, bucket
from triplemill.models.reading import Reading, read
from triplemill.models.trunk.encoder import Trunk


def read_for_training(trunk: Trunk, document: LabelledDocument) -> Reading:
    """Half of the documents keep their title, since users' documents come both ways."""
    return read(trunk, document.text, document.title if bucket(document.text, 2) else None)


def gold_clusters(reading: Reading, document: LabelledDocument) -> list[Cluster]:
    """One for each of the document's entities, in their order, with any mentions in the title."""
    mentions = [
        [Mention(*reading.tokens_in(each.start, each.end), each.type) for each in entity]
        for entity in document.entities
    ]
    title = reading.text[: reading.body_start]
    names = {
        document.name(each): (index, each.type)
        for index, entity in enumerate(document.entities)
        for each in entity
        if document.name(each) in title
    }
    if names:
        longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        for match in re.finditer(rf"(?<!\w)(?:{longest_first})(?!\w)", title):
            index, kind = names[match.group()]
            span = reading.tokens_in(match.start() - len(title), match.end() - len(title))
            mentions[index].append(Mention(*span, kind))
    last = len(reading.ids) - 1
    return [
        Cluster(
            Counter(each.type for each in group).most_common(1)[0][0],
            tuple(sorted(_at_least_one_token(each, last) for each in group)),
        )
        for group in mentions
    ]


def overlaps(predicted: Sequence[Cluster], gold: Sequence[Cluster], tokens: int) -> Ints:
    """How many tokens each predicted cluster shares with each gold one."""

    def covered(clusters: Sequence[Cluster]) -> Ints:
        marks = np.zeros((len(clusters), tokens), np.int64)
        for row, cluster in zip(marks, clusters, strict=True):
            row[list(cluster.pronouns)] = 1
            for mention in cluster.mentions:
                row[mention.first : mention.stop] = 1
        return marks

    return covered(predicted) @ covered(gold).T


def _at_least_one_token(mention: Mention, last: int) -> Mention:
    """A few labelled mentions are nothing but a space."""
    first = min(mention.first, last)
    return mention._replace(first=first, stop=max(mention.stop, first + 1))
