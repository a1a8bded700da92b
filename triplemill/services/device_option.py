"""The `--device` option of the commands that run models."""

import os
from typing import Annotated

import typer


def _choose(name: str | None) -> None:
    if name:  # In the environment, where a worker's children find it too.
        os.environ["TRIPLEMILL_DEVICE"] = name


Device = Annotated[
    str | None,
    typer.Option(
        "--device", callback=_choose, help="cpu, cuda, or cuda:N for one of several GPUs."
    ),
]
