"""Replaces documents' evidence and brings the knowledge layer into line with it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from uuid import uuid4

from triplemill.graph.copies import Wording, settle_origins
from triplemill.graph.cypher import facts, footprints, passages, spatial
from triplemill.graph.cypher import writing as cypher
from triplemill.graph.evidence import Evidence, Linking
from triplemill.graph.facts import votes_of
from triplemill.graph.former_ids import forward_ids
from triplemill.graph.identity.marks import DocumentMarks, Mark, Traits
from triplemill.graph.identity.profiles import Profile
from triplemill.graph.knowledge import KnowledgeUpdate
from triplemill.graph.standing import Standing, lock_graph
from triplemill.graph.store import Row, Run
from triplemill.schemas.passages import Passages


def replace_documents(run: Run, batch: Sequence[Evidence]) -> list[str]:
    """The documents' ids must differ. Returns those that are linked to another KB than ours."""
    if not batch:
        return []
    standing = lock_graph(run)
    _replace(run, standing, [evidence.document["id"] for evidence in batch], batch)
    return [one.document["id"] for one in batch if one.linking.kb_version != standing.kb_version]


def remove_documents(run: Run, ids: Sequence[str]) -> list[str]:
    """Returns those that there were."""
    standing = lock_graph(run)
    if found := [row["document"]["id"] for row in run(cypher.DOCUMENTS, ids=ids)]:
        _replace(run, standing, found, [])
        run(cypher.DELETE_DOCUMENTS, ids=found)
    return found


def read_evidence(run: Run, ids: Sequence[str]) -> list[Evidence]:
    """Of those documents that there are. It takes the graph's lock, so none is half replaced."""
    lock_graph(run)
    found = {
        row["document"]["id"]: Evidence(row["document"]) for row in run(cypher.DOCUMENTS, ids=ids)
    }
    for row in run(footprints.FOOTPRINTS, ids=list(found)):
        stored = Passages.from_json(row["passages"])
        found[row["document"]] = replace(
            found[row["document"]], linking=Linking.from_row(row), passages=stored
        )
    for row in run(cypher.MENTIONS_IN_DOCUMENTS, ids=list(found)):
        row["mention"].pop("profile", None)
        found[row["document"]].mentions[row["mention"]["id"]] = row["mention"]
    for row in run(cypher.CLAIMS_IN_DOCUMENTS, ids=list(found)):
        found[row["document"]].add_claim(row["subject"], row["object"], row["claim"])
    for row in run(spatial.LINKS_IN_DOCUMENTS, ids=list(found)):
        own = found[row["link"]["document"]].spatial
        roles = own.setdefault(row["link"]["id"], {"link": row["link"], "roles": {}})["roles"]
        roles |= {row["role"]: row["mention"]} if row["role"] else {}
    return list(found.values())


def _replace(run: Run, standing: Standing, ids: Sequence[str], batch: Sequence[Evidence]) -> None:
    update = KnowledgeUpdate(run, standing.corrections)
    # Without marks, a document is one that a rebuild has yet to reach.
    old_footprints = [row for row in run(footprints.FOOTPRINTS, ids=ids) if row["marks"]]
    old_marks = {
        mention: Mark(**mark)
        for row in old_footprints
        for mention, mark in json.loads(row["marks"]).items()
    }
    old_mentions = run(cypher.MENTIONS_IN_DOCUMENTS, ids=ids)
    lost = votes_of(run(facts.CLAIMS_OF_DOCUMENTS, ids=ids)) if old_marks else {}
    run(spatial.DELETE_LINKS, ids=ids)
    if old_marks:
        update.inferences.drop_of_documents(ids)
    [change] = run(passages.COUNT_CHANGE, epoch=uuid4().hex, deletions=0 if batch else len(ids))
    if old_mentions:
        run(cypher.DELETE_MENTIONS, ids=ids)
    run(cypher.PUT_DOCUMENTS, rows=[evidence.document for evidence in batch])

    added: list[tuple[Row, Mark, Traits]] = []
    new_footprints = []
    for evidence in batch:
        marked = DocumentMarks(evidence, standing.corrections.splits)
        marks = {each: marked.mark(each) for each in evidence.mentions}
        added += [(evidence.mentions[each], marks[each], marked.traits[each]) for each in marks]
        new_footprints.append({**_footprint(evidence, marks), **change})
    removed = [
        (row["mention"], old_marks[row["mention"]["id"]])
        for row in old_mentions
        if row["mention"]["id"] in old_marks
    ]
    update.settle_entities(update.identity.change(removed, added))
    profiles = {row["id"]: update.identity.profiles[mark.profile] for row, mark, _ in added}
    gained = votes_of(_create_evidence(run, batch, profiles))

    run(
        footprints.PUT_FOOTPRINTS if batch else footprints.DELETE_FOOTPRINTS,
        rows=new_footprints,
        ids=ids,
    )
    with_claims = (
        [row for row in own if row.get("wording")] for own in (old_footprints, new_footprints)
    )
    copies = settle_origins(run, update.keys, *with_claims)
    update.doubt_documents(copies.difference(ids))
    for votes in (lost, gained):
        update.doubtful.update(
            fact for fact, own in votes.items() if any(vote.document in copies for vote in own)
        )
    update.finish(lost, gained)
    if old_mentions or not batch:
        forward_ids(run, update.identity, old_mentions, batch, deleted=[] if batch else ids)


def _footprint(evidence: Evidence, marks: dict[str, Mark]) -> Row:
    """What the document adds to the totals, kept so that exactly that can be taken out again."""
    row = {
        "document": evidence.document["id"],
        "marks": json.dumps({each: asdict(mark) for each, mark in marks.items()}, sort_keys=True),
        **evidence.linking.to_row(),
        "passages": evidence.passages.to_json(),
    }
    if evidence.claims:
        digest, sketch = Wording.of(evidence.document["text"])
        row |= {"wording": digest, "sketch": json.dumps(sketch), "origin": digest}
    return row


def _create_evidence(
    run: Run, batch: Sequence[Evidence], profiles: dict[str, Profile]
) -> list[Row]:
    """Returns the claims, between entities."""
    mentions = [
        {
            "document": evidence.document["id"],
            "entity": profiles[each].entity,
            "mention": {**mention, "profile": profiles[each].key},
        }
        for evidence in batch
        for each, mention in evidence.mentions.items()
    ]
    run(cypher.CREATE_MENTIONS, rows=mentions)
    links = [
        {**row, "roles": [{"role": role, "mention": each} for role, each in row["roles"].items()]}
        for evidence in batch
        for row in evidence.spatial.values()
    ]
    run(spatial.CREATE_LINKS, rows=links)
    claims = [
        {
            **claim,
            **ends._asdict(),
            "document": one.document["id"],
            "date": one.document.get("date"),
        }
        for one in batch
        for ends, claim in one.claims.items()
    ]
    run(cypher.CREATE_CLAIMS, rows=claims)
    return [
        {**claim, **{end: profiles[claim[end]].entity for end in ("subject", "object")}}
        for claim in claims
    ]
