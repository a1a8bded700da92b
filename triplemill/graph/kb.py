"""The KB as the graph keeps it: compressed parts, so that every worker can fetch it."""

import base64
import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence

from triplemill.graph.cypher import footprints
from triplemill.graph.cypher import standing as cypher
from triplemill.graph.evidence import Evidence
from triplemill.graph.store import Run, Store, steady_rows
from triplemill.graph.writer import read_evidence, replace_documents
from triplemill.schemas.batches import batches
from triplemill.schemas.errors import StoreError, StoreUnavailableError
from triplemill.schemas.kb import KbEntry, KbSummary, KbType

FORMAT_VERSION = 1
PART_ENTRIES = 5_000
PART_CHARACTERS = 1_000_000


def current_kb(store: Store) -> KbSummary | None:
    [row] = steady_rows(store, cypher.KB)
    if not row["version"]:
        return None
    if row["format_version"] > FORMAT_VERSION:
        raise StoreError(
            f"The graph's KB has format {row['format_version']} and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade triplemill."
        )
    return KbSummary(**row)


def summarise(entries: Iterable[KbEntry], source: str) -> KbSummary:
    digest, count, parts = hashlib.sha256(), 0, 0
    for lines in _grouped(entries):
        digest.update("\n".join(lines).encode())
        count, parts = count + len(lines), parts + 1
    return KbSummary(version=digest.hexdigest()[:20], source=source, entries=count, parts=parts)


def packed(entries: Iterable[KbEntry]) -> Iterator[str]:
    for lines in _grouped(entries):
        yield base64.b64encode(zlib.compress("\n".join(lines).encode())).decode()


def put_part(store: Store, version: str, number: int, part: str) -> None:
    """A part means nothing until `switch_kb` names its version."""
    key = f"{version}/{number}"
    store.write(lambda run: run(cypher.PUT_KB_PART, key=key, version=version, entries=part))


def switch_kb(store: Store, kb: KbSummary | None) -> None:
    """In one step, and only to a KB that is whole. Then the parts of any other are deleted."""

    def switch(run: Run) -> None:
        run(cypher.LOCK_GRAPH)
        if kb and run(cypher.COUNT_KB_PARTS, version=kb.version)[0]["count"] != kb.parts:
            raise StoreError("Another KB was loaded meanwhile. To replace it, load this one again.")
        values = {**kb.model_dump(), "format_version": FORMAT_VERSION} if kb else {}
        names = (*KbSummary.model_fields, "format_version")
        run(cypher.UPDATE_META, change={f"kb_{name}": values.get(name) for name in names})

    def sweep(run: Run) -> int:
        version = run(cypher.LOCK_GRAPH)[0]["kb_version"] or ""
        return int(run(cypher.DELETE_SOME_KB_PARTS, version=version)[0]["count"])

    store.write(switch)
    while store.write(sweep):
        pass


def read_parts(store: Store, kb: KbSummary) -> Iterator[str]:
    for number in range(kb.parts):
        if not (rows := steady_rows(store, cypher.KB_PART, key=f"{kb.version}/{number}")):
            raise StoreUnavailableError("The KB was replaced while it was being read. Try again.")
        yield rows[0]["entries"]


def read_entries(store: Store, kb: KbSummary) -> Iterator[KbEntry]:
    for part in read_parts(store, kb):
        for line in zlib.decompress(base64.b64decode(part)).splitlines():
            entry = KbEntry(*json.loads(line))
            yield entry._replace(types=[KbType(*kind) for kind in entry.types])


def linked_to_another(store: Store, kb: KbSummary | None) -> list[str]:
    """The documents that have yet to be linked to this KB, or unlinked if there is none."""
    rows = steady_rows(store, footprints.LINKED_TO_ANOTHER, version=kb.version if kb else "")
    return sorted(row["id"] for row in rows)


def write_links(relinked: Sequence[Evidence], run: Run) -> None:
    """A document that was replaced since it was read is left as it is."""
    by_id = {one.document["id"]: one for one in relinked}
    pairs = [
        (stored, new)
        for stored in read_evidence(run, list(by_id))
        if (new := by_id[stored.document["id"]]).document == stored.document
    ]
    replace_documents(run, [new for stored, new in pairs if new.mentions != stored.mentions])
    rows = [{"document": new.document["id"], **new.linking.to_row()} for _, new in pairs]
    run(footprints.UPDATE_FOOTPRINTS, rows=rows)


def _grouped(entries: Iterable[KbEntry]) -> Iterator[list[str]]:
    return batches(map(json.dumps, entries), PART_ENTRIES, PART_CHARACTERS, len)
