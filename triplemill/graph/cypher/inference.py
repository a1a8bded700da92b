"""Statements on inferred facts, the paths to them, and what is left to infer."""

from triplemill.schemas.chains import CHAINED
from triplemill.schemas.ontology import Relation

_CHAINED = "|".join(f"`{name}`" for name in CHAINED)
_KEY = "i.id AS id, i.subject AS subject, i.relation AS relation, i.object AS object"

OF_DOCUMENTS = f"UNWIND $ids AS id MATCH (:Document {{id: id}})<-[:RESTS_ON]-(i) RETURN {_KEY}"
WITH_ENTITY = {
    role: f"UNWIND $keys AS key MATCH (i:Inference {{{role}: key}}) RETURN {_KEY}"
    for role in ("subject", "bridge", "object")
}
DELETE = "UNWIND $ids AS id MATCH (i:Inference {id: id}) DETACH DELETE i"
CREATE = """
UNWIND $rows AS row
CREATE (i:Inference {id: row.inference.id}) SET i += row.inference
WITH i, row UNWIND row.premises AS premise
MATCH (d:Document {id: premise.document})
CREATE (i)-[r:RESTS_ON]->(d) SET r += premise.claim"""

CREATE_TASKS = "UNWIND $rows AS row CREATE (:InferenceTask {heads: row.heads, links: row.links})"
SOME_TASK = "MATCH (t:InferenceTask) RETURN 1 AS one LIMIT 1"
TAKE_TASKS = """
MATCH (t:InferenceTask) WITH t LIMIT $limit
WITH t, t.heads AS heads, t.links AS links DELETE t RETURN heads, links"""

BRIDGES_WITH_NEW_LINKS = f"""
UNWIND $rows AS row
MATCH (:Entity {{key: row.subject}})-[f:{_CHAINED}]->(o)
WHERE type(f) = row.relation AND o.key = row.object AND f.confidence <= row.confidence
RETURN DISTINCT row.subject AS bridge, row.relation AS relation"""

HEADS_OF_BRIDGES = f"""
UNWIND $rows AS row
MATCH (:Entity {{key: row.bridge}})<-[f:{_CHAINED}]-(h)
WHERE type(f) IN row.relations
RETURN DISTINCT h.key AS key"""

STATED_LINKS = f"""
UNWIND $keys AS key
MATCH (s:Entity {{key: key}})-[f:{_CHAINED}]->(o) WHERE f.inferred = false
RETURN key AS subject, type(f) AS relation, o.key AS object, f.confidence AS confidence,
       s.type AS type, s.country AS country, o.type AS object_type, o.country AS object_country"""

NAMED_TOGETHER = """
UNWIND $rows AS row
MATCH (:Entity {key: row.near})<-[:REFERS_TO]-()-[:IN_DOCUMENT]->(d)
MATCH (d)<-[:IN_DOCUMENT]-()-[:REFERS_TO]->(e) WHERE e.key IN row.others
RETURN DISTINCT row.near AS near, e.key AS other"""

PREMISE = """d.id AS document, d.url AS url, r.sentence AS sentence, r.spans AS spans,
       coalesce(r.pages, []) AS pages, r.confidence AS confidence, r.extractor AS extractor"""
EVIDENCE = f"MATCH (:Inference {{id: $id}})-[r:RESTS_ON]->(d) RETURN {PREMISE} ORDER BY r.step"


def create_facts(relation: Relation) -> str:
    return f"""
UNWIND $rows AS row
MATCH (s:Entity {{key: row.subject}})
MATCH (o:Entity {{key: row.object}})
CREATE (s)-[:`{relation.name}` {{inferred: true, support: 0, confidence: row.confidence,
                              inference: row.id}}]->(o)"""
