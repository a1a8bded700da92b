"""Gathers a document's mentions into clusters."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from triplemill.models.annotations import Cluster, Mention
from triplemill.models.arrays import Network
from triplemill.models.coreference.inputs import candidate_pairs, coreference_inputs, group_by_name
from triplemill.models.coreference.pronouns import attach_pronouns
from triplemill.models.reading import Reading

PAIRS_PER_CALL = 4096


def find_clusters(network: Network, reading: Reading, mentions: Sequence[Mention]) -> list[Cluster]:
    groups = group_by_name(reading, mentions)
    pairs = candidate_pairs(reading, groups)
    logits: dict[tuple[int, int], float] = {}
    for start in range(0, len(pairs), PAIRS_PER_CALL):
        some = pairs[start : start + PAIRS_PER_CALL]
        scores = network(coreference_inputs(reading, groups, some))["same"]
        logits.update(zip(some, scores.tolist(), strict=True))
    clusters = []
    for members in average_link(len(groups), logits):
        own = tuple(sorted(mention for member in members for mention in groups[member]))
        clusters.append(Cluster(Counter(each.type for each in own).most_common(1)[0][0], own))
    return attach_pronouns(reading, clusters)


def average_link(count: int, logits: Mapping[tuple[int, int], float]) -> list[list[int]]:
    """Joins sets only if their scored pairs agree, so "Smith" cannot chain two Smiths together."""
    scored: dict[int, dict[int, float]] = defaultdict(dict)
    for (one, two), logit in logits.items():
        scored[one][two] = scored[two][one] = logit
    sets = [{index} for index in range(count)]
    likely = [pair for pair, logit in logits.items() if logit > 0]
    for one, two in sorted(likely, key=logits.__getitem__, reverse=True):
        if sets[one] is sets[two]:
            continue
        small, large = sorted((sets[one], sets[two]), key=len)
        across = [
            logit for each in small for other, logit in scored[each].items() if other in large
        ]
        if fmean(across) > 0:
            large |= small
            for each in small:
                sets[each] = large
    return [sorted(members) for members in {id(each): each for each in sets}.values()]
