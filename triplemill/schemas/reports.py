"""What commands report."""

from typing import Literal

from pydantic import BaseModel, Field, computed_field

from triplemill.schemas.kb import KbSummary


class Failure(BaseModel, frozen=True):
    source: str
    """A path, a path with a line number, or a document's id."""
    cause: str

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


class _Outcomes(BaseModel):
    done: int = 0
    failures: list[Failure] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def failed(self) -> int:
        return len(self.failures)


class IngestReport(_Outcomes):
    unchanged: int = 0
    removed: int = 0
    """Rows without ids of their own that their file no longer has."""


class Status(_Outcomes):
    queued: int = 0
    running: int = 0
    cancelled: int = 0
    entities: int = 0
    facts: int = 0
    kb: KbSummary | None = None
    to_relink: int = Field(0, description="Documents whose links are from an earlier KB.")
    outdated: int = Field(0, description="Documents extracted with other heads or another schema.")


class Job(BaseModel):
    id: str
    total: int
    done: int = 0
    queued: int = 0
    running: int = 0
    failed: int = 0
    cancelled: int = 0
    failures: list[Failure] = []
    next_offset: int | None = Field(None, description="Where the next page of failures starts.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def state(self) -> Literal["running", "done", "failed", "cancelled"]:
        if self.queued or self.running:
            return "running"
        return "cancelled" if self.cancelled else "failed" if self.failed else "done"
