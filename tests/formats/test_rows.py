"""JSON Lines, IOB, and folders and archives of any format."""

import json

import pytest

from intentrec import IntentRecError, formats
from intentrec.formats import Span, files
from intentrec.formats.rows import spans_from_tags

HELLO = '{"text": "hello", "intent": "greet"}\n'


def line(text, *spans):
    entities = [{"start": start, "end": end, "name": name} for start, end, name in spans]
    return json.dumps({"text": text, "intent": "a", "entities": entities}) + "\n"


def test_rows_are_as_the_file_has_them(write):
    text = (
        line(" to  Oslo", (5, 9, "to"), (1, 9, "all"))
        + "\n"
        + HELLO * 2
        + '{"text": "x", "intent": null, "k": [1]}'
    )
    first, second, third, last = formats.read_rows(write("a.jsonl", text))
    assert (first.text, first.spans) == (" to  Oslo", (Span(5, 9, "to"), Span(1, 9, "all")))
    assert (second.origin.line, third.origin.line, last.intent, last.extra) == (3, 4, None, {"k": [1]})


def test_spans_become_slots_of_open_entities(load):
    bot = load(
        "a.jsonl",
        line("ham and egg", (0, 3, "top"), (8, 11, "top"), (8, 11, "top"))
        + line("to  New\tYork now", (3, 13, "to"), (0, 16, "whole"))
        + line("Oslo yes Oslo", (0, 4, "to"), (9, 13, "to")),
    )
    assert bot.marked("a") == ["<to=Oslo> yes <to=Oslo>", "<top=ham> and <top=egg>", "to <to=New York> now"]
    assert {name: slot.many for name, slot in bot.slots("a").items()} == {"to": False, "top": True}
    assert bot.values("a", "top") == {}
    assert bot.lines("a") == [1, 2, 3]
    assert "a.jsonl:2: Labels that hold or overlap another are left out there: 'whole'" in bot.notes


def test_lines_and_lists_read_alike_under_either_name(bot, load, samples):
    text = (samples / "rows.jsonl").read_text()
    as_list = [json.loads(row) for row in text.splitlines()]
    expected = bot(samples / "rows.jsonl").fingerprint
    for name in ("a.json", "a.jsonl", "a.txt"):
        assert {load(name, content).fingerprint for content in (text, text.encode("utf-16"), as_list)} == {
            expected
        }


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("{oops}", "not valid JSON"),
        ('{"text": "hi"}', "no key 'intent'"),
        ('{"text": ["hi"], "intent": "a"}', "'text' should hold text"),
        ('{"text": "hi", "intent": " "}', "'intent' should hold a name"),
        (line("hi", (0, 3, "x")), "not within the 2 characters"),
        (line("hi", (0.5, 1, "x")), "whole number"),
        pytest.param(line("x" * 2001), "limit is 2,000", id="long"),
    ],
)
def test_a_bad_line_is_named(load, second, message):
    with pytest.raises(IntentRecError, match=f"a.jsonl:2: .*{message}"):
        load("a.jsonl", HELLO + second)


@pytest.mark.parametrize("keys", [("Text", "INTENT"), ("text", "label")])
def test_keys_may_have_capitals_and_the_intent_may_be_the_label(write, keys):
    item = dict(zip(keys, ["hello", "greet"], strict=True))
    for name, content in (("a.jsonl", json.dumps(item)), ("a.json", [item])):
        (row,) = formats.read_rows(write(name, content))
        assert (row.text, row.intent, row.extra) == ("hello", "greet", {})


def test_a_label_is_the_intent_only_in_data(bot, write, tmp_path):
    write("rows.json", [{"text": "hello", "intent": "greet", "label": "checked"}])
    write("buttons.json", [{"text": "Send", "label": "submit"}])
    assert list(bot(tmp_path).intents) == ["greet"]


def test_a_sentence_too_long_to_parse_is_named(write):
    with pytest.raises(IntentRecError, match=r"a\.jsonl:2: .*limit is 20,000"):
        formats.read_rows(write("a.jsonl", HELLO + line("x" * 20_001)))


def test_a_misspelt_none_intent_gets_the_nearest_name(write):
    with pytest.raises(IntentRecError, match="Did you mean 'greet'"):
        formats.read(write("a.jsonl", HELLO), none=["gret"])


def test_a_folder_of_test_files_says_why_it_holds_nothing(write, tmp_path):
    write("test.jsonl", HELLO)
    with pytest.raises(IntentRecError, match=r"left out: 'test\.jsonl'"):
        formats.read_rows(tmp_path)


def test_names_that_look_alike_are_reported(load):
    assert "('greet', 'Greet')" in load("a.jsonl", HELLO + HELLO.replace("greet", "Greet")).notes


def test_tags_become_spans():
    spans = spans_from_tags("a bb c d e", ["B-x", "I-x", "B-x", "O", "I-y"])
    assert spans == ((0, 4, "x"), (5, 6, "x"), (9, 10, "y"))
    assert spans_from_tags("a b c d", ["B-x", "L-x", "I-x", "U-x"]) == ((0, 3, "x"), (4, 5, "x"), (6, 7, "x"))


def test_iob(bot, samples):
    iob = bot(samples / "iob")
    assert (iob.marked("fly"), iob.lines("greet")) == (["fly to <to=New York>"], [2])


@pytest.mark.parametrize(
    ("tags", "message"),
    [("O\n", "seq.out:1: there are 1 tags for 2"), ("O x\n", "no tag"), ("O O\nO\n", "2 lines")],
)
def test_iob_files_must_agree(write, load, tags, message):
    write("seq.out", tags)
    write("label", "a\n")
    with pytest.raises(IntentRecError, match=message):
        load("seq.in", "to Oslo\n")


def test_a_folder_is_not_trained_on_its_test_files(bot, write, tmp_path):
    write("train.jsonl", HELLO)
    write("more.csv", "text,intent\nhi,greet\n")
    write("README.md", "# Data\n## Use\n- read it\n")
    for name in ("oos_test.jsonl", "valid.jsonl", "tests/a.jsonl", ".git/a.jsonl"):
        write(name, line("held out"))
    folder = bot(tmp_path)
    assert (list(folder.intents), folder.texts("greet")) == (["greet"], ["hello", "hi"])
    assert "'oos_test.jsonl', 'tests/a.jsonl', 'valid.jsonl'" in folder.notes


def test_limits(load, zipped, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    with pytest.raises(IntentRecError, match="unpacks to more than 1 MiB"):
        load("a.zip", zipped({"a.jsonl": HELLO * 40_000}))
    with pytest.raises(IntentRecError, match="larger than 1 MiB"):
        load("a.jsonl", HELLO * 40_000)
    with pytest.raises(IntentRecError, match="no data"):
        load("a.zip", zipped({"b.zip": zipped({"a.jsonl": HELLO})}))


def test_a_missing_file_is_named(bot, tmp_path):
    with pytest.raises(IntentRecError, match=r"gone\.csv cannot be read"):
        bot(tmp_path / "gone.csv")


@pytest.mark.parametrize(
    ("text", "start", "end", "is_noted"),
    [
        ("fly to Oslo", 7, 10, True),
        ("to Malmo\u0308", 3, 8, True),
        ("5kg", 0, 1, False),
        ("去杭州吧", 1, 3, False),
    ],
)
def test_a_label_that_cuts_a_word_is_noted(load, text, start, end, is_noted):
    row = {"text": text, "intent": "a", "entities": [{"start": start, "end": end, "name": "x"}]}
    assert ("cut a word" in load("rows.json", [row]).notes) == is_noted
