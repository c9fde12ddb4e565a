import runpy

from intentrec import Entity, Intent, IntentRec
from intentrec.declare.spec import show
from intentrec.report import advice, cross_validation

SCRIPT = """\
from intentrec import Entity, Intent, IntentRec

city = Entity("city", ["Oslo"])
DATA = {
    "yes": [
        "okay",  # yes okay
    ],
    "stop": [
        "enough",  # stop enough
        "okay",  # stop okay
    ],
}
model = IntentRec()
for name, examples in DATA.items():
    model.add(Intent(name, examples))
trip = Intent("trip", [
    ("fly to", city("Lima")),  # trip fly to Lima
    ("fly to", city.slot("destination"), "now"),  # trip fly to Oslo now
    ("fly to", city("Rome")),  # trip fly to Rome
    "okay",  # trip okay
])
trip.add_template(
    "[go] to {city}"  # trip go to Oslo
)
trip.add_utterances([f"seat {n}" for n in [1]])  # trip seat 1
model.add(trip)
model.add_none([
    "sing  to me",  # None sing to me
])
"""


def test_each_sentence_is_traced_to_its_own_line(tmp_path):
    (path := tmp_path / "bot.py").write_text(SCRIPT)
    model = runpy.run_path(str(path))["model"]
    found = cross_validation.declarations(model, model.spec())
    comments = [SCRIPT.splitlines()[d.origin.line - 1].partition("# ")[2] for d in found]
    assert comments == [f"{d.intent} {min(row.text for row in d.rows)}" for d in found]
    assert len(found) == SCRIPT.count("#")


def test_no_variant_of_a_held_out_sentence_is_trained_on(monkeypatch):
    city = Entity("city", ["Oslo"])
    trip = Intent(
        "trip", [("fly to", city("Rome")), ("Fly to", city("Lima"), "!"), "a seat please", "sail to Oslo"]
    )
    trip.add_template("(sail|go|drive|ride|walk) to {city}")
    model = IntentRec()
    model.add(trip, Intent("greet", ["hello", "Hello!", "a seat, please", "hi"]), Intent("alone", ["thanks"]))
    model.add_unlabeled(["HELLO"])
    folds = []

    def note(spec, texts):
        folds.append(
            ([show(s) for intent in spec.intents for s in intent.sentences()] + [*spec.unlabeled], texts)
        )
        return texts

    monkeypatch.setattr(model, "train_afresh", lambda spec, _: spec)
    monkeypatch.setattr(cross_validation, "predict", note)
    spec = model.spec()
    rows, _ = cross_validation.cross_validate(model, spec, cross_validation.declarations(model, spec))
    for train, test in folds:
        assert "thanks" in train
        for family in ("fly to", "hello", "a seat", "sail to"):
            assert not all(any(text.lower().startswith(family) for text in side) for side in (train, test))
    assert [row.intent for row in rows].count("trip") == 4 + 3
    assert len(rows) == 11


def test_a_slot_that_takes_one_value_and_stands_twice_is_told_once():
    city, model = Entity("city", ["Oslo"]), IntentRec()
    stops = city.slot("stops", many=True)
    model.add(Intent("fly", [("from", city, "to", city), (city, "to", city), ("via", stops, "and", stops)]))
    spec = model.spec()
    (found,) = advice.repeated_slots(spec, cross_validation.declarations(model, spec))
    assert "has city twice" in found.message
