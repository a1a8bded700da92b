"""Statements behind RDF. They stream: an ORDER BY or a DISTINCT would hold the graph in memory."""

from triplemill.schemas.places import PLACE_FIELDS

_PLACES = ", ".join(f"s.{name} AS {name}, o.{name} AS object_{name}" for name in PLACE_FIELDS)
_ENDS = f"""s.id AS id, s.type AS type, s.name AS name, s.aliases AS aliases, o.id AS object_id,
o.type AS object_type, o.name AS object_name, o.aliases AS object_aliases,
o.value AS object_value, s.kb_id AS kb_id, o.kb_id AS object_kb_id,
s.fine_types AS fine_types, o.fine_types AS object_fine_types, {_PLACES}"""

_WANTED = "($inferred OR f.inferred = false)"
_FACTS = f"OPTIONAL MATCH (s)-[f]->(o) WHERE {_WANTED} RETURN {_ENDS}, type(f) AS relation"
ALL_ENTITIES = f"MATCH (s:Entity) WHERE NOT s.type IN ['Date', 'Quantity'] {_FACTS}"
ONE_ENTITY = f"MATCH (s:Entity {{key: $key}}) {_FACTS}"

CHOSEN_FACTS = f"""
MATCH (s:Entity)-[f]->(o)
WHERE f.confidence >= $min_confidence AND (size($relations) = 0 OR type(f) IN $relations)
  AND {_WANTED}
RETURN {_ENDS}, type(f) AS relation"""

_CLAIMS = f"""
MATCH (d)<-[:IN_DOCUMENT]-(m)-[c:CLAIMS]->(n)
WHERE c.confidence >= $min_confidence AND (size($relations) = 0 OR c.relation IN $relations)
WITH d, m, c, n
MATCH (m)-[:REFERS_TO]->(s)
MATCH (n)-[:REFERS_TO]->(o)
WITH d, m, c, n, s, o WHERE s.key <> o.key
RETURN {_ENDS}, s.key AS key, o.key AS object_key,
       c.relation AS relation, m.id + '-' + c.relation + '-' + n.id AS claim,
       c.confidence AS confidence, c.extractor AS extractor, c.sentence AS sentence,
       c.spans AS spans, c.pages AS pages, c.reasoning AS reasoning,
       d.id AS document, d.title AS title, d.date AS date, d.url AS url"""
INFERENCES = f"""
MATCH (i:Inference)
WHERE i.confidence >= $min_confidence AND (size($relations) = 0 OR i.relation IN $relations)
MATCH (s:Entity {{key: i.subject}}) MATCH (o:Entity {{key: i.object}})
MATCH (i)-[r:RESTS_ON]->(d)
RETURN {_ENDS}, i.relation AS relation, properties(i) AS inference, properties(r) AS premise,
       d.id AS document, d.title AS title, d.date AS date, d.url AS url"""
CLAIMS_OF_ALL = f"MATCH (d:Document) WITH d {_CLAIMS}"
CLAIMS_OF_DOCUMENTS = (
    f"UNWIND $documents AS wanted MATCH (d:Document {{id: wanted}}) WITH d {_CLAIMS}"
)
