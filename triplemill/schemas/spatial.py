"""What is where and what moves where, in the terms of ISO-Space."""

from enum import StrEnum

from pydantic import BaseModel

from triplemill.schemas.spans import Span


class ElementType(StrEnum):
    PLACE = "PLACE"
    PATH = "PATH"
    SPATIAL_ENTITY = "SPATIAL_ENTITY"
    SPATIAL_SIGNAL = "SPATIAL_SIGNAL"
    MOTION = "MOTION"
    MOTION_SIGNAL = "MOTION_SIGNAL"
    MEASURE = "MEASURE"
    NONMOTION_EVENT = "NONMOTION_EVENT"
    """Not one of the seven, but a link can place one: "born" in "born in Warsaw"."""


class LinkType(StrEnum):
    QSLINK = "QSLINK"
    OLINK = "OLINK"
    MOVELINK = "MOVELINK"
    MEASURELINK = "MEASURELINK"


class Role(StrEnum):
    TRIGGER = "trigger"
    VALUE = "value"
    TRAJECTOR = "trajector"
    LANDMARK = "landmark"
    MOVER = "mover"
    SOURCE = "source"
    GOAL = "goal"
    PATH = "path"


class SpatialElement(BaseModel, frozen=True):
    id: str
    type: ElementType
    start: int
    end: int
    entity: str | None = None
    """The one that it names or refers to. For an event, the one that it is about."""


class SpatialLink(BaseModel, frozen=True):
    type: LinkType
    relation: str | None = None
    """A MOVELINK has none."""
    roles: dict[Role, str]
    confidence: float
    evidence: list[Span]
    pages: list[int] = []


class Spatial(BaseModel, frozen=True):
    elements: list[SpatialElement] = []
    links: list[SpatialLink] = []
