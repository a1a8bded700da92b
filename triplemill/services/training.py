"""What `triplemill train` runs."""

import shutil
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from triplemill.models import head_sets
from triplemill.models.datasets.crossdoc import read_given_pairs
from triplemill.models.datasets.docred import read_documents
from triplemill.models.english import English
from triplemill.models.generative import require_transformers
from triplemill.models.head_sets import (
    ENGLISH,
    INFERENCE,
    KOREAN,
    KOREAN_RELATIONS,
    LINKER,
    TYPING,
    HeadSet,
    locate_heads,
)
from triplemill.models.heads import Head, Manifest
from triplemill.models.inference.train import labelled_bags, train_inference
from triplemill.models.inference.unseen import open_corpus
from triplemill.models.korean.analyser import Korean
from triplemill.models.korean.train import KoreanTrainer
from triplemill.models.language import language_of
from triplemill.models.linking.train import train_linking
from triplemill.models.linking.vectors import MentionVectors
from triplemill.models.own.train import OwnTrainer
from triplemill.models.passages.train import train_passages
from triplemill.models.spatial.train import SpatialTrainer, training_texts
from triplemill.models.training.trainer import Trainer
from triplemill.models.trunk.cache import CachingTrunk
from triplemill.models.trunk.spec import TrunkSpec
from triplemill.schemas.settings import Settings
from triplemill.services.evaluation import KB_FILE
from triplemill.workers.kb_staging import staged
from triplemill.workers.readers.label_file import read_labels


@dataclass(frozen=True)
class Training:
    data: Path
    output: Path
    settings: Settings
    trunk: str | None
    epochs: int | None
    limit: int | None

    def own_labels(self) -> None:
        for language, texts in read_labels(self.data, language_of).items():
            analyser = self._analyser(language)
            OwnTrainer(
                texts[: self.limit], analyser, self.output, self.settings.threads, self.epochs
            ).run()
        self._complete()

    def english(self, names: Collection[str]) -> None:
        cache, threads = self.settings.cache, self.settings.threads
        trainer = Trainer(
            self.data, self.output, self._spec, cache, threads, self.epochs, self.limit
        )
        trainer.run(names, self._current.holding(ENGLISH))
        self._complete()

    def korean(self) -> None:
        cache, threads = self.settings.cache, self.settings.threads
        english = self._holding(ENGLISH)
        KoreanTrainer(self.data, self.output, english, cache, threads, self.epochs, self.limit).run(
            KOREAN
        )
        self._complete()

    def spatial(self, own: Path | None, tuning: bool) -> None:
        analysers = {"en": self._analyser("en")}
        texts = training_texts(self.data, own, self.limit)
        texts = [one for one in texts if not (tuning and one.is_for_tuning)]
        trunk = Head(self._holding(KOREAN) / KOREAN_RELATIONS).manifest.trunk
        if trunk.fingerprint == analysers["en"].trunk.built.fingerprint:
            analysers["ko"] = self._analyser("ko")
        else:  # English heads on a trunk of their own.
            texts = [one for one in texts if language_of(one.text) == "en"]
        trainer = SpatialTrainer(texts, analysers.__getitem__, self.settings.threads)
        trainer.run(self.output, self.epochs)
        self._complete()

    def linking(self, without_trex: bool) -> None:
        with staged(self.data / KB_FILE, str(self.data / KB_FILE), progress=True) as entries:
            left_out = ["trex.train"] if without_trex else []
            trunk, threads = CachingTrunk(self._spec, self.settings.cache), self.settings.threads
            train_linking(
                self.data, entries(), trunk, self.output, threads, self.epochs, self.limit, left_out
            )
        self._complete()

    def inference(self, tuning: bool) -> None:
        cache, threads = self.settings.cache, self.settings.threads
        vectors = MentionVectors(self._holding(LINKER) / TYPING)
        trunk = CachingTrunk(vectors.head.manifest.trunk.spec, cache)
        train_passages(self.data, trunk, cache, self.output, threads, self.epochs, self.limit)
        pairs = read_given_pairs(self.data, "train")[: self.limit]
        corpus = open_corpus(
            self.data, pairs, trunk, self.output, vectors, self.settings, self.epochs, self.limit
        )
        bags = labelled_bags(
            corpus,
            [one for one in pairs if not (tuning and one.is_for_tuning)],
            {one.title for one in read_documents(self.data, "redocred_train_partial")},
        )
        manifest = Manifest(trunk=trunk.built, reads={TYPING: vectors.name})
        train_inference(bags, manifest, self.output / INFERENCE, self.epochs)
        self._complete()

    def generative(self, model: str, prompt: int, language: str, through_trunk: bool) -> Path:
        require_transformers()
        from triplemill.models.generative.evaluate import read_pairs
        from triplemill.models.generative.model import GeneratorManifest
        from triplemill.models.generative.train import FOLDER, train_generator

        pairs = read_pairs(self.data, language, "train")[: self.limit]
        manifest = GeneratorManifest(source=model, language=language, prompt=prompt)
        reader = Head(self._holding(KOREAN) / KOREAN_RELATIONS) if through_trunk else None
        cache, threads = self.settings.cache, self.settings.threads
        train_generator(pairs, manifest, reader, self.output, cache, threads, self.epochs or 1)
        return self.output / FOLDER

    def _analyser(self, language: str) -> English | Korean:
        kind, group = (Korean, KOREAN) if language == "ko" else (English, ENGLISH)
        return kind(self._holding(group), self.settings.cache, CachingTrunk)

    @property
    def _spec(self) -> TrunkSpec:
        return TrunkSpec.of(self.trunk) if self.trunk else TrunkSpec()

    @property
    def _current(self) -> HeadSet:
        # The settings may already name the folder that this run is about to fill.
        is_output = Path(self.settings.heads or "").resolve() == self.output.resolve()
        return HeadSet(self.output) if is_output else locate_heads(self.settings.heads)

    def _holding(self, group: tuple[str, ...]) -> Path:
        own = HeadSet(self.output).holding(group)
        return own if own == self.output else self._current.holding(group)

    def _complete(self) -> None:
        """The output also gets those of the heads in use that it lacks and that are not shipped."""
        for group in (*head_sets.EXTRACTING, head_sets.LINKER):
            if (source := self._holding(group)) not in (self.output, head_sets.SHIPPED):
                for name in group:
                    if (source / name).is_dir():
                        shutil.copytree(source / name, self.output / name)
