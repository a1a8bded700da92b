"""Joins profiles into entities, the surest evidence first.

The outcome for a profile depends only on the profiles that match keys connect it to, and on no
order of arrival. That is what lets an update be both local and exact.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import combinations

from triplemill.graph.identity import variants
from triplemill.graph.identity.clusters import Cluster, Partition
from triplemill.graph.identity.marks import Clue
from triplemill.graph.identity.profiles import Profile
from triplemill.schemas.ontology import EntityType

Holders = Mapping[Profile, int]
"""The profiles that have a match key, and in how many mentions."""

DOMINANCE = 3
CONTEXT_FOR_ABBREVIATION = 2
CONTEXT_FOR_BARE_NAMES = 3
CLUES_SHOWN = 3


def join_profiles(
    profiles: Iterable[Profile], shared: Mapping[str, Holders], merges: Mapping[str, list[Profile]]
) -> Partition:
    partition = Partition(profiles)
    keyed: dict[str, dict[str, Holders]] = defaultdict(dict)
    for key in sorted(shared):
        keyed[key.partition("|")[0]][key] = shared[key]
    forced = {f"Merged by correction {each}": own for each, own in sorted(merges.items())}
    for key, holders in keyed["split"].items():
        forced[f"Split off together by correction {key.partition('|')[2]}"] = list(holders)
    for reason, own in forced.items():
        for cluster in partition.clusters(own):
            partition.join(partition.clusters(own)[0], cluster, reason)
    for key, holders in keyed["kb"].items():
        _join_linked(partition, holders, f"Linked to the same KB entry, {key.partition('|')[2]}")
    for key, holders in keyed["place"].items():
        _join_linked(partition, holders, f"The same place in GeoNames, {key.partition('|')[2]}")
    bearers = {
        key: [one for one in holders if one.traits.sense.name_key == key]
        for key, holders in keyed["name"].items()
    }
    for own in bearers.values():
        for alike in _grouped((one for one in own if one.traits.born), lambda one: one.traits.born):
            _join_unambiguous(partition, alike, "The same name and date of birth")
        for alike in _grouped(own, lambda one: one.traits.type):
            _join_unambiguous(partition, alike, "The same name and type")
    _join_by_context(partition, keyed["clue"])
    for key, own in bearers.items():
        _join_abbreviation(partition, own, keyed["name"][key])
    for own in bearers.values():
        _join_across_types(partition, own)
    return partition


def _grouped(profiles: Iterable[Profile], by: Callable[[Profile], Hashable]) -> list[list[Profile]]:
    groups = defaultdict(list)
    for profile in sorted(profiles, key=lambda one: one.key):
        groups[by(profile)].append(profile)
    return list(groups.values())


def _join_linked(partition: Partition, holders: Holders, reason: str) -> None:
    for alike in [*_grouped(holders, lambda one: one.traits.type), list(holders)]:
        kept: list[Cluster] = []
        for cluster in partition.clusters(alike):
            if not any(partition.join_if_admitted(one, cluster, reason) for one in kept):
                kept.append(cluster)


def _join_unambiguous(partition: Partition, profiles: Sequence[Profile], reason: str) -> None:
    """Joins those that admit the same others. One that could be either of two joins neither."""
    clusters = partition.clusters(profiles)
    twins = defaultdict(list)
    for one in clusters:
        twins[frozenset(each for each in clusters if each is one or one.admits(each))].append(one)
    for first, *others in twins.values():
        for other in others:
            partition.join_if_admitted(first, other, reason)


def _join_across_types(partition: Partition, bearers: Sequence[Profile]) -> None:
    """Not through a short form: "Cambridge" for the university does not make it the city."""
    eligible = [
        one
        for one in bearers
        if (one.traits.type != EntityType.PERSON or " " in one.traits.name)
        and not any(variants.abbreviates(one.traits.name, name) for name in partition[one].names)
    ]
    _join_unambiguous(partition, eligible, "The same name, and no fact against one type")


def _join_abbreviation(partition: Partition, bearers: Sequence[Profile], holders: Holders) -> None:
    """A document gave both forms, and hardly any gives the short one to something else."""
    stated: Counter[Cluster] = Counter()
    for profile in holders.keys() - bearers:
        stated[partition[profile]] += holders[profile]
    for long, count in stated.items():
        if count < DOMINANCE * (stated.total() - count):
            continue
        names, types = set(long.names), set(long.types)
        for short in partition.clusters(one for one in bearers if one.traits.type != "Person"):
            name = bearers[0].traits.name
            is_acronym = any(variants.is_acronym_of(name, each) for each in names)
            if short.names == {name} and (is_acronym or short.types & types):
                partition.join_if_admitted(long, short, "A document uses both names for one thing")


def _join_by_context(partition: Partition, clues: Mapping[str, Holders]) -> None:
    """The best-supported pairs first. A pair with a rival that is nearly as good is left apart."""
    agreed: dict[Cluster, dict[Cluster, set[Clue]]] = defaultdict(lambda: defaultdict(set))
    needed: dict[frozenset[Cluster], int] = {}
    for key, holders in clues.items():
        for first, second in combinations(holders, 2):
            one, other = partition[first], partition[second]
            if one is not other and (need := _context_needed(first, second)) is not None:
                agreed[one][other].add(Clue.of(key))
                agreed[other][one].add(Clue.of(key))
                pair = frozenset((one, other))
                needed[pair] = min(need, needed.get(pair, need))
    weights = {
        one: {other: sum(clue.weight for clue in own) for other, own in others.items()}
        for one, others in agreed.items()
    }

    def may_join(one: Cluster, other: Cluster) -> bool:
        one, other = partition[one.members[0]], partition[other.members[0]]
        return one is other or (one.admits(other) and _names_agree(one, other))

    def has_rival(one: Cluster, other: Cluster) -> bool:
        return any(
            2 * weight > weights[one][other] and may_join(one, rival) and not may_join(other, rival)
            for rival, weight in weights[one].items()
        )

    pairs = [sorted(pair, key=lambda each: each.key) for pair in needed]
    pairs.sort(key=lambda pair: (-weights[pair[0]][pair[1]], pair[0].key, pair[1].key))
    for one, other in pairs:
        is_apart = partition[one.members[0]] is not partition[other.members[0]]
        is_enough = weights[one][other] >= needed[frozenset((one, other))]
        is_possible = is_apart and is_enough and may_join(one, other)
        if is_possible and not has_rival(one, other) and not has_rival(other, one):
            best = sorted(agreed[one][other], key=lambda clue: (-clue.weight, clue.context))
            shown = ", ".join(clue.context for clue in best[:CLUES_SHOWN])
            partition.join(one, other, f"Forms of one name, in the same context: {shown}")


def _context_needed(first: Profile, second: Profile) -> int | None:
    one, other = first.traits, second.traits
    if one.type == other.type == EntityType.PERSON:
        distance = variants.person_distance(one.name, other.name)
        return CONTEXT_FOR_BARE_NAMES if distance and one.scope and other.scope else distance
    if one.name == other.name:
        return 1
    short, long = sorted((one.name, other.name), key=len)
    return CONTEXT_FOR_ABBREVIATION if variants.abbreviates(short, long) else None


def _names_agree(one: Cluster, other: Cluster) -> bool:
    if EntityType.PERSON in one.types:
        return all(
            variants.person_distance(name, each) is not None
            for name in one.names
            for each in other.names
            if variants.parse_person(name).family == variants.parse_person(each).family
        )
    return any(
        all(
            name in long.names or any(variants.abbreviates(name, each) for each in long.names)
            for name in short.names
        )
        for short, long in ((one, other), (other, one))
    )


def kb_ids(clusters: Sequence[Cluster]) -> dict[Cluster, str]:
    """An entry belongs to the one entity that has most of its links, and to none in a tie."""
    links: dict[str, Counter[Cluster]] = defaultdict(Counter)
    for cluster in clusters:
        for profile in cluster.members:
            if profile.traits.kb_id:
                links[profile.traits.kb_id][cluster] += profile.count
    owned = []
    for kb_id, counts in links.items():
        (owner, count), *others = counts.most_common(2)
        if not others or count > others[0][1]:
            owned.append((count, kb_id, owner))
    return {owner: kb_id for _, kb_id, owner in sorted(owned, key=lambda each: each[:2])}
