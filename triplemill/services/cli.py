"""The `triplemill` command."""

import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from triplemill.graph.opening import graph_exists
from triplemill.graph.rdf import ExportFormat
from triplemill.schemas.errors import TriplemillError
from triplemill.schemas.reports import Failure, IngestReport, Status
from triplemill.schemas.settings import load_settings
from triplemill.services import correction_commands, kb_commands, model_commands, service_commands
from triplemill.services.api import Graph
from triplemill.services.context_command import context
from triplemill.services.device_option import Device
from triplemill.services.extracting import extract_many
from triplemill.services.output import ReportFormat, RowFormat, printable, write_rows
from triplemill.services.progress import show_failure

app = typer.Typer(
    help="Documents in, a knowledge graph out, with the sentence behind every fact.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
# JSON allows these raw, but many readers of JSON Lines would end the line at them.
LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
Paths = Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, or folders of them.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"triplemill {version('triplemill')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command()
def ingest(paths: Paths, _: Device = None) -> None:
    """Extract documents into the graph, replacing any with the same id."""
    with Graph() as graph:
        _finish(graph.ingest(*paths, progress=True))


@app.command()
def retry(_: Device = None) -> None:
    """Try the failed documents again, and finish any that are queued."""
    with Graph(create=False) as graph:
        _finish(graph.retry(progress=True))


@app.command()
def refresh(_: Device = None) -> None:
    """Extract again the documents that are outdated by a change of heads or schema."""
    with Graph(create=False) as graph:
        _finish(graph.refresh(progress=True))


def _finish(report: IngestReport) -> None:
    removed = f", {report.removed} removed" if report.removed else ""
    print(f"{report.done} done, {report.unchanged} unchanged, {report.failed} failed{removed}")
    raise typer.Exit(1 if report.failures else 0)


@app.command()
def delete(ids: Annotated[list[str], typer.Argument(metavar="ID...")]) -> None:
    """Remove documents, and all that rests on them alone."""
    with Graph(create=False) as graph:
        failures = graph.delete(*ids)
    for failure in failures:
        show_failure(failure)
    print(f"{len(ids) - len(failures)} deleted")
    raise typer.Exit(1 if failures else 0)


@app.command()
def rebuild() -> None:
    """Derive entities, links and facts again from the stored evidence. Extracts nothing."""
    with Graph(create=False) as graph:
        graph.rebuild(progress=True)
        state = graph.status()
    print(f"{state.entities} entities, {state.facts} facts")


@app.command()
def copy(
    source: Annotated[str, typer.Argument(help="A data folder, or a Neo4j address.")],
    target: Annotated[str, typer.Argument(help="Another one.")],
    merge: Annotated[
        bool, typer.Option("--merge", help="Allow a target that is not empty.")
    ] = False,
) -> None:
    """Copy a graph between stores, or back it up, without extracting again."""
    with Graph(source, create=False) as graph:
        graph.copy_to(target, merge=merge, progress=True)
    print(printable(f"Copied {source} to {target}"))


@app.command()
def extract(paths: Paths, _: Device = None) -> None:
    """Print each document's entities and facts as a line of JSON. Writes no graph."""
    failed = False
    for outcome in extract_many(*paths, progress=True):
        if isinstance(outcome, Failure):
            failed = True
        else:
            print(outcome.model_dump_json().translate(LINE_BREAKS))
    raise typer.Exit(1 if failed else 0)


@app.command()
def query(
    cypher: Annotated[str, typer.Argument(help="A Cypher query that only reads.")],
    style: Annotated[RowFormat, typer.Option("--format")] = RowFormat.TABLE,
) -> None:
    """Answer a Cypher query."""
    with Graph(create=False) as graph:
        write_rows(graph.stream(cypher), style, sys.stdout)


@app.command()
def export(
    syntax: Annotated[ExportFormat, typer.Option("--format")] = ExportFormat.TTL,
    min_confidence: Annotated[float, typer.Option(min=0, max=1)] = 0,
    relation: Annotated[list[str] | None, typer.Option(help="Only this. May be repeated.")] = None,
    document: Annotated[list[str] | None, typer.Option(help="Only this. May be repeated.")] = None,
    inferred: Annotated[bool, typer.Option(help="With the facts that no document states.")] = True,
) -> None:
    """Print the graph as RDF. N-Quads also holds the evidence."""
    with Graph(create=False) as graph:
        graph.export(
            sys.stdout.buffer,
            syntax,
            min_confidence=min_confidence,
            relations=relation or (),
            documents=document or (),
            inferred=inferred,
        )


@app.command()
def status(style: correction_commands.Format = ReportFormat.TEXT) -> None:
    """Count documents, entities and facts, and list the documents that failed."""
    state = Status()
    settings = load_settings()
    if settings.neo4j_uri or graph_exists(settings.data):
        with Graph() as graph:
            state = graph.status()
    if style == ReportFormat.JSON:
        print(state.model_dump_json())
        return
    waiting = {"queued": state.queued, "running": state.running, "cancelled": state.cancelled}
    others = "".join(f", {count} {name}" for name, count in waiting.items() if count)
    print(f"documents  {state.done} done, {state.failed} failed{others}")
    print(f"entities   {state.entities}")
    print(f"facts      {state.facts}")
    if state.kb:
        print(f"kb         {printable(state.kb.source)}, {state.kb.entries} entries")
    if state.to_relink:
        print(f"to relink  {state.to_relink}. Unless a KB is loading, run `triplemill rebuild`.")
    if state.outdated:
        print(f"outdated   {state.outdated}. Heads or schema changed: run `triplemill refresh`.")
    for failure in state.failures:
        print(f"failed     {printable(str(failure))}")


app.add_typer(kb_commands.app, name="kb")
for command in correction_commands.COMMANDS:
    app.command()(command)
app.command()(context)
app.command()(service_commands.serve)
app.command()(service_commands.worker)
app.command()(model_commands.train)
app.command()(model_commands.evaluate)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    try:
        app()
    except TriplemillError as error:
        sys.exit(printable(f"error: {error}"))
    except OSError as error:
        sys.exit(printable(f"error: {error}. Check the path, its permissions and the free space."))
