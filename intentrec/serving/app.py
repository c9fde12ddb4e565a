"""The routes of the app."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from importlib.resources import files
from typing import Any, TypeVar

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from intentrec.errors import IntentRecError
from intentrec.explanation import Explanation
from intentrec.parser import Parser
from intentrec.result import Result
from intentrec.serving import rasa
from intentrec.serving.gate import Access, Gate, Metrics, reply
from intentrec.serving.messages import Bot, Endpoint, Explained, Parsed, Query, Refusal, encode, openapi
from intentrec.serving.workers import Steps, Workers

MAX_QUEUE = 2_000

_MAX_ANSWER_BYTES = 64 << 20
_PLAYGROUND = {
    "/": ("index.html", "text/html"),
    "/playground.js": ("playground.js", "text/javascript"),
    "/view.js": ("view.js", "text/javascript"),
    "/playground.css": ("playground.css", "text/css"),
}
_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

T = TypeVar("T")
# The intents found in a text, for the metrics, and the JSON for the client.
Answer = tuple[list[str | None], bytes]


def create_app(
    bots: Parser | Mapping[str, Parser],
    *,
    token: str | None = None,
    hosts: Iterable[str] = (),
    max_queue: int = MAX_QUEUE,
) -> Starlette:
    """An ASGI app for one model, or for several by name. Put a new model in the mapping to swap it in.

    With a `token`, every client must send it. Without one, the app answers only its own machine, and
    requests to the names in `hosts` ("*" for any), which is for use behind your own authentication.
    """
    access = Access(token, hosts)
    if isinstance(bots, Parser):
        bots = {getattr(bots, "name", None) or "default": bots}
    if not (isinstance(bots, Mapping) and bots and all(isinstance(bot, Parser) for bot in bots.values())):
        raise IntentRecError(
            "create_app takes a model, or a mapping of names to models. Open a bundle with intentrec.load."
        )
    service = _Service(bots, Workers(max_queue))
    for name, bot in bots.items():
        if len(bots) > 1 and (not isinstance(name, str) or name in ("", ".", "..") or "/" in name):
            raise IntentRecError(f"The bot name {name!r} cannot be part of a URL. Choose another.")
        bot.engine()
    gate = Gate(access, service.metrics)
    routes = [gate.route(endpoint) for endpoint in [*service.endpoints, *_playground()]]
    app = Starlette(routes=routes, exception_handlers={404: _no_route, 405: _no_route})
    # Behind a proxy, the redirect would name our own address, without the proxy's path.
    app.router.redirect_slashes = False
    return app


class _Service:
    def __init__(self, bots: Mapping[str, Parser], workers: Workers) -> None:
        self._bots, self._workers, self.metrics = bots, workers, Metrics()
        queries: list[tuple[str, str, Any]] = [
            ("parse", "Read a text", Parsed | list[Parsed]),
            ("parse_all", "Read each request in a text", list[Parsed] | list[list[Parsed]]),
            ("explain", "Say why a text gets its answer", Explained | list[Explained]),
        ]
        of_bot = [
            Endpoint(f"/{how}", does, partial(self._query, how), out, Query) for how, does, out in queries
        ]
        of_bot += [
            Endpoint(
                "/model/parse", "Answer as Rasa does", self._rasa, rasa.RasaParsed, rasa.RasaQuery, rasa=True
            )
        ]
        self.endpoints = [
            *of_bot,
            *(endpoint._replace(path="/bots/{bot}" + endpoint.path) for endpoint in of_bot),
            Endpoint("/bots", "List the bots", self._list, list[Bot]),
            Endpoint("/metrics", "Give Prometheus metrics", self._scrape, "text/plain"),
            Endpoint(
                "/health", "Say that the server is ready", self._health, dict[str, str], needs_token=False
            ),
            Endpoint("/openapi.json", "Describe the routes", self._describe, dict, needs_token=False),
        ]

    def _bot(self, request: Request) -> tuple[str, Parser]:
        """Looked up once, so that one model answers a whole batch."""
        name = request.path_params.get("bot")
        if name is None and len(self._bots) == 1:
            return next(iter(self._bots.items()))
        if name is None or (bot := self._bots.get(name)) is None:
            cause = "This server has several bots" if name is None else "No bot has that name"
            raise Refusal(404, f"{cause}. Post to /bots/NAME/parse; GET /bots lists the names.")
        return name, bot

    async def _query(self, method: str, request: Request, query: Query) -> Response:
        if request.scope["query_string"] and (keys := set(request.query_params) & set(Query.model_fields)):
            raise Refusal(400, f'"{min(keys)}" is not read from the address. Send it in the JSON body.')
        name, bot = self._bot(request)
        texts = [query.text] if query.text is not None else query.texts or []
        read = partial(
            getattr(bot, method),
            only=query.only,
            expect=query.expect,
            after=query.after.model_dump() if query.after else None,
            now=query.now,
            values=query.values,
        )
        listed = sum(map(len, (query.values or {}).values()))
        joined = await self._run(name, bot, read, _written, texts, rereads=method != "parse", values=listed)
        return reply(b"[%b]" % joined if query.text is None else joined)

    async def _rasa(self, request: Request, query: rasa.RasaQuery) -> Response:
        if request.scope["query_string"] and request.query_params.get("emulation_mode"):
            raise Refusal(400, "emulation_mode is not supported. Leave it out to get Rasa's own format.")
        name, bot = self._bot(request)

        def read(text: str) -> Result | bytes:
            return rasa.button(text) or bot.parse(text)

        def write(found: Result | bytes) -> Answer:
            if isinstance(found, bytes):
                return [], found
            return [found.intent], rasa.answer(found, bot.threshold, bot.engine().slots)

        texts = [query.text] if isinstance(query.text, str) else query.text[:1]
        return reply(await self._run(name, bot, read, write, texts))

    async def _run(
        self,
        name: str,
        bot: Parser,
        read: Callable[[str], T],
        write: Callable[[T], Answer],
        texts: list[str],
        **costs: Any,
    ) -> bytes:
        """The answers, joined by commas. Workers write the JSON, which would hold up the event loop."""
        size = 0

        def bounded(found: T) -> Answer:
            # Each answer of a batch repeats the slots of `after`, so a small body can ask for a lot.
            nonlocal size
            intents, content = write(found)
            size += len(content)
            if size > _MAX_ANSWER_BYTES:
                raise Refusal(
                    413, f"The answers are over the limit of {_MAX_ANSWER_BYTES:,} bytes. Send fewer texts."
                )
            return intents, content

        # The pair keeps the text's features alive until `read` has taken them.
        steps: Steps = [lambda text: (text, bot.engine().prepare(text)), lambda pair: read(pair[0]), bounded]
        answers: list[Answer] = await self._workers.map(steps, texts, **costs)
        for intents, _ in answers:
            for intent in intents:
                self.metrics.found(name, intent)
        return b",".join(content for _, content in answers)

    async def _list(self, request: Request, _: None) -> Response:
        return reply([bot.model_dump() for bot in await self._listed()])

    async def _scrape(self, request: Request, _: None) -> Response:
        fingerprints = {bot.name: bot.fingerprint for bot in await self._listed()}
        return self.metrics.page(fingerprints, self._workers.queued)

    async def _listed(self) -> list[Bot]:
        """In a thread, since a model whose declarations have changed trains first."""
        bots = list(self._bots.items())
        return await asyncio.to_thread(
            lambda: [
                Bot(
                    name=n,
                    fingerprint=bot.engine().fingerprint,
                    threshold=bot.threshold,
                    thresholds=dict(bot.thresholds),
                )
                for n, bot in bots
            ]
        )

    async def _health(self, request: Request, _: None) -> Response:
        return reply({"status": "ok"})

    async def _describe(self, request: Request, _: None) -> Response:
        return reply(openapi(self.endpoints, request.scope.get("root_path", "")))


def _written(found: Result | list[Result] | Explanation) -> Answer:
    if isinstance(found, list):
        return [result.intent for result in found], encode([result.to_dict() for result in found])
    result = found.result if isinstance(found, Explanation) else found
    return [result.intent], encode(found.to_dict())


def _playground() -> list[Endpoint]:
    async def send(name: str, media_type: str, request: Request, _: None) -> Response:
        content = files("intentrec.serving").joinpath("playground", name).read_bytes()
        return Response(content, headers={"Content-Security-Policy": _POLICY}, media_type=media_type)

    return [
        Endpoint(path, "The playground", partial(send, *file), file[1], needs_token=False)
        for path, file in _PLAYGROUND.items()
    ]


async def _no_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    headers = dict(error.headers or {})
    cause = f"This route takes {headers['Allow']}" if "Allow" in headers else "There is no such route"
    return reply({"error": f"{cause}. GET /openapi.json lists the routes."}, error.status_code, headers)
