"""Prints a seeded sample of a graph's facts with their evidence, to be judged by reading.

python -m benchmarks.sample_facts GRAPH [--inferred] [--facts 200] [--seed 0]
"""

import argparse
import random
from collections import Counter

from triplemill import Graph

FACTS = """
MATCH (s:Entity)-[f]->(o:Entity) WHERE f.inferred OR NOT $only_inferred
RETURN s.name AS subject, type(f) AS relation, o.name AS object, s.id AS s, o.id AS o,
       f.inference AS inference ORDER BY s, relation, o"""
SUREST_CLAIM = """
MATCH (:Entity {id: $s})<-[:REFERS_TO]-(m)-[c:CLAIMS {relation: $relation}]->(n)
MATCH (n)-[:REFERS_TO]->(o) WHERE o.id = $o
MATCH (m)-[:IN_DOCUMENT]->(d)
RETURN coalesce(d.title, d.id) AS source, c.sentence AS sentence
ORDER BY c.confidence DESC, source LIMIT 1"""
PREMISES = """
MATCH (:Inference {id: $inference})-[r:RESTS_ON]->(d)
RETURN coalesce(d.title, d.id) AS source, r.sentence AS sentence ORDER BY r.step"""

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph")
    parser.add_argument("--inferred", action="store_true", help="Only those.")
    parser.add_argument("--facts", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with Graph(arguments.graph, create=False) as graph:
        facts = graph.query(FACTS, {"only_inferred": arguments.inferred})
        print(f"{len(facts)} facts: {Counter(one['relation'] for one in facts).most_common(6)}")
        sample = random.Random(arguments.seed).sample(facts, arguments.facts)
        for number, fact in enumerate(sample, 1):
            print("{}. {subject} | {relation} | {object}".format(number, **fact))
            for row in graph.query(PREMISES if fact["inference"] else SUREST_CLAIM, fact):
                print(f"   {row['source']}:", *row["sentence"].split())
