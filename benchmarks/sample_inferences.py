"""Prints a seeded sample of a graph's inferred facts with their evidence, to be judged by reading.

python -m benchmarks.sample_inferences GRAPH [--facts 100] [--seed 0]
"""

import argparse
import random
from collections import Counter, defaultdict

from triplemill import Graph

PREMISES = """
MATCH (i:Inference)-[r:RESTS_ON]->(d)
MATCH (s:Entity {key: i.subject}) MATCH (b:Entity {key: i.bridge}) MATCH (o:Entity {key: i.object})
RETURN s.name AS subject, i.relation AS relation, o.name AS object, b.name AS bridge,
       i.id AS id, d.title AS title, r.sentence AS sentence ORDER BY i.id, r.step"""

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph")
    parser.add_argument("--facts", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    facts = defaultdict(list)
    with Graph(arguments.graph, create=False) as graph:
        for *fact, title, sentence in map(dict.values, graph.query(PREMISES)):
            facts[tuple(fact)].append(f"{title}: {' '.join(sentence.split())}")
    print(f"{len(facts)} facts: {Counter(fact[1] for fact in facts).most_common()}")
    sample = random.Random(arguments.seed).sample(list(facts), arguments.facts)
    for number, fact in enumerate(sample, 1):
        print("{}. {} | {} | {} (through {})".format(number, *fact), *facts[fact], sep="\n   ")
