"""Run with `pytest -m rasa`, after `python benchmarks/peers/environments.py rasa`."""

import os
import shutil
import subprocess

import platformdirs
import pytest
import yaml

from intentrec.serving import create_app

RASA = platformdirs.user_cache_path("intentrec-benchmarks") / "environments/rasa/bin/rasa"

pytestmark = [pytest.mark.rasa, pytest.mark.skipif(not RASA.exists(), reason=f"needs {RASA}")]


@pytest.fixture
def rasa(serve, start, hotel, hotel_project, tmp_path):
    """A client of a Rasa that has only rules, and asks us what each message means."""
    project = shutil.copytree(hotel_project, tmp_path / "project")
    config = yaml.safe_load((project / "config.yml").read_text())
    (project / "config.yml").write_text(yaml.safe_dump(config | {"pipeline": config["pipeline"][:1]}))
    nlu = {"url": str(serve(create_app(hotel, token="s3cret")).base_url), "token": "s3cret"}
    (project / "endpoints.yml").write_text(yaml.safe_dump({"nlu": nlu}))
    (project / "credentials.yml").write_text("rest:")
    settings = {"RASA_TELEMETRY_ENABLED": "false", "HOME": str(tmp_path), "PYTHONPATH": ""}
    place = {"cwd": project, "env": os.environ | settings}
    subprocess.run([RASA, "train"], check=True, timeout=900, **place)
    run = [RASA, "run", "--enable-api", "--endpoints", "endpoints.yml", "--interface", "127.0.0.1", "--port"]
    return start(lambda port: [*run, str(port)], "/status", **place)


def test_rasa_completes_a_form_through_us(rasa):
    def say(message):
        replies = rasa.post("/webhooks/rest/webhook", json={"sender": "ana", "message": message}).json()
        return [reply["text"] for reply in replies]

    conversation = [
        ("hi there", ["Hello."]),
        ("may I bring a dog?", ["Dogs are welcome."]),
        ("what is the boiling point of mercury", ["Pardon?"]),
        ("I'd like to book a hotel room", ["Where?"]),
        ("Nairobi", ["How many?"]),
        ("four", ["Any children?"]),
        ("yes, 2", ["When?"]),
        ("what time is breakfast?", ["Breakfast is from seven.", "When?"]),
        ("3 March 2031 at 6pm", ["How much?"]),
        ("up to $120.50", ["Your number?"]),
        ("it's +44 20 7946 0958", ["Booked."]),
    ]
    assert [(message, say(message)) for message, _ in conversation] == conversation
    slots = rasa.get("/conversations/ana/tracker").json()["slots"]
    assert slots["arrival"].startswith("2031-03-03T18:00:00.000")
    wanted = {"city": "Nairobi", "guests": 4, "children": 2, "budget": 120.5, "phone": "+442079460958"}
    assert {name: slots[name] for name in wanted} == wanted
