import json

import pytest
from click.testing import CliRunner

from intentrec.cli import main
from intentrec.declare.tracking import Origin
from intentrec.formats import Row


@pytest.fixture(scope="session")
def run():
    """Runs the command line in this process."""
    return lambda *arguments: CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="session")
def row():
    return lambda text, intent, *spans, **extra: Row(text, intent, spans, Origin("rows"), extra)


@pytest.fixture(scope="session")
def write_rows():
    def write(path, pairs):
        path.write_text("".join(json.dumps({"text": text, "intent": name}) + "\n" for text, name in pairs))
        return path

    return write
