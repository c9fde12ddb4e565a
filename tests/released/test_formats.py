"""Bundles that earlier releases wrote. Never write them again: every later release must open these bytes.

Each has a tiny encoder with random weights, and beside it the answers that it gave when it was written.
"""

import json
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pytest

import intentrec
from intentrec.storage import artifact

HERE = Path(__file__).parent


@pytest.mark.parametrize("version", range(1, artifact.FORMAT + 1))
def test_bundle_opens_and_answers_as_it_did(version):
    model = intentrec.load(HERE / f"format-{version}")
    assert (model.name, model.threshold) == ("sample", 0.4)
    assert model.parse("I need a flight").slots["budget"] == intentrec.Money(Decimal("99.50"), "EUR")
    assert model.explain("good morning").nearest[0][:2] == ("good morning", "greet")
    for line in (HERE / f"format-{version}.jsonl").read_text().splitlines():
        expected = json.loads(line)
        expected["confidence"] = pytest.approx(expected["confidence"], abs=0.03)
        answer = model.parse(expected["text"], now=datetime(2030, 1, 1, tzinfo=UTC)).to_dict()
        assert {key: answer[key] for key in expected} == expected


def test_format_1_still_declines_and_shows_no_none_example():
    model = intentrec.load(HERE / "format-1")
    for text in (
        "Please do not track parcel 12345",
        "no need to find parcel 12345",
        "don’t track parcel 12345",
    ):
        result = model.parse(text)
        assert (result.intent, result.negated, result.reason) == (None, "track", "declined")
    assert "invented" not in str(model.explain("who invented a flight").nearest)
