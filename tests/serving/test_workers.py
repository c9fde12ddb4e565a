import asyncio
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentrec.serving import create_app, workers
from intentrec.text import MAX_TEXT_LENGTH

HELLO, LONG = {"text": "hello"}, "wait " * 200
LONGEST = "wait".ljust(MAX_TEXT_LENGTH)


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 2)


def await_metric(client, line):
    deadline = time.monotonic() + 60
    while line not in client.get("/metrics").text:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_overload_is_refused_while_the_workers_are_busy(serve, stuck):
    client = serve(create_app(stuck, max_queue=2))
    with ThreadPoolExecutor() as pool:
        first = pool.submit(client.post, "/parse", json={"texts": ["wait"] * 3})
        assert stuck.busy.wait(60)
        refused, health = client.post("/parse", json=HELLO), client.get("/health")
        stuck.release.set()
    assert (refused.status_code, refused.headers["Retry-After"], health.status_code) == (503, "1", 200)
    assert len(first.result().json()) == 3
    assert client.post("/parse", json=HELLO).status_code == 200


@pytest.mark.parametrize(
    "texts",
    [[LONG] * 1000, [LONGEST] * 50, ["wait. " * 3_000] * 50, ["wait"] * 1000],
    ids=lambda t: len(t[0]),
)
def test_a_batch_shuts_nobody_out(serve, stuck, texts):
    client = serve(create_app(stuck))
    with ThreadPoolExecutor() as pool:
        batch = pool.submit(client.post, "/parse", json={"texts": texts})
        assert stuck.busy.wait(60)
        assert client.post("/parse", json=HELLO).json()["intent"] == "greet"
        other = pool.submit(client.post, "/parse", json={"text": LONGEST})
        with pytest.raises(TimeoutError):
            other.result(0.2)
        stuck.release.set()
    assert (len(batch.result().json()), other.result().status_code) == (len(texts), 200)


def test_a_few_long_texts_fill_only_their_own_queue(serve, stuck):
    client = serve(create_app(stuck))
    with ThreadPoolExecutor(9) as pool:
        taken = [pool.submit(client.post, "/parse", json={"text": LONGEST}) for _ in range(9)]
        await_metric(client, "intentrec_queued_texts 1809.0")
        assert client.post("/parse", json={"text": LONGEST}).status_code == 503
        assert client.post("/parse", json=HELLO).status_code == 200
        assert (
            client.post("/parse", json={"text": "a" * (MAX_TEXT_LENGTH + 1)}).json()["reason"] == "too_long"
        )
        stuck.release.set()
    assert {response.result().status_code for response in taken} == {200}


def test_values_add_to_the_cost(serve, stuck):
    client, body = serve(create_app(stuck)), {"text": "wait", "values": {"city": ["a"] * 30_000}}
    with ThreadPoolExecutor() as pool:
        pool.submit(client.post, "/parse", json=body)
        await_metric(client, "intentrec_queued_texts 31.0")
        stuck.release.set()


def test_heavy_requests_take_turns(monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 1)
    done, both_queued = [], asyncio.Event()

    async def run():
        def work(text):
            while not both_queued.is_set():
                time.sleep(0.001)
            done.append(text)

        pool = workers.Workers(2_000)
        batches = asyncio.gather(pool.map([work], ["a"] * 100), pool.map([work], ["b"] * 20))
        await asyncio.sleep(0)
        both_queued.set()
        await batches

    asyncio.run(run())
    assert len(done) == 120 and "b" not in done[16 + 2 * 20 :]


@pytest.mark.parametrize(("text", "group"), [("a", 16), (LONG, 1)], ids=["short", "long"])
def test_a_group_of_texts_takes_each_step_together(monkeypatch, text, group):
    monkeypatch.setattr(workers, "cores", lambda: 1)
    done = []
    steps = [lambda _: done.append("read"), lambda _: done.append("write")]
    asyncio.run(workers.Workers(2_000).map(steps, [text] * 32))
    assert done == (["read"] * group + ["write"] * group) * (32 // group)


def test_work_ends_when_its_client_leaves(serve, stuck):
    client, body = serve(create_app(stuck)), json.dumps({"texts": [LONG] * 1000}).encode()
    with socket.create_connection((client.base_url.host, client.base_url.port), 60) as connection:
        connection.sendall(
            b"POST /parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
        )
        assert stuck.busy.wait(60)
    await_metric(client, 'intentrec_requests_total{route="/parse",status="499"} 1.0')
    await_metric(client, "intentrec_queued_texts 0.0")
    stuck.release.set()
    assert len(client.post("/parse", json={"texts": ["hello"] * 30}).json()) == 30
    assert stuck.waits <= 2


@settings(max_examples=30)
@given(st.lists(st.lists(st.sampled_from(["a", "b", LONG, "fault"]), max_size=30), max_size=12))
def test_each_request_gets_its_own_answers_in_order(batches):
    pool = workers.Workers(2_000)

    async def run():
        calls = (pool.map([{"a": 1, "b": 2, LONG: 3}.__getitem__, str], texts) for texts in batches)
        return await asyncio.gather(*calls, return_exceptions=True)

    for texts, answers in zip(batches, asyncio.run(run()), strict=True):
        if "fault" in texts:
            assert isinstance(answers, KeyError)
        else:
            assert answers == [{"a": "1", "b": "2", LONG: "3"}[text] for text in texts]
    assert pool.queued == 0
