"""Code-first intent and slot recognition for chatbots."""

from intentrec.building import TrainReport
from intentrec.bundle import Model, load
from intentrec.declare.entity import Entity, Slot
from intentrec.declare.intent import Intent
from intentrec.errors import IntentRecError, IntentRecWarning
from intentrec.explanation import Explanation
from intentrec.recognizer import IntentRec
from intentrec.result import EntityMatch, Result
from intentrec.values import Money, Range, Temperature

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
