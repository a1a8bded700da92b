"""What commands report."""

from pydantic import BaseModel, computed_field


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


class Status(_Outcomes):
    entities: int = 0
    facts: int = 0
