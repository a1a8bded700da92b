"""What each Korean sentence is about, where it says "he" or "she" or leaves that unsaid."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from triplemill.models.annotations import Cluster, Mention
from triplemill.models.korean.reading import KoreanReading
from triplemill.schemas.names import fold, tidy
from triplemill.schemas.ontology import NAMED_TYPES, EntityType

PRONOUNS = ("그", "그녀")
TOPIC_PARTICLES = ("은", "는")
CLOSING = ("SSC", "SS", "XSN")
LONGEST_OFFICE = 4
"""In tokens, as "대통령" between a person's name and the particle."""


@dataclass(frozen=True)
class Topics:
    clusters: list[Cluster]
    """With their pronouns."""
    unsaid: dict[int, int]
    """For a sentence that names no topic, the cluster that it may be about."""


def follow_topics(reading: KoreanReading, clusters: Sequence[Cluster]) -> Topics:
    """A topic lasts until another is marked. One that is no name returns to the title's."""
    named = {
        mention.first: (index, mention)
        for index, cluster in enumerate(clusters)
        if cluster.type in NAMED_TYPES
        for mention in cluster.mentions
    }
    main = current = _titled(reading, clusters)
    pronouns: list[list[int]] = [[] for _ in clusters]
    unsaid = {}
    for sentence, (first, stop) in enumerate(pairwise(reading.sentence_bounds.tolist())):
        own = [named[at] for at in range(first, stop) if at in named]
        present = {index for index, _ in own}
        marked = [index for index, mention in own if _is_topic(reading, mention, stop)]
        people = [each for each in (current, main) if each is not None]
        people = [each for each in people if clusters[each].type == EntityType.PERSON]
        for token in range(first, stop):
            if people and _is_pronoun(reading, token):
                pronouns[people[0]].append(token)
                present.add(people[0])
                if _marks_topic(reading, token + 1):
                    marked.append(people[0])
        if marked:
            current = marked[0]
            if main is None and first == 0:
                main = current
            continue
        if any(_marks_topic(reading, at) for at in range(first, stop)):
            current = main
        if current is not None and current not in present and first >= reading.title_tokens:
            unsaid[sentence] = current
    attached = [
        replace(one, pronouns=tuple(own)) for one, own in zip(clusters, pronouns, strict=True)
    ]
    return Topics(attached, unsaid)


def _titled(reading: KoreanReading, clusters: Sequence[Cluster]) -> int | None:
    title = fold(re.sub(r"\(.*\)", "", reading.text[: reading.body_start])).replace(" ", "")
    for index, cluster in enumerate(clusters):
        names = (fold(reading.surface(*each[:2])).replace(" ", "") for each in cluster.mentions)
        if cluster.type in NAMED_TYPES and title in names:
            return index
    return None


def _is_topic(reading: KoreanReading, mention: Mention, stop: int) -> bool:
    """Brackets may stand before the particle, and after a person an office."""
    depth, spare = 0, LONGEST_OFFICE * (mention.type == EntityType.PERSON)
    for at in range(mention.stop, stop):
        word = reading.surface(at, at + 1)
        if word == "(" or depth:
            depth += (word == "(") - (word == ")")
        elif _marks_topic(reading, at):
            return True
        elif reading.tag(at) not in CLOSING:
            spare -= 1
            if spare < 0 or not reading.tag(at).startswith("N"):
                return False
    return False


def _marks_topic(reading: KoreanReading, token: int) -> bool:
    """Not "에서는", which only sets a scene."""
    return (
        reading.tag(token) == "JX"
        and tidy(reading.surface(token, token + 1)) in TOPIC_PARTICLES
        and not reading.tag(token - 1).startswith(("J", "E", "M"))
    )


def _is_pronoun(reading: KoreanReading, token: int) -> bool:
    return (
        reading.tag(token) == "NP"
        and tidy(reading.surface(token, token + 1)) in PRONOUNS
        and (reading.tag(token + 1).startswith("J") or reading.tag(token + 1) == "NP")
    )
