"""The coreference network's inputs: groups of identical names, and pairs of them to compare."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Sequence

import numpy as np

from triplemill.models.annotations import ENTITY_TYPES, Mention
from triplemill.models.arrays import Floats, Inputs
from triplemill.models.names import Name, likeness, parse_name
from triplemill.models.reading import Reading
from triplemill.schemas.names import fold
from triplemill.schemas.ontology import NAMED_TYPES

GAP_EDGES = np.array([1, 2, 3, 4, 6, 9, 16, 32, 64, 128])
GAPS = len(GAP_EDGES) + 1
NEIGHBOURS = 4
LEADING_NAMES = 2
PER_KEY = 12
Group = Sequence[Mention]


def group_by_name(reading: Reading, mentions: Sequence[Mention]) -> list[Group]:
    """In the order of their first mentions."""
    groups = defaultdict(list)
    for mention in sorted(mentions):
        groups[fold(reading.surface(mention.first, mention.stop)), mention.type].append(mention)
    return list(groups.values())


def candidate_pairs(reading: Reading, groups: Sequence[Group]) -> list[tuple[int, int]]:
    """Names that share a stem or initials, stand close, or open a section. Linear in names.

    The network knows short documents, where two unlike names near the start are often one thing.
    So between sections it is asked only about names of which one could be short for the other.
    """
    names = [parse_name(reading.surface(group[0].first, group[0].stop)) for group in groups]
    sections = [{reading.section_of(each.first) for each in group} for group in groups]
    recent: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=PER_KEY))
    first_with: dict[str, int] = {}
    pairs = []
    for later, name in enumerate(names):
        keys = {name.letters, *name.initials, *(word[:4] for word in name.words)}
        opener = _opener(reading, groups, later)
        earlier = {
            *range(opener, opener + LEADING_NAMES),
            *range(max(later - NEIGHBOURS, 0), later),
        }
        for key in keys:
            earlier |= {first_with.setdefault(key, later), *recent[key]}
            recent[key].append(later)
        pairs += [
            (each, later)
            for each in sorted(earlier)
            if each < later
            and (
                not sections[each].isdisjoint(sections[later])
                or (groups[later][0].type in NAMED_TYPES and _could_shorten(names[each], name))
            )
        ]
    return pairs


def _could_shorten(one: Name, other: Name) -> bool:
    short, long = sorted((one, other), key=lambda name: len(name.letters))
    return (
        short.word_set - {"the"} <= long.word_set
        or long.letters.startswith(short.letters)
        or short.letters.removeprefix("the") in long.initials
    )


def _opener(reading: Reading, groups: Sequence[Group], index: int) -> int:
    """The first group that this one's section introduces."""

    def section(group: Group) -> int:
        return reading.section_of(group[0].first)

    return bisect_left(groups, section(groups[index]), key=section)


def coreference_inputs(
    reading: Reading, groups: Sequence[Group], pairs: Sequence[tuple[int, int]]
) -> Inputs:
    used, ends = np.unique(pairs, return_inverse=True)
    chosen = [groups[index] for index in used]
    names = [parse_name(reading.surface(group[0].first, group[0].stop)) for group in chosen]
    ends = ends.reshape(-1, 2)
    types = np.array([ENTITY_TYPES.index(group[0].type) for group in chosen])
    gaps = [_gap(chosen[earlier], chosen[later][0]) for earlier, later in ends]
    return {
        "names": np.stack([_mean(reading, group[0].first, group[0].stop) for group in chosen]),
        "lead_ins": np.stack([_lead_in(reading, group[0]) for group in chosen]),
        "ranks": np.minimum(used - [_opener(reading, groups, at) for at in used], LEADING_NAMES),
        "earlier": np.ascontiguousarray(ends[:, 0]),
        "later": np.ascontiguousarray(ends[:, 1]),
        "types": types[ends[:, 0]] * len(ENTITY_TYPES) + types[ends[:, 1]],
        "gaps": np.searchsorted(GAP_EDGES, gaps, side="right"),
        "likeness": np.array([likeness(names[one], names[two]) for one, two in ends], np.float32),
    }


def _gap(group: Group, mention: Mention) -> int:
    """Tokens from the group's last mention before this one."""
    return mention.first - group[max(bisect_left(group, mention) - 1, 0)].stop


def _lead_in(reading: Reading, mention: Mention) -> Floats:
    """The words before a name, where "also known as" or a bracket shows."""
    return _mean(reading, max(mention.first - 2, 0), max(mention.first, 1))


def _mean(reading: Reading, first: int, stop: int) -> Floats:
    mean: Floats = reading.features[first:stop].mean(axis=0, dtype=np.float32)
    return mean
