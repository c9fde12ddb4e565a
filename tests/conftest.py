import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from intentrec import Intent, IntentRec, IntentRecError
from intentrec.augment import wordnet
from intentrec.cli import main
from intentrec.declare.tracking import Origin
from intentrec.encoder import catalog
from intentrec.formats import Row
from intentrec.storage import cache

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHOP = {
    "greet": ["hello", "hi there", "good morning", "hey", "hi, how are you"],
    "cancel_order": [
        "cancel my order",
        "call off my order",
        "I want to cancel the order",
        "please stop my order",
        "drop the order I placed",
    ],
    "book_table": [
        "book a table",
        "reserve a table for two",
        "I'd like to make a reservation",
        "can I get a table tonight",
        "do you have a table free",
    ],
    "order_pizza": [
        "I want a pizza",
        "a large pizza please",
        "order a pizza with ham",
        "get me a small pizza with olives and onions",
        "can I order a pizza",
    ],
    "prices": ["show me prices", "how much is it", "what does it cost", "what are your prices"],
    "card_broken": [
        "my card isn't working",
        "my card doesn't work",
        "the card is broken",
        "I can't pay with my card",
        "card was declined",
    ],
    "weather": [
        "what's the weather like",
        "how is the weather today?",
        "will it rain tomorrow?",
        "is it cold outside",
    ],
}


@pytest.fixture(scope="session", autouse=True)
def session_cache(tmp_path_factory):
    """Tests see no model or features of an earlier run. Only converted encoders are shared with the user."""
    catalog.load(catalog.sources("fast"))
    folder = tmp_path_factory.mktemp("cache")
    (folder / "encoders").symlink_to(cache.root() / "encoders", target_is_directory=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INTENTREC_CACHE", str(folder))
        yield folder


@pytest.fixture
def cold_cache(tmp_path, monkeypatch):
    """A cache of the test's own, which it may damage. It holds the `fast` encoder and nothing else."""
    (converted,) = catalog.use_converted(catalog.sources("fast"), lambda found: found.folder)
    folder = tmp_path / "cache"
    shutil.copytree(converted, folder / "encoders" / converted.name)
    monkeypatch.setenv("INTENTREC_CACHE", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "corpora").is_dir():
        pytest.skip("needs the public corpora and sample projects in ../shared")
    return folder


@pytest.fixture(scope="session")
def declare_shop():
    """Makes a small bot, with about five model-written examples an intent."""

    def declare(*more, **settings):
        bot = IntentRec(**settings)
        bot.add(*(Intent(name, texts) for name, texts in SHOP.items()), *more)
        return bot

    return declare


@pytest.fixture(scope="session")
def shop(declare_shop):
    return declare_shop()


@pytest.fixture(scope="session")
def python():
    """Runs a program in a new process, and gives what it printed."""

    def run(program, *args, **env):
        command = [sys.executable, "-c", textwrap.dedent(program), *map(str, args)]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | env, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run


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


@pytest.fixture(scope="session")
def needs_wordnet():
    try:
        wordnet.reader()
    except IntentRecError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH (apt-get install chromium)")
    from playwright.sync_api import expect, sync_playwright

    # No name resolves, so the browser reaches nothing but the test's own server.
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=offline)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors
