import asyncio
import socket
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


def test_an_answer_is_bounded_in_size(client, monkeypatch):
    monkeypatch.setattr("intentrec.serving.app._MAX_ANSWER_BYTES", 2_000)
    assert [client.post("/parse", json={"texts": ["hi"] * n}).status_code for n in (2, 100)] == [200, 413]


def test_a_body_is_bounded_in_size_and_time(client, monkeypatch):
    assert client.post("/parse", content=b" " * (2**20 + 1)).status_code == 413
    assert client.post("/parse", content=iter([b" " * 2**19] * 3)).status_code == 413
    monkeypatch.setattr("intentrec.serving.gate._BODY_SECONDS", 0.05)
    with socket.create_connection((client.base_url.host, client.base_url.port), 60) as slow:
        slow.sendall(b"POST /parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10\r\n\r\n{")
        assert slow.recv(100).startswith(b"HTTP/1.1 408")


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ('{"text": "hello", "token": "1234", "message_id": null}', 200),
        ('{"text": "hello", "token": 1234}', 200),
        ('{"token": "1234"}', 400),
        *((f'{{"text": "hello", "token": {token}}}', 401) for token in ("null", '"12"', '"é"', '["1234"]')),
        *((body, 401) for body in ("", "{}", '"1234"', '{"text": 5}')),
    ],
)
def test_rasa_may_send_the_token_in_the_body(serve, travel, body, status):
    client = serve(create_app(travel, token="1234"))
    assert client.post("/model/parse", content=body).status_code == status
    assert client.post("/parse", content=body).status_code == 401


def test_large_bodies_share_a_budget_that_strangers_cannot_use_up(serve, stuck, monkeypatch):
    monkeypatch.setattr("intentrec.serving.workers.cores", lambda: 2)
    monkeypatch.setattr("intentrec.serving.gate._MAX_HELD_BYTES", 150_000)
    client, padding = serve(create_app(stuck, token="t")), " " * 100_000

    def status(path, text, padding):
        return client.post(path, content=f'{{"text": "{text}", "token": "t"}}{padding}').status_code

    with ThreadPoolExecutor() as pool:
        holder = pool.submit(status, "/model/parse", "wait", padding)
        assert stuck.busy.wait(60)
        large, small = status("/model/parse", "hi", padding), status("/model/parse", "hi", "")
        admitted = status("/model/parse?token=t", "hi", padding)
        stuck.release.set()
    assert (holder.result(), large, small, admitted) == (200, 503, 200, 200)
    assert status("/model/parse", "hi", padding) == 200


@pytest.mark.parametrize("fault", [KeyError, StopIteration, BaseException])
def test_a_fault_is_logged_without_the_text(serve, travel, caplog, fault):
    class Faulty(Model):
        def parse(self, text, **options):
            raise fault(text)

    response = serve(create_app(Faulty(travel.engine(), 0.5))).post("/parse", json={"text": "my secret"})
    assert response.status_code == 500
    assert "raise fault(text)" in caplog.text and "my secret" not in caplog.text + response.text
