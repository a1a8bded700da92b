"""The `train` and `evaluate` commands. They import the models only when they run."""

import json
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from triplemill.schemas.errors import InputError, ModelError
from triplemill.schemas.settings import load_settings
from triplemill.services.device_option import Device

Limit = Annotated[
    int | None, typer.Option(min=1, help="Use only this many documents of each set, for a trial.")
]


class HeadName(StrEnum):
    MENTIONS = "mentions"
    COREFERENCE = "coreference"
    RELATIONS = "relations"
    KOREAN = "korean"
    SPATIAL = "spatial"
    LINKING = "linking"
    INFERENCE = "inference"
    GENERATIVE = "generative"


class Language(StrEnum):
    EN = "en"
    KO = "ko"


def train(
    data: Annotated[
        Path,
        typer.Argument(help="A file of your own labels, or the data folder of docs/training.md."),
    ],
    output: Annotated[Path, typer.Option(help="Receives the heads.")] = Path("triplemill-heads"),
    head: Annotated[
        list[HeadName] | None,
        typer.Option(help="Train only this head. May be repeated. Without it, the first three."),
    ] = None,
    trunk: Annotated[str | None, typer.Option(help="Another trunk: a hub id or a folder.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Instead of each head's own.")] = None,
    limit: Limit = None,
    without_trex: Annotated[
        bool, typer.Option("--without-trex", help="Leave T-REx out of the linking head.")
    ] = False,
    iso_space: Annotated[
        Path | None, typer.Option(help="For spatial: a folder of your own ISO-Space XML, to add.")
    ] = None,
    tuning: Annotated[
        bool, typer.Option("--tuning", help="For spatial and inference: hold the tuning slice out.")
    ] = False,
    model: Annotated[
        str, typer.Option(help="For generative: a seq2seq hub id or folder.")
    ] = "google/flan-t5-small",
    prompt: Annotated[int, typer.Option(min=1, max=4, help="For generative.")] = 4,
    language: Annotated[Language, typer.Option(help="For generative.")] = Language.EN,
    through_trunk: Annotated[
        bool, typer.Option("--through-trunk", help="For generative: its decoder reads the trunk.")
    ] = False,
    _: Device = None,
) -> None:
    """Train heads. Run it again to resume."""
    if not find_spec("torch"):
        raise ModelError("Training needs torch. Install triplemill with its `train` extra.")
    if not data.is_dir() and (head or trunk):
        raise InputError(f"--head and --trunk need the data folder, and {data} is none.")
    if through_trunk and language != Language.KO:
        raise InputError("--through-trunk is for Korean. Add --language ko.")
    if iso_space and HeadName.SPATIAL not in (head or ()):
        raise InputError("--iso-space is for the spatial head. Add --head spatial.")
    from triplemill.services.training import Training

    training = Training(data, output, load_settings(), trunk, epochs, limit)
    names = set(head or list(HeadName)[:3]) if data.is_dir() else set()
    if not data.is_dir():
        training.own_labels()
    if english := [name.value for name in list(HeadName)[:3] if name in names]:
        training.english(english)
    if HeadName.KOREAN in names:
        training.korean()
    if HeadName.SPATIAL in names:
        training.spatial(iso_space, tuning)
    if HeadName.LINKING in names:
        training.linking(without_trex)
    if HeadName.INFERENCE in names:
        training.inference(tuning)
    if HeadName.GENERATIVE in names:
        folder = training.generative(model, prompt, language.value, through_trunk)
        print(f"The model is in {folder}. To use it, set TRIPLEMILL_SECOND_OPINION to that folder.")
    if names != {HeadName.GENERATIVE}:
        print(f"The heads are in {output}. To use them, set TRIPLEMILL_HEADS to that folder.")


def evaluate(
    data: Annotated[Path, typer.Argument(help="The data folder of docs/training.md.")],
    tuning: Annotated[
        bool, typer.Option("--tuning", help="Score the data held out for tuning instead.")
    ] = False,
    linking: Annotated[
        bool, typer.Option("--linking", help="Score the linking head instead, with gold mentions.")
    ] = False,
    korean: Annotated[
        bool, typer.Option("--korean", help="Score the Korean heads instead, on KLUE.")
    ] = False,
    spatial: Annotated[
        bool, typer.Option("--spatial", help="Score the spatial head and the geocoder instead.")
    ] = False,
    iso_space: Annotated[
        Path | None, typer.Option(help="Score the spatial head on this folder of XML instead.")
    ] = None,
    inference: Annotated[
        bool, typer.Option("--inference", help="Score the inference head instead, on its pairs.")
    ] = False,
    generative: Annotated[
        Path | None, typer.Option(help="Score the generative model in this folder instead.")
    ] = None,
    limit: Limit = None,
    _: Device = None,
) -> None:
    """Score the heads on Re-DocRED and print the figures as JSON. Run it again to resume."""
    if linking + korean + inference + bool(spatial or iso_space) + bool(generative) > 1:
        raise InputError(
            "Give one of --linking, --korean, --spatial, --inference and --generative at a time."
        )
    from triplemill.services.evaluation import Evaluation

    run = Evaluation(data, load_settings(), tuning, limit)
    if generative:
        figures = run.generative(generative)
    elif inference:
        figures = run.inference()
    elif spatial or iso_space:
        figures = run.spatial(iso_space)
    else:
        figures = run.linking() if linking else run.korean() if korean else run.english()
    print(json.dumps(figures, indent=1))
