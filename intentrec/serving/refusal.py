"""How any part of the server turns a request down."""

from http import HTTPStatus


class Refusal(Exception):
    """The message goes to the client, and never to a log."""

    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = HTTPStatus(status), headers


def unauthorized() -> Refusal:
    message = "The token is missing or wrong. Send the header `Authorization: Bearer TOKEN`."
    return Refusal(401, message, {"WWW-Authenticate": "Bearer"})


def overloaded() -> Refusal:
    return Refusal(
        503, "The server has more work than it can queue. Try again shortly.", {"Retry-After": "1"}
    )
