"""What the pretrained tagger and checker know that no example of the bot shows."""

import pytest

from intentrec import Entity, Intent, IntentRec, load
from intentrec.encoder import catalog


def declare_shop():
    money, store = Entity.builtin("money"), Entity("store", ["cellar", "loft", "shed"], closed=True)
    low, high = money.slot("min_price"), money.slot("max_price")
    source, target = store.slot("source"), store.slot("destination")
    filling = Entity("filling", ["ham", "pickles", "mustard"], closed=True).slot("fillings", many=True)
    model = IntentRec(threshold=0)
    model.add(
        Intent("search", [("bikes under", high("$300")), ("bikes over", low("$50")), "show me bikes"]),
        Intent("move", [("move the boxes from the", source, "to the", target), "move the boxes"]),
        Intent("order", [("a sandwich with", filling), ("a roll with", filling, "and", filling)]),
        Intent("drop", [("leave", filling, "off my list"), ("take the", filling, "out of my basket")]),
    )
    return model


@pytest.fixture(scope="module")
def shop():
    return declare_shop()


@pytest.mark.parametrize(
    ("intent", "text", "slot"),
    [
        ("search", "bikes up to $200", "max_price"),
        ("search", "bikes for at least $200", "min_price"),
        ("search", "bikes that are not over $200", "max_price"),
        ("search", "nothing under $200", "min_price"),
        ("search", "I won't pay more than $200 for a bike", "max_price"),
        ("search", "bikes for no less than $200", "min_price"),
        ("move", "get the boxes out of the shed", "source"),
        ("move", "put the boxes into the shed", "destination"),
    ],
)
def test_a_role_is_known_from_words_that_no_example_has(shop, intent, text, slot):
    assert list(shop.parse(text, only=intent).slots) == [slot]


def test_a_refusal_is_heard_without_a_cue(shop):
    result = shop.parse("a sandwich with ham, and leave the pickles out", only="order")
    assert [(match.value, match.negated) for match in result.entities] == [("ham", False), ("pickles", True)]


@pytest.mark.parametrize(
    ("text", "fillings"),
    [
        ("a sandwich with no ham", []),
        ("a roll without ham, pickles or mustard", []),
        ("ham upsets my stomach, so a roll with mustard", ["mustard"]),
        ("a sandwich with nothing but ham", ["ham"]),
    ],
)
def test_a_value_is_refused_by_what_the_words_mean(shop, text, fillings):
    assert shop.parse(text, only="order").slots.get("fillings", []) == fillings


@pytest.mark.parametrize(
    "text",
    [
        "please leave the pickles off my list",
        "no more pickles in my basket",
        "take the pickles out of my basket, not the ham",
    ],
)
def test_what_the_request_is_about_is_not_refused(shop, text):
    assert shop.parse(text, only="drop").slots == {"fillings": ["pickles"]}


def test_a_text_too_long_for_the_checker_still_has_its_cues(shop):
    result = shop.parse(
        "it was a long day and " * 30 + "I want a sandwich with ham but no pickles", only="order"
    )
    assert [(match.value, match.negated) for match in result.entities] == [("ham", False), ("pickles", True)]


def test_a_bundle_holds_the_checker(shop, tmp_path, monkeypatch):
    shop.export(tmp_path / "bundle")
    monkeypatch.setattr(catalog, "WEIGHTS", tmp_path / "none")
    assert list(load(tmp_path / "bundle").parse("nothing under $200", only="search").slots) == ["min_price"]


def test_without_its_weights_the_model_is_another_and_still_learns(shop, monkeypatch, tmp_path):
    fingerprint = shop.fingerprint
    monkeypatch.setattr(catalog.Source, "tagger", tmp_path / "none")
    monkeypatch.setattr(catalog.Source, "checker", tmp_path / "none")
    model = declare_shop()
    assert model.fingerprint != fingerprint
    slots = model.parse("move them to the shed from the loft", only="move").slots
    assert slots == {"source": "loft", "destination": "shed"}
    assert model.parse("a roll with ham but no pickles", only="order").slots == {"fillings": ["ham"]}


def test_the_weights_are_small():
    sizes = [
        path.stat().st_size for path in catalog.WEIGHTS.glob("*") if path.stem.endswith(("tagger", "checker"))
    ]
    assert sizes and max(sizes) <= 1_000_000
