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


def snapshot(store, with_inferred=False):
    """Inferred facts equal a fresh build's only after `rebuild`."""
    statements = [
        f"MATCH (n) WHERE {CONTENT} RETURN n",
        f"MATCH (n)-[r]->(m) WHERE {CONTENT} RETURN n.id AS a, r, m.id AS b",
    ]
    rows = [row for each in statements for row in store.read(each)]
    for row in rows:
        row.get("n", {}).get("properties", {}).pop("revision", None)  # It counts the writes.
    return sorted(
        json.dumps(row, sort_keys=True)
        for row in rows
        if with_inferred or not row.get("r", {}).get("properties", {}).get("inferred")
    )
