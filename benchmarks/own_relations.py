"""Scores new relations on FewRel: asked for from a schema, or trained on 50 sentences each.

python -m benchmarks.own_relations DATA asked|trained [--sentences N] [--tuning]

The sentences of the eight properties that DocRED has are the negatives. FewRel labels one pair a
sentence, so only facts between that pair are judged. In raw text, mentions that overlap it are it.
"""

import argparse
import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from benchmarks.processes import measure
from triplemill.models.annotations import Cluster, Mention
from triplemill.models.asking.asker import Asker, find_occasions
from triplemill.models.datasets.docred import read_documents
from triplemill.models.head_sets import own_heads
from triplemill.models.heads import Head
from triplemill.models.mentions.inputs import LONGEST_MENTION, mention_inputs
from triplemill.models.own.predict import OwnHeads
from triplemill.models.scoring.metrics import Tally
from triplemill.schemas.ontology import VALUE_TYPES, EntityType
from triplemill.schemas.settings import load_settings
from triplemill.workers.pipeline import load_extractor
from triplemill.workers.readers.schema_file import read_schema

SCHEMA = read_schema(Path(__file__).with_name("fewrel.toml"))
NEW = {
    "P177": "CROSSES",
    "P2094": "COMPETITION_CLASS",
    "P641": "SPORT",
    "P59": "CONSTELLATION",
    "P413": "POSITION_PLAYED",
    "P412": "VOICE_TYPE",
    "P410": "MILITARY_RANK",
    "P921": "MAIN_SUBJECT",
}
EXAMPLES = 50


def gold_ends(reading, document):
    return [
        Mention(*reading.tokens_in(*entity[0][:2]), EntityType.THING)
        for entity in document.entities
    ]


def typed(head, reading, span, found):
    """FewRel gives no types. A span that no found name overlaps is a Thing, or a user's type."""
    labels = head.manifest.labels or list(EntityType)
    is_name = any(span.overlaps(each) for each in found)
    logits = head(mention_inputs(reading, 0, len(reading.ids)))["spans"]
    scores = logits[span.first, min(span.stop - span.first, LONGEST_MENTION) - 1]
    allowed = [
        one
        for one in labels
        if one not in VALUE_TYPES
        and (is_name or one not in list(EntityType) or one == EntityType.THING)
    ]
    label = max(allowed, key=lambda one: scores[labels.index(one)])
    return Mention.labelled(span.first, span.stop, label)


def on_the_pair(claims, clusters, ends):
    def holds(index, end):
        return any(end.overlaps(each) for each in clusters[index].mentions)

    return {
        one.relation.name
        for one in claims
        if holds(one.subject, ends[0]) and holds(one.object, ends[1])
    }


def asking(english, settings):
    asker = Asker(SCHEMA.model, SCHEMA.added, settings.cache)

    def predict(document):
        reading, found = english.find_entities(document.text)
        ends = gold_ends(reading, document)
        reading = reading.keeping_whole(ends)
        mentions = [each for cluster in found for each in cluster.mentions]
        given = [typed(english.mentions, reading, end, mentions) for end in ends]
        for clusters in ([Cluster(each.type, (each,)) for each in given], found):
            occasions = [
                one for one in find_occasions(reading, clusters) if one.own.overlaps(ends[0])
            ]
            claims = asker.ask(reading, clusters, occasions, given=clusters is not found)
            yield on_the_pair(claims, clusters, ends)

    return predict


def label_row(english, document, relation):
    """Objects that are common nouns get the schema's type, as a user would give them."""
    reading = english.read(document.text)
    found = english.find_mentions(reading)
    types = [
        typed(english.mentions, reading, end, found).label for end in gold_ends(reading, document)
    ]
    [objects] = [one.range for one in SCHEMA.added if one.name == relation]
    types[1] = min(objects.difference(EntityType), default=types[1])
    entities = [
        {"id": str(at), "type": kind, "mentions": [{"start": own[0].start, "end": own[0].end}]}
        for at, (kind, own) in enumerate(zip(types, document.entities, strict=True))
    ]
    facts = [{"subject": "0", "relation": relation, "object": "1"}]
    return json.dumps({"text": document.text, "entities": entities, "facts": facts})


def trained(english, folder):
    own, mention_head = OwnHeads(folder, "en"), Head(folder / own_heads("en")[0])

    def predict(document):
        reading = english.read(document.text)
        ends = gold_ends(reading, document)
        found = english.find_mentions(reading)
        kept, further = own.revise(reading, found)
        given = [typed(mention_head, reading, end, found) for end in ends]
        clear = [each for each in kept + further if not any(map(each.overlaps, ends))]
        raw = own.with_further(reading, english.find_clusters(reading, kept), further)
        for clusters in ([Cluster(each.type, (each,)) for each in given + clear], raw):
            yield on_the_pair(own.find_claims(reading, clusters), clusters, ends)

    return predict


def score(predict, labelled, threads):
    tallies = {"gold_entities": Tally(), "raw_text": Tally()}
    by_relation = defaultdict(Tally)
    with ThreadPoolExecutor(threads) as pool:
        results = pool.map(lambda row: list(predict(row[0])), labelled)
        for (_, gold), predicted in zip(labelled, tqdm(results, total=len(labelled)), strict=True):
            for tally, names in zip(tallies.values(), predicted, strict=True):
                tally.add(names, gold)
            for name in predicted[0] | gold:
                by_relation[name].add({name} & predicted[0], {name} & gold)
    figures = {
        key: value for name, one in tallies.items() for key, value in one.figures(name).items()
    }
    each = {name: round(100 * one.f1) for name, one in sorted(by_relation.items())}
    return {"sentences": len(labelled), **figures, "gold_entities_f1_by_relation": each}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("method", choices=["asked", "trained"])
    parser.add_argument("--sentences", type=int, default=40, help="Of each property, up to 550.")
    parser.add_argument("--tuning", action="store_true", help="Take them from the last 100.")
    arguments = parser.parse_args()
    settings = load_settings()
    english = load_extractor(settings).english
    by_property = defaultdict(list)
    for document in read_documents(arguments.data, "fewrel_val_wiki"):
        by_property[min(document.facts).property].append(document)
    labelled = [
        (document, {NEW[label]} if label in NEW else set())
        for label, own in by_property.items()
        for document in (own[:-101:-1] if arguments.tuning else own[EXAMPLES:-100])[
            : arguments.sentences
        ]
    ]
    with TemporaryDirectory() as name:
        folder, figures = Path(name), {}
        if arguments.method == "asked":
            predict = asking(english, settings)
        else:
            rows = [
                label_row(english, one, NEW[label])
                for label in NEW
                for one in by_property[label][:EXAMPLES]
            ]
            (folder / "labels.jsonl").write_text("\n".join(rows))
            figures["train"] = measure(["train", folder / "labels.jsonl", "--output", folder], {})
            predict = trained(english, folder)
        print(json.dumps(figures | score(predict, labelled, settings.threads), indent=1))
