"""The `kb` commands."""

from typing import Annotated

import typer

from triplemill.services.api import Graph

app = typer.Typer(
    help="Link entities to a knowledge base.", no_args_is_help=True, rich_markup_mode=None
)


@app.command()
def load(
    file: Annotated[str, typer.Argument(help="CSV, JSON Lines or a Wikidata JSON dump.")],
) -> None:
    """Replace the graph's KB, and link the documents that are already there."""
    with Graph() as graph:
        report = graph.load_kb(file, progress=True)
    print(f"{report.entries} entries loaded, {report.relinked} documents relinked")


@app.command()
def unload() -> None:
    """Remove the KB and every link to it."""
    with Graph(create=False) as graph:
        print(f"{graph.unload_kb(progress=True).relinked} documents relinked")
