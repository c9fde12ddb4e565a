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
