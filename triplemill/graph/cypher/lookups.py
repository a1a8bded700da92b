"""Statements that answer small questions."""

DIGESTS_OF_DONE = """
UNWIND $ids AS id MATCH (d:Document {id: id}) WHERE d.status = 'done' AND d.extractor = $extractor
RETURN id, d.digest AS digest"""

DOCUMENT = "MATCH (d:Document {id: $id}) RETURN properties(d) AS document"
DOCUMENT_IDS = "MATCH (d:Document) RETURN d.id AS id"
IDS_BETWEEN = """
MATCH (d:Document) WHERE d.id > $least AND d.id < $most RETURN d.id AS id
UNION MATCH (t:Task) WHERE t.document > $least AND t.document < $most RETURN t.document AS id"""
RESOLVE_ENTITY = "MATCH (:Mention {id: $id})-[:REFERS_TO]->(e) RETURN properties(e) AS entity"

SEARCH_ENTITIES = """
MATCH (e:Entity)
WHERE ($type IS NULL OR e.type = $type)
  AND any(alias IN e.aliases WHERE toLower(alias) CONTAINS toLower($text))
WITH e, CASE WHEN toLower(e.name) = toLower($text) THEN 0
             WHEN toLower(e.name) CONTAINS toLower($text) THEN 1 ELSE 2 END AS rank
ORDER BY rank, e.name, e.id SKIP $offset LIMIT $limit
RETURN properties(e) AS entity"""

FACTS_OF_ENTITY = """
MATCH (:Entity {key: $key})-[f]-(:Entity)
WITH f, startNode(f) AS s, endNode(f) AS o
ORDER BY f.confidence DESC, type(f), s.id, o.id SKIP $offset LIMIT $limit
RETURN properties(s) AS subject, type(f) AS relation, properties(o) AS object,
       properties(f) AS totals"""

EVIDENCE_OF_FACT = """
MATCH (:Entity {key: $near})<-[:REFERS_TO]-(m)-[c:CLAIMS]-(n)
WHERE c.relation = $relation AND (startNode(c) = m) = $near_is_subject
WITH m, c, n
MATCH (n)-[:REFERS_TO]->(far)
WITH m, c, far WHERE far.key = $far
MATCH (m)-[:IN_DOCUMENT]->(d)
RETURN d.id AS document, d.url AS url, c.sentence AS sentence, c.spans AS spans,
       coalesce(c.pages, []) AS pages, c.confidence AS confidence, c.extractor AS extractor,
       c.reasoning AS reasoning
ORDER BY confidence DESC, document LIMIT $limit"""

_OUTDATED = "MATCH (d:Document) WHERE d.status = 'done' AND d.extractor <> $extractor"
OUTDATED = f"{_OUTDATED} RETURN d.id AS id"
COUNT_OUTDATED = f"{_OUTDATED} RETURN count(d) AS count"
SOME_FACT = "MATCH (:Mention)-[c:CLAIMS]->() WHERE c.relation = $relation RETURN 1 AS one LIMIT 1"

COUNT_DOCUMENTS = "MATCH (d:Document) RETURN d.status AS status, count(*) AS count"
COUNT_ENTITIES = "MATCH (e:Entity) RETURN count(e) AS count"
COUNT_FACTS = "MATCH (:Entity)-[f]->() RETURN count(f) AS count"
FAILED_DOCUMENTS = """
MATCH (d:Document {status: 'failed'}) RETURN d.id AS source, d.error AS cause ORDER BY source"""
