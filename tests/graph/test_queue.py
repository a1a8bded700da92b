import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from graphs import evidence, put, rows

from benchmarks.snapshots import snapshot
from triplemill.graph import jobs, tasks, transfer
from triplemill.graph.evidence import failure_evidence
from triplemill.graph.lookups import find_document, graph_status
from triplemill.graph.opening import open_store
from triplemill.schemas.documents import Document
from triplemill.schemas.reports import Failure
from triplemill.schemas.settings import Settings

BORN = (("Ada King", "Person"), "PLACE_OF_BIRTH", ("London", "Place"), 0.9)


def submit(store, ids, text="Words."):
    job = jobs.create_job(store)
    jobs.enqueue(store, job, [Document(id=each, text=text, nested={"a": [1]}) for each in ids])
    return job


def finish(store, held):
    tasks.record(store, [(each, evidence(each.id, BORN)) for each in held.documents], held.token)


def counts(store, job):
    fields = {"done", "queued", "running", "failed", "cancelled"}
    return jobs.describe(store, job).model_dump(include=fields, exclude_defaults=True)


def test_a_job_follows_its_documents(store):
    job = submit(store, "abc")
    jobs.reject(store, job, [Failure(source="z.jsonl:2", cause="Bad line.")])
    held = tasks.claim(store, "ab", 60)
    assert held.documents[0] == Document(id="a", text="Words.", nested={"a": [1]})
    assert tasks.claim(store, "ab", 60) is None
    assert counts(store, job) == {"queued": 1, "running": 2, "failed": 1}
    one, two = held.documents
    tasks.record(
        store, [(one, evidence("a", BORN)), (two, failure_evidence(two, "No."))], held.token
    )
    jobs.cancel(store, job)
    assert counts(store, job) == {"done": 1, "failed": 2, "cancelled": 1}
    first = jobs.describe(store, job, 0, 1)
    second = jobs.describe(store, job, first.next_offset, 1)
    assert [str(each) for each in first.failures + second.failures] == [
        "b: No.",
        "z.jsonl:2: Bad line.",
    ]
    assert second.next_offset is None
    jobs.retry(store, job)
    finish(store, tasks.claim(store, "abc", 60))
    assert counts(store, job) == {"done": 3, "failed": 1}
    assert graph_status(store).failed == 0


def test_the_latest_version_wins_and_both_jobs_wait_for_it(store):
    first = submit(store, "a")
    stale = tasks.claim(store, "a", 60)
    second = submit(store, "a", "Newer.")
    finish(store, stale)
    jobs.cancel(store, first)
    assert counts(store, first) == counts(store, second) == {"queued": 1}
    assert find_document(store, "a")["text"] == "Newer."
    finish(store, tasks.claim(store, "a", 60))
    assert counts(store, first) == counts(store, second) == {"done": 1}


def test_a_document_deleted_while_it_runs_stays_deleted(store):
    submit(store, "a")
    held = tasks.claim(store, "a", 60)
    assert tasks.delete_document(store, "a")
    finish(store, held)
    assert snapshot(store) == []


def test_an_expired_lease_frees_its_documents_to_run_alone(store):
    submit(store, "abc")
    lost, renewed = tasks.claim(store, "ab", 0.001), tasks.claim(store, "c", 0.001)
    tasks.extend_lease(store, renewed, 60)
    time.sleep(0.02)
    assert tasks.requeue_expired(store) == ["a", "b"]
    again = tasks.claim(store, "abc", 60)
    assert ([each.id for each in again.documents], again.attempt) == (["a"], 2)
    finish(store, lost)
    assert rows(store, "MATCH (d:Document) RETURN d.id") == [("b",)]


def test_retry_takes_up_what_failed_outside_any_job(store):
    document = Document(id="a", text="Words.")
    tasks.record(store, [(document, failure_evidence(document, "No."))])
    assert counts(store, jobs.retry_all(store)) == {"queued": 1}
    assert tasks.claim(store, "a", 60).documents == [document]


def test_writers_that_share_entities_lose_nothing(store):
    def write(writer):
        for number in range(12):
            home = (("Ada King", "Person"), "RESIDENCE", (f"Town {number % 3}", "Place"), 0.7)
            put(store, evidence(f"{writer}-{number % 6}", BORN, home))
            if number == 7:
                tasks.delete_document(store, f"{writer}-3")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert rows(store, "MATCH (:Person)-[f]->(o) RETURN o.name, f.support ORDER BY o.name") == [
        ("London", 24),
        *((f"Town {number}", 8) for number in range(3)),
    ]


@pytest.mark.parametrize("outward", [True, False])
def test_a_copy_holds_the_same_graph_and_queue(store, tmp_path, outward):
    other = open_store(Settings(data=tmp_path / "other"))
    source, target = (store, other) if outward else (other, store)
    dated = (("Ada King", "Person"), "DATE_OF_BIRTH", ("1815", "Date", "1815"), 0.8)
    put(source, evidence("a", BORN, dated, date="2020", tags=["x"], size=0.5), evidence("b", BORN))
    put(source, failure_evidence(Document(id="c", text="Words."), "No."))
    submit(source, "de")
    tasks.claim(source, "d", 60)
    transfer.load(target, transfer.dump(source))
    copied, original, waiting = snapshot(target), snapshot(source), tasks.queued_ids(target, 9)
    other.close()
    assert copied == original
    assert sorted(waiting) == ["d", "e"]
