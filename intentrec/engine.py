"""A trained model: text in, result out."""

import warnings
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from dataclasses import replace
from datetime import datetime
from functools import partial

from intentrec.encoder.network import Encoder
from intentrec.errors import IntentRecError, IntentRecWarning
from intentrec.intents.decision import LONGEST_STRETCH, Decider, Outcome
from intentrec.intents.reading import Reader
from intentrec.result import Result, restore
from intentrec.slots import SlotFiller
from intentrec.storage.artifact import Artifact
from intentrec.text import MAX_TEXT_LENGTH
from intentrec.turn import Turn


class Engine:
    """Never changes once built, so a reload swaps one reference."""

    def __init__(self, artifact: Artifact, encoder: Encoder, fingerprint: str) -> None:
        self.artifact, self.encoder, self.fingerprint = artifact, encoder, fingerprint
        self.slots = SlotFiller(artifact["slots"], encoder)
        self.reader = Reader(artifact, encoder, self.slots)
        self.decider = Decider(self.reader)
        self._tokens = encoder.first_only()

    def lean(self) -> "Engine":
        """The same answers in less memory, without the stored arrays. It cannot be exported."""
        lean = copy(self)
        lean.artifact = {name: section._replace(arrays={}) for name, section in self.artifact.items()}
        return lean

    def turn(
        self,
        threshold: float,
        thresholds: Mapping[str, float],
        only: object,
        expect: object,
        after: object,
        now: object,
        values: object,
    ) -> Turn:
        if now is not None and not (isinstance(now, datetime) and now.utcoffset() is not None):
            raise IntentRecError(
                f"now must be a datetime with a time zone, not {now!r}. "
                "Write datetime.now(ZoneInfo('Europe/Oslo')), for example."
            )
        intents = _names(only, "only", "intent", self.reader.intents)
        if not isinstance(values, Mapping | None):
            raise IntentRecError(
                f"values must be a dict of lists by entity, not {type(values).__name__}. "
                "Write {'room': ['snug']}, for example."
            )
        lists = self.slots.lists
        _names(values, "values", "entity", lists.entities)
        listed = tuple(lists.lexicon(*item) for item in values.items()) if values else ()
        if not isinstance(after, Result | None):
            after = restore(after, self.reader.intents, partial(self.slots.from_json, extra=listed))
        slots = _names(expect, "expect", "slot", self.slots.names)
        return Turn(threshold, thresholds, intents, slots, after, now, listed)

    def prepare(self, text: str) -> object:
        """Run the encoder ahead of a parse, which takes its features if what this gives is still kept.

        The encoder pushes all else out of the processor's cache, so several texts are best prepared together.
        """
        return self.encoder.hold(text) if len(text) <= LONGEST_STRETCH else None

    def parse(self, text: str, turn: Turn) -> Result:
        return (
            self.result(text, self.decider.find(text, turn), turn) if self.accepts(text) else unparsed(text)
        )

    def result(self, text: str, outcome: Outcome, turn: Turn, *, alone: bool = True) -> Result:
        """If the request is `alone` in the text, far values are taken where there are no near ones."""
        reading, (start, end) = outcome.reading, outcome.context
        decision = self.decider.decide(outcome, turn)
        if len(reading.text) == len(text):
            return self.slots.result(text, reading.features, decision, turn)
        if not self.slots.names:
            return decision.result(text, {}, [], [])
        near = text[start:end]
        features = reading.features if near == reading.text else self._tokens.encode(near)
        result = self.slots.result(near, features, decision, turn)
        lacking = result.missing or (not result.entities and self.slots.has(decision.intent))
        if alone and (lacking or turn.expect) and outcome.declined is None and near != text:
            return self.slots.result(text, self._tokens.encode(text), decision, turn)
        moved = [
            replace(match, start=match.start + start, end=match.end + start) for match in result.entities
        ]
        return replace(result, text=text, entities=moved)

    @staticmethod
    def accepts(text: object) -> bool:
        if not isinstance(text, str):
            raise IntentRecError(f"The text to parse must be a string, not {type(text).__name__}.")
        if len(text) > MAX_TEXT_LENGTH:
            # The message holds no length, since Python remembers each different warning for ever.
            message = f"A text of more than {MAX_TEXT_LENGTH:,} characters is not parsed; its intent is None."
            warnings.warn(message, IntentRecWarning, stacklevel=4)
        return len(text) <= MAX_TEXT_LENGTH


def unparsed(text: str) -> Result:
    """The result for a text that is not accepted."""
    return Result(text, None, 0.0, [], None, {}, [], [], "too_long")


def _names(given: object, option: str, kind: str, known: Collection[str]) -> tuple[str, ...] | None:
    if given is None:
        return None
    names = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    for name in names:
        if not isinstance(name, str) or name not in known:
            from difflib import get_close_matches

            close = get_close_matches(str(name)[:100], known, n=8, cutoff=0)
            hint = f"The closest are {', '.join(map(repr, close))}." if close else "It has none."
            raise IntentRecError(f"{option} names {name!r:.100}, which is no {kind} of this model. {hint}")
    return tuple(dict.fromkeys(map(str, names)))
