"""Keeps an id resolving after a new version of its document has lost the mention behind it."""

from collections import defaultdict
from collections.abc import Sequence

from triplemill.graph.cypher import former_ids as cypher
from triplemill.graph.evidence import Evidence
from triplemill.graph.identity.update import IdentityUpdate
from triplemill.graph.store import Row, Run
from triplemill.schemas.names import plain


def forward_ids(
    run: Run,
    identity: IdentityUpdate,
    old_mentions: Sequence[Row],
    batch: Sequence[Evidence],
    deleted: Sequence[str],
) -> None:
    """A FormerId names another mention of the same thing, and goes with its own document."""
    current = {each for evidence in batch for each in evidence.mentions}
    gone = {
        row["mention"]["id"]: row for row in old_mentions if row["mention"]["id"] not in current
    }
    run(cypher.DELETE_OF_DOCUMENTS, ids=deleted)
    if not gone:
        return
    formers = [row for row in run(cypher.LEADING_TO, ids=sorted(gone)) if row["id"] not in gone]
    run(cypher.DELETE, ids=[*gone, *(row["id"] for row in formers)])
    if batch:
        formers += [
            {"id": each, "document": row["document"], "mention": each} for each, row in gone.items()
        ]
    successors = _successors(identity, gone, batch)
    rows = [{**row, "mention": successors[row["mention"]]} for row in formers]
    run(cypher.CREATE, rows=[row for row in rows if row["mention"]])


def _successors(
    identity: IdentityUpdate, gone: dict[str, Row], batch: Sequence[Evidence]
) -> dict[str, str | None]:
    """What is left of its entity, or else a new mention that goes by one of its names."""
    left = defaultdict(list)
    for profile in sorted(identity.profiles.values(), key=lambda one: (-one.count, one.key)):
        if profile.count and (entity := identity.stored_entity(profile)):
            left[entity].append(profile.anchor)
    named = {
        (evidence.document["id"], plain(alias)): each
        for evidence in batch
        for each, mention in sorted(evidence.mentions.items())
        for alias in mention["aliases"]
    }
    successors = {}
    for each, row in gone.items():
        own = identity.profiles.get(row["mention"].get("profile"))
        kin = (
            [own.anchor] * bool(own.count) + left[identity.stored_entity(own) or ""] if own else []
        )
        renamed = [
            named.get((row["document"], plain(alias))) for alias in row["mention"]["aliases"]
        ]
        successors[each] = next(filter(None, kin + renamed), None)
    return successors
