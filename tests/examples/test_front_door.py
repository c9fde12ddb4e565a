"""The front door, against a mock of an OpenAI-compatible server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import front_door
import pytest
import support

from intentrec.formats import read_logs

UNKNOWN = "what is the capital of Peru"


@pytest.fixture
def server(monkeypatch, tmp_path):
    mock = SimpleNamespace(requests=[], message={"content": "Lima."}, status=200)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            mock.requests.append(
                (self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            )
            self.send_response(mock.status)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": mock.message}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        threading.Thread(target=listening.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("LLM_URL", f"http://127.0.0.1:{listening.server_port}/v1")
        monkeypatch.setenv("LLM_MODEL", "mock")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("LLM_KEY", raising=False)
        monkeypatch.setattr(support, "ORDERS", dict(support.ORDERS))
        monkeypatch.chdir(tmp_path)
        yield mock
        listening.shutdown()


def say(text, pending=None):
    return support.respond(text, pending, front_door.ask_language_model)


def calling(name, arguments):
    return {"content": None, "tool_calls": [{"function": {"name": name, "arguments": arguments}}]}


def test_only_a_message_with_no_intent_is_handed_over_and_saved(server):
    assert say("track order 51877") == ("Order 51877 is on its way.", None)
    assert not server.requests and not front_door.LOG.exists()
    assert say(UNKNOWN) == ("Lima.", None)
    ((path, body),) = server.requests
    assert (path, body["messages"][-1]["content"]) == ("/v1/chat/completions", UNKNOWN)
    assert [tool["function"]["name"] for tool in body["tools"]] == sorted(support.REQUESTS)
    assert read_logs(front_door.LOG) == [(UNKNOWN, None)]


def test_its_choice_is_completed_and_confirmed_like_any_other(server):
    server.message = calling("cancel_order", '{"refund_to": "voucher"}')
    _, pending = say(UNKNOWN)
    reply, pending = say("48213", pending)
    assert reply == "Cancel order 48213, with a refund to your voucher?"
    assert support.ORDERS["48213"] == "being packed"
    say("yes", pending)
    assert support.ORDERS["48213"] == "cancelled"
    assert read_logs(front_door.LOG) == [(UNKNOWN, "cancel_order")]


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (500, {}),
        (200, calling("yes", "{}")),
        (200, calling("track_order", '{"order": "1"}')),
        (200, calling("track_order", "{")),
    ],
)
def test_a_bad_answer_runs_nothing_and_the_message_is_still_saved(server, status, message):
    server.status, server.message = status, message
    assert say(UNKNOWN) == ("Sorry, I didn't get that.", None)
    assert read_logs(front_door.LOG) == [(UNKNOWN, None)]
