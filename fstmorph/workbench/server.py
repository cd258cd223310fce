"""Runs the application on the loopback interface."""

import os
import socket

import uvicorn
from starlette.types import ASGIApp

from fstmorph.errors import InputError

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


def address(listener: socket.socket) -> str:
    return f"http://{LOOPBACK}:{listener.getsockname()[1]}/"


def run(app: ASGIApp, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app, log_level="warning", ws="none", lifespan="off", proxy_headers=False, timeout_graceful_shutdown=3
    )
    uvicorn.Server(config).run([listener])
