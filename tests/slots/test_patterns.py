import pytest

from intentrec import Entity, Intent, IntentRec, IntentRecWarning

PATTERNS = {
    "ticket": r"^\d{3}|\d{5}$",
    "flight": r"(?i)[a-z]{2} ?\d{2,4}",
    "tag": r"#\p{Lu}+",
    "slow": r"(a|aa)+(b|c)\1",
}


@pytest.fixture(scope="module")
def tracker():
    model = IntentRec(threshold=0)
    for name, pattern in PATTERNS.items():
        model.add(Intent(name, [(f"look up {name}", Entity(name, pattern=pattern))]))
    return model


@pytest.mark.parametrize(
    ("slot", "text", "value"),
    [
        ("ticket", "look up ticket 48213.", "48213"),
        ("ticket", "48213 has not arrived", "48213"),
        ("ticket", "订单48213在哪里", "48213"),
        ("ticket", "look up ticket 482133", None),
        ("ticket", "look up ticket A48213", None),
        ("ticket", "look up ticket 3.48213", None),
        ("ticket", "look up ticket banana", None),
        ("flight", "is SK 4012 late?", "SK 4012"),
        ("tag", "look up tag#URGENT", "#URGENT"),
    ],
)
def test_a_pattern_takes_whole_tokens_and_nothing_else(tracker, slot, text, value):
    assert tracker.parse(text, only=slot).slots.get(slot) == value


def test_a_pattern_that_runs_away_is_stopped(tracker):
    with pytest.warns(IntentRecWarning, match="pattern of entity 'slow'"):
        assert tracker.parse("a" * 200 + "bd", only="slow").slots == {}


@pytest.mark.parametrize(
    ("said", "ticket"),
    [
        ("four eight two one three", "48213"),
        ("oh seven double four nine", "07449"),
        ("4 8 2 1 3", "48213"),
        ("four, eight, two, one, three", "48213"),
        ("four eight two one", None),
        ("four eight two one three six", None),
    ],
)
def test_digits_that_are_read_out_make_a_code(bot, said, ticket):
    result = bot.parse(f"cancel order {said} please", only="cancel_order")
    assert [(match.text, match.value) for match in result.entities] == ([(said, ticket)] if ticket else [])


def test_digits_that_are_read_out_make_one_number_or_phone_number():
    model = IntentRec(threshold=0)
    numbers = Entity.builtin("number").slot("numbers", many=True)
    model.add(Intent("dial", [("dial", Entity.builtin("phone"))]), Intent("show", [("show", numbers)]))
    said = "dial two one two five five five oh one nine nine"
    assert model.parse(said, only="dial").slots == {"phone": "+12125550199"}
    assert model.parse("show nine one six", only="show").slots == {"numbers": [916]}
    assert model.parse("show one, two, three", only="show").slots == {"numbers": [1, 2, 3]}
