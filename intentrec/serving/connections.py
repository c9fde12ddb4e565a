"""Bounds on connections. uvicorn has none on the size of headers, or on the time that a client may take."""

import asyncio
import json
import os
import time

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_MAX_HEAD_BYTES, _MAX_HEADERS = 1 << 16, 200
_MAX_CONNECTIONS = 2_048
_PATIENCE_SECONDS = 10


def _capacity() -> int:
    """Half of the files that may be open stay free, for loading a model and for a burst of new clients."""
    files = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else -1
    return min(_MAX_CONNECTIONS, files // 2) if files > 0 else _MAX_CONNECTIONS


class Connection(HttpToolsProtocol):
    """Lasts while the server works for its client, or the client soon does its part."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._head_bytes = 0
        self._wait()
        if len(self.connections) > _capacity():
            # The newcomer is among them, so it is turned away only if all the others are being served.
            waiting = (each for each in self.connections if isinstance(each, Connection) and each._waiting)
            min(waiting, key=lambda each: each._since)._drop()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """Fed in parts, so that the parser never holds more than the limit. Trailers count like headers."""
        while data and not self.transport.is_closing():
            room = _MAX_HEAD_BYTES - self._head_bytes
            part, data = data[:room], data[room:]
            self._head_bytes += len(part)
            super().data_received(part)
            if self._head_bytes == _MAX_HEAD_BYTES or len(self.headers or ()) > _MAX_HEADERS:
                self._refuse_headers()

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._timer.cancel()
        self._wait()

    @property
    def _answering(self) -> bool:
        return self.cycle is not None and not (self.cycle.response_complete or self.flow.write_paused)

    @property
    def _waiting(self) -> bool:
        """For the client to send a request, or the rest of one, or to read an answer."""
        return not self._answering or self.cycle.more_body

    def _wait(self) -> None:
        self._since = time.perf_counter()
        unsent = self.transport.get_write_buffer_size()
        self._timer = self.loop.call_later(_PATIENCE_SECONDS, self._review, unsent)

    def _review(self, unsent: int) -> None:
        """A late body is left to the app, which says why it gives up."""
        if self._answering or 0 < self.transport.get_write_buffer_size() < unsent:
            self._wait()
        else:
            self._drop()

    def _drop(self) -> None:
        # Not `close`, which waits until the client has read everything.
        self.transport.abort()
        self.connections.discard(self)

    def _refuse_headers(self) -> None:
        message = f"The headers are over the limit of {_MAX_HEAD_BYTES:,} bytes or {_MAX_HEADERS} lines."
        body = json.dumps({"error": message})
        head = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nConnection: close"
        self.transport.write(f"HTTP/1.1 431 Request Header Fields Too Large\r\n{head}\r\n\r\n{body}".encode())
        self.transport.close()
