"""Scores a generative model on pairs with given spans."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from tqdm import tqdm

from triplemill.models.datasets import docred, klue
from triplemill.models.datasets.pairs import LabelledPair, sentence_pairs
from triplemill.models.generative.model import Generator
from triplemill.models.scoring.korean import pair_tally
from triplemill.schemas.batches import batches

PAIRS_PER_CALL = 48


def read_pairs(data: Path, language: str, part: str) -> list[LabelledPair]:
    """`part` is "train", "tuning" or "dev"."""
    if language == "ko":
        if part == "dev":
            return klue.read_pairs(data, part)
        return klue.hold_out(klue.read_pairs(data, "train"))[part == "tuning"]
    if part == "dev":
        return sentence_pairs(docred.read_documents(data, "redocred_dev"))
    split = docred.read_training_split(data)
    return sentence_pairs(split.tuning if part == "tuning" else split.train)


def evaluate_generator(
    generator: Generator, pairs: Sequence[LabelledPair], threads: int
) -> dict[str, float]:
    ordered = sorted(pairs, key=lambda pair: len(pair.text))
    calls = list(batches(ordered, PAIRS_PER_CALL))
    with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        written = tqdm(pool.map(generator.write, calls), "Scoring", len(calls), unit="call")
        labels = [one.answer.label for some in written for one in some]
    return {"pairs": len(pairs), **pair_tally(ordered, labels).figures("relation")}
