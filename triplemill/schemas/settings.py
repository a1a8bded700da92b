"""Settings, read from TRIPLEMILL_* environment variables."""

import hashlib
import os
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import Field, PositiveInt, SecretStr, ValidationError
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
    schema_file: Path | None = Field(None, validation_alias="TRIPLEMILL_SCHEMA")
    second_opinion: Path | None = None
    threads: PositiveInt = Field(default_factory=_usable_cores)
    device: str = Field("cpu", pattern=r"^(cpu|cuda(:[0-9]{1,2})?|torch-cpu)$")
    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr = SecretStr("")
    redis_url: SecretStr | None = None
    api_key: SecretStr | None = Field(None, min_length=16)
    lease_seconds: float = Field(60, ge=1)
    query_seconds: float = Field(20, gt=0)
    base_iri: str = Field(
        "http://localhost:8000/", pattern=r"^[A-Za-z][A-Za-z0-9+.-]*:[^\s<>\"{}|\\^`#]*[/:]$"
    )


def cache_name(neo4j_uri: str) -> str:
    """What this machine calls its cached indexes of that graph."""
    return hashlib.sha256(neo4j_uri.encode()).hexdigest()[:12]


def load_settings() -> Settings:
    try:
        settings = Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        name = f"TRIPLEMILL_{problem['loc'][0]}".upper()
        raise InputError(f"{name}: {problem['msg']}. Correct or unset it.") from error
    if settings.redis_url and not settings.neo4j_uri:
        raise InputError(
            "Workers cannot share the embedded store. "
            "Set TRIPLEMILL_NEO4J_URI too, or unset TRIPLEMILL_REDIS_URL."
        )
    return settings
