"""B-cubed of the graph's entities with no KB loaded, given gold mentions, against their QIDs.

python -m benchmarks.identity DATA [SET...]
"""

import argparse
import json
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from triplemill.graph.evidence import extraction_evidence
from triplemill.graph.opening import open_store
from triplemill.graph.writer import replace_documents
from triplemill.models.annotations import ENTITY_TYPES, Mention
from triplemill.models.datasets.linking import read_linked
from triplemill.models.english import English
from triplemill.models.extractor import Extractor
from triplemill.models.head_sets import ENGLISH
from triplemill.models.linking.vectors import token_spans, windows
from triplemill.models.mentions.inputs import LONGEST_MENTION, mention_inputs
from triplemill.models.scoring.metrics import harmonic_mean, percent
from triplemill.models.trunk.cache import CachingTrunk
from triplemill.schemas.documents import Document
from triplemill.schemas.ontology import NAMED_TYPES
from triplemill.schemas.settings import Settings, load_settings
from triplemill.workers.pipeline import current_recipe

ENTITIES = """
MATCH (d:Document)<-[:IN_DOCUMENT]-(m)-[:REFERS_TO]->(e)
RETURN d.id AS document, m.id AS mention, m.spans AS spans, e.id AS entity"""


class GivenMentions(English):
    """The mention head only types the given spans, and adds those it finds clear of them."""

    def give(self, text):
        self._spans = [one[:2] for one in text.mentions]

    def find_mentions(self, reading):
        self.tokens = token_spans(reading.starts, reading.ends, self._spans)
        self.characters = [reading.body_span(*span) for span in self.tokens]
        spans, given = sorted(set(self.tokens)), []
        for stretch, positions, inside in windows(spans):
            stop = min(stretch.stop, len(reading.ids))
            logits = self.mentions(mention_inputs(reading, stretch.start, stop))["spans"]
            for at, (first, stop) in zip(positions, inside, strict=True):
                scores = logits[first, min(stop - first, LONGEST_MENTION) - 1]
                kind = max(sorted(NAMED_TYPES), key=lambda one: scores[ENTITY_TYPES.index(one)])
                given.append(Mention(*spans[at], kind))
        taken = {at for first, stop in spans for at in range(first, stop)}
        found = super().find_mentions(reading)
        return sorted(given + [one for one in found if taken.isdisjoint(range(*one[:2]))])


def b_cubed(pairs):
    """Each pair is a mention's predicted cluster and its gold one."""
    both = Counter(pairs)
    sizes = [Counter(pair[side] for pair in pairs) for side in (0, 1)]
    precision, recall = (
        sum(count**2 / sizes[side][pair[side]] for pair, count in both.items()) / len(pairs)
        for side in (0, 1)
    )
    figures = {"precision": precision, "recall": recall, "f1": harmonic_mean(precision, recall)}
    return {name: percent(value) for name, value in figures.items()}


def extract(texts):
    """Each text's evidence, and for each mention with a QID its place, name and QID."""
    settings = load_settings()
    recipe = current_recipe(settings)
    extractor = Extractor(recipe, settings.cache)
    extractor.english = given = GivenMentions(
        recipe.heads.holding(ENGLISH), settings.cache, CachingTrunk
    )
    batch, labelled = [], []
    for text in texts:
        given.give(text)
        document = Document(id=text.id, text=text.text)
        batch.append(extraction_evidence(document, extractor.extract(document)))
        for mention, name, span in zip(text.mentions, text.names, given.characters, strict=True):
            if mention.kb_id:
                labelled.append(((text.id, *span), name, mention.kb_id))
    return batch, labelled


def resolve(batch):
    """For each span, its Mention and its Entity."""
    with (
        TemporaryDirectory() as folder,
        closing(open_store(Settings(data=folder, neo4j_uri=None))) as store,
    ):
        store.write(partial(replace_documents, batch=batch))
        return {
            (row["document"], *span): row
            for row in store.read(ENTITIES)
            for span in zip(row["spans"][::2], row["spans"][1::2], strict=True)
        }


def score(batch, labelled):
    found = resolve(batch)
    return {
        "mentions": len(labelled),
        "graph": b_cubed([(found[place]["entity"], qid) for place, _, qid in labelled]),
        "exact_name": b_cubed([(name.casefold(), qid) for _, name, qid in labelled]),
        "coreference_alone": b_cubed(
            [(found[place]["mention"], qid) for place, _, qid in labelled]
        ),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=["wikifair.dev"])
    arguments = parser.parse_args()
    for name in arguments.sets:
        print(json.dumps({name: score(*extract(read_linked(arguments.data, name)))}), flush=True)


if __name__ == "__main__":
    main()
