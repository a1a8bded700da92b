"""Fine-tunes a seq2seq model to write a pair's relation."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch

from triplemill.models.datasets.pairs import LabelledPair
from triplemill.models.generative.model import Generator, GeneratorManifest
from triplemill.models.heads import Head
from triplemill.models.training.export import start_from
from triplemill.models.training.loop import Schedule, checkpoint_path, fit
from triplemill.models.trunk.cache import CachingTrunk
from triplemill.schemas.batches import batches
from triplemill.schemas.errors import ModelError

FOLDER = "generative"
PAIRS_PER_CALL = 4
CALLS_PER_STEP = 2
RATE = 6e-4
SORTED_TOGETHER = 128


def train_generator(
    pairs: Sequence[LabelledPair],
    manifest: GeneratorManifest,
    reader: Head | None,
    output: Path,
    cache: Path,
    threads: int,
    epochs: int,
) -> None:
    """With `reader`, the Korean relation head, the decoder reads the trunk through its layers."""
    torch.manual_seed(0)
    manifest = manifest.model_copy(update={"trunk": reader and reader.manifest.trunk})
    generator = Generator(manifest.source, manifest, cache, CachingTrunk)
    if not generator.can_read(pair.text for pair in pairs[:500]):
        other = ", or add --through-trunk" if manifest.language == "ko" else ""
        raise ModelError(
            f"The tokenizer of {manifest.source} cannot read this text: too many of its words are "
            f"unknown. Name a model that can{other}."
        )
    # The word tables are most of a small model, and the answers need no new words.
    frozen = [generator.seq2seq.get_input_embeddings(), generator.seq2seq.get_output_embeddings()]
    if generator.bridge and reader:
        start_from(generator.bridge.reader, reader.folder, without_prefix="trusting.")
        frozen.append(generator.seq2seq.get_encoder())
    for part in frozen:
        part.requires_grad_(False)

    def draw(order: random.Random) -> list[list[LabelledPair]]:
        """Of like lengths, so that little is padding."""
        return [
            call
            for some in batches(order.sample(pairs, len(pairs)), SORTED_TOGETHER)
            for call in batches(sorted(some, key=lambda pair: len(pair.text)), PAIRS_PER_CALL)
        ]

    schedule = Schedule(epochs, CALLS_PER_STEP, RATE, is_pretrained=True)
    checkpoint = checkpoint_path(
        output, FOLDER, manifest, schedule, pairs, reader and reader.digest()
    )
    fit(generator, draw, generator.loss, schedule, checkpoint, threads)
    generator.save(output / FOLDER)
