import io
import json
import warnings
import zipfile
from pathlib import Path

import pytest

from intentrec import IntentRec, IntentRecWarning
from intentrec.declare.spec import show


class Bot:
    """A file's declarations, in terms that are easy to compare."""

    def __init__(self, path, **settings):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", IntentRecWarning)
            self.model = IntentRec.from_file(path, **settings)
        self.notes = "\n".join(str(warning.message) for warning in caught)
        self.spec = self.model.spec()
        self.fingerprint = self.spec.fingerprint("", 0)
        self.intents = {intent.name: intent for intent in self.spec.intents}

    def texts(self, intent):
        return sorted(map(show, self.intents[intent].sentences()))

    def marked(self, intent):
        """Each sentence, with its slots as <slot=text>."""
        return sorted(
            "".join(part if isinstance(part, str) else f"<{part.slot}={part.text}>" for part in sentence)
            for sentence in self.intents[intent].sentences()
        )

    def slots(self, intent):
        return {slot.name: slot for slot in self.intents[intent].slots}

    def values(self, intent, slot):
        return dict(self.slots(intent)[slot].entity.values)

    def lines(self, intent):
        return [origin.line for origin in self.model.intents[intent].groups.values()]


def as_bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content, indent=1)
    return content.encode() if isinstance(content, str) else content


@pytest.fixture(scope="session")
def bot():
    return Bot


@pytest.fixture(scope="session")
def zipped():
    def pack(members):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(zipfile.ZipInfo(name), as_bytes(content), zipfile.ZIP_DEFLATED)
        return data.getvalue()

    return pack


@pytest.fixture
def write(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return path

    return save


@pytest.fixture
def load(write):
    return lambda name, content, **settings: Bot(write(name, content), **settings)


@pytest.fixture(scope="session")
def samples():
    """Small model-written projects, one for each format, that hold its traps."""
    return Path(__file__).with_name("samples")


@pytest.fixture(scope="session")
def real_projects(shared):
    paths = sorted(path for path in (shared / "bots").glob("*/*/*") if path.name != "LICENSE")
    assert paths
    return paths
