"""Builds graphs from written-out extractions, so that these tests need no model."""

from triplemill.graph.evidence import extraction_evidence
from triplemill.graph.writer import replace_documents
from triplemill.schemas.documents import Document
from triplemill.schemas.extraction import Entity, Extraction, Fact, Span
from triplemill.schemas.ontology import RELATIONS


def evidence(identifier, *facts, **fields):
    """A fact is (subject, relation, object, confidence), and an end (name, type[, value])."""
    text, entities, claims = "", {}, []
    for subject, relation, obj, confidence in facts:
        start = len(text)
        for end in (subject, obj):
            entities.setdefault(end, []).append(Span(start=len(text), end=len(text) + len(end[0])))
            text += f"{end[0]} "
        ids = [f"e{list(entities).index(end)}" for end in (subject, obj)]
        claims.append(
            Fact(
                subject=ids[0],
                relation=relation,
                property=RELATIONS[relation].property,
                object=ids[1],
                confidence=confidence,
                evidence=[Span(start=start, end=len(text) - 1)],
            )
        )
    document = Document(id=identifier, text=f"{text}End.", **fields)
    extraction = Extraction(
        id=identifier,
        language="en",
        text=document.text,
        extractor="written/1",
        entities=[
            Entity(id=f"e{at}", name=end[0], type=end[1], value=[*end, None][2], mentions=spans)
            for at, (end, spans) in enumerate(entities.items())
        ],
        facts=claims,
    )
    return extraction_evidence(document, extraction)


def put(store, *batch):
    store.write(lambda run: replace_documents(run, batch))


def rows(store, cypher, **parameters):
    return [tuple(row.values()) for row in store.read(cypher, parameters)]
