"""Runs the service on a port."""

import secrets
import socket
import sys
from contextlib import ExitStack, closing, suppress
from ipaddress import ip_address
from signal import SIGTERM, default_int_handler, signal

import uvicorn

from triplemill.schemas.errors import InputError
from triplemill.schemas.settings import Settings
from triplemill.services.direct import DirectAccess
from triplemill.services.holder import Holder, holding
from triplemill.services.http.app import create_app


def run_server(settings: Settings, host: str, port: int) -> None:
    # Uvicorn raises the signal again once it has stopped. This way the store is then closed.
    signal(SIGTERM, default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        listener = stack.enter_context(_listen(settings, host, port))
        access = stack.enter_context(closing(DirectAccess(settings)))
        access.runner()
        holder = Holder(url=_own_url(listener), token=secrets.token_urlsafe())
        if not settings.neo4j_uri:
            stack.enter_context(holding(settings.data, holder))
        app = create_app(access, holder.token)
        print(f"Serving on {holder.url}, with the API's reference at /docs", file=sys.stderr)
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=10)
        uvicorn.Server(config).run([listener])


def _listen(settings: Settings, host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not ip_address(address[0]).is_loopback and not settings.api_key:
            raise InputError(
                f"Anyone who reaches {host} could read and change the graph. "
                "Set TRIPLEMILL_API_KEY, or leave out --host."
            )
        listener = socket.create_server(address, family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port} ({error.strerror}). Choose another --host or --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _own_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    is_v6 = listener.family == socket.AF_INET6
    if ip_address(host).is_unspecified:
        host = "::1" if is_v6 else "127.0.0.1"
    return f"http://[{host}]:{port}" if is_v6 else f"http://{host}:{port}"
