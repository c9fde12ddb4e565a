"""A trained model: text in, result out."""

import warnings
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime

from intentrec.encoder.network import Encoder
from intentrec.errors import IntentRecError, IntentRecWarning
from intentrec.intents.decision import Decider, Reading
from intentrec.intents.declining import Decliner, Outcome
from intentrec.result import Result
from intentrec.slots import SlotFiller
from intentrec.storage.artifact import Artifact
from intentrec.text import MAX_TEXT_LENGTH
from intentrec.turn import Turn


class Engine:
    """Never changes once built, so a reload swaps one reference."""

    def __init__(self, artifact: Artifact, encoder: Encoder, fingerprint: str) -> None:
        self.artifact, self.encoder, self.fingerprint = artifact, encoder, fingerprint
        self.slots = SlotFiller(artifact["slots"], encoder)
        self.decider = Decider(artifact, encoder, self.slots)
        self._decliner = (
            Decliner(artifact["negation"], self.decider, self.slots) if "negation" in artifact else None
        )

    def turn(self, threshold: float, only: object, expect: object, after: object, now: object) -> Turn:
        if after is not None and not isinstance(after, Result):
            raise IntentRecError(f"after must be the Result of the turn before, not {type(after).__name__}.")
        if now is not None and not (isinstance(now, datetime) and now.utcoffset() is not None):
            raise IntentRecError(
                f"now must be a datetime with a time zone, not {now!r}. "
                "Write datetime.now(ZoneInfo('Europe/Oslo')), for example."
            )
        intents = _names(only, "only", "intent", self.decider.intents)
        return Turn(threshold, intents, _names(expect, "expect", "slot", self.slots.names), after, now)

    def parse(self, text: str, turn: Turn) -> Result:
        if not self.accepts(text):
            return unparsed(text)
        return self.result(text, self.resolve(self.decider.read(text, turn), turn), turn)

    def resolve(self, reading: Reading, turn: Turn) -> Outcome:
        return self._decliner.resolve(reading, turn) if self._decliner else Outcome(reading, True, None)

    def result(self, text: str, outcome: Outcome, turn: Turn) -> Result:
        """The result for `text`, of which the outcome may have read only a part."""
        reading = outcome.reading
        decision = self.decider.decide(reading, turn)
        if outcome.declined is not None:
            # Naming what was declined does no harm, and a refusal is often terse: "don't book it".
            negated = self.decider.decide(
                outcome.declined, turn._replace(threshold=turn.threshold / 3)
            ).intent
            decision = decision._replace(intent=decision.intent if outcome.wanted else None, negated=negated)
        result = self.slots.result(reading.text, reading.features, decision, turn)
        return result if reading.text is text else replace(result, text=text)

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
    return Result(text, None, 0.0, [], None, {}, [], [])


def _names(given: object, option: str, kind: str, known: Collection[str]) -> tuple[str, ...] | None:
    if given is None:
        return None
    names = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    for name in names:
        if not isinstance(name, str) or name not in known:
            from difflib import get_close_matches

            close = get_close_matches(str(name)[:100], known, n=8, cutoff=0)
            hint = f"The closest are {', '.join(map(repr, close))}." if close else f"It has no {kind}s."
            raise IntentRecError(f"{option} names {name!r:.100}, which is no {kind} of this model. {hint}")
    return tuple(dict.fromkeys(map(str, names)))
