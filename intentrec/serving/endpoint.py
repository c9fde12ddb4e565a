"""What happens around every request: access, bounds, errors and counting."""

import asyncio
import logging
import time
import traceback
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple

from pydantic import BaseModel
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from intentrec.errors import IntentRecError
from intentrec.serving import messages, rasa
from intentrec.serving.access import Access
from intentrec.serving.metrics import Metrics
from intentrec.serving.refusal import Refusal, overloaded, unauthorized

MAX_BODY_BYTES = 1 << 20

_BODY_SECONDS = 10
# Once the open requests hold this many bytes, only small bodies are taken.
_MAX_HELD_BYTES, _SMALL_BODY_BYTES = 64 << 20, 16 << 10
_CLIENT_LEFT = 499  # as nginx counts it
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
    body = content if isinstance(content, bytes) else messages.encode(content)
    return Response(body, status, _HEADERS | (headers or {}), "application/json")


class Gate:
    """Makes routes of endpoints."""

    def __init__(self, access: Access, metrics: Metrics) -> None:
        self._access, self._metrics = access, metrics
        # By whether the sender is admitted, so that strangers cannot use up the room of the others.
        self._held: Counter[bool] = Counter()

    def route(self, endpoint: Endpoint) -> Route:
        async def respond(request: Request) -> Response:
            start = time.perf_counter()
            try:
                response = await self._answer(endpoint, request)
            except ClientDisconnect:
                response = Response(status_code=_CLIENT_LEFT)
            except Exception as error:
                refusal = _as_refusal(error)
                content = rasa.failure(refusal) if endpoint.rasa else {"error": str(refusal)}
                response = reply(content, refusal.status.value, refusal.headers)
            self._metrics.answered(endpoint.path, response.status_code, time.perf_counter() - start)
            return response

        return Route(endpoint.path, respond, methods=[endpoint.method])

    async def _answer(self, endpoint: Endpoint, request: Request) -> Response:
        admitted = self._access.admits(request)
        if endpoint.needs_token and not (admitted or endpoint.rasa):
            raise unauthorized()
        if endpoint.takes is None:
            return await endpoint.handler(request, None)
        async with self._body(request, admitted) as body:
            if not (admitted or self._access.is_token(_token_in(body))):
                raise unauthorized()
            query = messages.check(endpoint.takes, messages.decode(body))
            async with _while_connected(request):
                return await endpoint.handler(request, query)

    @asynccontextmanager
    async def _body(self, request: Request, admitted: bool) -> AsyncIterator[bytes]:
        body, promised = bytearray(), request.headers.get("content-length", "")
        _check_size(int(promised) if promised.isdecimal() else 0)
        try:
            try:
                async with asyncio.timeout(_BODY_SECONDS):
                    async for chunk in request.stream():
                        body += chunk
                        self._held[admitted] += len(chunk)
                        _check_size(len(body))
                        if len(body) > _SMALL_BODY_BYTES and self._held[admitted] > _MAX_HELD_BYTES:
                            raise overloaded()
            except TimeoutError:
                message = f"The body did not arrive within {_BODY_SECONDS} seconds."
                raise Refusal(408, message, {"Connection": "close"}) from None
            yield bytes(body)
        finally:
            self._held[admitted] -= len(body)


def _token_in(body: bytes) -> object:
    """Where Rasa puts it when it calls its `nlu:` endpoint."""
    with suppress(Refusal):
        return messages.decode(body).get("token")
    return None


@asynccontextmanager
async def _while_connected(request: Request) -> AsyncIterator[None]:
    """Cancels its block when the client leaves. The body must have been read."""

    async def watch() -> None:
        if (await request.receive())["type"] == "http.disconnect":
            patience.reschedule(0)

    watcher = asyncio.create_task(watch())
    try:
        async with asyncio.timeout(None) as patience:
            yield
    except TimeoutError:
        if patience.expired():
            raise ClientDisconnect from None
        raise
    finally:
        watcher.cancel()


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
