"""Settings, read from TRIPLEMILL_* environment variables."""

import os
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import Field, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from triplemill.schemas.errors import InputError

MOST_DEFAULT_THREADS = 8


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_DEFAULT_THREADS)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TRIPLEMILL_", env_ignore_empty=True)

    data: Path = Path("triplemill-data")
    cache: Path = Field(default_factory=lambda: user_cache_path("triplemill"))
    heads: str | None = None
    threads: PositiveInt = Field(default_factory=_usable_cores)
    base_iri: str = Field(
        "http://localhost:8000/", pattern=r"^[A-Za-z][A-Za-z0-9+.-]*:[^\s<>\"{}|\\^`#]*[/:]$"
    )


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        name = f"TRIPLEMILL_{problem['loc'][0]}".upper()
        raise InputError(f"{name}: {problem['msg']}. Correct or unset it.") from error
