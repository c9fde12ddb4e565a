"""Whether the speaker turns the intent down, and what they ask for instead.

Cue words say where to look, and the negation model judges. Only a text with a cue is read a second time.
"""

import re
from typing import NamedTuple

from intentrec.english import clauses, cues, mood, rewrites
from intentrec.intents import polarity
from intentrec.intents.decision import Decider, Reading
from intentrec.result import EntityMatch
from intentrec.slots import SlotFiller
from intentrec.storage.artifact import Section
from intentrec.text import blank
from intentrec.turn import Turn

# Bars for the negation model's score. A refusal speaks for itself; a plain "not" is common in requests.
_REFUSAL, _DENIAL, _OPPOSITE = 0.3, 0.4, 0.3
# How far the score moves for each unit of log-odds that the intent owes to the negative word, and at most.
_PER_GAIN, _MOST_GAIN = 0.3, 1.5
_MOOT_GAIN = 1.0
_VAGUE = -6.0
_MOST_REFUSALS = 8

_ENDED = r"(?i)\b(?:any\s?more|any\s+longer|no\s+longer|after\s+all|never\s?mind|forget\s+about)\b"


class Outcome(NamedTuple):
    reading: Reading  # what the answer rests on; words that do not count are blanked out of its text
    wanted: bool
    declined: Reading | None


