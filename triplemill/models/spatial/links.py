"""From the link network's scores to links."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from triplemill.models.arrays import Floats, Inputs, Ints, softmax
from triplemill.models.spatial.annotations import (
    ANCHORS,
    FILLED_ROLES,
    KIND_SLICES,
    RELATIONS,
    Element,
    Link,
    Scene,
    each_filling,
)
from triplemill.schemas.spatial import ElementType, LinkType, Role

LEAST_CONFIDENCE = 0.4
LEAST_FOR_USUAL_ROLE = 0.25
USUAL_ROLES = (Role.TRAJECTOR, Role.LANDMARK, Role.MOVER)
STATIC_ROLES = (Role.TRAJECTOR, Role.LANDMARK)
MOVING_ROLES = (Role.MOVER, Role.SOURCE, Role.GOAL, Role.PATH, Role.LANDMARK)


def decode_links(
    elements: Sequence[Element],
    sureties: Sequence[float],
    inputs: Inputs,
    scores: Mapping[str, Floats],
) -> Scene:
    others, paired = inputs["others"], inputs["paired"][..., None]
    roles = softmax(scores["roles"])[..., 1:] * paired
    links: list[Link] = []
    for kind, (_, anchor_type) in ANCHORS.items():
        chances, relations = _kinds(scores["anchored"], kind)
        for at in np.flatnonzero(chances > LEAST_CONFIDENCE).tolist():
            if elements[at].type == anchor_type:
                bare = Link(kind, RELATIONS[kind][relations[at]], {}, float(chances[at]))
                links += _filled(bare, at, others[at], roles[at])
    said = {(one.type, *map(one.roles.get, STATIC_ROLES)) for one in links}
    for kind in (LinkType.QSLINK, LinkType.OLINK):
        chances, relations = _kinds(scores["bare"], kind)
        for at, slot in np.argwhere(chances * paired[..., 0] > LEAST_CONFIDENCE).tolist():
            ends = at, int(others[at, slot])
            if (kind, *ends) not in said:
                filling = dict(zip(STATIC_ROLES, ends, strict=True))
                relation = RELATIONS[kind][relations[at, slot]]
                links.append(Link(kind, relation, filling, float(chances[at, slot])))
    about = roles[..., len(FILLED_ROLES)]
    participants = {
        at: int(others[at, about[at].argmax()])
        for at, element in enumerate(elements)
        if element.type == ElementType.NONMOTION_EVENT and about[at].max() > LEAST_FOR_USUAL_ROLE
    }
    doubted = (
        replace(one, confidence=one.confidence * min(sureties[at] for at in one.roles.values()))
        for one in links
        if _says_where(one, elements)
    )
    kept = [link for link in doubted if link.confidence > LEAST_CONFIDENCE]
    return Scene(elements, sorted(kept, key=lambda one: sorted(one.roles.values())), participants)


def _says_where(link: Link, elements: Sequence[Element]) -> bool:
    """Not "he retired", nor an "in" that places nothing."""
    if link.type != LinkType.MOVELINK:
        return Role.TRAJECTOR in link.roles
    after = elements[link.roles[Role.TRIGGER] + 1 :][:1]
    is_directed = any(each.type == ElementType.MOTION_SIGNAL for each in after)
    return is_directed or bool(link.roles.keys() - {Role.TRIGGER, Role.MOVER})


def _kinds(logits: Floats, kind: LinkType) -> tuple[Floats, Ints]:
    """How likely a link of this kind is, and its likeliest relation."""
    odds = np.exp(np.minimum(logits[..., KIND_SLICES[kind]], 30))
    return 1 - 1 / (1 + odds.sum(-1)), odds.argmax(-1)


def _filled(link: Link, anchor: int, others: Ints, roles: Floats) -> Iterator[Link]:
    """A link is as sure as its anchor and all its fillers together."""
    fillers: dict[Role, dict[int, float]] = {ANCHORS[link.type][0]: {anchor: 1.0}}
    for role in MOVING_ROLES if link.type == LinkType.MOVELINK else STATIC_ROLES:
        chances = roles[:, FILLED_ROLES.index(role)].tolist()
        if role == Role.LANDMARK:  # Labels differ on which of "the town of Visby" it is.
            chances[int(np.argmax(chances))] = min(sum(chances), 1)
        least = max(max(chances), LEAST_FOR_USUAL_ROLE) if role in USUAL_ROLES else 1
        fillers[role] = {
            int(others[slot]): chance
            for slot, chance in enumerate(chances)
            if chance >= min(least, 0.5)
        }
    for filling in each_filling({role: list(own) for role, own in fillers.items()}):
        surety = np.prod([fillers[role][each] for role, each in filling.items()])
        yield Link(link.type, link.relation, filling, link.confidence * float(surety))
