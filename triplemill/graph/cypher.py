"""Every Cypher statement of ours. Users' text only ever travels in parameters."""

from triplemill.schemas.ontology import EntityType, Relation

KEYS = (("Document", "id"), ("Mention", "id"), ("Entity", "key"))
LOOKUPS = (("Entity", "id"), ("Entity", "name"))

FORMAT_VERSION = "MATCH (meta:Meta) RETURN meta.format_version AS version"
STAMP_FORMAT = "MERGE (:Meta {format_version: $version})"

DOCUMENT_STATE = """
MATCH (d:Document {id: $id})
RETURN d.status AS status, d.digest AS digest, d.extractor AS extractor"""

PUT_DOCUMENTS = "UNWIND $rows AS row MERGE (d:Document {id: row.id}) SET d = row"

MENTIONS_IN_DOCUMENTS = """
UNWIND $ids AS id
MATCH (:Document {id: id})<-[:IN_DOCUMENT]-(m)-[:REFERS_TO]->(e)
RETURN e.key AS key, properties(m) AS mention"""

FACTS_CLAIMED_IN_DOCUMENTS = """
UNWIND $ids AS id
MATCH (:Document {id: id})<-[:IN_DOCUMENT]-(m)-[c:CLAIMS]->(n)
MATCH (m)-[:REFERS_TO]->(s)
MATCH (n)-[:REFERS_TO]->(o)
RETURN DISTINCT s.key AS subject, c.relation AS relation, o.key AS object"""

DELETE_MENTIONS = """
UNWIND $ids AS id
MATCH (:Document {id: id})<-[:IN_DOCUMENT]-(m)
DETACH DELETE m"""

MENTIONS_OF_ENTITIES = """
UNWIND $keys AS key
MATCH (:Entity {key: key})<-[:REFERS_TO]-(m)
RETURN key, m.id AS id, m.name AS name, m.aliases AS aliases"""

CLAIMS_OF_FACTS = """
UNWIND $rows AS row
MATCH (:Entity {key: row.subject})<-[:REFERS_TO]-(m)-[c:CLAIMS]->(n)
WHERE c.relation = row.relation
WITH row, m, c, n
MATCH (n)-[:REFERS_TO]->(o)
WITH row, m, c, o WHERE o.key = row.object
MATCH (m)-[:IN_DOCUMENT]->(d)
RETURN row.subject AS subject, row.relation AS relation, row.object AS object,
       c.confidence AS confidence, d.date AS date"""

UPDATE_ENTITIES = "UNWIND $rows AS row MATCH (e:Entity {key: row.key}) SET e += row"
DELETE_ENTITIES = "UNWIND $keys AS key MATCH (e:Entity {key: key}) DETACH DELETE e"

CREATE_MENTIONS = """
UNWIND $rows AS row
MATCH (d:Document {id: row.document})
MATCH (e:Entity {key: row.key})
CREATE (d)<-[:IN_DOCUMENT]-(m:Mention {id: row.mention.id})-[:REFERS_TO]->(e)
SET m += row.mention"""

CREATE_CLAIMS = """
UNWIND $rows AS row
MATCH (s:Mention {id: row.subject})
MATCH (o:Mention {id: row.object})
CREATE (s)-[:CLAIMS {relation: row.relation, confidence: row.confidence,
                     extractor: row.extractor, sentence: row.sentence, spans: row.spans}]->(o)"""


# Labels and relationship types cannot be parameters. These come from the ontology alone.
def take_entities(kind: EntityType) -> str:
    return f"""
UNWIND $keys AS key
MERGE (e:Entity {{key: key}})
ON CREATE SET e:{kind}
RETURN key, e.id AS id, e.name AS name, e.aliases AS aliases"""


def delete_facts(relation: Relation) -> str:
    return f"""
UNWIND $rows AS row
MATCH (:Entity {{key: row.subject}})-[f:{relation.name}]->(o)
WHERE o.key = row.object
DELETE f"""


def add_to_facts(relation: Relation) -> str:
    return f"""
UNWIND $rows AS row
MATCH (s:Entity {{key: row.subject}})
MATCH (o:Entity {{key: row.object}})
MERGE (s)-[f:{relation.name}]->(o)
SET f.inferred = false,
    f.support = coalesce(f.support, 0) + row.support,
    f.confidence = CASE WHEN f.confidence > row.confidence THEN f.confidence
                        ELSE row.confidence END,
    f.first_seen = CASE WHEN f.first_seen < row.first_seen THEN f.first_seen
                        ELSE coalesce(row.first_seen, f.first_seen) END,
    f.last_seen = CASE WHEN f.last_seen > row.last_seen THEN f.last_seen
                       ELSE coalesce(row.last_seen, f.last_seen) END"""


RESOLVE_ENTITY = "MATCH (:Mention {id: $id})-[:REFERS_TO]->(e) RETURN properties(e) AS entity"

COUNT_DOCUMENTS = "MATCH (d:Document) RETURN d.status AS status, count(*) AS count"
COUNT_ENTITIES = "MATCH (e:Entity) RETURN count(e) AS count"
COUNT_FACTS = "MATCH (:Entity)-[f]->() RETURN count(f) AS count"
FAILED_DOCUMENTS = """
MATCH (d:Document {status: 'failed'}) RETURN d.id AS id, d.error AS error ORDER BY id"""

# These stream: an ORDER BY or a DISTINCT would hold the whole graph in memory.
EXPORT_ENTITIES = """
MATCH (e:Entity) WHERE NOT e.type IN ['Date', 'Quantity']
OPTIONAL MATCH (e)-[f]->(o)
RETURN e.id AS id, e.type AS type, e.name AS name, e.aliases AS aliases, type(f) AS relation,
       o.id AS object_id, o.type AS object_type, o.name AS object_name, o.value AS object_value"""

EXPORT_DOCUMENTS = """
MATCH (d:Document {status: 'done'})
RETURN d.id AS id, d.title AS title, d.date AS date, d.url AS url"""

EXPORT_CLAIMS = """
MATCH (m:Mention)-[c:CLAIMS]->(n)
WITH m, c, n
MATCH (m)-[:IN_DOCUMENT]->(d)
MATCH (m)-[:REFERS_TO]->(s)
MATCH (n)-[:REFERS_TO]->(o)
RETURN m.id + '-' + c.relation + '-' + n.id AS claim, d.id AS document, s.id AS id,
       c.relation AS relation, c.confidence AS confidence, c.extractor AS extractor,
       c.sentence AS sentence, c.spans AS spans,
       o.id AS object_id, o.type AS object_type, o.name AS object_name, o.value AS object_value"""
