import subprocess
import threading
import time
import warnings
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import pytest

from intentrec import Entity, Intent, IntentRec, IntentRecWarning, Model
from intentrec.serving import create_app, server

CLIENT = {"trust_env": False, "verify": False, "timeout": 60}


@pytest.fixture(scope="session")
def travel():
    city = Entity("city", {"Oslo": [], "Porto": [], "New York": ["NYC"]})
    origin, destination = city.slot("origin", required=True), city.slot("destination", required=True)
    trip = Intent("book_trip", ["I need a flight", ("fly to", destination)])
    trip.add_utterance("fly from", origin, "to", destination, Entity.builtin("datetime"))
    model = IntentRec("travel")
    model.add(trip, Intent("greet", ["hello", "hi there", "<b>good</b> morning"]))
    model.add(Intent("cancel_order", ["cancel my order", "call off my order"]))
    model.train()
    return model


@pytest.fixture
def stuck(travel):
    """A model on which a text that starts with "wait" holds its thread until `release` is set."""
    blank = travel.parse("")

    class Stuck(Model):
        busy, release, seconds, waits = threading.Event(), threading.Event(), 60, 0

        def parse(self, text, **options):
            if not text.startswith("wait"):
                return super().parse(text, **options)
            self.waits += 1
            self.busy.set()
            self.release.wait(self.seconds)
            return blank

    yield Stuck(travel.engine(), 0.5)
    Stuck.release.set()


@pytest.fixture
def serve():
    """Runs an app on a loopback port, and gives a client for it."""

    def start(app):
        listener = stack.enter_context(server.bind("127.0.0.1", 0))
        running = server.configure(app)
        threading.Thread(target=running.run, args=([listener.dup()],), daemon=True).start()
        stack.callback(setattr, running, "should_exit", True)
        while not running.started:
            time.sleep(0.002)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        return stack.enter_context(httpx.Client(base_url=address, **CLIENT))

    with ExitStack() as stack:
        yield start


@pytest.fixture
def client(serve, travel):
    return serve(create_app(travel))


@pytest.fixture(scope="session")
def hotel_project():
    return Path(__file__).with_name("rasa_project")


@pytest.fixture(scope="session")
def hotel(hotel_project):
    with warnings.catch_warnings(action="ignore", category=IntentRecWarning):
        return IntentRec.from_file(hotel_project)


@pytest.fixture
def start():
    """Runs another program's server on a free loopback port, and gives a client once `ready` answers."""

    def run(command, ready, **options):
        with server.bind("127.0.0.1", 0) as listener:
            port = listener.getsockname()[1]
        process = stack.enter_context(subprocess.Popen(command(port), **options))
        stack.callback(process.terminate)
        client = stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{port}", **CLIENT))
        for _ in range(6_000):
            assert process.poll() is None
            with suppress(httpx.TransportError):
                if client.get(ready).is_success:
                    return client
            time.sleep(0.1)
        pytest.fail(f"{process.args} did not come up")

    with ExitStack() as stack:
        yield run
