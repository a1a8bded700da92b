"""The `train` and `evaluate` commands. They import the models only when they run."""

import json
import shutil
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from triplemill.schemas.errors import ModelError
from triplemill.schemas.settings import Settings, load_settings
from triplemill.workers.kb_staging import staged
from triplemill.workers.pipeline import linking_heads

KB_FILE = Path("linking", "kb.entities.jsonl.gz")
Data = Annotated[Path, typer.Argument(help="The data folder; docs/training.md gives its layout.")]
Limit = Annotated[
    int | None, typer.Option(min=1, help="Use only this many documents of each set, for a trial.")
]


class HeadName(StrEnum):
    MENTIONS = "mentions"
    COREFERENCE = "coreference"
    RELATIONS = "relations"
    LINKING = "linking"


def train(
    data: Data,
    output: Annotated[Path, typer.Option(help="Receives the heads.")] = Path("triplemill-heads"),
    head: Annotated[
        list[HeadName] | None,
        typer.Option(help="Train only this head. May be repeated. Without it, all but linking."),
    ] = None,
    trunk: Annotated[str | None, typer.Option(help="Another trunk: a hub id or a folder.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Instead of each head's own.")] = None,
    limit: Limit = None,
    without_trex: Annotated[
        bool, typer.Option("--without-trex", help="Leave T-REx out of the linking head.")
    ] = False,
) -> None:
    """Train the heads. Run it again to resume."""
    if not find_spec("torch"):
        raise ModelError("Training needs torch. Install triplemill with its `train` extra.")
    from triplemill.models.heads import locate_heads
    from triplemill.models.linking.train import train_linking
    from triplemill.models.training.trainer import Trainer
    from triplemill.models.trunk.cache import CachingTrunk
    from triplemill.models.trunk.spec import TrunkSpec

    settings = load_settings()
    spec = TrunkSpec.of(trunk) if trunk else TrunkSpec()
    names = set(head or set(HeadName) - {HeadName.LINKING})
    if others := [name.value for name in names - {HeadName.LINKING}]:
        trainer = Trainer(data, output, spec, settings.cache, settings.threads, epochs, limit)
        trainer.run(others, locate_heads(settings.heads))
    if HeadName.LINKING in names:
        for name in set(HeadName) - {HeadName.LINKING}:
            if not (output / name).exists():
                shutil.copytree(locate_heads(settings.heads) / name, output / name)
        with staged(data / KB_FILE, str(data / KB_FILE), progress=True) as entries:
            left_out = ["trex.train"] if without_trex else []
            caching = CachingTrunk(spec, settings.cache)
            train_linking(
                data, entries(), caching, output, settings.threads, epochs, limit, left_out
            )
    print(f"The heads are in {output}. To use them, set TRIPLEMILL_HEADS to that folder.")


def evaluate(
    data: Data,
    tuning: Annotated[
        bool, typer.Option("--tuning", help="Score the data held out for tuning instead.")
    ] = False,
    linking: Annotated[
        bool, typer.Option("--linking", help="Score the linking head instead, with gold mentions.")
    ] = False,
    limit: Limit = None,
) -> None:
    """Score the heads on Re-DocRED and print the figures as JSON. Run it again to resume."""
    from triplemill.models.extractor import Extractor
    from triplemill.models.heads import locate_heads
    from triplemill.models.scoring import evaluate as scoring
    from triplemill.models.trunk.cache import CachingTrunk

    settings = load_settings()
    if linking:
        print(json.dumps(_evaluate_linking(data, settings, tuning, limit), indent=1))
        return
    extractor = Extractor(locate_heads(settings.heads), settings.cache, CachingTrunk)
    print(json.dumps(scoring.evaluate(extractor, data, settings.threads, tuning, limit), indent=1))


def _evaluate_linking(data: Path, settings: Settings, tuning: bool, limit: int | None) -> object:
    from triplemill.models.linking.index import KbIndex
    from triplemill.models.scoring.linking import REPORT_SETS, TUNING_SETS, evaluate_linking
    from triplemill.models.trunk.cache import CachingTrunk

    heads, names = linking_heads(settings), TUNING_SETS if tuning else REPORT_SETS
    trunk = CachingTrunk(heads.vectors.head.manifest.trunk.spec, settings.cache)
    with staged(data / KB_FILE, str(data / KB_FILE), progress=True) as entries:
        kb = {entry.id: entry for entry in entries()}
    with TemporaryDirectory() as folder:
        heads.linker.build_index(trunk, kb.values(), Path(folder, "index"))
        index = KbIndex(Path(folder, "index"))
        return evaluate_linking(
            trunk, heads.vectors, heads.linker, index, kb, data, names, settings.threads, limit
        )
