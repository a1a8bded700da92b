"""Texts labelled with ISO-Space: in its XML, as SpaceEval is, and the model-labelled ones."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from triplemill.models.datasets.labelled import bucket, read_rows
from triplemill.models.spatial.annotations import (
    ELEMENT_TYPES,
    RELATIONS,
    Element,
    Link,
    Scene,
    each_filling,
)
from triplemill.schemas.errors import InputError
from triplemill.schemas.spatial import ElementType, LinkType, Role

SPACEEVAL = Path("spatial", "spaceeval")
ARTICLES = Path("korean", "kowiki-articles.jsonl.gz")
LINK_TAGS = {"MLINK": LinkType.MEASURELINK, **{kind.value: kind for kind in LinkType}}
ATTRIBUTES = {
    **{role: [role.value] for role in Role},
    Role.VALUE: ["val", "value"],
    Role.LANDMARK: ["landmark", "ground"],
    Role.PATH: ["path", "pathID", "midPoint"],
}
# An OLINK's relation is free text.
SYNONYMS = {
    "BESIDE": "NEXT_TO",
    "BOTTOM": "BELOW",
    "DOWN": "BELOW",
    "FRONT_FACE": "FRONT",
    "OVERLOOKING": "ABOVE",
    "SURROUND": "AROUND",
    "TOP": "ABOVE",
    "UP": "ABOVE",
}


@dataclass(frozen=True)
class SpatialText:
    name: str
    text: str
    scene: Scene
    is_model_labelled: bool = False
    """Only those say whom an event is about."""

    @property
    def is_for_tuning(self) -> bool:
        return not bucket(self.name, 10 if self.is_model_labelled else 5)


def read_xml_folder(folder: Path) -> list[SpatialText]:
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".xml")
    if not paths:
        raise InputError(f"{folder} holds no XML file. Give a folder of ISO-Space files.")
    return [_read_xml(path) for path in paths]


def read_model_labelled(name: str, data: Path) -> list[SpatialText]:
    """A row has its text, or says where that stands in an article of the data folder."""
    lines = files("triplemill.models.spatial").joinpath("labels", f"{name}.jsonl").read_bytes()
    rows = [json.loads(line) for line in lines.splitlines()]
    wanted = {row["article"] for row in rows if "article" in row}
    stored = read_rows(data / ARTICLES) if wanted else ()
    articles = {row["id"]: row["text"] for row in stored if row["id"] in wanted}
    if missing := wanted - articles.keys():
        raise InputError(
            f"{data / ARTICLES} lacks article {min(missing)}. "
            "Give the data folder that docs/training.md describes."
        )
    return [
        _from_row(row, row.get("text") or articles[row["article"]][row["start"] : row["end"]])
        for row in rows
    ]


def _from_row(row: dict[str, Any], text: str) -> SpatialText:
    elements = [Element(start, end, ElementType(kind)) for start, end, kind in row["elements"]]
    links = [
        link
        for each in row["links"]
        for link in _links(
            LinkType(each["type"]),
            each.get("relation", ""),
            {role: each.get(role, ()) for role in Role},
        )
    ]
    scene = Scene(elements, links, dict(row["participants"]))
    return SpatialText(text, text, scene, is_model_labelled=True)


def _read_xml(path: Path) -> SpatialText:
    try:
        root = ElementTree.parse(path).getroot()
        text, tags = root.findtext("TEXT"), root.find("TAGS")
        if not text or tags is None:
            raise ValueError("it has no TEXT or no TAGS")
        placed = sorted(
            (element, tag.get("id", ""))
            for tag in tags
            if tag.tag in ELEMENT_TYPES and (element := _element(tag, text))
        )
    except (OSError, ElementTree.ParseError, ValueError) as error:
        raise InputError(f"Cannot read {path} as ISO-Space ({error}). Correct it.") from error
    index = {identifier: at for at, (_, identifier) in enumerate(placed)}
    links = [
        link
        for tag in tags
        if tag.tag in LINK_TAGS
        for link in _links(LINK_TAGS[tag.tag], tag.get("relType", ""), _fillers(tag, index))
    ]
    return SpatialText(path.stem, text, Scene([element for element, _ in placed], links))


def _element(tag: ElementTree.Element, text: str) -> Element | None:
    """None for a tag that has no text."""
    edges = re.findall(r"-?\d+", tag.get("spans") or f"{tag.get('start')} {tag.get('end')}")
    if len(edges) < 2:
        raise ValueError(f"{tag.get('id')} has no start and end")
    start, end = int(edges[0]), int(edges[-1])
    if end > len(text):
        raise ValueError(f"{tag.get('id')} ends after the text does")
    words = text[start:end] if start >= 0 else ""
    if not words.strip():
        return None
    first = start + len(words) - len(words.lstrip())
    return Element(first, first + len(words.strip()), ElementType(tag.tag))


def _fillers(tag: ElementTree.Element, index: Mapping[str, int]) -> dict[Role, list[int]]:
    """An id that dangles, or whose tag has no text, fills nothing."""
    given = {role: " ".join(tag.get(name, "") for name in own) for role, own in ATTRIBUTES.items()}
    return {
        role: sorted({index[each] for each in re.split(r"[\s,;]+", ids) if each in index})
        for role, ids in given.items()
    }


def _links(kind: LinkType, written: str, roles: Mapping[Role, Sequence[int]]) -> Iterator[Link]:
    relation = written.strip().upper().replace(" ", "_")
    relation = SYNONYMS.get(relation, relation)
    relation = relation if relation in RELATIONS[kind] else RELATIONS[kind][0]
    return (Link(kind, relation, filling) for filling in each_filling(roles))
