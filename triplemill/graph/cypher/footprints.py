"""Statements on the one node for each document that says what was derived from it."""

_BY_DOCUMENT = "UNWIND $ids AS id MATCH (p:DocumentFootprint {document: id})"
_WORDING = "p.document AS document, p.wording AS wording, p.sketch AS sketch, p.origin AS origin"

FOOTPRINTS = f"""{_BY_DOCUMENT}
RETURN {_WORDING}, p.marks AS marks, p.kb_version AS kb_version, p.encoder AS encoder,
       p.vectors AS vectors, p.passages AS passages"""
ORIGINS = f"{_BY_DOCUMENT} RETURN id AS document, p.origin AS origin"
DELETE_FOOTPRINTS = f"{_BY_DOCUMENT} DELETE p"

PUT_FOOTPRINTS = (
    "UNWIND $rows AS row MERGE (p:DocumentFootprint {document: row.document}) SET p = row"
)
UPDATE_FOOTPRINTS = (
    "UNWIND $rows AS row MATCH (p:DocumentFootprint {document: row.document}) SET p += row"
)

WITH_WORDING = f"""
UNWIND $wordings AS wording MATCH (p:DocumentFootprint {{wording: wording}}) RETURN {_WORDING}"""
WITH_ORIGIN = """
UNWIND $origins AS origin MATCH (p:DocumentFootprint {origin: origin})
RETURN origin, p.document AS document"""

_LINKED_TO_ANOTHER = "MATCH (p:DocumentFootprint) WHERE p.kb_version <> $version"
LINKED_TO_ANOTHER = f"{_LINKED_TO_ANOTHER} RETURN p.document AS id"
COUNT_LINKED_TO_ANOTHER = f"{_LINKED_TO_ANOTHER} RETURN count(p) AS count"
