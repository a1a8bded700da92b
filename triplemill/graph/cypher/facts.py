"""Statements that total claims into facts."""

from triplemill.schemas.ontology import Relation

_VOTE = """s.key AS subject, c.relation AS relation, o.key AS object, d.id AS document,
       c.confidence AS confidence, d.date AS date, m.id AS first, n.id AS second"""

CLAIMS_OF_DOCUMENTS = f"""
UNWIND $ids AS id
MATCH (d:Document {{id: id}})<-[:IN_DOCUMENT]-(m)-[c:CLAIMS]->(n)
MATCH (m)-[:REFERS_TO]->(s)
MATCH (n)-[:REFERS_TO]->(o)
RETURN {_VOTE}"""

CLAIMS_BY_SUBJECT = f"""
UNWIND $rows AS row
MATCH (s:Entity {{key: row.key}})<-[:REFERS_TO]-(m)-[c:CLAIMS]->(n)
WHERE c.relation IN row.relations
WITH s, m, c, n
MATCH (n)-[:REFERS_TO]->(o)
MATCH (m)-[:IN_DOCUMENT]->(d)
RETURN {_VOTE}"""

CLAIMS_BY_OBJECT = f"""
UNWIND $rows AS row
MATCH (o:Entity {{key: row.key}})<-[:REFERS_TO]-(n)<-[c:CLAIMS]-(m)
WHERE c.relation IN row.relations
WITH o, m, c, n
MATCH (m)-[:REFERS_TO]->(s)
MATCH (m)-[:IN_DOCUMENT]->(d)
RETURN {_VOTE}"""

CLAIMS_OF_MENTIONS = """
UNWIND $ids AS id
MATCH (m:Mention {id: id})-[c:CLAIMS]-(n)
MATCH (m)-[:REFERS_TO]->(near)
MATCH (n)-[:REFERS_TO]->(far)
RETURN id, near.key AS near, n.id AS far_id, far.key AS far, c.relation AS relation,
       startNode(c) = m AS is_subject"""


# A relationship type cannot be a parameter. A `Relation` has a name that was checked.
def _match_facts(relation: Relation) -> str:
    return f"""
UNWIND $rows AS row
MATCH (:Entity {{key: row.subject}})-[f:`{relation.name}`]->(o)
WHERE o.key = row.object"""


def totals_of_facts(relation: Relation) -> str:
    return f"""{_match_facts(relation)}
RETURN row.subject AS subject, row.relation AS relation, row.object AS object, f.support AS support,
       f.confidence AS confidence, f.first_seen AS first_seen, f.last_seen AS last_seen"""


def delete_facts(relation: Relation) -> str:
    return f"{_match_facts(relation)} DELETE f"


def add_to_facts(relation: Relation) -> str:
    return f"""
UNWIND $rows AS row
MATCH (s:Entity {{key: row.subject}})
MATCH (o:Entity {{key: row.object}})
MERGE (s)-[f:`{relation.name}`]->(o)
SET f.inferred = false,
    f.support = coalesce(f.support, 0) + row.support,
    f.confidence = CASE WHEN f.confidence > row.confidence THEN f.confidence
                        ELSE row.confidence END,
    f.first_seen = CASE WHEN f.first_seen < row.first_seen THEN f.first_seen
                        ELSE coalesce(row.first_seen, f.first_seen) END,
    f.last_seen = CASE WHEN f.last_seen > row.last_seen THEN f.last_seen
                       ELSE coalesce(row.last_seen, f.last_seen) END"""
