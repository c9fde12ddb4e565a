import os
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentrec import Entity, Intent, IntentRec, augment
from intentrec.augment import wordnet
from intentrec.declare.spec import Gap, show
from intentrec.encoder import catalog

pytestmark = pytest.mark.usefixtures("needs_wordnet")


FAST = catalog.sources("fast")[0]


def counted(*intents, factor=True, none=(), encoder=FAST):
    model = IntentRec(augment=factor)
    model.add(*intents)
    model.add_none(none)
    return augment.generate(model.spec(), encoder)


def generate(*intents, **settings):
    return counted(*intents, **settings)[0]


def similar(generated):
    return [show(item.sentence) for item in generated if item.similar]


def dissimilar(generated):
    return [show(item.sentence) for item in generated if not item.similar]


def variants_of(text, factor=True):
    return generate(Intent("test", [text]), factor=factor)


def test_the_examples_of_gargs_appendix():
    made = variants_of("I like the way you see her")
    assert {"I like the way you view her", "I love the way you see her"} <= set(similar(made))
    assert "I dislike the way you see her" in dissimilar(made)
    made = variants_of("I like to see you dance")
    assert {"I dislike to see you dance", "I hate to see you dance"} <= set(dissimilar(made))
    assert "Perform the dance" in similar(variants_of("Do the dance"))


def test_the_sense_decides_the_synonym():
    assert "reserve a table for two" in similar(variants_of("book a table for two"))
    assert not any("reserve" in text for text in similar(variants_of("read me a book", 20)))


@pytest.mark.parametrize(
    ("text", "variant"),
    [
        ("I bought a car", "I purchased a car"),
        ("I bought a car", "I bought an automobile"),
        ("I bought an automobile", "I bought a car"),
        ("I am buying shoes", "I am purchasing shoes"),
        ("recommend some movies", "recommend some films"),
        ("Buy a car!", "Purchase a car!"),
        ("BUY A CAR", "BUY AN AUTOMOBILE"),
        ("turn on the lights", "switch on the lights"),
    ],
)
def test_inflection_case_and_article_are_kept(text, variant):
    assert variant in similar(variants_of(text, 10))


def test_slots_and_names_stay():
    item, shop = Entity("item"), Entity("shop", ["the big store"])
    made = generate(Intent("buy", [("buy a", item("car"), "from", shop, "to show Mr Carpenter")]), factor=10)
    sentence = ("purchase a ", Gap("item", "car"), " from ", Gap("shop"), " to show Mr Carpenter")
    assert sentence in [one.sentence for one in made]
    assert all(one.sentence[1:4] == sentence[1:4] and one.sentence[4].endswith("Carpenter") for one in made)


def test_a_listed_value_is_never_written_as_literal_text():
    kind = Entity("kind", ["automobile"])
    made = similar(generate(Intent("buy", ["I bought a car", ("I want this", kind)]), factor=10))
    assert "I purchased a car" in made
    assert not any("automobile" in text for text in made)


@pytest.mark.parametrize(
    ("text", "opposite", "other"),
    [
        ("buy some shares", "sell some shares", "I want to sell my stock"),
        ("lock the door", "unlock the door", "please unlock the front door"),
        ("lock the door", "unlock the door", "open the door"),
        ("turn on the lights", "turn off the lights", "lights off"),
    ],
)
def test_an_opposite_that_the_bot_serves_is_not_dissimilar(text, opposite, other):
    assert opposite in dissimilar(generate(Intent("a", [text]), Intent("b", ["what is the weather"])))
    made = generate(Intent("a", [text]), Intent("b", [other]))
    assert not dissimilar(item for item in made if item.intent == "a")


def test_an_intent_may_hold_both_directions():
    assert not dissimilar(generate(Intent("door", ["lock the door", "can you unlock my car"])))


def test_an_intent_without_examples_claims_its_opposite():
    assert not dissimilar(generate(Intent("a", ["buy some shares"]), Intent("b", description="sell stock")))


