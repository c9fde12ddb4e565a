import asyncio
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from intentrec import IntentRecError, Model
from intentrec.serving import create_app

HELLO = {"text": "hello"}


def test_a_token_guards_all_but_health_and_static_pages(serve, travel):
    client = serve(create_app(travel, token="s3cret"))
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer é".encode()}):
        assert client.post("/parse", json=HELLO, headers=headers).status_code == 401
    assert [client.get(path).status_code for path in ("/bots", "/metrics", "/health", "/")] == [
        401,
        401,
        200,
        200,
    ]
    headers = {"Authorization": "bearer s3cret", "Host": "nlu.example"}
    assert client.post("/parse", json=HELLO, headers=headers).status_code == 200
    assert client.post("/model/parse?token=s3cret", json=HELLO).status_code == 200


def test_an_empty_token_is_refused(travel):
    with pytest.raises(IntentRecError, match="not empty"):
        create_app(travel, token="")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:5005", "Origin": "http://localhost:5005"}, 200),
        ({"Host": "[::1]:5005"}, 200),
        ({"Origin": "https://site.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:5005", "Origin": "http://localhost:3000"}, 403),
        ({"Host": "site.example:5005", "Origin": "http://site.example:5005"}, 403),
        ({"Host": "127.0.0.1.site.example"}, 403),
    ],
)
def test_without_a_token_other_sites_pages_are_refused(client, headers, status):
    assert client.post("/parse", json=HELLO, headers=headers).status_code == status


@pytest.mark.parametrize(
    ("hosts", "status"), [((), 403), (["other"], 403), (["localhost"], 200), (["*"], 200)]
)
def test_without_a_token_other_machines_are_refused(travel, hosts, status):
    # The app is called in this process, with a made-up peer address; no socket is opened.
    transport = httpx.ASGITransport(create_app(travel, hosts=hosts), client=("192.0.2.1", 1))
    call = httpx.AsyncClient(transport=transport).post("http://localhost/parse", json=HELLO)
    assert asyncio.run(call).status_code == status


def test_a_body_is_bounded_in_size_and_time(client, monkeypatch):
    assert client.post("/parse", content=b" " * (2**20 + 1)).status_code == 413
    assert client.post("/parse", content=iter([b" " * 2**19] * 3)).status_code == 413
    monkeypatch.setattr("intentrec.serving.endpoint._BODY_SECONDS", 0.05)
    with socket.create_connection((client.base_url.host, client.base_url.port), 60) as slow:
        slow.sendall(b"POST /parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10\r\n\r\n{")
        assert slow.recv(100).startswith(b"HTTP/1.1 408")


def test_overload_is_refused_while_the_workers_are_busy(serve, travel):
    busy, release = threading.Event(), threading.Event()

    class Stuck(Model):
        def parse(self, text, **options):
            busy.set()
            release.wait(60)
            return super().parse(text, **options)

    client = serve(create_app(Stuck(travel._engine(), 0.5), max_queue=2))
    with ThreadPoolExecutor() as pool:
        first = pool.submit(client.post, "/parse", json={"texts": ["hello"] * 3})
        assert busy.wait(60)
        refused, health = client.post("/parse", json=HELLO), client.get("/health")
        release.set()
    assert (refused.status_code, refused.headers["Retry-After"], health.status_code) == (503, "1", 200)
    assert len(first.result().json()) == 3
    assert client.post("/parse", json=HELLO).status_code == 200


@pytest.mark.parametrize("fault", [KeyError, StopIteration, BaseException])
def test_a_fault_is_logged_without_the_text(serve, travel, caplog, fault):
    class Faulty(Model):
        def parse(self, text, **options):
            raise fault(text)

    response = serve(create_app(Faulty(travel._engine(), 0.5))).post("/parse", json={"text": "my secret"})
    assert response.status_code == 500
    assert "raise fault(text)" in caplog.text and "my secret" not in caplog.text + response.text
