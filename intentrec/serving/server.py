"""Running the app on a port."""

import os
import socket

import uvicorn
from starlette.types import ASGIApp

from intentrec.errors import IntentRecError
from intentrec.serving.connections import Connection

_DRAIN_SECONDS = 10


def bind(host: str, port: int) -> socket.socket:
    """Done before training, so that a port in use is reported at once. Clients are refused until `listen`."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    # Lets a restart take the port at once. On Windows it would let two servers share it.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
    try:
        listener.bind((host.strip("[]"), port))
    except OSError as error:
        listener.close()
        raise IntentRecError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another --port or --host."
        ) from None
    return listener


def configure(app: ASGIApp) -> uvicorn.Server:
    """Its `run` ends with SIGINT or SIGTERM, after the open requests are finished."""
    config = uvicorn.Config(
        app,
        http=Connection,
        # A query may hold the token, or text that a client put there.
        access_log=False,
        log_level="warning",
        ws="none",
        lifespan="off",
        server_header=False,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )
    return uvicorn.Server(config)
