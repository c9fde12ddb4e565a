import json
import re
from collections import Counter
from importlib.resources import files

import pytest

INTENTS = {
    "general": """greeting goodbye affirmative negative compliment insult weather joke fun_fact favorite_music
        friends thanks help feeling location shipping_information capabilities who_is hours pricing
        connect_with_agent additional_info""",
    "banking": """account_balance transfer membership_benefits change_pin fraud lost_card loans payment
        become_member transaction_info""",
    "healthcare": """appointment insurance_pricing insurance_provider insurance_inclusions symptoms
        prescriptions recovery_support""",
    "rental_car": """modify_booking accident_damage cancel late_pickup_dropoff age_requirement coverage
        supplier location_restrictions confirmation""",
    "utilities": "expensive_bill power_outage transfer_start_service problem_with_meter outage_report",
}


@pytest.fixture(scope="module")
def rows():
    text = (files("intentrec") / "bench" / "ir.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]


def test_size_and_keys(rows):
    assert len(rows) == 3538
    assert len({row["intent"] for row in rows}) == 53
    assert all(row.keys() == {"text", "intent", "domain"} for row in rows)


@pytest.mark.parametrize(
    ("domain", "total", "fewest", "most"),
    [
        ("general", 1651, 58, 86),
        ("banking", 641, 58, 71),
        ("healthcare", 421, 58, 63),
        ("rental_car", 533, 59, 61),
        ("utilities", 292, 55, 60),
    ],
)
def test_domain_has_its_intents_and_sizes(rows, domain, total, fewest, most):
    counts = Counter(row["intent"] for row in rows if row["domain"] == domain)
    assert set(counts) == set(INTENTS[domain].split())
    assert counts.total() == total
    assert (min(counts.values()), max(counts.values())) == (fewest, most)


def test_no_utterance_is_blank_or_repeated_ignoring_case_and_punctuation(rows):
    counts = Counter(re.sub(r"[\W_]", "", row["text"].casefold()) for row in rows)
    assert "" not in counts
    assert [text for text, count in counts.items() if count > 1] == []
