"""Whether the speaker turns the intent down, and what they ask for instead."""

import re
from typing import NamedTuple

from intentrec.english import cues, mood
from intentrec.runtime import polarity
from intentrec.runtime.artifact import Section
from intentrec.runtime.decision import Decider, Reading
from intentrec.runtime.slots import SlotFiller
from intentrec.runtime.turn import Turn
from intentrec.text import blank

# The negation model's score must pass these. A refusal speaks for itself; a plain "not" is common in requests.
_REFUSAL, _DENIAL, _OPPOSITE, _AFFIRMATION = 0.5, 0.6, 0.6, 0.6
_NEGATIVE_INTENT = 0.25

_BREAK = re.compile(
    r"[;!?]|[,.:](?!\d)|\s[-–—]+\s|\b(?:but|just|so|because|since|instead|(?<!d )(?<!d like )rather"
    r"|and(?=\s+(?:i|then|please|do|don|dont|no)\b))\b|(?<=\s)(?=i\s+(?:only|just|want|need|would|can)\b|i['’]d\s)",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"\b(?:no|nope|nah|please|pls|thanks|thank\s+you|ok|okay|oh|hi|hey|hello|actually|wait|sorry|well|um|but|so|and"
    r"|just|instead|now|yet|though|after\s+all|never\s?mind|i(?:['’]ve|\s+have)?\s+changed\s+my\s+mind)\b|\W",
    re.IGNORECASE,
)
_ENDED = re.compile(r"\b(?:any\s?more|any\s+longer|no\s+longer|after\s+all)\b", re.IGNORECASE)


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
        if refusals := self._refusals(whole, turn):
            return self._refused(whole, refusals, turn)
        if self._denies(whole, turn):
            return Outcome(whole, False, whole)
        return Outcome(whole, True, None)

    def _refusals(self, whole: Reading, turn: Turn) -> list[cues.Cue]:
        """The cues that are not part of a slot's value, nor aimed at one ("I don't want onions on it")."""
        found = cues.declines(whole.text)
        if not found:
            return []
        matches = self._slots.entities(whole.text, whole.features, self._decider.names[whole.top], turn)

        def belongs_to_value(cue: cues.Cue) -> bool:
            for match in matches:
                if match.start <= cue.start < match.end and whole.text[: match.start].strip():
                    return True
                aimed = match.negated and re.fullmatch(r"\s+(any\s+)?", whole.text[cue.end : match.start])
                if aimed and re.match(r"\s+(on|in|with)\b", whole.text[match.end :]):
                    return True
                if aimed and _FILLER.sub("", blank(whole.text, [_clause(whole.text, cue)])):
                    return True
            return False

        return [cue for cue in found if not belongs_to_value(cue)]

    def _refused(self, whole: Reading, refusals: list[cues.Cue], turn: Turn) -> Outcome:
        text, read = whole.text, self._decider.read
        clauses = [_clause(text, cue) for cue in refusals]
        cue, (start, end) = refusals[0], clauses[0]
        # "don't turn on the lights" is nearer to lights_off than to the request that it declines.
        before = (
            [(0, cue.end)] if _FILLER.sub("", text[cue.end : end]) else [(0, start), (cue.start, cue.end)]
        )
        declined = read(blank(text, [*before, (end, len(text))]), turn)
        if self._says_it_by_refusing(whole, declined, cue):
            return Outcome(whole, True, None)
        remainder = blank(text, clauses)
        if _FILLER.sub("", remainder):
            rest = read(remainder, turn)
            if rest.logit > 0 and not self._denies(rest, turn):
                if rest.top != declined.top and declined.logit > 0:
                    return (
                        Outcome(rest, True, declined)
                        if _asks(remainder, text, start)
                        else Outcome(whole, False, declined)
                    )
                if rest.top != declined.top or self._corrects(rest, declined, turn):
                    return Outcome(rest, True, None)
        best = declined if declined.logit > min(whole.logit, 0) else whole
        return Outcome(best._replace(text=text, features=whole.features), False, best)

    def _says_it_by_refusing(self, whole: Reading, declined: Reading, cue: cues.Cue) -> bool:
        """Some intents are refusals: "I don't want these emails" is the way to unsubscribe."""
        cue_matters = whole.logit > float(declined.logits[whole.top]) + 1
        if self._polarity.declines_by_nature[whole.top]:
            return cue_matters or self._polarity.score(whole.text, whole.features, whole.top) < _REFUSAL - 0.2
        if self._polarity.negative_share[whole.top] >= _NEGATIVE_INTENT:
            return cue_matters and declined.logit < 0
        return cue_matters and not cue.takes_verb and _ENDED.search(whole.text) is not None

    def _corrects(self, rest: Reading, declined: Reading, turn: Turn) -> bool:
        """Whether the rest of the text asks for the very intent that a part seems to decline."""
        name = self._decider.names[rest.top]
        values = (self._slots.entities(part.text, part.features, name, turn) for part in (rest, declined))
        return declined.logit < 0 or rest.logit > declined.logit + 2 or all(values)

    def _denies(self, reading: Reading, turn: Turn) -> bool:
        """Whether the text states the opposite of what the intent's examples state."""
        text, intent = reading.text, reading.top
        if reading.declared:
            return False
        if negatives := cues.negatives(text):
            bar = _DENIAL
        elif self._polarity.opposites[intent] and polarity.words(text) & self._polarity.opposites[intent]:
            bar = _OPPOSITE
        elif self._polarity.negative_share[intent] >= _NEGATIVE_INTENT:
            bar = _AFFIRMATION
        else:
            return False
        if self._polarity.score(text, reading.features, intent) < bar:
            return False
        matches = (
            self._slots.entities(text, reading.features, self._decider.names[intent], turn)
            if negatives
            else []
        )
        return not any(match.negated or match.start <= negatives[0][0] < match.end for match in matches)


def _clause(text: str, cue: cues.Cue) -> tuple[int, int]:
    """The clause that holds the cue."""
    starts = [found.end() for found in _BREAK.finditer(text, 0, cue.start)]
    end = _BREAK.search(text, min(cue.end + 2, len(text)) if cue.takes_verb else cue.end)
    return starts[-1] if starts else 0, end.start() if end else len(text)


def _asks(remainder: str, text: str, start: int) -> bool:
    return not mood.is_statement(_FILLER.sub(lambda m: m[0] if m[0] in "?'’" else " ", remainder))
