"""The JSON that the server takes and gives. These classes check requests and fill the OpenAPI document."""

import json
import math
from collections.abc import Awaitable, Callable, Iterable
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Annotated, Any, NamedTuple, Self, TypeVar
from zoneinfo import ZoneInfo

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticSerializationError, to_json
from starlette.requests import Request
from starlette.responses import Response

from intentrec import __version__
from intentrec.explanation import Attended, Neighbour
from intentrec.result import EntityMatch, Reason

_MAX_BATCH = 1_000
_BOT = {"name": "bot", "in": "path", "required": True, "schema": {"type": "string"}}
_SCHEMES = {
    "bearer": {"type": "http", "scheme": "bearer"},
    "query": {"type": "apiKey", "in": "query", "name": "token"},
}

M = TypeVar("M", bound=BaseModel)


class Refusal(Exception):
    """How any part of the server turns a request down. The message goes to the client, and never to a log."""

    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = HTTPStatus(status), headers


def overloaded() -> Refusal:
    return Refusal(
        503, "The server has more work than it can queue. Try again shortly.", {"Retry-After": "1"}
    )


class Parsed(BaseModel):
    """The reading of one text: `Result.to_dict()`. Act on `intent`, which is null when the bot should not."""

    model_config = ConfigDict(allow_inf_nan=False)

    text: str
    intent: str | None
    confidence: float
    ranking: list[tuple[str, float]]
    negated: str | None
    reason: Reason | None = None
    slots: dict[str, Any]
    entities: list[EntityMatch]
    missing: list[str]


def _iso(value: str) -> datetime:
    """Pydantic's own reader would take a number, and guess its unit."""
    try:
        return datetime.fromisoformat(value)
    except (TypeError, ValueError):
        raise ValueError from None


class Query(BaseModel):
    """One `text`, or several `texts` for a list of answers, with the options of `parse`."""

    # A misspelt option must not pass for an absent one.
    model_config = ConfigDict(extra="forbid")

    # A refusal quotes the description.
    text: str | None = Field(None, description='one string; a list goes in "texts"')
    texts: Annotated[list[str], Field(max_length=_MAX_BATCH)] | None = Field(
        None, description=f"a list of up to {_MAX_BATCH:,} strings"
    )
    only: list[str] | str | None = Field(None, description="the names of the intents that are possible now")
    expect: list[str] | str | None = Field(None, description="the names of the slots that were asked for")
    after: Parsed | None = Field(None, description="one answer to the turn before, as it was received")
    values: dict[str, list[str] | dict[str, list[str]]] | None = Field(
        None, description='more listed values by entity, as {"room": ["snug"]} or {"room": {"snug": ["den"]}}'
    )
    now: Annotated[datetime, BeforeValidator(_iso)] | None = Field(
        None, description="the user's time in ISO 8601, such as 2025-03-04T19:30:00-07:00"
    )
    timezone: ZoneInfo | None = Field(None, description="the user's IANA time zone, such as Europe/Oslo")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError('Send either "text" or "texts", as in {"text": "hello"}.')
        if self.now and not (self.now.tzinfo or self.timezone):
            raise ValueError('"now" needs an offset, as in 2025-03-04T19:30:00-07:00, or a "timezone".')
        if self.timezone:
            now = self.now or datetime.now(UTC)
            self.now = now.astimezone(self.timezone) if now.tzinfo else now.replace(tzinfo=self.timezone)
        return self


class Explained(BaseModel):
    """Why a text got its answer: `Explanation.to_dict()`."""

    result: Parsed
    reason: str
    threshold: float
    runner_up: tuple[str, float] | None
    nearest: list[dict[str, Any]] = Field(description=f"Examples, each with {', '.join(Neighbour._fields)}.")
    attention: list[dict[str, Any]] = Field(description=f"Words, each with {', '.join(Attended._fields)}.")
    mattered: list[str] = Field(description="The words without which the answer is clearly less likely.")


class Bot(BaseModel):
    name: str
    fingerprint: str
    threshold: float
    thresholds: dict[str, float] = Field(description="Of the intents that have their own.")


class Problem(BaseModel):
    error: str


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


def openapi(endpoints: Iterable[Endpoint], root: str) -> dict[str, Any]:
    schemas: dict[str, Any] = {}

    def content(kind: Any) -> dict[str, Any]:
        if isinstance(kind, str):
            return {kind: {"schema": {"type": "string"}}}
        schema = TypeAdapter(kind).json_schema(ref_template="#/components/schemas/{model}")
        schemas.update(schema.pop("$defs", {}))
        return {"application/json": {"schema": schema}}

    paths = {}
    for endpoint in endpoints:
        operation: dict[str, Any] = {
            "summary": endpoint.summary,
            "parameters": [_BOT] if "{bot}" in endpoint.path else [],
            "security": [{}, *({name: []} for name in _SCHEMES)] if endpoint.needs_token else [],
            "responses": {
                "200": {"description": "The answer", "content": content(endpoint.gives)},
                "default": {
                    "description": "A refusal",
                    "content": content(dict if endpoint.rasa else Problem),
                },
            },
        }
        if endpoint.takes:
            operation["requestBody"] = {"required": True, "content": content(endpoint.takes)}
        paths[endpoint.path] = {endpoint.method.lower(): operation}
    return {
        "openapi": "3.1.0",
        "info": {"title": "intentrec", "version": __version__},
        # Relative to this document, since a proxy may serve it under a path that we never see.
        "servers": [{"url": root or "."}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": _SCHEMES},
    }


def decode(body: bytearray) -> dict[str, Any]:
    try:
        # Unlike pydantic's reader, this one takes a lone surrogate, as `parse` does.
        data = json.loads(body, parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError) as error:
        raise Refusal(
            400, f'The body is not JSON ({error}). Send {{"text": "hello"}}, for example.'
        ) from None
    if not isinstance(data, dict):
        raise Refusal(400, 'The body must be a JSON object, such as {"text": "hello"}.')
    return data


def encode(content: object) -> bytes:
    try:
        # Ten times as fast as `json` on a ranking's floats.
        return to_json(content, inf_nan_mode="null")
    except PydanticSerializationError:
        # A lone surrogate has no UTF-8, and goes back as the escape that it came as.
        return json.dumps(content, separators=(",", ":"), allow_nan=False).encode()


def check(kind: type[M], data: dict[str, Any]) -> M:
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        raise Refusal(400, _advice(kind, error.errors()[0])) from None
    except (OverflowError, OSError):
        raise Refusal(400, '"now" or "timezone" is out of range. Check both.') from None


def _advice(kind: type[BaseModel], fault: ErrorDetails) -> str:
    if not fault["loc"]:
        return fault["msg"].removeprefix("Value error, ")
    key, *within = map(str, fault["loc"])
    if (field := kind.model_fields.get(key)) is None:
        return f'"{key:.100}" is no key of this route. Its keys are {", ".join(kind.model_fields)}.'
    # Elsewhere, pydantic's path also names the branches of a union.
    place = ".".join([key, *within]) if key in ("texts", "after") else key
    cause = "missing" if fault["type"] == "missing" else "not valid"
    return f'"{place:.100}" is {cause}. As "{key}", send {field.description}.'


def _finite(number: str) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError(f"{number:.20} is no finite number")
    return value
