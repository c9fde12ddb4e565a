"""The HTTP interface, as an ASGI app. It needs the `serve` extra."""

from intentrec.errors import missing_package

try:
    from intentrec.serving.app import create_app
except ModuleNotFoundError as error:
    raise missing_package("Serving", error.name, "serve") from error

__all__ = ["create_app"]
