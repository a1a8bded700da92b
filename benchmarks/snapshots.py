"""A graph's documents and all that is derived from them, in a form that can be compared."""

import json

LABELS = (
    "Document",
    "Mention",
    "SpatialLink",
    "Entity",
    "NameProfile",
    "MatchKey",
    "DocumentFootprint",
)
CONTENT = " OR ".join(f"n:{label}" for label in LABELS)


def snapshot(store):
    statements = [
        f"MATCH (n) WHERE {CONTENT} RETURN n",
        f"MATCH (n)-[r]->(m) WHERE {CONTENT} RETURN n.id AS a, r, m.id AS b",
    ]
    return sorted(
        json.dumps(row, sort_keys=True) for each in statements for row in store.read(each)
    )
