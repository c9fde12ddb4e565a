"""A text that answers or corrects the request of the turn before."""

import re
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from intentrec import builtin
from intentrec.encoder.network import Features
from intentrec.lang.en import slots as english
from intentrec.result import Decision, EntityMatch, Result
from intentrec.slots import answers, form, negation
from intentrec.slots.candidates import local_now
from intentrec.slots.extractor import Extractor
from intentrec.slots.schema import Role
from intentrec.slots.words import Words
from intentrec.turn import Turn

# The confidence from which a text is clearly a request of its own, whatever the threshold.
_CLEAR = 0.6
# The confidence from which that holds even if the text looks like a value.
_SURE = 0.85
_DAY_OF_MONTH = re.compile(r"\D{0,7}\d\d?\D{0,2}")


def may_be_bare(decision: Decision, intent: str) -> bool:
    """Whether the whole text could be a value for this intent, rather than a request."""
    found = decision.intent or decision.negated
    return found is None or decision.confidence < (_SURE if found == intent else _CLEAR)


def follow_up(
    extractor: Extractor, words: Words, features: Features, decision: Decision, turn: Turn
) -> Result | None:
    """The earlier request with this text merged in, or None if the text does not continue it."""
    earlier = turn.after
    if earlier is None or earlier.intent is None or earlier.intent not in extractor.schema.roles:
        return None
    intent, roles = earlier.intent, extractor.schema.roles[earlier.intent]
    if turn.only is not None and intent not in turn.only:
        return None
    phrase = words.phrase() if extractor.english else ""
    adds = bool(english.ADDITION.search(phrase))
    corrects = not adds and bool(english.CORRECTION.search(phrase))
    invited = corrects or bool(turn.expect or earlier.missing)
    own = (decision.intent or decision.negated) if decision.confidence >= _CLEAR else None
    asked = _priorities(words, roles, earlier, turn.expect, corrects)
    guess = invited and may_be_bare(decision, intent)
    given = {role.name: form.given(role, earlier) for role in roles if not role.many}
    answering = invited and not corrects
    filled = [name for name, values in given.items() if values and name not in asked] if answering else []
    found = extractor.read(
        words, features, intent, turn, asked, guess, negation.IN_FOLLOW_UP, filled, invited
    )
    matches = [_unnegate(match, words, roles, earlier) for match in found.matches]
    matches = [_completed(match, given.get(match.slot), extractor.schema.language, turn) for match in matches]
    rest = _other_words(words, matches, roles, extractor.english)
    listed = any(extractor.listed(match, intent, turn) for match in matches)
    limited = [name for name in found.limited if invited and name in asked]

    if decision.intent == intent and not matches and _goes_on(phrase):
        continues = True
    elif limited and not matches:
        continues = own in (None, intent) or decision.confidence < _SURE
    elif own not in (None, intent):
        # Unlisted words are weak evidence: a slot that takes any would swallow "cancel my order".
        continues = bool(matches) and not rest and (listed or decision.confidence < _SURE)
    elif matches and not rest:
        continues = True
    elif own is None:
        # A question that the bot has no intent for may hold a value, but answers nothing.
        asks = not corrects and english.QUESTION.match(phrase)
        continues = bool(matches) and not asks and (invited or (listed and (adds or rest == 1)))
    else:
        continues = decision.intent == intent and (
            bool(earlier.missing) or (bool(matches) and (invited or adds))
        )
    if not continues:
        return None
    slots, missing = form.fill(roles, matches, found.unlisted, limited, earlier, afresh=corrects)
    confidence = max(earlier.confidence, dict(decision.ranking).get(intent, 0.0))
    others = [(name, min(score, confidence)) for name, score in decision.ranking if name != intent]
    return Result(
        words.text, intent, confidence, [(intent, confidence), *others], None, slots, matches, missing
    )


def _priorities(
    words: Words, roles: list[Role], earlier: Result, expect: tuple[str, ...] | None, corrects: bool
) -> list[str]:
    """The slots in the order in which they claim a value. A correction is about what was said last."""
    named = [role.name for role in roles if role.name.lower() in words.folded] if corrects else []
    recent = [match.slot for match in reversed(earlier.entities)]
    if corrects:
        order = [*named, *(expect or ()), *recent, *earlier.slots, *earlier.missing]
    else:
        order = [*(earlier.missing if expect is None else expect)] or recent
    return list(dict.fromkeys(order))


def _goes_on(phrase: str) -> bool:
    pointing = english.POINTING.search(phrase[-200:]) and not english.QUESTION.match(phrase)
    return bool(pointing or english.AGREEMENT.match(phrase))


def _completed(match: EntityMatch, given: list[Any] | None, language: str, turn: Turn) -> EntityMatch:
    """A new time keeps the day that was given before, and a new day keeps the time and the month."""
    if not (given and isinstance(old := given[0], date) and isinstance(new := match.value, date)):
        return match
    now = turn.now or local_now()
    if not isinstance(new, datetime):
        month = datetime(old.year, old.month, 1, tzinfo=now.tzinfo)
        if month > now and _DAY_OF_MONTH.fullmatch(match.text):
            again = builtin.find("date", match.text, language=language, now=month, expected=True)
            new = again[0].value if again else new
        if isinstance(old, datetime):
            new = datetime.combine(new, old.time(), now.tzinfo)
    # "In two hours" settles the day too.
    elif not any(builtin.find(kind, match.text, language=language, now=now) for kind in ("date", "duration")):
        new = datetime.combine(old, new.timetz())
    return replace(match, value=new)


def _unnegate(match: EntityMatch, words: Words, roles: list[Role], earlier: Result) -> EntityMatch:
    """After Porto, "no Oslo" is a correction that lacks its comma."""
    if not match.negated or words.folded[0] != english.NO or words.covering(match.start, match.end)[0] != 1:
        return match
    single = any(role.name == match.slot and not role.many for role in roles)
    return replace(match, negated=not single or earlier.slots.get(match.slot, match.value) == match.value)


def _other_words(words: Words, matches: list[EntityMatch], roles: list[Role], in_english: bool) -> int:
    """How many words, besides the values and what links them, could make the text a request."""
    rest = set(range(*answers.core(words, in_english)))
    for match in matches:
        first, stop = words.covering(match.start, match.end)
        # With no list of a language's prepositions, the word before a value is taken for one.
        rest.difference_update(range(first - (not in_english), stop))
    idle = {role.name.lower() for role in roles} | (english.LINKING_WORDS if in_english else set())
    return sum(words.folded[at].isalnum() and words.folded[at] not in idle for at in rest)
