"""The options of one parse, checked."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from intentrec.result import Result


class Turn(NamedTuple):
    threshold: float
    thresholds: Mapping[str, float]  # of the intents that have their own
    only: tuple[str, ...] | None  # intents of this model
    expect: tuple[str, ...] | None  # slots of this model, in the caller's order
    after: Result | None
    now: datetime | None  # aware; None is the local time
