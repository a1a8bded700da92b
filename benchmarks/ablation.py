"""Trains the relation network without each of Park and Kim's parts, and scores it on redocred_dev.

python -m benchmarks.ablation DATA [--only VARIANT...]
"""

import argparse
import json
from functools import partial
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

import torch

from triplemill.models.datasets.docred import read_documents, read_training_split
from triplemill.models.eager.devices import CPU
from triplemill.models.eager.heads import run
from triplemill.models.english import English
from triplemill.models.gold import read_for_training
from triplemill.models.head_sets import ENGLISH, locate_heads
from triplemill.models.places.gazetteer import shared_gazetteer
from triplemill.models.relations.inputs import Passage
from triplemill.models.relations.layers import WIDTH
from triplemill.models.relations.network import RelationNetwork
from triplemill.models.relations.passages import Layout
from triplemill.models.relations.predict import RelationFinder
from triplemill.models.relations.targets import LABELS
from triplemill.models.relations.train import RelationExample, draw_epoch, relation_loss
from triplemill.models.scoring.given_entities import logits_given_entities
from triplemill.models.scoring.metrics import Tally
from triplemill.models.training.calibrate import gold_entity_logit
from triplemill.models.training.loop import Schedule, checkpoint_path, fit
from triplemill.models.trunk.cache import CachingTrunk
from triplemill.schemas.ontology import BY_PROPERTY
from triplemill.schemas.settings import load_settings

SCHEDULE = Schedule(epochs=4, batch=8, rate=2.5e-3, weight_decay=0.2)


def without_inter_pair_vector(network):
    """It keeps s and o, and loses |s - o| and s * o."""
    kept = torch.arange(3 * WIDTH) >= 2 * WIDTH
    network.pair.register_forward_pre_hook(lambda _, inputs: inputs[0] * kept)


def without_co_attention(network):
    network.co_attention.forward = lambda _: network.co_attention.labels.weight


def without_label_attention(network):
    network.label_attention.forward = lambda table, _: table


def whole(network):
    pass


def sentence_sets(layout):
    """The paper's: for each pair the sentences that refer to either, merged into supersets."""
    sets = {
        frozenset(pair): frozenset().union(*(layout.sentences_of[each] for each in pair))
        for pair in combinations(range(len(layout.sentences_of)), 2)
    }
    merged = {}
    for pair, own in sorted(sets.items(), key=lambda item: -len(item[1])):
        holder = next((each for each in merged if own <= each), own)
        merged.setdefault(holder, {})[pair] = float("inf")
    for sentences, pairs in merged.items():
        passage = layout.passage(sentences)
        yield Passage(passage.sentences, passage.clusters, pairs)


class Ablation:
    def __init__(self, data):
        self._settings = settings = load_settings()
        self._english = English(
            locate_heads(settings.heads).holding(ENGLISH), settings.cache, CachingTrunk
        )
        self._split, self._dev = read_training_split(data), read_documents(data, "redocred_dev")

    def trained(self, change):
        trunk, documents = self._english.trunk, [one for one in self._split.train if one.facts]
        torch.manual_seed(0)
        network = RelationNetwork(trunk.width, len(LABELS))
        change(network)
        network.projection.measure(
            read_for_training(trunk, one).features for one in documents[:100]
        )
        draw = partial(draw_epoch, [RelationExample(one, ()) for one in documents])
        checkpoint = checkpoint_path(
            self._settings.cache, change.__name__, network, SCHEDULE, trunk.built
        )
        fit(
            network,
            draw,
            partial(relation_loss, network, trunk),
            SCHEDULE,
            checkpoint,
            self._settings.threads,
        )
        return self.score(partial(run, network, CPU))

    def on_sentence_sets(self):
        with patch.object(Layout, "sections", sentence_sets):
            return self.trained(whole)

    def shipped_alone(self, voter):
        return self.score(self._english.voters[voter])

    def score(self, network):
        """At its own threshold, from the tuning slice."""
        english, tally = self._english, Tally()
        relations = [BY_PROPERTY[label] for label in LABELS]
        english.finder = RelationFinder(network, relations, shared_gazetteer(self._settings.cache))
        least = gold_entity_logit(english, self._split.tuning)
        for document in self._dev:
            logits = logits_given_entities(english, document)
            tally.add({fact for fact in logits if logits[fact] >= least}, document.facts.keys())
        return tally.figures("relation")


def main():
    changes = (whole, without_inter_pair_vector, without_co_attention, without_label_attention)
    variants = {each.__name__: partial(Ablation.trained, change=each) for each in changes}
    variants["on_sentence_sets"] = Ablation.on_sentence_sets
    variants["relations_alone"] = partial(Ablation.shipped_alone, voter=0)
    variants["informed_alone"] = partial(Ablation.shipped_alone, voter=-1)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=variants)
    arguments = parser.parse_args()
    ablation = Ablation(arguments.data)
    for name in arguments.only or variants:
        print(name, json.dumps(variants[name](ablation)), flush=True)


if __name__ == "__main__":
    main()
