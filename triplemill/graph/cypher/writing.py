"""Statements that write the evidence layer, and read it back."""

PUT_DOCUMENTS = "UNWIND $rows AS row MERGE (d:Document {id: row.id}) SET d = row"
DOCUMENTS = "UNWIND $ids AS id MATCH (d:Document {id: id}) RETURN properties(d) AS document"
DELETE_DOCUMENTS = "UNWIND $ids AS id MATCH (d:Document {id: id}) DETACH DELETE d"

MENTIONS_IN_DOCUMENTS = """
UNWIND $ids AS id
MATCH (:Document {id: id})<-[:IN_DOCUMENT]-(m)
RETURN id AS document, properties(m) AS mention"""

CLAIMS_IN_DOCUMENTS = """
UNWIND $ids AS id
MATCH (:Document {id: id})<-[:IN_DOCUMENT]-(m)-[c:CLAIMS]->(n)
RETURN id AS document, m.id AS subject, n.id AS object, properties(c) AS claim"""

DELETE_MENTIONS = """
UNWIND $ids AS id
MATCH (:Document {id: id})<-[:IN_DOCUMENT]-(m)
DETACH DELETE m"""

CREATE_MENTIONS = """
UNWIND $rows AS row
MATCH (d:Document {id: row.document})
MATCH (e:Entity {key: row.entity})
CREATE (d)<-[:IN_DOCUMENT]-(m:Mention {id: row.mention.id})-[:REFERS_TO]->(e)
SET m += row.mention"""

CREATE_CLAIMS = """
UNWIND $rows AS row
MATCH (s:Mention {id: row.subject})
MATCH (o:Mention {id: row.object})
CREATE (s)-[c:CLAIMS {relation: row.relation, confidence: row.confidence,
                      extractor: row.extractor, sentence: row.sentence, spans: row.spans}]->(o)
WITH c, row WHERE row.pages IS NOT NULL OR row.reasoning IS NOT NULL
SET c.pages = row.pages, c.reasoning = row.reasoning"""
