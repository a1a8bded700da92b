"""From phrases to the entities and passages that go by them."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from triplemill.graph.cypher import identity
from triplemill.graph.cypher import passages as cypher
from triplemill.graph.identity.profiles import mention_counts
from triplemill.graph.match_keys import MatchKeys
from triplemill.graph.store import Row, Run
from triplemill.models.passages.index import Passage, PassageIndex
from triplemill.workers.context.question import Phrase


def titled(index: PassageIndex, phrases: Collection[Phrase]) -> dict[Phrase, list[Passage]]:
    bearers = defaultdict(list)
    for phrase in phrases:
        for key in phrase.title_keys:
            bearers[key].append(phrase)
    found = defaultdict(list)
    for passage in index.titled(bearers):
        for phrase in bearers[passage.title_key]:
            found[phrase].append(passage)
    return dict(found)


def entities_named(run: Run, phrases: Collection[Phrase]) -> dict[Phrase, set[str]]:
    keys, index = {phrase: phrase.name_keys for phrase in phrases}, MatchKeys(run)
    index.load(set().union(*keys.values()))
    bearers = defaultdict(list)
    for phrase, own in keys.items():
        for profile in (each for key in own for each in index.holders(key)):
            bearers[profile].append(phrase)
    found = defaultdict(set)
    for row in run(identity.PROFILES, keys=sorted(bearers)):
        for phrase in bearers[row["key"]]:
            found[phrase].add(row["entity"])
    return dict(found)


def mentioning(
    run: Run, index: PassageIndex, keys: set[str], most: int
) -> dict[str, list[Passage]]:
    """No passages for an entity that more than `most` documents name."""
    small = [key for key, count in mention_counts(run, keys).items() if count <= most]
    rows = run(cypher.MENTIONS_OF_ENTITIES, keys=small)
    passages = defaultdict(list)
    for passage in index.of_documents({row["document"] for row in rows}):
        passages[passage.document].append(passage)
    found: dict[str, list[Passage]] = {key: [] for key in keys}
    for row in rows:
        found[row["key"]] += (one for one in passages[row["document"]] if starts_in(one, row))
    return found


def starts_in(passage: Passage, mention: Row) -> list[int]:
    """Where the passage's text has the mention."""
    own = mention["spans"][::2] if mention["document"] == passage.document else ()
    return [at - passage.start for at in own if passage.start <= at < passage.end]


def in_passages(run: Run, statement: str, passages: Iterable[Passage]) -> list[Row]:
    rows = [{"document": one.document, "start": one.start, "end": one.end} for one in passages]
    return run(statement, rows=rows)
