"""The inference network's inputs: a row for each path."""

from collections.abc import Sequence

import numpy as np

from triplemill.models.annotations import ENTITY_TYPES
from triplemill.models.arrays import Floats, Inputs
from triplemill.models.inference.bridging import PathReader
from triplemill.models.inference.paths import Named, Path
from triplemill.models.linking.vectors import MENTION_WIDTH
from triplemill.models.names import LIKENESS_FEATURES, likeness, parse_name
from triplemill.models.relations.targets import INDEX, LABELS
from triplemill.schemas.passages import MEANING_WIDTH

CLAIMS = 2 * len(LABELS)
CUES = 4 * (len(ENTITY_TYPES) + 2) + 3 * LIKENESS_FEATURES + 1
BRIDGING_CUES = 6


def path_inputs(reader: PathReader, paths: Sequence[Path]) -> Inputs:
    rows = [_row(reader, path) for path in paths]
    return {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}


def _row(reader: PathReader, path: Path) -> dict[str, object]:
    head, near, far, tail = path.first.end, path.first.bridge, path.second.bridge, path.second.end
    things = (head, near, far, tail)
    meanings = [reader.meaning(path.first), reader.meaning(path.second)]
    cues = [
        cue
        for one in things
        for cue in (
            *(one.type == kind for kind in ENTITY_TYPES),
            one.is_title,
            np.log(one.count or 1),
        )
    ]
    for one, other in ((head, tail), (head, near), (far, tail)):
        cues += likeness(parse_name(one.name), parse_name(other.name))
    bridging = np.zeros(MEANING_WIDTH + BRIDGING_CUES)
    if own := path.bridging:
        meaning = own.passage.vector[:MEANING_WIDTH]
        counts = np.log1p([own.heads, own.tails, path.importance])
        bridging = np.concatenate([meaning, counts, [1, *(meaning @ each for each in meanings)]])
    ends = {head.id, tail.id}
    return {
        "legs": [_claims(head, {near.id}, True), _claims(far, {tail.id}, True)],
        "roles": [_claims(one, ends, False) for one in things],
        "mentions": [
            np.zeros(MENTION_WIDTH) if one.vector is None else one.vector for one in things
        ],
        "meanings": meanings,
        "bridging": bridging,
        "cues": [*cues, meanings[0] @ meanings[1]],
    }


def _claims(thing: Named, others: set[str], wanted: bool) -> Floats:
    """The surest of each kind, either with these others or with all the rest."""
    surest = np.zeros(CLAIMS, np.float32)
    for (other, label, is_subject), confidence in thing.claims.items():
        if (other in others) == wanted and label in INDEX:
            at = 2 * INDEX[label] + is_subject
            surest[at] = max(surest[at], confidence)
    return surest
