"""Statements on entities, their profiles and the keys by which profiles find each other."""

from triplemill.schemas.ontology import checked_type
from triplemill.schemas.places import PLACE_FIELDS

MATCH_KEYS = "UNWIND $keys AS key MATCH (k:MatchKey {key: key}) RETURN key, k.holders AS holders"
CREATE_MATCH_KEYS = "UNWIND $rows AS row CREATE (:MatchKey {key: row.key, holders: row.holders})"
UPDATE_MATCH_KEYS = (
    "UNWIND $rows AS row MATCH (k:MatchKey {key: row.key}) SET k.holders = row.holders"
)
DELETE_MATCH_KEYS = "UNWIND $rows AS row MATCH (k:MatchKey {key: row.key}) DELETE k"

PROFILES = """
UNWIND $keys AS key MATCH (p:NameProfile {key: key})
RETURN key, p.anchor AS anchor, p.entity AS entity, p.reason AS reason, p.totals AS totals"""
PUT_PROFILES = "UNWIND $rows AS row MERGE (p:NameProfile {key: row.key}) SET p = row"
DELETE_PROFILES = "UNWIND $keys AS key MATCH (p:NameProfile {key: key}) DELETE p"

LEAST_MENTIONS = """
UNWIND $rows AS row
MATCH (:Entity {key: row.entity})<-[:REFERS_TO]-(m) WHERE m.profile = row.profile
RETURN row.profile AS profile, min(m.id) AS id"""

MENTIONS_OF_PROFILES = """
UNWIND $rows AS row
MATCH (:Entity {key: row.entity})<-[:REFERS_TO]-(m) WHERE m.profile IN row.profiles
RETURN row.entity AS entity, m.profile AS profile, m.id AS id"""

MENTIONS_OF_ENTITY = """
MATCH (:Entity {key: $key})<-[:REFERS_TO]-(m)-[:IN_DOCUMENT]->(d)
RETURN m.id AS id, m.name AS name, m.type AS type, m.profile AS profile, d.id AS document"""

DETACH_MENTIONS = "UNWIND $rows AS row MATCH (:Mention {id: row.id})-[r:REFERS_TO]->() DELETE r"
ATTACH_MENTIONS = """
UNWIND $rows AS row
MATCH (m:Mention {id: row.id})
MATCH (e:Entity {key: row.entity})
CREATE (m)-[:REFERS_TO]->(e)"""

DELETE_ENTITIES = "UNWIND $keys AS key MATCH (e:Entity {key: key}) DETACH DELETE e"
_CLEARED = ", ".join(f"e.{name} = null" for name in ("kb_id", "fine_types", *PLACE_FIELDS))


# A label cannot be a parameter. A key never changes type.
def put_entities(kind: str) -> str:
    return f"""
UNWIND $rows AS row
MERGE (e:Entity {{key: row.key}})
ON CREATE SET e:`{checked_type(kind)}`
SET {_CLEARED}
SET e += row"""
