"""Gathers Korean mentions into clusters, by rule: there is no labelled data."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from triplemill.models.annotations import Cluster, Mention
from triplemill.models.korean.reading import KoreanReading
from triplemill.schemas.names import fold, without_korean_form
from triplemill.schemas.ontology import NAMED_TYPES, EntityType

# What may stand between a name and another name for it, and what ends the other.
BEFORE_ALIAS = regex.compile(
    r"[》〉」』≫'\"]? ?\([, ]*(?:\w+어: ?|(?P<stated>이하|약칭):? ['\"]?)?"
)
AFTER_ALIAS = regex.compile(r"['\"]? ?[,;:/)]")
HANGUL = regex.compile(r"\p{Hangul}")
KOREAN_NAME = regex.compile(r"\p{Hangul}{3}")
SHORT_ENDINGS = regex.compile(r"(?<=..대)학교$|(?<=..고)등학교$|(?<=..)(?:자치)?[시군도]$")


def find_korean_clusters(reading: KoreanReading, mentions: Sequence[Mention]) -> list[Cluster]:
    keys = {each: _key(reading, each) for each in mentions}
    groups: dict[str, list[Mention]] = defaultdict(list)
    for mention, key in keys.items():
        groups[key].append(mention)
    joined = dict(_aliases(reading, mentions, keys))
    for short, full in _short_forms(reading, groups):
        joined.setdefault(short, full)
    members: dict[str, list[Mention]] = defaultdict(list)
    for key, group in groups.items():
        seen = {key}
        while joined.get(key, key) not in seen:
            seen.add(key := joined[key])
        members[key] += group
    return [Cluster(_type_of(own), tuple(sorted(own))) for own in members.values()]


def _type_of(mentions: Sequence[Mention]) -> EntityType:
    votes: Counter[EntityType] = Counter()
    for mention in mentions:
        votes[mention.type] += round(100 * mention.confidence)
    return votes.most_common(1)[0][0]


def _key(reading: KoreanReading, mention: Mention) -> str:
    """Korean is written with and without the spaces inside a name."""
    name = without_korean_form(fold(reading.surface(mention.first, mention.stop)))
    return name.replace(" ", "") if mention.type in NAMED_TYPES else f"{mention.type} {name}"


def _aliases(
    reading: KoreanReading, mentions: Sequence[Mention], keys: dict[Mention, str]
) -> Iterator[tuple[str, str]]:
    """As in "이순신(李舜臣)", "북대서양 조약 기구(NATO)" and "민주자유당(민자당)"."""
    for name, alias in pairwise(mentions):
        end = int(reading.ends[alias.stop - 1])
        between = fold(reading.text[reading.ends[name.stop - 1] : reading.starts[alias.first]])
        opening = BEFORE_ALIAS.fullmatch(between) or BEFORE_ALIAS.fullmatch(f"{between} ")
        if not (opening and AFTER_ALIAS.match(reading.text, end)):
            continue
        full, short = keys[name], keys[alias]
        letters = iter(full)
        is_shortened = short[0] == full[0] and all(each in letters for each in short)
        # "김광현(SK)" gives his team.
        is_translated = not HANGUL.search(short) and (
            name.type != EntityType.PERSON
            or alias.type == name.type
            or not reading.surface(alias.first, alias.stop).isupper()
        )
        is_named = {name.type, alias.type} <= NAMED_TYPES
        if is_named and short != full and (opening["stated"] or is_shortened or is_translated):
            yield short, full


def _short_forms(
    reading: KoreanReading, groups: dict[str, list[Mention]]
) -> Iterator[tuple[str, str]]:
    """Each that fits only one name. "오일러" may be "레온하르트 오일러", "문" "문재인"."""
    fitting: dict[tuple[str, bool], set[str]] = defaultdict(set)
    for key, group in groups.items():
        kind = _type_of(group)
        forms = [SHORT_ENDINGS.sub("", key)] if kind in NAMED_TYPES else []
        if kind == EntityType.PERSON:
            words = fold(reading.surface(*group[0][:2])).split()
            forms = [key[0], key[1:]] if KOREAN_NAME.fullmatch(words[0]) and words == [key] else []
            # Not "루이" for "루이 14세": the number is what tells kings apart.
            forms += [] if any(map(str.isdigit, key)) else [words[0], words[-1]]
        for form in set(forms) - {key}:
            fitting[form, kind == EntityType.PERSON].add(key)
    for key, group in groups.items():
        names = fitting[key, (kind := _type_of(group)) == EntityType.PERSON]
        if len(names) == 1 and kind != EntityType.THING:  # "경기" is also a game.
            yield key, min(names)
