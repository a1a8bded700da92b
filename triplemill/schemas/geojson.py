"""Places and movements in GeoJSON (RFC 7946)."""

from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from triplemill.schemas.knowledge import Evidence, KnownEntity

Properties = TypeVar("Properties", bound=BaseModel)
Position = tuple[float, float]
"""Longitude, then latitude."""


class PointGeometry(BaseModel):
    type: Literal["Point"] = "Point"
    coordinates: Position


class LineGeometry(BaseModel):
    type: Literal["LineString"] = "LineString"
    coordinates: list[Position]


class PolygonGeometry(BaseModel):
    type: Literal["MultiPolygon"] = "MultiPolygon"
    coordinates: list[list[list[Position]]]


class MappedPlace(KnownEntity):
    documents: int


class Movement(Evidence):
    mover: str | None = Field(description="Its entity's name, or else the text's word.")
    mover_id: str | None
    trigger: str
    source: str
    source_id: str
    goal: str
    goal_id: str
    approximate: bool = Field(description="An end is the middle of a wide region.")


class Feature(BaseModel, Generic[Properties]):
    type: Literal["Feature"] = "Feature"
    id: str
    geometry: PointGeometry | LineGeometry | PolygonGeometry
    properties: Properties


class FeaturePage(BaseModel, Generic[Properties]):
    type: Literal["FeatureCollection"] = "FeatureCollection"
    features: list[Feature[Properties]]
    next_offset: int | None
