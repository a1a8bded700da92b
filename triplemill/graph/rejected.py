"""The facts that the user's rejections stand for, given the entities as they are."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product

from triplemill.graph.cypher import standing
from triplemill.graph.evidence import FactKey
from triplemill.graph.identity.profiles import Profile
from triplemill.graph.identity.update import IdentityUpdate
from triplemill.graph.match_keys import MatchKeys
from triplemill.graph.standing import Corrections, Rejection
from triplemill.graph.store import Run
from triplemill.schemas.ontology import relation_named


def rejected_facts(
    identity: IdentityUpdate, rejections: Iterable[Rejection]
) -> tuple[set[FactKey], set[FactKey]]:
    """Before the update and after it. A fact's inverse is rejected with it."""
    rejections = list(rejections)
    found = identity.find([party for one in rejections for party in (one.subject, one.object)])

    def facts(entity_of: Callable[[Profile], str | None]) -> Iterator[FactKey]:
        entities = [{key for one in own if (key := entity_of(one))} for own in found]
        for rejection, subjects, objects in zip(
            rejections, entities[::2], entities[1::2], strict=True
        ):
            for subject, obj in product(subjects, objects):
                yield FactKey(subject, rejection.relation, obj)
                if inverse := relation_named(rejection.relation).inverse:
                    yield FactKey(obj, inverse, subject)

    return set(facts(identity.stored_entity)), set(
        facts(lambda one: one.entity if one.count else None)
    )


def all_rejected_facts(run: Run) -> set[FactKey]:
    """It only reads."""
    corrections = Corrections(run(standing.CORRECTIONS))
    identity = IdentityUpdate(run, MatchKeys(run), corrections)
    return rejected_facts(identity, corrections.rejections.values())[1]