@pytest.mark.parametrize(
    "text",
    ["when do you open", "is it hot outside", "remind me to buy milk", "I don't like it", "cheap flights"],
)
def test_no_opposite_where_the_request_would_stay(text):
    assert not dissimilar(variants_of(text))


def test_a_similar_sentence_does_not_drift():
    source = Intent("a", ["I bought a car"])
    assert "I bought an automobile" in similar(generate(source))
    made = generate(source, Intent("b", ["we bought an automobile"]))
    assert "I bought an automobile" not in similar(item for item in made if item.intent == "a")
    assert "I bought an automobile" not in similar(generate(source, none=["we bought an automobile"]))


def test_the_scaling_factor():
    counts = [len(similar(variants_of("I like the way you see her", factor))) for factor in (1, True, 9)]
    assert counts == [1, 4, 9]
    assert variants_of("I like the way you see her", False) == []


def test_a_large_intent_gains_no_more_than_a_small_one():
    large = Intent("large")
    large.add_template("[please] (buy|show|find) (a car|a movie|a picture) [for me] [now] [quickly] [today]")
    made = generate(large, Intent("small", ["start the meeting", "I like the way you see her"]))
    counts = Counter(item.intent for item in made if item.similar)
    assert 0 < counts["large"] <= counts["small"]


def test_a_huge_template_takes_bounded_work():
    huge = Intent("huge")
    huge.add_template("buy a car " + "(0|1|2|3|4|5|6|7|8|9)" * 3)
    made, encoded = counted(huge)
    assert len({item.source for item in made}) == 10
    assert encoded < 300


def test_an_edit_works_out_only_its_own_sentence(no_memo, monkeypatch):
    texts = ["I bought a car", "show me the picture", "start the movie"]
    first, cold = counted(Intent("a", texts))
    monkeypatch.setattr(wordnet, "look_up", lambda phrase: pytest.fail(f"looked up {phrase}"))
    assert counted(Intent("a", texts[::-1])) == (first, 0)
    made, edited = counted(Intent("a", [*texts, "start the car"]))
    assert set(first) < set(made)
    assert 0 < edited < cold / 4


def test_known_sentences_import_neither_pywsd_nor_nltk(python):
    program = """
        import sys
        from intentrec import Intent, IntentRec, augment
        from intentrec.encoder import catalog

        bot = IntentRec(augment=True)
        bot.add(Intent("test", ["I bought a car"]))
        made, _ = augment.generate(bot.spec(), catalog.sources("fast")[0])
        print(len(made), {"pywsd", "nltk"} & set(sys.modules))
    """
    count = len(variants_of("I bought a car"))
    assert python(program) == f"{count} set()"


def test_an_adapter_changes_nothing():
    intent = Intent("a", ["I like the way you see her", "lock the door"])
    assert counted(intent, encoder=FAST._replace(tuned_as=None))[0] == generate(intent)


def test_another_process_gives_the_same_offline(no_memo):
    script = (
        "import socket; socket.socket.connect = None\n"
        "from test_generate import variants_of\n"
        "print(variants_of('I like the way you see her', 12))"
    )
    path = os.pathsep.join([os.path.dirname(__file__), *sys.path])  # noqa: PTH120
    environment = {**os.environ, "PYTHONHASHSEED": "7", "PYTHONPATH": path, "INTENTREC_CACHE_MB": "0"}
    run = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert run.stdout.strip() == repr(variants_of("I like the way you see her", 12)), run.stderr


PIECES = ["buy", "a", "An", "car", "SHOW", "İ", "🎉", "don't", "turn", "on", ",", "like", "I", "movies", "7"]


@pytest.mark.filterwarnings("ignore:.*is joined into one example")
@settings(max_examples=40)
@given(st.lists(st.sampled_from([*PIECES, Entity("x")("a car"), Entity("y")]), min_size=1, max_size=7))
def test_only_literal_parts_change(parts):
    made = generate(Intent("a", [("start", *parts)]))
    assert len({item.sentence for item in made}) == len(made)
    for item in made:
        assert item.sentence != item.source
        for old, new in zip(item.source, item.sentence, strict=True):
            assert old == new if isinstance(old, Gap) else isinstance(new, str) and new
