"""Attaches English third-person pronouns to clusters, by rule: DocRED labels none."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from triplemill.models.annotations import Cluster
from triplemill.models.reading import Reading
from triplemill.schemas.ontology import EntityType

GENDERS = {
    **dict.fromkeys(("he", "him", "his"), "masculine"),
    **dict.fromkeys(("she", "her"), "feminine"),
    **dict.fromkeys(("it", "its"), "neuter"),
}
PERSONAL = {EntityType.PERSON}
IMPERSONAL = {EntityType.ORGANIZATION, EntityType.PLACE, EntityType.THING}
FADE = 0.6
"""The share of its prominence that a cluster keeps from one sentence to the next."""
FORGOTTEN = 0.02


def attach_pronouns(reading: Reading, clusters: Sequence[Cluster]) -> list[Cluster]:
    """A pronoun goes to the most prominent cluster that agrees with it.

    Prominence comes from recent references, most of all from those that open a sentence, which
    are usually its subject.
    """
    named = {each.first: index for index, one in enumerate(clusters) for each in one.mentions}
    inside = {
        at for one in clusters for each in one.mentions for at in range(each.first, each.stop)
    }
    prominence: dict[int, float] = {}
    genders: dict[int, str] = {}
    pronouns: list[list[int]] = [[] for _ in clusters]
    for sentence in range(len(reading.sentence_bounds) - 1):
        prominence = {key: value * FADE for key, value in prominence.items() if value > FORGOTTEN}
        references: Counter[bool] = Counter()
        unresolved = set()
        for token in range(*reading.sentence_bounds[sentence : sentence + 2]):
            index = named.get(token)
            gender = None if token in inside else _pronoun_gender(reading, token)
            if gender and gender not in unresolved:
                types = IMPERSONAL if gender == "neuter" else PERSONAL
                agreeing = [
                    each
                    for each in prominence
                    if clusters[each].type in types and genders.get(each, gender) == gender
                ]
                index = max(agreeing, key=prominence.__getitem__, default=None)
                if index is None:
                    unresolved.add(gender)
                else:
                    genders[index] = gender
                    pronouns[index].append(token)
            if index is not None and clusters[index].type in PERSONAL | IMPERSONAL:
                personal = clusters[index].type in PERSONAL
                gain = 1.0 if not references.total() else 0.2 if references[personal] else 0.45
                prominence[index] = prominence.get(index, 0) + gain
                references[personal] += 1
    return [replace(one, pronouns=tuple(own)) for one, own in zip(clusters, pronouns, strict=True)]


def _pronoun_gender(reading: Reading, token: int) -> str | None:
    start, end = reading.starts[token], reading.ends[token]
    word = reading.text[start:end]
    if word.lower() not in GENDERS or word.isupper():
        return None
    if reading.text[start - 1 : start].isalnum() or reading.text[end : end + 1].isalnum():
        return None
    # Inside a sentence "it" is too often a dummy subject, or stands for a common noun.
    return None if word == "it" else GENDERS[word.lower()]
