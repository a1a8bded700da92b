"""Statements on spatial links and on places that have a location."""

# A link names its document in a property. Whatever is IN_DOCUMENT is a mention.
_OF_DOCUMENTS = "UNWIND $ids AS id MATCH (l:SpatialLink {document: id})"
_ROLES = "OPTIONAL MATCH (l)-[r:SPATIAL_ROLE]->(m)"

DELETE_LINKS = f"{_OF_DOCUMENTS} DETACH DELETE l"
LINKS_IN_DOCUMENTS = (
    f"{_OF_DOCUMENTS} {_ROLES} RETURN properties(l) AS link, r.role AS role, m.id AS mention"
)
CREATE_LINKS = """
UNWIND $rows AS row
CREATE (l:SpatialLink {document: row.link.document}) SET l += row.link
WITH l, row UNWIND row.roles AS role
MATCH (m:Mention {id: role.mention})
CREATE (l)-[:SPATIAL_ROLE {role: role.role}]->(m)"""

_EXPORTED = f"""WITH l WHERE l.confidence >= $min_confidence
MATCH (d:Document {{id: l.document}})
{_ROLES}-[:REFERS_TO]->(e)
RETURN properties(l) AS link, r.role AS role, properties(e) AS entity, d.id AS document,
       d.title AS title, d.date AS date, d.url AS url"""
LINKS_OF_ALL = f"MATCH (l:SpatialLink) {_EXPORTED}"
LINKS_OF_DOCUMENTS = f"UNWIND $documents AS id MATCH (l:SpatialLink {{document: id}}) {_EXPORTED}"

PLACES = """
MATCH (e:Entity) WHERE e.geonames_id IS NOT NULL
MATCH (e)<-[:REFERS_TO]-(m)
WITH e, count(m) AS documents
ORDER BY documents DESC, e.id SKIP $offset LIMIT $limit
RETURN properties(e) AS entity, documents"""

MOVEMENTS = """
MATCH (l:SpatialLink) WHERE l.source IS NOT NULL AND l.goal IS NOT NULL
MATCH (l)-[:SPATIAL_ROLE {role: 'source'}]->()-[:REFERS_TO]->(source)
MATCH (l)-[:SPATIAL_ROLE {role: 'goal'}]->()-[:REFERS_TO]->(goal)
WITH l, source, goal WHERE source.geonames_id <> goal.geonames_id
WITH l, source, goal ORDER BY l.confidence DESC, l.id SKIP $offset LIMIT $limit
MATCH (d:Document {id: l.document})
OPTIONAL MATCH (l)-[:SPATIAL_ROLE {role: 'mover'}]->()-[:REFERS_TO]->(mover)
RETURN properties(l) AS link, properties(source) AS source, properties(goal) AS goal,
       properties(mover) AS mover, d.url AS url
ORDER BY l.confidence DESC, l.id"""
