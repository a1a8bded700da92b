"""Scores the Korean heads on KLUE."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from triplemill.models.datasets import klue
from triplemill.models.datasets.pairs import NO_RELATION, LabelledPair
from triplemill.models.korean.analyser import Korean
from triplemill.models.korean.gold import gold_pair
from triplemill.models.korean.mentions import KLUE_TYPES
from triplemill.models.korean.pair_inputs import Question, pair_inputs
from triplemill.models.korean.relations import choose_label
from triplemill.models.mentions.predict import find_mentions
from triplemill.models.scoring.metrics import Tally, percent


def evaluate_korean(
    korean: Korean, data: Path, threads: int, tuning: bool = False, limit: int | None = None
) -> dict[str, float]:
    """On KLUE's dev sets, or on the slices of its training sets that are held out for tuning."""
    names = (
        klue.hold_out(klue.read_names(data, "train"))[1] if tuning else klue.read_names(data, "dev")
    )
    pairs = (
        klue.hold_out(klue.read_pairs(data, "train"))[1] if tuning else klue.read_pairs(data, "dev")
    )
    names, pairs = names[:limit], pairs[:limit]
    klue_type = {ours: theirs for theirs, ours in KLUE_TYPES.items()}
    # KLUE-NER has no Thing.
    labels = [label if label in klue_type else "" for label in korean.mentions.manifest.labels]

    def find(sentence: klue.NamedSentence) -> set[klue.NamedSpan]:
        reading = korean.read(sentence.text)
        return {
            klue.NamedSpan(*reading.body_span(each.first, each.stop), klue_type[each.label])
            for each in find_mentions(korean.mentions, reading, labels)
        }

    def judge(pair: LabelledPair) -> str:
        reading = korean.read(pair.text)
        inputs = pair_inputs([Question(reading, 0, len(reading.ids), [gold_pair(reading, pair)])])
        return choose_label(korean.pairs(inputs)["labels"][0])[0]

    with ThreadPoolExecutor(threads) as pool:
        found = list(tqdm(pool.map(find, names), "KLUE-NER", len(names), unit="sentence"))
        judged = list(tqdm(pool.map(judge, pairs), "KLUE-RE", len(pairs), unit="pair"))
    return {
        "sentences": len(names),
        **_entity_figures(names, found),
        "pairs": len(pairs),
        **pair_tally(pairs, judged).figures("relation"),
    }


def pair_tally(pairs: Iterable[LabelledPair], predicted: Iterable[str]) -> Tally:
    """Micro-averaged without no_relation, as KLUE does."""
    tally = Tally()
    for pair, label in zip(pairs, predicted, strict=True):
        tally.add({label} - {NO_RELATION}, {pair.label} - {NO_RELATION})
    return tally


def _entity_figures(
    sentences: Sequence[klue.NamedSentence], found: Sequence[set[klue.NamedSpan]]
) -> dict[str, float]:
    every, by_type = Tally(), defaultdict[str, Tally](Tally)
    for sentence, predicted in zip(sentences, found, strict=True):
        gold = set(sentence.names)
        every.add(predicted, gold)
        for name in predicted | gold:
            by_type[name.label].add({name} & predicted, {name} & gold)
    macro = fmean([tally.f1 for tally in by_type.values()] or [0])
    return {**every.figures("entity"), "entity_macro_f1": percent(macro)}
