"""Statements on what holds for the whole graph: its lock, rebuilds, corrections and the KB."""

META = "MATCH (meta:Meta) WHERE meta.format_version IS NOT NULL"

# A SET that changes nothing is there to take the node's write lock.
LOCK_GRAPH = f"""{META} SET meta.locked = true
RETURN meta.clearing AS clearing, meta.corrections AS corrections, meta.kb_version AS kb_version,
       meta.format_version AS format_version"""
UPDATE_META = f"{META} SET meta += $change"

BEGIN_REBUILD = f"{META} SET meta.rebuild = $token, meta.clearing = true, meta.epoch = $token"
REBUILD = f"{META} RETURN meta.rebuild AS token"
END_CLEARING = f"{META} SET meta.clearing = null"
END_REBUILD = f"{META} AND meta.rebuild = $token SET meta.rebuild = null"
CLEAR_SOME = [
    *(
        f"""MATCH (n:{label}) WHERE n.key IS NOT NULL WITH n LIMIT {count}
            DETACH DELETE n RETURN count(*) AS count"""
        for label, count in (("Entity", 1000), ("NameProfile", 10_000), ("MatchKey", 10_000))
    ),
    *(
        f"MATCH (n:{label}) WITH n LIMIT 2000 DETACH DELETE n RETURN count(*) AS count"
        for label in ("Inference", "InferenceTask")
    ),
    """MATCH (p:DocumentFootprint) WHERE p.marks IS NOT NULL WITH p LIMIT 2000
       SET p.marks = null, p.wording = null, p.sketch = null, p.origin = null
       RETURN count(*) AS count""",
]

CORRECTIONS = """
MATCH (c:GraphCorrection)
RETURN c.id AS id, c.number AS number, c.kind AS kind, c.summary AS summary, c.terms AS terms"""
PUT_CORRECTION = "MERGE (c:GraphCorrection {id: $row.id}) SET c = $row"
DELETE_CORRECTION = "MATCH (c:GraphCorrection {id: $id}) DELETE c"

KB = f"""{META}
RETURN meta.kb_version AS version, meta.kb_source AS source, meta.kb_entries AS entries,
       meta.kb_parts AS parts, meta.kb_format_version AS format_version"""
PUT_KB_PART = "MERGE (p:KbPart {key: $key}) SET p.version = $version, p.entries = $entries"
KB_PART = "MATCH (p:KbPart {key: $key}) RETURN p.entries AS entries"
COUNT_KB_PARTS = "MATCH (p:KbPart) WHERE p.version = $version RETURN count(p) AS count"
DELETE_SOME_KB_PARTS = """
MATCH (p:KbPart) WHERE p.version <> $version WITH p LIMIT 50 DELETE p RETURN count(*) AS count"""
