"""Facts that follow from labelled ones."""

from collections.abc import Iterable

from triplemill.models.datasets.labelled import Triple
from triplemill.schemas.ontology import BY_PROPERTY, RELATIONS

LOCATED_IN = "P131"
INHERITED = (LOCATED_IN, "P17", "P30")
"""What lies in a place is also in that place's region, country and continent."""


def with_entailed(facts: Iterable[Triple]) -> set[Triple]:
    known = set(facts)
    while True:
        inverses = {
            Triple(obj, str(RELATIONS[inverse].property), subject)
            for subject, label, obj in known
            if (inverse := BY_PROPERTY[label].inverse)
        }
        inherited = {
            outer._replace(subject=inner.subject)
            for inner in known
            if inner.property == LOCATED_IN
            for outer in known
            if outer.subject == inner.object and outer.property in INHERITED
        }
        new = {fact for fact in inverses | inherited if fact.subject != fact.object} - known
        if not new:
            return known
        known |= new
