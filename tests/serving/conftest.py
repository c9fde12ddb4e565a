import threading
import time
from contextlib import ExitStack

import httpx
import pytest

from intentrec import Entity, Intent, IntentRec, Model
from intentrec.serving import create_app, server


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

    yield Stuck(travel._engine(), 0.5)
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
        return stack.enter_context(httpx.Client(base_url=address, trust_env=False, verify=False, timeout=60))

    with ExitStack() as stack:
        yield start


@pytest.fixture
def client(serve, travel):
    return serve(create_app(travel))
