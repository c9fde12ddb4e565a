import json
from html.parser import HTMLParser

import pytest

from intentrec import Intent, IntentRec

BOT = """\
from intentrec import Entity, Intent, IntentRec

GREETINGS = [
    "hello",
    "hi there",
    "good morning",
    "hey, how are you",
    "go ahead",
    "please cancel the order I placed",
]
cancel = Intent(
    "cancel_order",
    [
        "cancel my order",
        "call off my order",
        "I want to cancel the delivery",
        "scrap that order",
        "Go ahead!",
    ],
)
trip = Intent("book_trip", ["I need a flight", "book me a plane ticket to {city}"])
destination = Entity("city", ["Oslo"]).slot("destination")
trip.add_slot(destination)
hours = ["when do you open", "what are your opening hours", "how late are you open", "are you open on sunday"]
times = ["when are you open", "what are your hours", "what time do you open", "are you open today"]
model = IntentRec(negation=False)
model.add(Intent("greet", GREETINGS), cancel, trip, Intent("hours", hours), Intent("times", times))
"""
HOSTILE = "<script>alert(1)</script> \x1b[2J"


def line_of(text):
    return next(number for number, line in enumerate(BOT.splitlines(), 1) if text in line)


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    (path := tmp_path_factory.mktemp("bot") / "bot.py").write_text(BOT)
    return path


@pytest.fixture(scope="module")
def labelled(bot, write_rows):
    pairs = [("hello", "greet"), ("qzvx", None), ("cancel my order", "Cancel_Order"), (HOSTILE, HOSTILE)]
    return write_rows(bot.with_name("labelled.jsonl"), pairs)


@pytest.fixture(scope="module", params=["cross-validation", "labelled file"])
def report(request, run, bot, labelled):
    report = json.loads(run("test", bot, *[labelled] * (request.param == "labelled file"), "--json").stdout)
    assert report["method"] == request.param
    return report


@pytest.mark.parametrize(
    ("kind", "places", "mention"),
    [
        ("duplicate", ['"go ahead"'], f"bot.py:{line_of('Go ahead!')}"),
        ("mislabelled", ["the order I placed"], "reads like cancel_order"),
        ("overlap", ["hours = ", "times = "], "hours"),
        ("unused_slot", ["add_slot"], "destination"),
        ("literal_markup", ["{city}"], "add_template"),
    ],
)
def test_each_fault_is_told_once_with_its_own_line(report, bot, kind, places, mention):
    (advice,) = [item for item in report["advice"] if item["kind"] == kind]
    assert advice["file"] == str(bot)
    assert advice["line"] in map(line_of, places)
    assert mention in advice["message"]


def test_small_intents_are_named(report):
    small = {item["message"].split()[0]: item["line"] for item in report["advice"] if "few" in item["kind"]}
    assert small.keys() == {"book_trip", "hours", "times"}
    assert small["book_trip"] == line_of("book_trip")


def test_the_parts_of_the_report_add_up(report):
    total = report["sentences"]
    assert sum(pair["count"] for pair in report["confusion"]) == total
    assert sum(bar["right"] + bar["wrong"] for bar in report["histogram"]) == total
    assert report["accuracy"] == pytest.approx(100 * (1 - len(report["misses"]) / total))


def test_a_labelled_file_is_checked_too(run, bot, labelled):
    text = run("test", bot, labelled).stdout
    assert "labelled.jsonl:3: 'cancel my order': expected Cancel_Order, got cancel_order" in text
    assert "Did you mean cancel_order?" in text
    assert "own examples make up 2 of the 4" in text
    assert "\\x1b[2J" in text


@pytest.mark.parametrize(("least", "status"), [(50, 0), (50.1, 1), (101, 2), (0.9, 2), (1, 2)])
def test_fail_under_gates_on_accuracy(run, bot, labelled, least, status):
    assert run("test", bot, labelled, "--fail-under", least).exit_code == status


def test_the_page_loads_nothing_and_keeps_text_as_text(run, bot, labelled, tmp_path):
    run("test", bot, labelled, "--html", tmp_path / "report.html")
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda *tag: tags.append(tag), texts.append
    parser.feed((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert {"svg", "table"} <= {name for name, _ in tags}
    assert "script" not in dict(tags)
    links = {value for _, pairs in tags for key, value in pairs if key in ("src", "href")}
    assert links - {f"#{dict(pairs).get('id')}" for _, pairs in tags} == {"data:,"}
    assert HOSTILE in texts


def test_the_page_never_replaces_a_data_file(run, bot, labelled):
    before = labelled.read_bytes()
    assert run("test", bot, "--html", labelled).exit_code == 2
    assert labelled.read_bytes() == before


def test_slots_are_scored_where_the_file_marks_them(run, tmp_path):
    (bot := tmp_path / "bot.py").write_text(
        "from intentrec import *\nmodel = IntentRec(negation=False)\n"
        "model.add(Intent('trip', [('fly to', Entity('city', ['Oslo', 'Lima'], closed=True))]))"
    )
    city = {"start": 7, "end": 11, "name": "city"}
    rows = [{"text": "fly to Oslo", "entities": [city]}, {"text": "fly to Lima"}]
    (tmp_path / "t.jsonl").write_text("\n".join(json.dumps({**row, "intent": "trip"}) for row in rows))
    report = json.loads(run("test", bot, tmp_path / "t.jsonl", "--json").stdout)
    assert [(slot["name"], slot["precision"], slot["recall"]) for slot in report["slots"]] == [
        ("city", 50, 100)
    ]
    assert [miss["slots_extra"] for miss in report["misses"]] == [[{**city, "text": "Lima"}]]
    assert "none can be held out" in run("test", bot).stderr


def test_a_bundle_needs_a_labelled_file(run, tmp_path, write_rows):
    model = IntentRec(negation=False)
    model.add(Intent("greet", ["hello", "hi"]))
    model.export(tmp_path / "bundle")
    assert "Pass a file" in run("test", tmp_path / "bundle").stderr
    tests = write_rows(tmp_path / "t.jsonl", [("hello", "greet")])
    assert run("test", tmp_path / "bundle", tests, "--fail-under", 100).exit_code == 0
