"""What happens around every request: access, bounds, errors and counting."""

import asyncio
import json
import logging
import time
import traceback
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from pydantic import BaseModel
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from intentrec.errors import IntentRecError
from intentrec.serving import messages, rasa
from intentrec.serving.access import Access
from intentrec.serving.metrics import Metrics
from intentrec.serving.refusal import Refusal, overloaded

MAX_BODY_BYTES = 1 << 20

_BODY_SECONDS = 10
_MAX_OPEN_BODIES = 512
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class Endpoint(NamedTuple):
    path: str
    summary: str
    handler: Callable[[Request, Any], Awaitable[Response]]  # gets the checked body, if it takes one
    gives: Any  # a type, or the media type of an answer that is not JSON
    takes: type[BaseModel] | None = None
    needs_token: bool = True
    rasa: bool = False

    @property
    def method(self) -> str:
        return "POST" if self.takes else "GET"


def reply(content: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    """ASCII, so that a lone surrogate in a text goes back as it came."""
    body = content if isinstance(content, bytes) else json.dumps(content, separators=(",", ":"))
    return Response(body, status, _HEADERS | (headers or {}), "application/json")


class Gate:
    """Makes routes of endpoints. Unlike a middleware, it adds no layer of tasks to a request."""

    def __init__(self, access: Access, metrics: Metrics) -> None:
        self._access, self._metrics, self._open_bodies = access, metrics, 0

    def route(self, endpoint: Endpoint) -> Route:
        async def respond(request: Request) -> Response:
            start = time.perf_counter()
            try:
                response = await self._answer(endpoint, request)
            except Exception as error:
                refusal = _as_refusal(error)
                content = rasa.failure(refusal) if endpoint.rasa else {"error": str(refusal)}
                response = reply(content, refusal.status.value, refusal.headers)
            self._metrics.answered(endpoint.path, response.status_code, time.perf_counter() - start)
            return response

        return Route(endpoint.path, respond, methods=[endpoint.method])

    async def _answer(self, endpoint: Endpoint, request: Request) -> Response:
        self._access.check(request, endpoint.needs_token)
        if endpoint.takes is None:
            return await endpoint.handler(request, None)
        if self._open_bodies >= _MAX_OPEN_BODIES:
            raise overloaded()
        self._open_bodies += 1
        try:
            return await endpoint.handler(request, messages.read(endpoint.takes, await _body(request)))
        finally:
            self._open_bodies -= 1


async def _body(request: Request) -> bytes:
    body, promised = bytearray(), request.headers.get("content-length", "")
    try:
        _check_size(int(promised) if promised.isdecimal() else 0)
        async with asyncio.timeout(_BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body))
    except (TimeoutError, ClientDisconnect):
        message = f"The body did not arrive within {_BODY_SECONDS} seconds."
        raise Refusal(408, message, {"Connection": "close"}) from None
    return bytes(body)


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise Refusal(
            413, f"The body is over the limit of {MAX_BODY_BYTES:,} bytes. Send fewer texts at once."
        )


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, IntentRecError):
        return Refusal(400, str(error))
    # An exception's message may quote the user's text, so only its type and place are logged.
    place = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("intentrec.serving").error(
        "%s while answering a request\n%s", type(error).__name__, place
    )
    return Refusal(500, "The server failed on this request. Its log has the place.")
