"""Which mentions are one entity, and what that entity is called."""

import hashlib
import json
from collections.abc import Sequence

from triplemill.graph.store import Row
from triplemill.schemas.extraction import Entity
from triplemill.schemas.names import fold
from triplemill.schemas.ontology import EntityType


def entity_key(document_id: str, entity: Entity) -> str:
    """Mentions with one key are one entity: the same type, and the same name or value."""
    if entity.type not in (EntityType.DATE, EntityType.QUANTITY):
        identity: list[object] = [fold(entity.name).replace("\u2019", "'").removeprefix("the ")]
    elif entity.value is not None:
        identity = [entity.value, entity.unit]
    else:  # "Tuesday" in one document is not "Tuesday" in another.
        identity = [document_id, None, fold(entity.name)]
    return f"{entity.type}:{_digest(identity)}"


def key_type(key: str) -> EntityType:
    return EntityType(key.partition(":")[0])


def mention_id(document_id: str, key: str) -> str:
    return _digest([document_id, key])


def summarise(mentions: Sequence[Row]) -> Row:
    """An entity's id, name and aliases. A summary can stand in for the mentions it was made of.

    The id is that of the anchor, the mention with the least id. So an id that was handed out
    leads through its mention to the current entity, even once another anchor has taken over.
    """
    return {
        "id": min(mention["id"] for mention in mentions),
        "name": min((mention["name"] for mention in mentions), key=_oddness),
        "aliases": sorted({alias for mention in mentions for alias in mention["aliases"]}),
    }


def _oddness(name: str) -> tuple[bool, bool, str]:
    return name[:1].islower(), name.isupper(), name


def _digest(parts: Sequence[object]) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]
