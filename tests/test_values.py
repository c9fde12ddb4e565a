import json
from dataclasses import FrozenInstanceError
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pytest

from intentrec.values import Money, Range, Temperature, to_json


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        (3, 3),
        ("Oslo", "Oslo"),
        (None, None),
        (Decimal("1250.50"), "1250.50"),
        (Decimal("1E-7"), "0.0000001"),
        (date(2025, 3, 5), "2025-03-05"),
        (time(17, 30), "17:30:00"),
        (datetime(2025, 3, 5, 9, tzinfo=UTC), "2025-03-05T09:00:00+00:00"),
        (timedelta(minutes=90), 5400),
        (timedelta(seconds=0.5), 0.5),
        (Money(Decimal(20), None), {"amount": "20", "currency": None}),
        (Temperature(Decimal("-5"), "C"), {"value": "-5", "unit": "C"}),
        (Range(None, datetime(2025, 3, 5, tzinfo=UTC)), {"start": None, "end": "2025-03-05T00:00:00+00:00"}),
        ({"sizes": [Decimal("1.5"), 2]}, {"sizes": ["1.5", 2]}),
    ],
)
def test_json_form(value, plain):
    assert json.dumps(to_json(value)) == json.dumps(plain)


def test_records_are_frozen_and_compare_by_value():
    money = Money(Decimal("20.00"), "USD")
    assert {money} == {Money(Decimal(20), "USD")}
    with pytest.raises(FrozenInstanceError):
        money.amount = Decimal(1)
