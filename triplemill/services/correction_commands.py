"""The commands that explain entities and correct the graph."""

from typing import Annotated

import typer
from pydantic import TypeAdapter

from triplemill.schemas.corrections import Correction
from triplemill.services.api import Graph
from triplemill.services.direct import require
from triplemill.services.output import ReportFormat, printable

EntityId = Annotated[str, typer.Argument(help="An entity's id, current or earlier.")]
Format = Annotated[ReportFormat, typer.Option("--format")]


def entity(
    identifier: Annotated[str, typer.Argument(metavar="ID")], style: Format = ReportFormat.TEXT
) -> None:
    """Show which mentions make an entity, and why they were joined."""
    with Graph(create=False) as graph:
        found = require(graph.entity(identifier), "entity", identifier)
    if style == ReportFormat.JSON:
        print(found.model_dump_json())
        return
    link = f", {found.kb_id} ({', '.join(found.fine_types) or 'no type'})" if found.kb_id else ""
    lines = [f"{found.id}  {found.name}, {found.type}{link}"]
    for variant in found.variants:
        born = f", born {variant.born}" if variant.born else ""
        lines += [
            f"{' / '.join(variant.names)} ({variant.type}{born}), mentions: {variant.mentions}",
            f"  why: {variant.reason}",
            f"  in: {', '.join(variant.documents)}",
        ]
    print("\n".join(map(printable, lines)))


def merge(first: EntityId, second: EntityId) -> None:
    """Make two entities one, in later documents too."""
    with Graph(create=False) as graph:
        _show(graph.merge(first, second))


def split(
    entity: EntityId,
    document: Annotated[
        list[str] | None, typer.Option(help="Take its mentions in this one. May be repeated.")
    ] = None,
    mention: Annotated[
        list[str] | None, typer.Option(help="Take the mention with this id. May be repeated.")
    ] = None,
) -> None:
    """Take some of an entity's mentions away, to make a new entity."""
    with Graph(create=False) as graph:
        _show(graph.split(entity, documents=document or (), mentions=mention or ()))


def reject(
    subject: EntityId,
    relation: Annotated[str, typer.Argument(help="Such as PLACE_OF_BIRTH.")],
    obj: Annotated[str, typer.Argument(metavar="OBJECT", help="An entity's id.")],
) -> None:
    """Keep a fact out of the graph, whatever documents claim it."""
    with Graph(create=False) as graph:
        _show(graph.reject(subject, relation, obj))


def corrections(style: Format = ReportFormat.TEXT) -> None:
    """List the merges, splits and rejections that are in force, the oldest first."""
    with Graph(create=False) as graph:
        found = graph.corrections()
    if style == ReportFormat.JSON:
        print(TypeAdapter(list[Correction]).dump_json(found).decode())
    else:
        for correction in found:
            _show(correction)


def undo(correction: Annotated[str, typer.Argument(help="A correction's id.")]) -> None:
    """Take back a merge, a split or a rejection."""
    with Graph(create=False) as graph:
        graph.undo(correction)
    print(printable(f"{correction} undone"))


def _show(correction: Correction) -> None:
    print(f"{correction.id}  {printable(correction.summary)}")


COMMANDS = (entity, merge, split, reject, corrections, undo)
