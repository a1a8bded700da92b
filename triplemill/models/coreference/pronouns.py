"""Attaches English pronouns and descriptions to clusters, by rule: DocRED labels none."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files

from triplemill.models.annotations import Cluster
from triplemill.models.reading import Reading
from triplemill.schemas.names import plain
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
DESCRIBABLE = 0.35
"""A description is often of something never named, so it needs a more prominent cluster."""
DESCRIPTIONS, TITLES, NAMES = (
    {word: key for key, words in table.items() for word in words.split()}
    for table in tomllib.loads(
        files(__package__).joinpath("words.toml").read_text("utf-8")
    ).values()
)
# Not "the university of", "the film Parasite" or "the band, which".
DESCRIPTION = re.compile(r"\b[Tt]he\s+([a-z]+)\b(?!\s+(?:of\b|[A-Z\"“])|[,:-])")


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
    apparent = [_apparent_gender(reading, cluster) for cluster in clusters]
    described = _descriptions(reading)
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
                suited = [each for each in agreeing if apparent[each] in (gender, None)]
                index = max(suited or agreeing, key=prominence.__getitem__, default=None)
                if index is None:
                    unresolved.add(gender)
                else:
                    genders[index] = gender
                    pronouns[index].append(token)
            elif token in described and token not in inside:
                fitting = [
                    each
                    for each, value in prominence.items()
                    if clusters[each].type == described[token] and value >= DESCRIBABLE
                ]
                if fitting:
                    index = max(fitting, key=prominence.__getitem__)
                    pronouns[index].append(token)
            if index is not None and clusters[index].type in PERSONAL | IMPERSONAL:
                personal = clusters[index].type in PERSONAL
                gain = 1.0 if not references.total() else 0.2 if references[personal] else 0.45
                prominence[index] = prominence.get(index, 0) + gain
                references[personal] += 1
    return [replace(one, pronouns=tuple(own)) for one, own in zip(clusters, pronouns, strict=True)]


def _descriptions(reading: Reading) -> dict[int, str]:
    """The first token of each one's noun, and the type that it describes."""
    found = {}
    for match in DESCRIPTION.finditer(reading.text):
        if kind := DESCRIPTIONS.get(match[1]):
            found[reading.tokens_in(*(at - reading.body_start for at in match.span(1)))[0]] = kind
    return found


def _apparent_gender(reading: Reading, cluster: Cluster) -> str | None:
    """By a title or a given name. It only breaks ties, since neither is proof."""
    for first, stop, *_ in cluster.mentions if cluster.type in PERSONAL else ():
        start = reading.starts[first]
        before = reading.text[max(start - 12, 0) : start].lower().rstrip(". ").rpartition(" ")[2]
        given, *rest = plain(reading.surface(first, stop)).split() or [""]
        if gender := TITLES.get(before) or (rest and (TITLES.get(given) or NAMES.get(given))):
            return str(gender)
    return None


def _pronoun_gender(reading: Reading, token: int) -> str | None:
    start, end = reading.starts[token], reading.ends[token]
    word = reading.text[start:end]
    if word.lower() not in GENDERS or word.isupper():
        return None
    if reading.text[start - 1 : start].isalnum() or reading.text[end : end + 1].isalnum():
        return None
    # Inside a sentence "it" is too often a dummy subject, or stands for a common noun.
    return None if word == "it" else GENDERS[word.lower()]
