"""Running the app on a port, with bounds on connections."""

import asyncio
import os
import socket
import time

import uvicorn
from httptools import HttpParserUpgrade, HttpRequestParser
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from intentrec.errors import IntentRecError
from intentrec.serving.messages import encode

_MAX_HEAD_BYTES, _MAX_HEADERS = 1 << 16, 200
_MAX_CONNECTIONS = 2_048
_PATIENCE_SECONDS = 10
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
        http=_Connection,
        # A query may hold the token, or text that a client put there.
        access_log=False,
        log_level="warning",
        ws="none",
        lifespan="off",
        server_header=False,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )
    return uvicorn.Server(config)


def _capacity() -> int:
    """Half of the files that may be open stay free, for loading a model and for a burst of new clients."""
    files = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else -1
    return min(_MAX_CONNECTIONS, files // 2) if files > 0 else _MAX_CONNECTIONS


class _Parser(HttpRequestParser):
    """httptools stops at the head of a request that offers another protocol, and would lose its body."""

    unread: bytes | None = None

    def feed_data(self, data: bytes) -> None:  # type: ignore[override]
        try:
            super().feed_data(data)
        except HttpParserUpgrade as stop:
            self.unread = data[stop.args[0] :]


class _Connection(HttpToolsProtocol):
    """Lasts while the server works for its client, or the client soon does its part.

    uvicorn has no bound on the size of headers, or on the time that a client may take.
    """

    parser: _Parser

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_reading()
        self._wait()
        self._review()
        if len(self.connections) > _capacity():
            # The newcomer is among them, so it is turned away only if all the others are being served.
            idle = (each for each in self.connections if isinstance(each, _Connection) and each.waiting)
            min(idle, key=lambda each: each.since).drop()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes | memoryview) -> None:
        """Fed in parts, so that the parser never holds more than the limit. Trailers count like headers."""
        data = bytes(data)
        while data and not self.transport.is_closing():
            room = _MAX_HEAD_BYTES - self._head_bytes
            part, data = data[:room], data[room:]
            self._head_bytes += len(part)
            super().data_received(part)
            if self._head_bytes == _MAX_HEAD_BYTES or len(self.headers or ()) > _MAX_HEADERS:
                self._refuse_headers()
            elif self.parser.unread is not None:
                data = self._decline_upgrade() + self.parser.unread + data
                self._start_reading()

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._wait()

    @property
    def _answering(self) -> bool:
        return self.cycle is not None and not (self.cycle.response_complete or self.flow.write_paused)

    @property
    def waiting(self) -> bool:
        """For the client to send a request, or the rest of one, or to read an answer."""
        return not self._answering or self.cycle.more_body

    def _start_reading(self) -> None:
        self.parser, self._head_bytes = _Parser(self), 0
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # as uvicorn's own has

    def _decline_upgrade(self) -> bytes:
        """The head to read again, without its offer. Java's client offers HTTP/2 by default."""
        if (method := self.parser.get_method()) == b"CONNECT":
            self.send_400_response("This server is no proxy.")
        first = b"%b %b HTTP/%b" % (method, self.url, self.parser.get_http_version().encode())
        lines = (b"%b: %b" % header for header in self.headers if header[0] != b"upgrade")
        return b"\r\n".join([first, *lines, b"", b""])

    def _wait(self) -> None:
        self.since, self._unsent = time.perf_counter(), self.transport.get_write_buffer_size()

    def _review(self) -> None:
        """A late body is left to the app, which says why it gives up."""
        if time.perf_counter() >= self.since + _PATIENCE_SECONDS:
            if not (self._answering or 0 < self.transport.get_write_buffer_size() < self._unsent):
                self.drop()
                return
            self._wait()
        self._timer = self.loop.call_later(self.since + _PATIENCE_SECONDS - time.perf_counter(), self._review)

    def drop(self) -> None:
        # Not `close`, which waits until the client has read everything.
        self.transport.abort()
        self.connections.discard(self)

    def _refuse_headers(self) -> None:
        message = f"The headers are over the limit of {_MAX_HEAD_BYTES:,} bytes or {_MAX_HEADERS} lines."
        body = encode({"error": message}).decode()
        head = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nConnection: close"
        self.transport.write(f"HTTP/1.1 431 Request Header Fields Too Large\r\n{head}\r\n\r\n{body}".encode())
        self.transport.close()
