"""Statements that write the evidence and knowledge layers."""

from triplemill.schemas.ontology import EntityType, Relation

PUT_DOCUMENTS = "UNWIND $rows AS row MERGE (d:Document {id: row.id}) SET d = row"

# Here and below, a SET that changes nothing is there to take the node's write lock.
LOCK_DOCUMENTS = """
UNWIND $ids AS id MATCH (d:Document {id: id}) SET d.status = d.status
RETURN properties(d) AS document"""

DELETE_DOCUMENTS = "UNWIND $ids AS id MATCH (d:Document {id: id}) DETACH DELETE d"

MENTIONS_IN_DOCUMENTS = """
UNWIND $ids AS id
MATCH (:Document {id: id})<-[:IN_DOCUMENT]-(m)-[:REFERS_TO]->(e)
RETURN id AS document, e.key AS key, properties(m) AS mention"""

CLAIMS_IN_DOCUMENTS = """
UNWIND $ids AS id
MATCH (:Document {id: id})<-[:IN_DOCUMENT]-(m)-[c:CLAIMS]->(n)
MATCH (m)-[:REFERS_TO]->(s)
MATCH (n)-[:REFERS_TO]->(o)
RETURN id AS document, s.key AS subject, o.key AS object, properties(c) AS claim"""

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
SET e.type = '{kind}'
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
