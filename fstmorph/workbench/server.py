"""Runs the application on the loopback interface, behind its guard."""

import os
import secrets
import socket
from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from fstmorph.errors import InputError
from fstmorph.workbench.guard import Guard
from fstmorph.workbench.peers import user_at

LOOPBACK = "127.0.0.1"


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        reason = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else "There is no such port"
        raise InputError(f"Can't listen on port {port}: {reason}. Choose another with --port, or 0 for any.") from None
    # Or else the body of each answer waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(app: ASGIApp, listener: socket.socket, announce: Callable[[str], object]) -> None:
    """`announce` gets the address. It holds a secret where the system can't say which user is asking."""
    secret = "" if _knows_users(listener) else secrets.token_urlsafe(16)
    announce(f"http://{LOOPBACK}:{listener.getsockname()[1]}/{secret and secret + '/'}")
    config = uvicorn.Config(
        Guard(app, secret),
        log_level="warning",
        ws="none",
        lifespan="off",
        proxy_headers=False,
        timeout_graceful_shutdown=3,
    )
    uvicorn.Server(config).run([listener])


def _knows_users(listener: socket.socket) -> bool:
    with socket.create_connection(listener.getsockname()) as probe:
        return user_at(probe.getsockname(), listener.getsockname()) == os.geteuid()
