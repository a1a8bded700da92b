"""Builds graphs from written-out extractions, so that these tests need no model."""

import re
from dataclasses import replace

from triplemill.graph.evidence import extraction_evidence
from triplemill.graph.rebuilding import write_graph
from triplemill.graph.writer import replace_documents
from triplemill.schemas.documents import Document
from triplemill.schemas.extraction import Entity, Extraction, Fact
from triplemill.schemas.kb import Link
from triplemill.schemas.ontology import relation_named
from triplemill.schemas.passages import MEANING_WIDTH, Passages
from triplemill.schemas.spans import Span
from triplemill.schemas.spatial import Spatial, SpatialElement, SpatialLink


def evidence(identifier, *facts, ending=None, links=None, towns=None, moves=(), **fields):
    """A fact is (subject, relation, object, confidence), and an end (name, type[, value]).

    "A/B" is a thing named A that the text also calls B. `links` gives names their KB ids,
    and `towns` their GeoNames ids. Each of `moves` is a link that gives roles to ends.
    """
    text, entities, claims = "", {}, []
    for subject, relation, obj, confidence in facts:
        start = len(text)
        for end in (subject, obj):
            for name in written(end):
                entities.setdefault(end, []).append(
                    Span(start=len(text), end=len(text) + len(name))
                )
                text += f"{name} "
        ids = [f"e{list(entities).index(end)}" for end in (subject, obj)]
        claims.append(
            Fact(
                subject=ids[0],
                relation=relation,
                property=relation_named(relation).property,
                object=ids[1],
                confidence=confidence,
                evidence=[Span(start=start, end=len(text) - 1)],
            )
        )
    document = Document(id=identifier, text=text + (ending or f"Filed as {identifier}."), **fields)
    extraction = Extraction(
        id=identifier,
        language="en",
        text=document.text,
        extractor="written/1",
        entities=[
            Entity(
                id=f"e{at}",
                name=written(end)[0],
                type=end[1],
                value=[*end, None][2],
                mentions=spans,
                **town((towns or {}).get(end[0])),
            )
            for at, (end, spans) in enumerate(entities.items())
        ],
        facts=claims,
        spatial=Spatial(
            elements=[
                SpatialElement(id=f"s{at}", type="PLACE", entity=f"e{at}", **dict(spans[0]))
                for at, spans in enumerate(entities.values())
            ],
            links=[
                SpatialLink(
                    type="MOVELINK",
                    roles={role: f"s{list(entities).index(end)}" for role, end in roles.items()},
                    confidence=0.9,
                    evidence=[Span(start=0, end=len(text) - 1)],
                )
                for roles in moves
            ],
        ),
    )
    found = extraction_evidence(document, extraction)
    linked = {
        each: Link(links[mention["name"]], ["thing"])
        for each, mention in found.mentions.items()
        if mention["name"] in (links or {})
    }
    passages = Passages(((0, len(document.text)),), "", bytes(MEANING_WIDTH))
    return replace(found.linked(linked, found.linking), passages=passages)


def town(number):
    located = {
        "geonames_id": str(number),
        "geonames_name": "Hague",
        "latitude": number,
        "longitude": 1,
    }
    return located if number else {}


def written(end):
    return re.split(r"(?<=\w)/(?=\w)", end[0])


def put(store, *batch):
    write_graph(store, lambda run: replace_documents(run, batch))


def entity_id(store, document, name):
    [(found,)] = rows(
        store,
        """MATCH (:Document {id: $document})<-[:IN_DOCUMENT]-(m)-[:REFERS_TO]->(e)
           WHERE m.name = $name RETURN e.id""",
        document=document,
        name=name,
    )
    return found


def rows(store, cypher, **parameters):
    return [tuple(row.values()) for row in store.read(cypher, parameters)]