class Decliner:
    def __init__(self, section: Section, decider: Decider, slots: SlotFiller) -> None:
        self._polarity, self._decider, self._slots = polarity.Polarity(section), decider, slots

    def resolve(self, whole: Reading, turn: Turn) -> Outcome:
        if whole.declared:
            return Outcome(whole, True, None)
        if refusals := cues.declines(whole.text)[:_MOST_REFUSALS]:
            values = self._values(whole, turn)
            if refusals := [
                cue for cue in refusals if not any(_is_about(v, cue, whole.text) for v in values)
            ]:
                return self._refused(whole, refusals, turn)
        elif self._denies(whole, turn):
            return Outcome(whole, False, whole)
        return Outcome(whole, True, None)

    def _refused(self, whole: Reading, refusals: list[cues.Cue], turn: Turn) -> Outcome:
        text, cue = whole.text, refusals[0]
        # A verb follows such a cue, even if it is "just" or "so".
        spans = [clauses.around(text, cue.start, cue.end + 2 * cue.takes_verb) for cue in refusals]
        start, end = spans[0]
        # The cue is left out: "don't turn on the lights" is nearer to lights_off than to lights_on.
        passive = text[: cue.end].lower().endswith(" be") or not clauses.substance(text[cue.end : end])
        skipped = (cue.start if passive else 0, cue.end)
        declined = self._decider.read(blank(text, [(0, start), skipped, (end, len(text))]), turn)
        if clauses.is_vague(declined.text):
            declined = declined._replace(logits=declined.logits.clip(max=_VAGUE))
        remainder = blank(text, spans)
        if self._says_it_by_refusing(whole, declined, cue):
            return Outcome(whole, True, None)
        if said := clauses.substance(remainder):
            rest = self._decider.read(remainder, turn)
            if rest.logit > 0 and not self._denies(rest, turn):
                if declined.logit < 0:
                    # "Found it, no need to worry" asks for nothing. "I lost it and don't want fraud" does.
                    wanted = _asks(remainder) or not cue.needless
                    return Outcome(rest, wanted, _other(declined, rest) if wanted else rest)
                if rest.top != declined.top and not mood.is_statement(said):
                    return Outcome(rest, True, declined)
                if rest.top == declined.top and self._corrects(rest, declined, turn):
                    return Outcome(rest, True, None)
        best = declined if declined.logit > min(whole.logit, 0) else whole
        return Outcome(best._replace(text=text, features=whole.features), False, best)

    def _says_it_by_refusing(self, whole: Reading, declined: Reading, cue: cues.Cue) -> bool:
        """Some intents are refusals: "I don't want these emails" is the way to unsubscribe."""
        habits = self._polarity.habits[whole.top]
        cue_matters = whole.logit > float(declined.logits[whole.top]) + 1
        # "I don't want my order cancelled" is close to "I don't want my order", and means the opposite.
        if habits.declines and (declined.logit < 0 or not re.search(r"(?i)\wed\W*$", declined.text)):
            score = self._polarity.score(whole.text, whole.features, whole.top)
            return score < (1 - _REFUSAL if cue_matters else _REFUSAL)
        if habits.negative and cue_matters and declined.logit < 0 and not cue.needless:
            return True
        return cue_matters and not cue.takes_verb and re.search(_ENDED, whole.text) is not None

    def _corrects(self, rest: Reading, declined: Reading, turn: Turn) -> bool:
        """Whether the rest of the text asks for the very intent that a part seems to decline."""
        if self._values(rest, turn) and self._values(declined, turn):
            return True
        return rest.logit > declined.logit + 2 and _asks(rest.text)

    def _denies(self, reading: Reading, turn: Turn) -> bool:
        """Whether the text states the opposite of what the intent's examples state."""
        text, habits = reading.text, self._polarity.habits[reading.top]
        if reading.declared:
            return False
        if cues.negatives(text):
            denials = cues.denials(text)
            return bool(denials) and self._is_denial(reading, denials[0], turn)
        if habits.requests and (moot := cues.moot(text)):
            return not _asks(text) and self._gain(reading, blank(text, [moot]), turn) < _MOOT_GAIN
        if cues.claims_to_know(text):
            return (habits.requests or habits.troubled) and "?" not in text and len(clauses.split(text)) == 1
        if not (habits.opposites or habits.troubled):
            return False
        said = polarity.words(text)
        reversed_word = not said.isdisjoint(habits.opposites)
        if reversed_word or (
            habits.troubled and (not said.isdisjoint(habits.denied) or cues.all_is_well(text))
        ):
            possible = not cues.hints_at_trouble(text) and not _asks(text)
            return possible and self._polarity.score(text, reading.features, reading.top) > _OPPOSITE
        return False

    def _is_denial(self, reading: Reading, negative: tuple[int, int], turn: Turn) -> bool:
        score = self._polarity.score(reading.text, reading.features, reading.top)
        if score + _PER_GAIN * _MOST_GAIN < _DENIAL:
            return False
        if any(
            match.negated or match.start <= negative[0] < match.end for match in self._values(reading, turn)
        ):
            return False
        gain = max(self._gain(reading, rewrites.affirmed(reading.text), turn), -_MOST_GAIN)
        return score - _PER_GAIN * gain > _DENIAL and not self._asks_apart(reading, negative, turn)

    def _gain(self, reading: Reading, without_cue: str, turn: Turn) -> float:
        """The log-odds that the intent owes to the cue. "Not working" owes them to "not"."""
        return reading.logit - float(self._decider.read(without_cue, turn).logits[reading.top])

    def _asks_apart(self, reading: Reading, cue: tuple[int, int], turn: Turn) -> bool:
        """Whether another clause than the cue's asks for the intent: "it hasn't come, cancel it"."""
        remainder = blank(reading.text, [clauses.around(reading.text, *cue)])
        return _asks(remainder) and self._gain(reading, remainder, turn) < max(reading.logit, 1)

    def _values(self, reading: Reading, turn: Turn) -> list[EntityMatch]:
        return self._slots.entities(reading.text, reading.features, self._decider.names[reading.top], turn)


def _other(declined: Reading, rest: Reading) -> Reading | None:
    return declined if declined.top != rest.top else None


def _asks(text: str) -> bool:
    return "?" in text or any(map(mood.is_request, clauses.split(text)))


def _is_about(value: EntityMatch, cue: cues.Cue, text: str) -> bool:
    """Whether the cue is part of a slot's value, or aimed at one: "I don't want onions on it"."""
    if value.start <= cue.start < value.end:
        return bool(clauses.substance(text[: value.start])) and not mood.has_subject(
            text.lstrip()[: cue.start]
        )
    if not (value.negated and re.fullmatch(r"\s+(any\s+)?", text[cue.end : value.start])):
        return False
    if text[cue.start : cue.end].lower() == "no":
        return True
    others = blank(text, [clauses.around(text, cue.start, cue.end)])
    return bool(re.match(r"\s+(on|in|with)\b", text[value.end :]) or clauses.substance(others))
