"""Scores the inference head on labelled pairs, with and without the bridging passages."""

from collections import defaultdict
from collections.abc import Sequence

from triplemill.models.datasets.crossdoc import GivenPair
from triplemill.models.inference.bridging import PathReader
from triplemill.models.inference.corpus import Corpus
from triplemill.models.inference.predict import BagClassifier
from triplemill.models.scoring.metrics import Tally

LEAST_PROBABILITY = 0.2
"""It gives the best F1 on the tuning slice. A graph asks for more."""
RETRIEVED = 50


def score_inference(
    classifier: BagClassifier, corpus: Corpus, pairs: Sequence[GivenPair]
) -> dict[str, object]:
    """Micro-averaged over relations. A pair's witnesses are hidden from retrieval."""
    bags = [corpus.paths(pair) for pair in pairs]
    reader = PathReader(corpus.index, [path for bag in bags for path in bag], RETRIEVED)
    tallies = defaultdict[tuple[str, str], Tally](Tally)
    for pair, bag in zip(pairs, bags, strict=True):
        variants = {"with_passages": reader.bridged(bag, pair.witnesses), "without_passages": bag}
        for variant, paths in variants.items():
            chances = classifier.classify(reader, paths) if paths else {}
            found = {label for label, chance in chances.items() if chance >= LEAST_PROBABILITY}
            for group in ("all", "hub" if pair.is_hub_only else "other"):
                tallies[variant, group].add(found, pair.relations)
    figures: dict[str, dict[str, float]] = defaultdict(dict)
    for (variant, group), tally in sorted(tallies.items()):
        figures[variant] |= tally.figures(group)
    return {"pairs": len(pairs), **figures}
