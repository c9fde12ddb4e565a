"""The HTTP interface, as an ASGI app. It needs the `serve` extra."""

from intentrec import installed

try:
    from intentrec.serving.app import create_app
except ModuleNotFoundError as error:
    raise installed.lacks("Serving", error.name, "serve") from error

__all__ = ["create_app"]
