"""A text that answers or corrects the request of the turn before."""

from dataclasses import replace

from intentrec.encoder.network import Features
from intentrec.result import Decision, EntityMatch, Result
from intentrec.runtime.slots import answers, english, form, negation
from intentrec.runtime.slots.reader import Reader
from intentrec.runtime.slots.schema import Role
from intentrec.runtime.slots.words import Words
from intentrec.runtime.turn import Turn

# The confidence from which a text is clearly a request of its own, whatever the threshold.
CLEAR = 0.6
_SURE = 0.85


def follow_up(
    reader: Reader, words: Words, features: Features, decision: Decision, turn: Turn
) -> Result | None:
    """The earlier request with this text merged in, or None if the text does not continue it."""
    earlier = turn.after
    if earlier is None or earlier.intent is None or earlier.intent not in reader.schema.roles:
        return None
    intent, roles = earlier.intent, reader.schema.roles[earlier.intent]
    if turn.only is not None and intent not in turn.only:
        return None
    phrase = words.phrase() if reader.english else ""
    corrects = bool(english.CORRECTION.search(phrase)) and not english.ADDITION.search(phrase)
    own = (decision.intent or decision.negated) if decision.confidence >= CLEAR else None
    asked = _priorities(words, roles, earlier, turn.expect, corrects)
    guess = own in (None, intent) and (corrects or bool(turn.expect or earlier.missing))
    matches = reader.read(words, features, intent, turn.now, asked, guess, negation.IN_FOLLOW_UP)
    matches = [_unnegate(match, words, roles, earlier) for match in matches]

    # A slot that takes any words would swallow "cancel my order".
    if (
        own not in (None, intent)
        and decision.confidence >= _SURE
        and not any(reader.listed(m, intent) for m in matches)
    ):
        return None
    if not _only_values(words, matches, roles, reader.english):
        if own is None:
            continues = (
                any(reader.listed(match, intent) for match in matches) or corrects or bool(earlier.missing)
            )
            continues = continues and bool(matches) and not _asks(words, reader.english, corrects)
        else:
            amends = bool(matches) and (corrects or bool(english.ADDITION.search(phrase)))
            continues = own == decision.intent == intent and (amends or bool(earlier.missing))
        if not continues:
            return None
    slots, missing = form.fill(roles, matches, earlier, replace=corrects)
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


def _unnegate(match: EntityMatch, words: Words, roles: list[Role], earlier: Result) -> EntityMatch:
    """ "No Oslo", after Porto, is a correction that lacks its comma."""
    if not match.negated or words.folded[0] != "no" or words.covering(match.start, match.end)[0] != 1:
        return match
    single = any(role.name == match.slot and not role.many for role in roles)
    return replace(match, negated=not single or earlier.slots.get(match.slot, match.value) == match.value)


def _only_values(words: Words, matches: list[EntityMatch], roles: list[Role], in_english: bool) -> bool:
    """Whether the text has values, and nothing else that could make it a request."""
    rest = set(range(*answers.core(words, in_english)))
    for match in matches:
        first, stop = words.covering(match.start, match.end)
        rest.difference_update(range(first - (not in_english), stop))
    idle = {role.name.lower() for role in roles} | (english.LINKING_WORDS if in_english else set())
    return bool(matches) and all(words.folded[at] in idle or not words.folded[at].isalnum() for at in rest)


def _asks(words: Words, in_english: bool, corrects: bool) -> bool:
    """A question that the bot has no intent for may hold a value, but answers nothing."""
    return in_english and not corrects and english.QUESTION.match(words.phrase()) is not None
