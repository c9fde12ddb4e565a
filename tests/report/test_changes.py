import os

import pytest

from intentrec import Entity, Intent, IntentRec
from intentrec.report.changes import report_changes
from intentrec.storage import sealed


@pytest.fixture
def model():
    model = IntentRec(negation=False)
    model.add(Intent("greet", ["hello", "hi"]), Intent("cancel", ["cancel my order"]))
    return model


@pytest.fixture
def source(tmp_path):
    return str(tmp_path / "bot.py")


def test_edits_are_told_once(model, source):
    city = Entity("city", ["Oslo"])
    model.add(Intent("trip", [("fly to", city)]), Intent("old"))
    assert report_changes(source, model, None) == []
    edited = IntentRec(negation=False, threshold=0.7)
    edited.add(
        Intent("greet", ["hello", "hey"]), Intent("new"), model.intents["cancel"], model.intents["trip"]
    )
    edited.intents["trip"].add_template("(go|sail) to {city}")
    city.add("Oslo", synonyms=["OSL"])
    assert report_changes(source, edited, None) == [
        "Edited entity city",
        "  + synonym 'OSL' of 'Oslo'",
        "Edited intent greet",
        "  - 'hi'",
        "  + 'hey'",
        "Added intent new",
        "Removed intent old",
        "Edited intent trip",
        "  + '(go|sail) to {city}'",
        "Edited settings",
        "  - threshold=0.5",
        "  + threshold=0.7",
    ]
    assert report_changes(source, edited, None) == []
    assert report_changes(source + ":other", model, None) == []


def test_changed_answers_are_listed_with_the_broken_first(model, source, tmp_path, write_rows):
    tests = write_rows(
        tmp_path / "t.jsonl", [("hello", "greet"), ("the river froze", "cancel"), ("who painted it", None)]
    )
    assert "Noted the answers to 3" in report_changes(source, model, tests)[0]
    model.intents["cancel"].add_utterances(["the river froze", "who painted it"])
    assert report_changes(source, model, tests)[3:] == [
        f"2 of 3 sentences of {tests} changed their answer:",
        "  'who painted it': None -> cancel [now wrong]",
        "  'the river froze': None -> cancel [now right]",
    ]


def test_a_text_file_needs_no_labels(model, source, tmp_path):
    (tests := tmp_path / "t.txt").write_text("\ufeffthe river froze\n\nhello\n", encoding="utf-8")
    report_changes(source, model, tests)
    model.intents["greet"].add_utterance("the river froze")
    assert report_changes(source, model, tests)[-1] == "  'the river froze': None -> greet"


def test_a_long_list_keeps_the_snapshot_small_and_a_damaged_one_is_replaced(
    model, source, tmp_path, monkeypatch
):
    monkeypatch.setenv("INTENTREC_CACHE", str(tmp_path))
    product = Entity("product", map(str, range(20_000)))
    model.intents["cancel"].add_slot(product)
    report_changes(source, model, None)
    product.add("one more")
    assert "+ 20,001 entries" in report_changes(source, model, None)[-1]
    (snapshot,) = tmp_path.rglob("*.json")
    assert snapshot.stat().st_size < 2_000
    snapshot.write_text("{")
    assert report_changes(source, model, None) == []


def test_a_cache_that_cannot_be_written_is_no_error(model, source, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("INTENTREC_CACHE", str(tmp_path / "file" / "cache"))
    assert report_changes(source, model, None) == []


def test_messages_are_neither_printed_nor_stored(model, source, tmp_path, monkeypatch):
    model.add(Intent("call", [("phone", Entity("person")("Ann"))]))
    model.train()
    monkeypatch.setenv("INTENTREC_CACHE", str(tmp_path / "cache"))
    (tests := tmp_path / "t.txt").write_text("phone Zorblat\n")
    assert model.parse("phone Zorblat").slots == {"person": "Zorblat"}
    lines = report_changes(source, model, tests)
    model.add_none(["Zorblat owes me money"])
    model.add_unlabeled(["I am Zorblat", "hello from Zorblat"])
    lines += report_changes(source, model, None)
    assert {"Edited None examples", "Edited unlabelled texts"} <= set(lines)
    stored = [path.read_text() for path in (tmp_path / "cache").rglob("*.json")]
    assert stored
    assert "Zorblat" not in "".join(lines + stored)


def test_unused_snapshots_and_those_that_may_hold_text_are_deleted(model, source, tmp_path, monkeypatch):
    monkeypatch.setenv("INTENTREC_CACHE", str(tmp_path))
    report_changes(source + ":unused", model, None)
    report_changes(source, model, None)
    for folder in (tmp_path / "snapshots").iterdir():
        os.utime(folder, (0, 0))
    sealed.write(tmp_path / "snapshots" / ("0" * 32), {"outline": {"unlabelled texts": ["'a log'"]}}, {})
    model.add(Intent("new"))
    assert report_changes(source, model, None) == ["Added intent new"]
    assert len([*(tmp_path / "snapshots").iterdir()]) == 1


def test_an_intents_threshold_and_a_slots_description_are_edits(source):
    def bot(threshold, description):
        model, city = IntentRec(), Entity("city", ["Oslo"]).slot("to", description=description)
        model.add(Intent("trip", [("fly to", city)], threshold=threshold))
        return model

    report_changes(source, bot(None, None), None)
    assert report_changes(source, bot(0.9, "the goal"), None) == [
        "Edited intent trip",
        "  - slot to (city)",
        "  + slot to (city, description 'the goal')",
        "  + threshold=0.9",
    ]
