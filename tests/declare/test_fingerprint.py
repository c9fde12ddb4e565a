import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intentrec import Entity, Intent, IntentRec


def fingerprint(
    seed=0, *, name="fly", text="to", value="Oslo", synonym="NYC", none="tea", log="log",
    revision="r", recipe=1, entity=None, slot=None, intent=None, **settings,
):  # fmt: skip
    def shuffled(*items):
        return random.Random(seed).sample(items, len(items))

    values = dict(shuffled((value, []), ("New York", shuffled(synonym, "Big Apple"))))
    city = Entity("city", values, **entity or {}).slot("to", **slot or {})
    bot = IntentRec(**settings)
    bot.add(
        *shuffled(Intent(name, shuffled("fly", (text, city), "go"), **intent or {}), Intent("hi", ["hi"]))
    )
    bot.add_none(shuffled(none, "coffee"))
    bot.add_unlabeled(shuffled(log, "other"))
    return bot.spec().fingerprint(revision, recipe)


@given(st.integers(), st.floats(0, 1))
def test_order_name_and_threshold_do_not_matter(seed, threshold):
    assert fingerprint(seed, threshold=threshold, device="cuda") == fingerprint()


@pytest.mark.parametrize(
    "change",
    [
        *({key: "changed"} for key in ("name", "text", "value", "synonym", "none", "log", "revision")),
        {"recipe": 2},
        {"entity": {"closed": True}},
        {"entity": {"fuzzy": False}},
        {"slot": {"required": True}},
        {"slot": {"many": True}},
        {"slot": {"default": "Oslo"}},
        {"intent": {"description": "flies"}},
        {"intent": {"responses": ["Booked."]}},
        {"language": "en-GB"},
        {"negation": False},
        {"augment": True},
    ],
    ids=str,
)
def test_whatever_changes_the_model_does(change):
    assert fingerprint(**change) != fingerprint()


def test_augment_true_is_not_the_factor_one():
    assert fingerprint(augment=True) != fingerprint(augment=1)
