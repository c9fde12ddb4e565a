"""The options of one parse, checked."""

from collections.abc import Mapping
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from intentrec.result import Result

if TYPE_CHECKING:
    from intentrec.slots.lexicon import Lexicon


class Turn(NamedTuple):
    threshold: float
    thresholds: Mapping[str, float]  # of the intents that have their own
    only: tuple[str, ...] | None  # intents of this model
    expect: tuple[str, ...] | None  # slots of this model, in the caller's order
    after: Result | None
    now: datetime | None  # aware; None is the local time
    values: "tuple[Lexicon, ...]" = ()  # listed for this call alone
