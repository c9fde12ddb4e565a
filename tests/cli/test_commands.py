import json
import os
import select
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import intentrec
from intentrec.cli import main
from intentrec.sources import open_source

BOT = """\
import os
from pathlib import Path
from intentrec import Entity, Intent, IntentRec
print("starting")
os.write(1, b"from a child process\\n")
city = Entity("city", Path("cities.txt").read_text().split(), closed=True).slot("city", required=True)
model = IntentRec()
model.add(Intent("greet", ["hello", "hi there"]), Intent("trip", [("fly to", city), "I need a flight"]))
model.train()
while True:
    try:
        print(model.parse(input("> ")))
    except:
        pass
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text(BOT)
    Path("cities.txt").write_text("Oslo\nPorto\n")


@pytest.fixture
def model(project):
    model = open_source("bot.py")
    model.train()
    return model


def run(*arguments, **options):
    return CliRunner().invoke(main, arguments, catch_exceptions=False, **options)


@contextmanager
def started(*arguments, python=(), **streams):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams
    command = [sys.executable, *python, "-m", "intentrec", *arguments]
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def line(stream, holding=""):
    while True:
        assert select.select([stream], [], [], 120)[0], f"no line with {holding!r}"
        text = stream.readline().decode()
        assert text, f"ended before a line with {holding!r}"
        if holding in text:
            return text


def save(name, text):
    Path(".swap").write_text(text)
    Path(".swap").replace(name)


def test_train_finds_the_bot_and_trains_once():
    Path("cities.txt").write_text("Bergen")
    first, second = run("train"), run("train")
    fingerprint = open_source("bot.py").fingerprint[:12]
    assert first.stdout.startswith(f"{fingerprint} trained in ")
    assert second.stdout == f"{fingerprint} up to date\n"


def test_train_shows_the_answers_that_an_edit_changed():
    Path("pyproject.toml").write_text('[tool.intentrec]\ntest = "test.jsonl"')
    Path("test.jsonl").write_text('{"text": "I need a flight", "intent": "trip"}')
    run("train")
    Path("bot.py").write_text(BOT.replace('"trip"', '"flight"'))
    assert "I need a flight" in run("train").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "absent.py", "--watch"], "no file or folder 'absent.py'"),
        (["parse", "bot.py:other", "hi"], "no model named 'other'"),
        (["export", "bot.py", "."], "holds other files"),
        (["serve", "bot.py", "--host", "0.0.0.0"], "needs a token"),
        (["serve", "bot.py", "bot.py", "--port", "0"], "both named 'bot'"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(arguments, message):
    result = run(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr.splitlines()[-1]


def test_parse_prints_for_people(model):
    lines = run("parse", "bot.py", "fly to Oslo", "I need a flight").stdout.splitlines()
    assert lines[0].startswith("'fly to Oslo' -> trip (") and lines[0].endswith("city='Oslo'")
    assert lines[1].endswith("missing: city")
    assert "only mentions trip" in run("parse", "bot.py", "my flight yesterday was lovely").stdout
    assert "Runner-up: trip" in run("parse", "bot.py", "hello", "--explain").stdout
    explained = run("parse", "bot.py", "hello", "--explain", "--json").stdout
    assert json.loads(explained) == model.explain("hello").to_dict()


def test_a_warning_is_one_line(model):
    result = run("parse", "bot.py", "a" * 30_000, "--json")
    assert json.loads(result.stdout)["intent"] is None
    assert result.stderr.splitlines()[-1].startswith("Warning: A text of more than")


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    texts=st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r\n\ufeff"), max_size=20)),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_each_piped_line_gets_its_own_answer(model, monkeypatch, texts, end):
    monkeypatch.setattr("intentrec.cli.parse._READ_BYTES", 7)
    output = run("parse", "bot.py", "--json", input="".join(text + end for text in texts).encode()).stdout
    assert [*map(json.loads, output.splitlines())] == [model.parse(text).to_dict() for text in texts]


@pytest.mark.parametrize("size", [4, 1 << 16])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_piped_lines_are_decoded_like_a_file(model, monkeypatch, encoding, size):
    monkeypatch.setattr("intentrec.cli.parse._READ_BYTES", size)
    texts = ["hello", "", "I’d like to fly to Zürich", "€5"]
    output = run("parse", "bot.py", "--json", input="\r\n".join(texts).encode(encoding)).stdout
    assert [json.loads(line)["text"] for line in output.splitlines()] == texts


def test_names_cannot_drive_the_terminal_and_any_stream_takes_any_letter(monkeypatch):
    Path("bot.jsonl").write_text(json.dumps({"text": "你好", "intent": "问\x1b]0;x\x07\r\n候"}))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # as Windows sets up redirected output
    with started("parse", "bot.jsonl", "你好") as process:
        output, errors = process.communicate(timeout=120)
    assert output.decode().startswith(r"'你好' -> 问\x1b]0;x\x07\r\n候 ("), errors


def test_a_waiting_client_is_answered_with_clean_json_and_few_imports(model):
    with (
        Path("log").open("wb") as log,
        started("parse", "bot.py", "--json", python=["-X", "importtime"], stderr=log) as process,
    ):
        for text in ("hello", "fly to Porto"):
            process.stdin.write(f"{text}\n".encode())
            assert json.loads(line(process.stdout)) == model.parse(text).to_dict()
        assert json.loads(process.communicate(b"it\x92s unended")[0])["text"] == "it’s unended"
    imported = {row.rpartition("|")[2].strip() for row in Path("log").read_text().splitlines()}
    assert "click" in imported
    assert not imported & {"torch", "transformers", "rich", "starlette", "asyncio"}


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_the_prompt_fills_a_form(model):
    keyboard, terminal = os.openpty()
    with started("parse", "bot.py", stdin=terminal) as process:
        os.write(keyboard, b"I need a flight\nPorto\n\x04")
        output, prompts = process.communicate(timeout=120)
    os.close(keyboard), os.close(terminal)
    assert b"city? " in prompts
    assert b"'Porto' -> trip" in output and output.endswith(b"city='Porto'\n")


def test_a_bundle_is_a_source(model):
    assert model.fingerprint[:12] in run("export", "bot.py", "bundle").stdout
    assert intentrec.load("bundle").fingerprint == model.fingerprint
    assert json.loads(run("parse", "bundle", "hello", "--json").stdout) == model.parse("hello").to_dict()
    assert run("train", "bundle").stdout.startswith(model.fingerprint[:12])
    assert run("export", "bundle", "copy").exit_code == 2
    assert "is a bundle" in run("import", "bundle").stderr


def test_watch_retrains_for_a_new_value_but_not_for_a_comment(model):
    with started("train", "--watch") as process:
        assert line(process.stdout) == f"{model.fingerprint[:12]} up to date\n"
        save("bot.py", BOT + "def (")
        assert "bot.py:15: SyntaxError" in line(process.stderr, "Error")
        save("bot.py", BOT + "# a comment")
        assert line(process.stdout) == f"{model.fingerprint[:12]} up to date\n"
        save("cities.txt", "Oslo\nPorto\nLyon")
        assert line(process.stdout).startswith(f"{open_source('bot.py').fingerprint[:12]} trained")


def test_serve_swaps_a_model_without_failing_a_request_or_logging_text(model):
    model.export("bundle")
    with started("serve", "bot.py", "fixed=bundle", "--watch", "--port", "0", "--token", "s3cret") as process:
        address = line(process.stdout, "Serving on http://127.0.0.1:").split()[-1]
        with httpx.Client(
            base_url=address, params={"token": "s3cret"}, trust_env=False, timeout=60
        ) as client:

            def slots(bot):
                return client.post(f"/bots/{bot}/parse", json={"text": "fly to Nantes"}).json()["slots"]

            save("bot.py", "def (")
            line(process.stderr, "last good model")
            assert slots("bot") == {}
            save("cities.txt", "Oslo\nNantes")
            save("bot.py", BOT)
            assert any(slots("bot") == {"city": "Nantes"} for _ in range(100_000))
            assert slots("fixed") == {}
        taken = run("serve", "bundle", "--port", address.rpartition(":")[2])
        assert taken.exit_code == 2 and "Choose another --port" in taken.stderr
        process.terminate()
        logs = b"".join(process.communicate(timeout=60))
    assert b"Nantes" not in logs and b"s3cret" not in logs and b"Traceback" not in logs
