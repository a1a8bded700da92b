"""Decides who may send a request, and how large it may be."""

import re
import secrets
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from triplemill.services import limits

OPEN_PATHS = re.compile(r"/|/page/[\w.-]+|/health|/docs|/openapi\.json")
SAFETY_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Gate:
    def __init__(self, app: ASGIApp, api_key: str | None, own_token: str) -> None:
        self._app = app
        self._keys = [key.encode() for key in (api_key, own_token) if key] if api_key else []

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        room = limit = _body_limit(scope["path"], headers)
        too_large = HTTPException(413, f"The body is over {limit >> 20} MB. Send it in parts.")

        async def counted() -> Message:
            nonlocal room
            message = await receive()
            room -= len(message.get("body", b""))
            if room < 0:
                raise too_large
            return message

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(SAFETY_HEADERS)
            await send(message)

        refusal = self._refusal(scope, headers)
        if refusal is None and int(headers.get("content-length", 0)) > limit:
            refusal = too_large
        answer = self._app if refusal is None else _response(refusal)
        return await answer(scope, counted, marked)

    def _refusal(self, scope: Scope, headers: Headers) -> HTTPException | None:
        host = headers.get("host", "")
        # Without a key, another site could point its own name at this machine and read from it.
        if not self._keys and not _is_loopback(host):
            return HTTPException(403, "Use the address localhost, or set TRIPLEMILL_API_KEY.")
        if _is_from_another_origin(scope["method"], host, headers):
            return HTTPException(403, "Pages of other origins cannot use this service.")
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        given = bearer if scheme.lower() == "bearer" else headers.get("x-api-key", "")
        knows_key = any(secrets.compare_digest(given.encode("latin-1"), key) for key in self._keys)
        if self._keys and not knows_key and not OPEN_PATHS.fullmatch(scope["path"]):
            detail = "The API key is missing or wrong. Send it as `Authorization: Bearer KEY`."
            return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        return None


def media_type(headers: Headers) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()


def _body_limit(path: str, headers: Headers) -> int:
    if path == "/kb":
        return limits.KB_BYTES
    if path != "/documents":
        return limits.OTHER_BODY_BYTES
    return (
        limits.DOCUMENT_BYTES if media_type(headers) == "application/json" else limits.UPLOAD_BYTES
    )


def _response(refusal: HTTPException) -> JSONResponse:
    return JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)


def _is_loopback(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False


def _is_from_another_origin(method: str, host: str, headers: Headers) -> bool:
    if "origin" in headers and headers["origin"].partition("://")[2].lower() != host.lower():
        return True
    is_followed_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_followed_link
