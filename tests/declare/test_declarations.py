import re
from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intentrec import Entity, Intent, IntentRec, IntentRecError, IntentRecWarning, Money, Slot
from intentrec.declare.spec import dump_default, restore_default, show

CITY = Entity("city", ["Oslo"])


def sentences(intent):
    return {show(sentence) for sentence in intent.spec().sentences()}


def expansions(template, **slots):
    intent = Intent("x")
    intent.add_template(template, **slots)
    return sentences(intent)


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        (("weather in", CITY, "?"), "weather in {city}?"),
        (("from ", CITY, " please"), "from {city} please"),
        ((CITY, "'s weather (", CITY("Porto"), ")"), "{city}'s weather (Porto)"),
        (('play "', CITY, '" now'), 'play "{city}" now'),
        (("去", CITY, "的票"), "去{city}的票"),
        (("where is order (123)? [a|b] {x}",), "where is order (123)? [a|b] {x}"),
    ],
)
def test_parts_join_as_a_person_would_write_them(parts, text):
    assert sentences(Intent("x", [parts])) == {text}


def test_template_gives_every_sentence():
    assert expansions("(get|take) me [a seat] to {to} [please]?", to=CITY) == {
        f"{verb} me {seat}to {{to}}{please}?"
        for verb in ("get", "take")
        for seat in ("", "a seat ")
        for please in ("", " please")
    }
    assert expansions(r"ticket[s] \(x\)|(a|(b|c))") == {"ticket (x)", "tickets (x)", "a", "b", "c"}


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("(a|b", "no ')' for the bracket at character 1"),
        ("a]", "stray ']' at character 2"),
        ("(a]", "stray ']'"),
        ("to {}", "slot with no name"),
        ("to {place}", "no entity for {place}"),
        ("[]", "gives no text"),
        ("(a|b|c|d) " * 100, "more than 10,000 sentences"),
    ],
)
def test_broken_template_names_the_cause(template, cause):
    with pytest.raises(IntentRecError, match=re.escape(cause)):
        expansions(template)


@given(st.text("ab ()[]{}|\\x", max_size=40) | st.text(max_size=20))
def test_any_template_gives_sentences_or_our_error(template):
    intent = Intent("x")
    intent.add_slot(Entity("x"))
    try:
        intent.add_template(template)
    except IntentRecError:
        assert not sentences(intent)
    else:
        assert all(text.strip() for text in sentences(intent))


@pytest.mark.parametrize(
    ("declare", "cause"),
    [
        (lambda: IntentRec().train(), "no intents"),
        (lambda: Intent(" "), "name is empty"),
        (lambda: Intent("a", "hello"), "must be a list, not one string"),
        (lambda: Intent("a", [""]), "is empty"),
        (lambda: Intent("a", [3]), "must be strings"),
        (lambda: Intent("a", ["x" * 2001]), "the limit is 2,000"),
        (lambda: Intent("a", [(CITY, Entity("city"))]), "two different slots named 'city'"),
        (lambda: Intent("a").add_template("hi", to=CITY), "has no {to}"),
        (lambda: Entity("e", "Oslo"), "must be a list"),
        (lambda: Entity("e", {"a": "b"}), "must be a list"),
        (lambda: Entity("e", pattern="("), "not a regular expression"),
        (lambda: Entity("e", ["a"], pattern="b"), "cannot list"),
        (lambda: CITY.slot("s", default=object()), "cannot store"),
        (lambda: Entity.builtin("colour"), "colour"),
        (lambda: IntentRec().add(Intent("a"), Intent("a")), "Two intents are named 'a'"),
        (lambda: IntentRec().add([Intent("a")]), "Unpack the list"),
        (lambda: IntentRec().add_none("no"), "must be a list"),
        (lambda: Slot("city", "Oslo"), "entity.slot"),
        (lambda: Intent("a", [CITY]).add_template("to {town}"), "one of its slots (city)"),
        (lambda: setattr(IntentRec(), "name", 5), "A model's name"),
        (lambda: IntentRec().add_file(None), "must be a path"),
        (lambda: IntentRec(threshold=2), "from 0 to 1"),
        (lambda: IntentRec(language="English"), "not a language tag"),
        (lambda: IntentRec(augment=-1), "augment=-1"),
        (lambda: IntentRec(device="tpu"), "'cpu' or 'cuda'"),
        (lambda: IntentRec(language="ja").add(Intent("a", [Entity.builtin("date")])), "Slot 'date'"),
    ],
)
def test_bad_declaration_names_the_cause(declare, cause):
    with pytest.raises(IntentRecError, match=re.escape(cause)):
        declare()


def test_refused_call_changes_nothing():
    intent = Intent("a", ["one"])
    with pytest.raises(IntentRecError):
        intent.add_utterances(["two", ("in", CITY), None])
    assert sentences(intent) == {"one"}
    assert not intent.spec().slots


@pytest.mark.parametrize(
    "value", ["a", 1, None, Decimal("1.50"), date(2030, 1, 2), timedelta(hours=1), [Money(Decimal(2), "EUR")]]
)
def test_default_keeps_its_type(value):
    assert repr(restore_default(dump_default(value))) == repr(value)


@pytest.mark.parametrize(
    ("examples", "advice"),
    [
        ([f"fly to {CITY}"], "in an f-string"),
        (("fly to", CITY), "the tuple in a list"),
        ([["fly home", "get me a flight"]], "joined into one example"),
    ],
)
def test_a_likely_slip_gets_a_warning_at_its_line(examples, advice):
    with pytest.warns(IntentRecWarning, match=advice) as warned:
        Intent("fly", examples)
    assert warned[0].filename == __file__


@pytest.mark.filterwarnings("error")
def test_parts_round_a_slot_or_glued_get_no_warning():
    assert len(Intent("ask", [("fly to", CITY, "now", "please"), ("un", "", "lock")]).groups) == 2


def test_an_intent_named_none_gets_a_warning():
    with pytest.warns(IntentRecWarning, match="add_none"):
        Intent("None", ["who won the match"])


def test_a_word_boundary_outside_a_raw_string_is_refused():
    with pytest.raises(IntentRecError, match="raw string"):
        Entity("code", pattern="\bA[0-9]+\b")


def test_a_threshold_may_come_from_numpy():
    assert IntentRec(threshold=np.float32(0.75)).threshold == 0.75


def test_an_empty_path_is_not_the_current_folder():
    with pytest.raises(IntentRecError, match="must be a path"):
        IntentRec().export("")


def test_a_synonym_of_two_values_is_pointed_out():
    with pytest.warns(IntentRecWarning, match="'S' stands for both 'short' and 'small'"):
        Entity("size", {"small": ["S"], "short": ["s"], "large": ["L", "l"]}).spec()


def test_a_path_is_not_taken_for_an_unlabelled_text():
    with pytest.raises(IntentRecError, match="pass its lines"):
        IntentRec().add_unlabeled("logs.txt")
