"""What happens around every request: access, bounds, errors and counting."""

import asyncio
import hmac
import logging
import re
import time
import traceback
from collections.abc import Awaitable, Iterable, Mapping
from contextlib import suppress
from functools import cache, lru_cache, partial
from ipaddress import ip_address

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from intentrec.declare.checks import check_list
from intentrec.errors import IntentRecError
from intentrec.serving import messages, rasa
from intentrec.serving.messages import Endpoint, Refusal, overloaded

_MAX_BODY_BYTES, _BODY_SECONDS = 1 << 20, 10
# Once the open requests hold this many bytes, only small bodies are taken.
_MAX_HELD_BYTES, _SMALL_BODY_BYTES = 64 << 20, 16 << 10
# Most requests are answered sooner than this, and are spared the task that notices when their client leaves.
_WATCH_AFTER_SECONDS = 0.05
_CLIENT_LEFT = 499  # as nginx counts it
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)

Headers = dict[bytes, bytes]


def reply(content: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    body = content if isinstance(content, bytes) else messages.encode(content)
    return Response(body, status, _HEADERS | (headers or {}), "application/json")


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]").removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host == "localhost"


class Access:
    """Who may call the server."""

    def __init__(self, token: str | None, hosts: Iterable[str]) -> None:
        if token is not None and not (isinstance(token, str) and re.fullmatch("[!-~]+", token)):
            raise IntentRecError(
                "The token must be printable ASCII with no spaces, and not empty. "
                "Make one with: python -c 'import secrets; print(secrets.token_urlsafe())'"
            )
        self._token = token
        self._hosts = {host.lower() for host in check_list(hosts, "hosts")}

    def admits(self, request: Request, headers: Headers) -> bool:
        """Whether the head of the request is enough to let it in."""
        if self._token is None:
            self._check_place(request.scope.get("client"), headers)
            return True
        scheme, _, bearer = headers.get(b"authorization", b"").decode("latin-1").partition(" ")
        # The clients of Rasa's HTTP API send theirs in the query.
        return self._is_token(
            bearer.strip() if scheme.lower() == "bearer" else request.query_params.get("token")
        )

    def admits_body(self, body: bytearray) -> bool:
        """That is where Rasa puts the token when it calls its `nlu:` endpoint."""
        with suppress(Refusal):
            return self._is_token(messages.decode(body).get("token"))
        return False

    def _is_token(self, given: object) -> bool:
        # YAML makes a number of a token that is all digits.
        text = str(given) if isinstance(given, str | int) else ""
        return self._token is not None and text.isascii() and hmac.compare_digest(text, self._token)

    def _check_place(self, client: tuple[str, int] | None, headers: Headers) -> None:
        """Any web page can make a browser post to loopback, or point its own DNS name there."""
        host = headers.get(b"host", b"localhost").lower()
        name, colon, port = host.decode("latin-1").rpartition(":")
        name = name if colon and port.isdecimal() else name + colon + port
        local = is_loopback(name) and (client is None or is_loopback(client[0]))
        if not (local or name in self._hosts or "*" in self._hosts):
            raise Refusal(
                403,
                "Without a token, this server answers only its own machine, at localhost or 127.0.0.1. "
                "Give it a token, or name the host in create_app(hosts=[...]).",
            )
        origin = headers.get(b"origin")
        if origin is not None and origin.lower().partition(b"://")[2] != host:
            raise Refusal(403, "Without a token, this server does not answer other sites' pages.")


class Metrics:
    """In a Prometheus registry of their own, so that several apps can share a process.

    Every label is a name that the author chose, never anything that a client sent.
    """

    def __init__(self) -> None:
        own = self._registry = CollectorRegistry()
        ProcessCollector(registry=own)
        requests = Counter("intentrec_requests", "Requests answered", ["route", "status"], registry=own)
        seconds = Histogram(
            "intentrec_request_seconds", "Time to answer", ["route"], registry=own, buckets=_SECONDS
        )
        results = Counter(
            "intentrec_results", "Results given; an empty intent is None", ["bot", "intent"], registry=own
        )
        # `labels` takes longer than the counting itself.
        self._requests, self._seconds = cache(requests.labels), cache(seconds.labels)
        self._results = cache(results.labels)
        self._queued = Gauge("intentrec_queued_texts", "Work in the queues, in short texts", registry=own)
        self._models = Gauge("intentrec_model_info", "Models in use", ["bot", "fingerprint"], registry=own)

    def answered(self, route: str, status: int, seconds: float) -> None:
        self._requests(route, status).inc()
        self._seconds(route).observe(seconds)

    def found(self, bot: str, intent: str | None) -> None:
        self._results(bot, intent or "").inc()

    def page(self, fingerprints: Mapping[str, str], queued: int) -> Response:
        self._queued.set(queued)
        self._models.clear()
        for bot, fingerprint in fingerprints.items():
            self._models.labels(bot, fingerprint[:12]).set(1)
        return Response(generate_latest(self._registry), media_type=_METRICS_TYPE)


