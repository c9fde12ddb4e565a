import json
import os
import select
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from intentrec import IntentRecError
from intentrec.cli import main
from intentrec.formats import Entry, read_logs
from intentrec.report import labelling
from intentrec.report.review import review
from intentrec.sources import open_source
from intentrec.text import sentence_key

PASSWORD = [
    "I forgot my password",
    "reset my password please",
    "how do I reset my password",
    "I need to reset the password",
    "help me reset my password",
]
INVOICE = ["send me an invoice", "please send me the invoice", "can you email me an invoice"]
OTHERS = ["please cancel my order now", "who painted the Mona Lisa", "don't cancel my order", "Hello!"]
BOT = """
from pathlib import Path
from typing import Annotated
from intentrec import Entity, Intent, IntentRec
model = IntentRec()
@model.on("cancel my order", "cancel order {order}")
def cancel_order(order: Annotated[str, Entity("order", pattern="[0-9]{5}")]): ...
model.add(Intent("greet", ["hello", "hi there"]))
if Path("labels.jsonl").exists():
    model.add_file("labels.jsonl")
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text(BOT)
    Path("logs.txt").write_text("\n".join([*INVOICE, *OTHERS, *PASSWORD, "I FORGOT my password!", ""]))


def run(*arguments):
    return CliRunner().invoke(main, ["review", "bot.py", *arguments], catch_exceptions=False)


def test_json_has_the_missing_intents_and_varied_messages_to_label():
    found = json.loads(run("logs.txt", "--json", "--count", "2").stdout)
    assert [(set(g["texts"]), g["count"]) for g in found["groups"]] == [({*PASSWORD}, 6), ({*INVOICE}, 3)]
    first, second = found["to_label"]
    assert first["text"] in PASSWORD and second["text"] in INVOICE
    assert first.keys() == {"text", "suggested"}
    assert {path.name for path in Path().iterdir()} <= {"bot.py", "logs.txt", "__pycache__"}


def test_repeats_examples_and_earlier_labels_are_not_asked_for():
    Path("done.jsonl").write_text(json.dumps({"text": INVOICE[0].upper(), "intent": "invoice"}))
    asked = json.loads(run("logs.txt", "--json", "-o", "done.jsonl").stdout)["to_label"]
    assert sorted(item["text"] for item in asked) == sorted([*PASSWORD, *INVOICE[1:], *OTHERS[:3]])
    suggested = {item["text"]: item["suggested"] for item in asked}
    assert (suggested[OTHERS[0]], suggested[OTHERS[2]]) == ("cancel_order", None)


def test_a_message_cannot_drive_the_terminal():
    Path("logs.txt").write_text("reset \x1b[2J my \u202e password\n" * 3)
    shown = run("logs.txt").stdout
    assert "Group 1: 3 " in shown and shown.replace("\n", "").isprintable()


def test_large_logs_are_sampled_and_later_messages_join_the_groups(shop, monkeypatch):
    entries = [Entry(f"{text} {end}") for text in PASSWORD for end in ("now", "today", "again", "quickly")]
    monkeypatch.setattr("intentrec.report.review._MOST_MESSAGES", 16)
    monkeypatch.setattr("intentrec.report.review._MOST_CLUSTERED", 6)
    found = review(shop, entries, 3)
    assert (found.passed_over, len(found.to_label)) == (4, 3)
    assert len(found.groups[0]) > 12


@settings(max_examples=20)
@given(st.lists(st.text(max_size=20) | st.sampled_from([*PASSWORD, "hello"]), max_size=8), st.integers(0, 9))
def test_any_logs_give_different_messages_of_their_own(shop, texts, count):
    found = review(shop, [*map(Entry, texts)], count)
    for listed in (found.to_label, [message for group in found.groups for message in group]):
        assert len({sentence_key(m.text) for m in listed}) == len(listed)
        assert {m.text for m in listed} <= {*texts}
    assert len(found.to_label) == min(count, len(found.read))


MESSAGES = ["hi, it's me", "café"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("logs.txt", "\ufeffhi, it's me\r\n\r\ncafé"),
        ("logs.csv", 'text\nhi, it\'s me\n"café"\n'),
        ("logs.csv", 'user,message\nann,"hi, it\'s me"\nbob,café\nbob,\n'),
        ("logs.CSV", "Messages\n\nTime;Text\n1;hi, it's me\n2;café\n"),
        ("logs.tsv", "Query\tuser\nhi, it's me\tann\ncafé\tbob\n"),
        ("logs.log", '{"message": "hi, it\'s me", "user": 7}\n\n{"text": "café"}\n{"text": null}\n'),
        ("logs.json", '[{"text": "hi, it\'s me"},\n {"text": "café"}]'),
    ],
)
def test_logs_as_people_save_them(name, content):
    Path(name).write_bytes(content.encode())
    assert [entry.text for entry in read_logs(Path(name))] == MESSAGES


def test_a_message_with_a_comma_is_no_header():
    texts = ["hello", "question, if I may", "thanks", "bye"]
    Path("logs.csv").write_text("\n".join(["text", *texts]))
    assert [entry.text for entry in read_logs(Path("logs.csv"))] == texts


def test_logged_objects_name_their_intent_as_a_sheet_does():
    Path("logs.jsonl").write_text('{"Query": "hi", "Intent": "greet"}\n{"text": "yo", "intent": {"a": 1}}')
    assert read_logs(Path("logs.jsonl")) == [("hi", "greet"), ("yo", None)]


def test_logs_in_a_workbook():
    book = openpyxl.Workbook()
    for row in (["id", "Message", "Intent"], [1, MESSAGES[0], "greet"]):
        book.active.append(row)
    book.save("logs.xlsx")
    assert read_logs(Path("logs.xlsx")) == [(MESSAGES[0], "greet")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("logs.txt", "\n\n", "holds no messages"),
        ("logs.xls", "text\nhi\n", "Save it as xlsx or CSV"),
        ("logs.json", '[\n{"text": "a"},\n{"text" "b"}]', "logs.json:3: this is not valid JSON"),
        ("logs.csv", "a,b\n1,2\n", "no header row"),
        ("logs.csv", "id,text\n1,hi, you\n", "logs.csv:2: the header has 2 columns"),
        ("logs.csv", "query,message\na,b\n", "the columns .* could each hold the text"),
        ("logs.jsonl", '{"text": "a"}\n{"said": "b"}', "logs.jsonl:2: there is no message"),
        ("logs.jsonl", '{"text": "a"}\n{"text', "logs.jsonl:2"),
    ],
)
def test_unclear_logs_name_the_cause(name, content, cause):
    Path(name).write_text(content)
    with pytest.raises(IntentRecError, match=cause):
        read_logs(Path(name))


@pytest.mark.parametrize(
    ("output", "cause"), [("bot.py", "JSON Lines"), ("no/labels.jsonl", "no folder"), ("a.jsonl", "the logs")]
)
def test_labels_go_only_to_a_file_of_their_own(output, cause):
    Path("a.jsonl").write_text('{"text": "hi"}\n')
    done = run("a.jsonl", "-o", output)
    assert done.exit_code == 2 and cause in done.stderr


def test_undoing_the_only_label_leaves_no_empty_file():
    labels = labelling.LabelFile(Path("labels.jsonl"))
    labels.add({"text": "a \ud800\n", "intent": None})
    assert json.loads(labels.path.read_bytes())["text"] == "a \ud800\n"
    labels.undo()
    assert not labels.path.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_one_key_labels_a_message_and_ctrl_c_loses_nothing():
    import termios

    Path("logs.txt").write_text(
        "\n".join(f"{verb} order 48213" for verb in ("bin", "ditch", "axe", "nix", "can"))
    )
    Path("labels.jsonl").write_text('{"text": "howdy", "intent": "greet"}')
    texts = [item["text"] for item in json.loads(run("logs.txt", "--json").stdout)["to_label"]]
    terminal, inside = os.openpty()
    command = [sys.executable, "-m", "intentrec", "review", "bot.py", "logs.txt", "-o", "labels.jsonl"]

    def answer(prompt, keys, *, raw=True):
        seen = b""
        while prompt.encode() not in seen:
            assert select.select([terminal], [], [], 120)[0], seen
            seen += os.read(terminal, 4096)
        # A key is read only once the terminal is raw.
        while raw and termios.tcgetattr(inside)[3] & termios.ICANON:
            select.select([], [], [], 0.01)
        os.write(terminal, keys.encode())

    with subprocess.Popen(command, stdin=inside, stdout=inside, stderr=inside) as process:
        try:
            for prompt, key in [
                ("[1/5]", "n"),
                ("[2/5]", "u"),
                ("[1/5]", "1"),
                ("[2/5]", "s"),
                ("[3/5]", "o"),
            ]:
                answer(prompt, key)
            answer("Intent", "archive\n", raw=False)
            answer("[4/5]", "n")
            answer("[5/5]", "\x03")
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(terminal)
            os.close(inside)
    rows = [json.loads(line) for line in Path("labels.jsonl").read_text().splitlines()]
    assert [(row["text"], row["intent"]) for row in rows] == [
        ("howdy", "greet"),
        (texts[0], "cancel_order"),
        (texts[2], "archive"),
        (texts[3], None),
    ]
    assert open_source("bot.py").parse(texts[0]).slots == {"order": "48213"}
    assert rows[1]["entities"][0]["name"] == "order"
