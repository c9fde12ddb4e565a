"""The HTTP interface, as an ASGI app. It needs the `serve` extra."""

from intentrec.errors import IntentRecError

try:
    from intentrec.serving.app import create_app
except ModuleNotFoundError as error:
    raise IntentRecError(
        f"Serving needs the package {error.name}. Install the extra: pip install 'intentrec[serve]'"
    ) from error

__all__ = ["create_app"]
