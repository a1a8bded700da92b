"""Following, cancelling and retrying jobs."""

from fastapi import APIRouter

from triplemill.graph import jobs
from triplemill.schemas.reports import Job
from triplemill.services.http.common import Access, Limit, Offset

router = APIRouter(tags=["jobs"])


@router.get("/jobs/{job_id}")
def progress(job_id: str, access: Access, offset: Offset = 0, limit: Limit = 100) -> Job:
    """`offset` and `limit` page through the failures."""
    return access.job(job_id, offset, limit)


@router.post("/jobs/{job_id}/cancel")
def cancel(job_id: str, access: Access) -> Job:
    """Stops the documents that have not started. They are kept, for a retry."""
    jobs.cancel(access.store, job_id)
    return access.job(job_id)


@router.post("/jobs/{job_id}/retry", status_code=202)
def retry(job_id: str, access: Access) -> Job:
    """Queues the job's failed and cancelled documents again."""
    jobs.retry(access.store, job_id)
    access.runner().announce()
    return access.job(job_id)


@router.post("/retry", status_code=202)
def retry_all(access: Access) -> Job:
    """Starts a job of every document that failed or is still waiting."""
    return access.job(access.retry())


@router.post("/refresh", status_code=202)
def refresh(access: Access) -> Job:
    """Starts a job of every document that was extracted with other heads or another schema."""
    return access.job(access.refresh())
