"""A graph's documents, evidence and knowledge, in a form that can be compared."""

import json

CONTENT = "(n:Document OR n:Mention OR n:Entity)"


def snapshot(store):
    statements = [
        f"MATCH (n) WHERE {CONTENT} RETURN n",
        f"MATCH (n)-[r]->(m) WHERE {CONTENT} RETURN n.id AS a, r, m.id AS b",
    ]
    return sorted(
        json.dumps(row, sort_keys=True) for each in statements for row in store.read(each)
    )
