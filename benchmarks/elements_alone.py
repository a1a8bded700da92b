"""Trains the spatial head without roles or links, and scores its elements.

python -m benchmarks.elements_alone DATA
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from triplemill.models.extractor import Extractor
from triplemill.models.scoring.spatial import evaluate_spatial
from triplemill.models.spatial.predict import SpatialFinder
from triplemill.models.spatial.train import SpatialTrainer, training_texts
from triplemill.models.trunk.cache import CachingTrunk
from triplemill.schemas.settings import load_settings
from triplemill.workers.pipeline import current_recipe

if __name__ == "__main__":
    data, settings = Path(sys.argv[1]), load_settings()
    extractor = Extractor(current_recipe(settings), settings.cache, CachingTrunk)
    trainer = SpatialTrainer(training_texts(data, None, None), extractor.analyser, settings.threads)
    with TemporaryDirectory() as folder:
        trainer.run(Path(folder), is_joint=False)
        extractor.spatial = SpatialFinder(Path(folder))
    scores = evaluate_spatial(extractor, data, None, settings.threads, False, None)
    print(json.dumps({name: figures["element_f1"] for name, figures in scores.items()}))
