import socket
from contextlib import ExitStack, suppress

import pytest

from intentrec.serving import create_app, server

HEAD = b"POST /parse HTTP/1.1\r\nHost: localhost\r\n"
CHUNKED = b"Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n0\r\n"


@pytest.fixture
def connect(client):
    with ExitStack() as stack:
        address = client.base_url.host, client.base_url.port
        yield lambda: stack.enter_context(socket.create_connection(address, 60))


def until_closed(connection):
    received = b""
    with suppress(ConnectionResetError):
        while more := connection.recv(1 << 16):
            received += more
    return received


@pytest.mark.parametrize(
    "start",
    [
        HEAD + b"Cookie: " + b"a" * 70_000,
        HEAD + b"a: b\r\n" * 300,
        b"GET /" + b"a" * 70_000,
        HEAD + CHUNKED + b"Trailer: " + b"a" * 140_000,
    ],
    ids=["one header", "many headers", "address", "trailer"],
)
def test_a_head_is_bounded_in_size(client, connect, start):
    (connection := connect()).sendall(start)
    assert until_closed(connection).startswith(b"HTTP/1.1 431")
    assert client.get("/health").status_code == 200


def test_large_cookies_and_bodies_pass_on_one_connection(client):
    for _ in range(3):
        body = b'{"text": "hello"}' + b" " * 500_000
        assert client.post("/parse", content=body, headers={"Cookie": "a" * 60_000}).status_code == 200


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        HEAD,
        b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\nGET /hea",
        b"POST /nowhere HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
    ],
    ids=["nothing", "half a head", "half a second head", "half a refused body"],
)
def test_a_client_that_stalls_is_dropped(connect, monkeypatch, sent):
    monkeypatch.setattr(server, "_PATIENCE_SECONDS", 0.2)
    (connection := connect()).sendall(sent)
    assert b"431" not in until_closed(connection)


def test_a_client_is_not_dropped_while_its_answer_is_made(serve, stuck, monkeypatch):
    client = serve(create_app(stuck))
    monkeypatch.setattr(server, "_PATIENCE_SECONDS", 0.5)
    stuck.seconds = 1.2
    assert client.post("/parse", json={"text": "wait"}).status_code == 200


@pytest.mark.parametrize("sent", [b"", HEAD + b"Content-Length: 9\r\n\r\n"], ids=["silent", "no body"])
def test_stalled_connections_make_room_for_a_new_one(client, connect, monkeypatch, sent):
    monkeypatch.setattr(server, "_MAX_CONNECTIONS", 8)
    monkeypatch.setattr(server, "_PATIENCE_SECONDS", 600)
    stalled = []
    for _ in range(20):
        stalled.append(connect())
        stalled[-1].sendall(sent)
    assert client.post("/parse", json={"text": "hello"}).status_code == 200
    assert until_closed(stalled[0]) == b""


@pytest.mark.parametrize(
    "framed", [b"Content-Length: 16\r\n\r\n%b", b"Transfer-Encoding: chunked\r\n\r\n10\r\n%b\r\n0\r\n\r\n"]
)
def test_an_offer_of_http_2_is_declined_and_the_body_is_read(connect, framed):
    first, last = (
        HEAD + b"Connection: Upgrade%b\r\nUpgrade: h2c\r\n" % then + framed % b'{"text":"hello"}'
        for then in (b"", b", close")
    )
    (connection := connect()).sendall(first + last)
    assert until_closed(connection).count(b'"intent":"greet"') == 2


def test_a_request_for_a_tunnel_is_refused(connect):
    (connection := connect()).sendall(b"CONNECT /parse HTTP/1.1\r\nHost: localhost\r\n\r\n")
    assert until_closed(connection).startswith(b"HTTP/1.1 400")
