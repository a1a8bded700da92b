"""The `context` command."""

from typing import Annotated

import typer

from triplemill.schemas.context import DEFAULT_PASSAGES
from triplemill.services.api import Graph
from triplemill.services.correction_commands import Format
from triplemill.services.output import ReportFormat, printable


def context(
    question: str,
    limit: Annotated[int, typer.Option(help="The most passages to give.")] = DEFAULT_PASSAGES,
    style: Format = ReportFormat.TEXT,
) -> None:
    """Print the passages and facts that bear on a question, with their sources."""
    with Graph(create=False) as graph:
        found = graph.context(question, limit)
    if found.note:
        typer.echo(found.note, err=True)
    if style == ReportFormat.JSON:
        print(found.model_dump_json())
        return
    for passage in found.passages:
        print(printable(f"[{passage.document}] {passage.title or ''}".strip()))
        print(printable(" ".join(passage.text.split())), end="\n\n")
    for fact in found.facts:
        sources = ", ".join(dict.fromkeys(each.document for each in fact.evidence))
        inferred = " (inferred)" * fact.inferred
        print(printable(f"{fact.subject} {fact.relation} {fact.object}{inferred} [{sources}]"))
