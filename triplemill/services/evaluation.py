"""What `triplemill evaluate` runs."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from triplemill.models.datasets.crossdoc import read_given_pairs
from triplemill.models.extractor import Extractor
from triplemill.models.generative import require_transformers
from triplemill.models.head_sets import CORPUS, INFERENCE, locate_heads
from triplemill.models.inference.predict import BagClassifier
from triplemill.models.linking.index import KbIndex
from triplemill.models.places.gazetteer import shared_gazetteer
from triplemill.models.recipe import Recipe
from triplemill.models.scoring.evaluate import evaluate
from triplemill.models.scoring.inference import score_inference
from triplemill.models.scoring.korean import evaluate_korean
from triplemill.models.scoring.linking import REPORT_SETS, TUNING_SETS, evaluate_linking
from triplemill.models.scoring.places import evaluate_geocoder
from triplemill.models.scoring.spatial import evaluate_spatial
from triplemill.models.trunk.cache import CachingTrunk
from triplemill.schemas.settings import Settings
from triplemill.schemas.user_schema import Schema
from triplemill.workers.kb_staging import staged
from triplemill.workers.pipeline import linking_heads

KB_FILE = Path("linking", "kb.entities.jsonl.gz")


@dataclass(frozen=True)
class Evaluation:
    data: Path
    settings: Settings
    tuning: bool
    limit: int | None

    def english(self) -> object:
        return evaluate(
            self._extractor(), self.data, self.settings.threads, self.tuning, self.limit
        )

    def korean(self) -> object:
        korean = self._extractor().korean
        return evaluate_korean(korean, self.data, self.settings.threads, self.tuning, self.limit)

    def spatial(self, own: Path | None) -> object:
        return evaluate_spatial(
            self._extractor(), self.data, own, self.settings.threads, self.tuning, self.limit
        ) | (
            {}
            if own or self.tuning
            else {
                "geovirus": evaluate_geocoder(
                    shared_gazetteer(self.settings.cache), self.data, self.limit
                )
            }
        )

    def linking(self) -> object:
        heads, names = linking_heads(self.settings), TUNING_SETS if self.tuning else REPORT_SETS
        trunk = CachingTrunk(heads.vectors.head.manifest.trunk.spec, self.settings.cache)
        with staged(self.data / KB_FILE, str(self.data / KB_FILE), progress=True) as entries:
            kb = {entry.id: entry for entry in entries()}
        with TemporaryDirectory() as folder:
            heads.linker.build_index(trunk, kb.values(), Path(folder, "index"))
            index = KbIndex(Path(folder, "index"))
            return evaluate_linking(
                trunk,
                heads.vectors,
                heads.linker,
                index,
                kb,
                self.data,
                names,
                self.settings.threads,
                self.limit,
            )

    def inference(self) -> object:
        from triplemill.models.inference.unseen import open_corpus  # It needs torch.

        pairs = read_given_pairs(self.data, "train" if self.tuning else "dev")
        pairs = [one for one in pairs if one.is_for_tuning or not self.tuning][: self.limit]
        heads, vectors = (
            locate_heads(self.settings.heads).holding(CORPUS),
            linking_heads(self.settings).vectors,
        )
        trunk = CachingTrunk(vectors.head.manifest.trunk.spec, self.settings.cache)
        corpus = open_corpus(
            self.data, pairs, trunk, heads, vectors, self.settings, None, self.limit
        )
        return score_inference(BagClassifier(heads / INFERENCE), corpus, pairs)

    def generative(self, folder: Path) -> object:
        require_transformers()
        from triplemill.models.generative.evaluate import evaluate_generator, read_pairs
        from triplemill.models.generative.model import Generator

        generator = Generator.load(folder, self.settings.cache, CachingTrunk)
        pairs = read_pairs(
            self.data, generator.manifest.language, "tuning" if self.tuning else "dev"
        )
        return evaluate_generator(generator, pairs[: self.limit], self.settings.threads)

    def _extractor(self) -> Extractor:
        recipe = Recipe.of(
            locate_heads(self.settings.heads), Schema(), self.settings.second_opinion
        )
        return Extractor(recipe, self.settings.cache, CachingTrunk)
