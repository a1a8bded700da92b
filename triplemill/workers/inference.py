"""The corpus pass: infers facts across documents, for the entities that have changed."""

from functools import partial

from triplemill.graph import chains
from triplemill.graph.cypher import inference as cypher
from triplemill.graph.cypher import standing
from triplemill.graph.rebuilding import write_graph
from triplemill.graph.standing import lock_graph
from triplemill.graph.store import Run, Store, steady_rows
from triplemill.graph.writer import read_evidence
from triplemill.schemas.settings import Settings


def is_due(store: Store) -> bool:
    """Not during a rebuild, whose graph is partial."""
    return (
        bool(steady_rows(store, cypher.SOME_TASK))
        and not steady_rows(store, standing.REBUILD)[0]["token"]
    )


def settle(store: Store, settings: Settings, deleted: str | None = None) -> None:
    """Brings this machine's passage index and the inferred facts up to date.

    Safe to repeat, to interrupt, and to run on several machines at once.
    """
    from triplemill.workers.passage_cache import current_index  # FAISS is slow to import.

    with current_index(store, settings, partial(steady_rows, store), deleted):
        pass  # Most of its work is then done outside the graph's lock.
    while is_due(store):
        write_graph(store, partial(_infer_some, store, settings))


def _infer_some(store: Store, settings: Settings, run: Run) -> None:
    from triplemill.workers.passage_cache import current_index

    lock_graph(run)
    if found := chains.find_chains(run, chains.take_heads(run)):
        from triplemill.workers.judging import judge_chains, load_classifier

        ids = sorted({premise.document for chain in found for premise in chain.premises})
        evidence = {one.document["id"]: one for one in read_evidence(run, ids)}
        classifier = load_classifier(settings.heads)
        with current_index(store, settings, run) as index:
            chosen = judge_chains(classifier, index, found, evidence)
        chains.put_inferences(run, chosen, evidence, classifier.name)