class Gate:
    """Makes routes of endpoints."""

    def __init__(self, access: Access, metrics: Metrics) -> None:
        self._access, self._metrics = access, metrics
        # By whether the sender is admitted, so that strangers cannot use up the room of the others.
        self._held = {True: 0, False: 0}

    def route(self, endpoint: Endpoint) -> Route:
        route = Route(endpoint.path, endpoint.handler, methods=[endpoint.method])
        # As an ASGI app, which spares each request the layers that Starlette puts around a function.
        route.app = partial(self._respond, endpoint)
        return route

    async def _respond(self, endpoint: Endpoint, scope: Scope, receive: Receive, send: Send) -> None:
        start = time.perf_counter()
        try:
            response = await self._answer(endpoint, Request(scope, receive))
        except ClientDisconnect:
            response = Response(status_code=_CLIENT_LEFT)
        except Exception as error:
            refusal = _as_refusal(error)
            content = rasa.failure(refusal) if endpoint.rasa else {"error": str(refusal)}
            response = reply(content, refusal.status.value, refusal.headers)
        self._metrics.answered(endpoint.path, response.status_code, time.perf_counter() - start)
        await response(scope, receive, send)

    async def _answer(self, endpoint: Endpoint, request: Request) -> Response:
        # Of a repeated header, the first counts.
        headers = dict(reversed(request.scope["headers"]))
        admitted = self._access.admits(request, headers)
        if endpoint.needs_token and not (admitted or endpoint.rasa):
            raise _unauthorized()
        if endpoint.takes is None:
            return await endpoint.handler(request, None)
        promised = headers.get(b"content-length", b"")
        _check_size(int(promised) if promised.isdigit() else 0)
        body = bytearray()
        try:
            await self._read(request.receive, body, admitted)
            if not (admitted or self._access.admits_body(body)):
                raise _unauthorized()
            query = messages.check(endpoint.takes, messages.decode(body))
            return await _while_connected(request.receive, endpoint.handler(request, query))
        finally:
            self._held[admitted] -= len(body)

    async def _read(self, receive: Receive, body: bytearray, admitted: bool) -> None:
        """Fills `body`, whose bytes count as held until the caller gives them up."""
        try:
            async with asyncio.timeout(_BODY_SECONDS):
                while (message := await receive())["type"] == "http.request":
                    body += (chunk := message.get("body", b""))
                    self._held[admitted] += len(chunk)
                    _check_size(len(body))
                    if len(body) > _SMALL_BODY_BYTES and self._held[admitted] > _MAX_HELD_BYTES:
                        raise overloaded()
                    if not message.get("more_body"):
                        return
        except TimeoutError:
            late = f"The body did not arrive within {_BODY_SECONDS} seconds."
            raise Refusal(408, late, {"Connection": "close"}) from None
        raise ClientDisconnect


async def _while_connected(receive: Receive, answer: Awaitable[Response]) -> Response:
    """Cancels the answer when the client leaves. The body must have been read."""
    watcher: asyncio.TimerHandle | asyncio.Task[None]

    async def watch() -> None:
        if (await receive())["type"] == "http.disconnect":
            patience.reschedule(0)

    def begin() -> None:
        nonlocal watcher
        watcher = loop.create_task(watch())

    loop = asyncio.get_running_loop()
    watcher = loop.call_later(_WATCH_AFTER_SECONDS, begin)
    try:
        async with asyncio.timeout(None) as patience:
            return await answer
    except TimeoutError:
        if patience.expired():
            raise ClientDisconnect from None
        raise
    finally:
        watcher.cancel()


def _check_size(size: int) -> None:
    if size > _MAX_BODY_BYTES:
        raise Refusal(
            413, f"The body is over the limit of {_MAX_BODY_BYTES:,} bytes. Send fewer texts at once."
        )


def _unauthorized() -> Refusal:
    message = "The token is missing or wrong. Send the header `Authorization: Bearer TOKEN`."
    return Refusal(401, message, {"WWW-Authenticate": "Bearer"})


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
