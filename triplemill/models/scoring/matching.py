"""Matches predicted entities and facts to labelled ones."""

from collections.abc import Sequence

from triplemill.models.datasets.labelled import LabelledDocument, Span, Triple


def match_entity(spans: Sequence[Span], document: LabelledDocument) -> int | None:
    """The labelled entity whose mentions overlap these by the most characters, if any does."""
    shared = [
        sum(
            max(min(end, each.end) - max(start, each.start), 0)
            for start, end in spans
            for each in entity
        )
        for entity in document.entities
    ]
    return shared.index(max(shared)) if any(shared) else None


def match_facts(
    entities: Sequence[Sequence[Span]], facts: Sequence[Triple], document: LabelledDocument
) -> list[Triple | None]:
    """The labelled fact that each predicted one states, or None.

    Give the likeliest first: a labelled fact is credited once, and repeats of it count as wrong.
    """
    matches = [match_entity(spans, document) for spans in entities]
    unclaimed = set(document.facts or ())
    credited: list[Triple | None] = []
    for fact in facts:
        subject, obj = matches[fact.subject], matches[fact.object]
        labelled = None if subject is None or obj is None else Triple(subject, fact.property, obj)
        credited.append(labelled if labelled in unclaimed else None)
        unclaimed -= {labelled}
    return credited
