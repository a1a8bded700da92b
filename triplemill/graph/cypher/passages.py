"""Statements by which a machine's passage index follows the graph, and those behind `context`."""

from triplemill.graph.cypher.inference import PREMISE
from triplemill.graph.cypher.standing import META

STATE = f"""{META}
RETURN meta.epoch AS epoch, meta.revision AS revision, meta.deletions AS deletions"""
COUNT_CHANGE = f"""{META}
SET meta.epoch = coalesce(meta.epoch, $epoch), meta.revision = coalesce(meta.revision, 0) + 1,
    meta.deletions = coalesce(meta.deletions, 0) + $deletions
RETURN meta.revision AS revision"""
CHANGED = "MATCH (p:DocumentFootprint) WHERE p.revision > $revision RETURN p.document AS id"
PASSAGES = """
UNWIND $ids AS id
MATCH (d:Document {id: id}) MATCH (p:DocumentFootprint {document: id})
RETURN id, d.title AS title, d.text AS text, p.passages AS passages"""

SOURCES = "UNWIND $ids AS id MATCH (d:Document {id: id}) RETURN id, d.url AS url, d.date AS date"
ENTITIES = "UNWIND $keys AS key MATCH (e:Entity {key: key}) RETURN properties(e) AS entity"
MENTIONS_OF_ENTITIES = """
UNWIND $keys AS key MATCH (:Entity {key: key})<-[:REFERS_TO]-(m)-[:IN_DOCUMENT]->(d)
RETURN key, d.id AS document, m.spans AS spans"""
NAMED_IN_PASSAGES = """
UNWIND $rows AS row MATCH (:Document {id: row.document})<-[:IN_DOCUMENT]-(m)
WHERE NOT m.type IN ['Date', 'Quantity']
  AND any(at IN m.spans WHERE at > row.start AND at <= row.end)
MATCH (m)-[:REFERS_TO]->(e)
RETURN DISTINCT row.document AS document, e.key AS key, m.type AS type, m.aliases AS aliases,
       e.name AS name, m.spans AS spans"""

_ENDS = """s.key AS subject_key, s.id AS subject_id, s.name AS subject, o.key AS object_key,
       o.id AS object_id, o.name AS object"""
CLAIMS_IN_PASSAGES = f"""
UNWIND $rows AS row MATCH (d:Document {{id: row.document}})<-[:IN_DOCUMENT]-(m)-[r:CLAIMS]->(n)
WHERE any(at IN r.spans WHERE at > row.start AND at <= row.end)
WITH DISTINCT d, m, r, n
MATCH (m)-[:REFERS_TO]->(s) MATCH (n)-[:REFERS_TO]->(o)
RETURN {_ENDS}, r.relation AS relation, r.confidence AS surety, false AS inferred, {PREMISE}"""
INFERRED = f"""
UNWIND $keys AS key MATCH (i:Inference {{subject: key}})-[r:RESTS_ON]->(d)
MATCH (s:Entity {{key: key}}) MATCH (o:Entity {{key: i.object}})
RETURN {_ENDS}, i.relation AS relation, i.confidence AS surety, true AS inferred, {PREMISE}
ORDER BY r.step"""
