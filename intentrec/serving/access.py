"""Who may call the server."""

import hmac
import re
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import ip_address

from starlette.requests import Request

from intentrec.declare.checks import check_list
from intentrec.errors import IntentRecError
from intentrec.serving.refusal import Refusal


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]").removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host == "localhost"


class Access:
    def __init__(self, token: str | None, hosts: Iterable[str]) -> None:
        if token is not None and not (isinstance(token, str) and re.fullmatch("[!-~]+", token)):
            raise IntentRecError(
                "The token must be printable ASCII with no spaces, and not empty. "
                "Make one with: python -c 'import secrets; print(secrets.token_urlsafe())'"
            )
        self._token = token
        self._hosts = {host.lower() for host in check_list(hosts, "hosts")}

    def admits(self, request: Request) -> bool:
        """Whether the head of the request is enough to let it in."""
        if self._token is None:
            self._check_place(request)
            return True
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        # The clients of Rasa's HTTP API send theirs in the query.
        return self.is_token(
            bearer.strip() if scheme.lower() == "bearer" else request.query_params.get("token")
        )

    def is_token(self, given: object) -> bool:
        # YAML makes a number of a token that is all digits.
        text = str(given) if isinstance(given, str | int) else ""
        return self._token is not None and text.isascii() and hmac.compare_digest(text, self._token)

    def _check_place(self, request: Request) -> None:
        """Any web page can make a browser post to loopback, or point its own DNS name there."""
        host = request.headers.get("host", "localhost").lower()
        name = re.sub(r":\d+$", "", host)
        local = is_loopback(name) and (request.client is None or is_loopback(request.client.host))
        if not (local or name in self._hosts or "*" in self._hosts):
            raise Refusal(
                403,
                "Without a token, this server answers only its own machine, at localhost or 127.0.0.1. "
                "Give it a token, or name the host in create_app(hosts=[...]).",
            )
        origin = request.headers.get("origin")
        if origin is not None and origin.lower().partition("://")[2] != host:
            raise Refusal(403, "Without a token, this server does not answer other sites' pages.")
