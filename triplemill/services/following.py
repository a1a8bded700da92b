"""Waits for queued documents to settle."""

import sys
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from tqdm import tqdm

from triplemill.schemas.errors import StoreUnavailableError
from triplemill.schemas.reports import Failure, IngestReport, Job
from triplemill.services.direct import DirectAccess
from triplemill.services.limits import PAGE_ITEMS
from triplemill.services.output import printable

if TYPE_CHECKING:
    from triplemill.services.remote import RemoteAccess

Access: TypeAlias = "DirectAccess | RemoteAccess"
QUIET_SECONDS = 15
OUTAGE_SECONDS = 120


def follow(access: Access, job_ids: Sequence[str], shown: bool) -> IngestReport:
    with tqdm(desc="Documents", unit="doc", disable=None if shown else True) as bar:
        answered = busy = time.monotonic()
        while True:
            asked = time.monotonic()
            try:
                jobs = [access.job(job_id) for job_id in job_ids]
            except StoreUnavailableError:
                if asked - answered > OUTAGE_SECONDS:
                    raise
                time.sleep(1)
                continue
            answered = time.monotonic()
            bar.total = sum(job.total for job in jobs)
            bar.update(bar.total - sum(job.queued + job.running for job in jobs) - bar.n)
            if all(job.state != "running" for job in jobs):
                break
            if any(job.running for job in jobs):
                busy = answered
            elif shown and answered - busy > QUIET_SECONDS:
                reason = access.problem() or "No worker is free. Is `triplemill worker` running?"
                bar.write(printable(f"The documents are accepted, and wait. {reason}"), sys.stderr)
                busy = float("inf")
            time.sleep(max(0.25, 10 * (answered - asked)))  # Counting a large job is not free.
    failures = [failure for job in jobs for failure in _failures(access, job)]
    return IngestReport(done=sum(job.done for job in jobs), failures=failures)


def _failures(access: Access, job: Job) -> list[Failure]:
    failures, page = list(job.failures), job
    while page.next_offset is not None:
        page = access.job(job.id, page.next_offset, PAGE_ITEMS)
        failures += page.failures
    if job.cancelled:
        cause = f"{job.cancelled} documents were cancelled. Ingest them again."
        failures.append(Failure(source=f"job {job.id}", cause=cause))
    return failures
