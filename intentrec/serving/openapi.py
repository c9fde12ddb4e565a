"""The OpenAPI document."""

from collections.abc import Iterable
from typing import Any

from pydantic import TypeAdapter

from intentrec import __version__
from intentrec.serving.gate import Endpoint
from intentrec.serving.messages import Problem

_BOT = {"name": "bot", "in": "path", "required": True, "schema": {"type": "string"}}
_SCHEMES = {
    "bearer": {"type": "http", "scheme": "bearer"},
    "query": {"type": "apiKey", "in": "query", "name": "token"},
}


def document(endpoints: Iterable[Endpoint], root: str) -> dict[str, Any]:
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
