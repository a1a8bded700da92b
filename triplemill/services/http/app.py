"""Puts the service together."""

from importlib.metadata import version

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer

from triplemill.schemas import errors
from triplemill.services.direct import DirectAccess
from triplemill.services.http import (
    context,
    corrections,
    documents,
    entities,
    exports,
    jobs,
    kb,
    maps,
    monitoring,
    page,
    queries,
)
from triplemill.services.http.common import PROBLEMS
from triplemill.services.http.gate import Gate

STATUSES = {
    errors.NotFoundError: 404,
    errors.TooLargeError: 413,
    errors.InputError: 422,
    errors.QueryTimeoutError: 408,
    errors.QueryError: 400,
    errors.TriplemillError: 503,
}


def create_app(access: DirectAccess, own_token: str) -> FastAPI:
    key = access.settings.api_key
    app = FastAPI(
        title="triplemill",
        version=version("triplemill"),
        summary="Documents in, a knowledge graph out, with the sentence behind every fact.",
        responses=PROBLEMS,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.access = access
    documented_key = [Depends(HTTPBearer(auto_error=False))] if key else []  # The gate checks it.
    for routes in (
        documents,
        jobs,
        entities,
        context,
        maps,
        corrections,
        kb,
        queries,
        exports,
        monitoring,
    ):
        app.include_router(routes.router, dependencies=documented_key)
    app.include_router(monitoring.open_router)
    app.include_router(page.router)
    app.add_exception_handler(errors.TriplemillError, _our_error)
    app.add_exception_handler(RequestValidationError, _invalid_request)
    app.add_middleware(Gate, api_key=key.get_secret_value() if key else None, own_token=own_token)
    app.add_middleware(monitoring.Timing)
    return app


async def _our_error(_: Request, error: Exception) -> JSONResponse:
    return _problem(
        next(status for kind, status in STATUSES.items() if isinstance(error, kind)), str(error)
    )


async def _invalid_request(_: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, RequestValidationError)
    causes = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5]]
    return _problem(422, f"{'; '.join(causes)}. See /docs.")


def _problem(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status)
