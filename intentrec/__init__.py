"""Code-first intent and slot recognition for chatbots."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from intentrec.declare.entity import Entity, Slot
from intentrec.declare.intent import Intent
from intentrec.errors import IntentRecError, IntentRecWarning
from intentrec.recognizer import IntentRec
from intentrec.result import EntityMatch, Result
from intentrec.values import Money, Range, Temperature

if TYPE_CHECKING:
    from intentrec.building import TrainReport
    from intentrec.bundle import Model, load
    from intentrec.explanation import Explanation

__version__ = "0.1.0"

# These bring numpy and the encoder's runtime, which a process that only declares can do without.
_ON_FIRST_USE = {"TrainReport": "building", "Model": "bundle", "load": "bundle", "Explanation": "explanation"}

__all__ = [
    "Entity",
    "EntityMatch",
    "Explanation",
    "Intent",
    "IntentRec",
    "IntentRecError",
    "IntentRecWarning",
    "Model",
    "Money",
    "Range",
    "Result",
    "Slot",
    "Temperature",
    "TrainReport",
    "load",
]

if not TYPE_CHECKING:  # A type checker would take any misspelt name for one of these.

    def __getattr__(name: str) -> Any:
        if name not in _ON_FIRST_USE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_ON_FIRST_USE[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
