"""Reading a text as an answer: the slots that the bot asked for have first claim on its values."""

import math
from collections.abc import Collection, Sequence

from intentrec.slots import decoder, english
from intentrec.slots.decoder import Span
from intentrec.slots.reading import Reading
from intentrec.slots.words import Words

# The least score of a bare answer that is no listed value, by whether its slot is free.
PLAUSIBLE = {False: -5.0, True: -11.0}
_NEARLY = 5.0
_MARGIN = 12.0  # by which another slot must fit better to keep an answer from the one asked for


def core(words: Words, in_english: bool) -> tuple[int, int]:
    """The span that is left without "it's", "please" and the signs at both ends."""
    first, stop = 0, len(words)
    if in_english:
        lead_in = english.LEAD_IN.match(words.phrase())
        first = lead_in[0].count(" ") if lead_in else 0
        lead_out = english.LEAD_OUT.search(words.phrase(max(first, stop - 12)))
        stop -= lead_out[0].count(" ") if lead_out else 0
    emoji = set(words.emoji())
    while first < stop and (words.folded[first] in '.,;:!?¿¡"“”«»' or first in emoji):
        first += 1
    while first < stop and (words.folded[stop - 1] in '.,;:!?"“”«»。、' or stop - 1 in emoji):
        stop -= 1
    return first, stop


def read(
    reading: Reading, asked: Sequence[int], filled: Collection[int], in_english: bool, guess: bool
) -> list[Span]:
    """`asked` holds slots by priority. With `guess`, a bare phrase may be an unlisted value.

    A slot that is `filled` takes a new value only where that is clearly meant for it.
    """
    spans = _read(reading, asked, in_english, guess)
    while stray := {s.slot for s in spans if s.slot in filled and not _is_meant(reading, s, spans, asked)}:
        reading.close(stray)
        filled = set(filled) - stray
        spans = [span for span in _read(reading, asked, in_english, guess) if span.slot not in stray]
    return spans


def _is_meant(reading: Reading, span: Span, spans: list[Span], asked: Sequence[int]) -> bool:
    """Its own words name its slot, or it could be no part of the answer: "Friday", when asked for a size."""
    if reading.roles[asked[0]].prose:
        return False
    kind = reading.kind(span.slot)
    distinct = reading.is_firm(span) and not kind.pattern and kind.builtin != "number"
    answered = any(other.slot in asked for other in spans)
    return reading.is_announced(span) or (distinct and not (answered or reading.kind(asked[0]).open))


def _read(reading: Reading, asked: Sequence[int], in_english: bool, guess: bool) -> list[Span]:
    first, stop = core(reading.words, in_english)
    whole = [span for span in reading.firm if first == stop or span.first <= first < stop <= span.stop]
    for slot in asked:
        for span in whole:
            if span.slot == slot and not reading.is_misplaced(span):
                return [span]
    spans = _claim(reading, _rejoined(reading, reading.decode(asked)), asked)
    phrase = reading.words.phrase(first, stop) if in_english else ""
    if first == stop or english.GIVING_UP.fullmatch(phrase):
        return [span for span in spans if reading.is_firm(span)]
    if guess and reading.roles[asked[0]].prose and (stop - first > 2 or not reading.is_ordinary(first, stop)):
        return _prose(reading, asked[0], first, stop, spans)
    if any(reading.is_firm(span) or reading.is_announced(span) for span in spans):
        return spans
    if in_english and _is_remark(reading, asked, first, stop):
        return []
    if not guess or len({span.slot for span in spans}) > 1 or english.CLAUSE.match(phrase):
        return spans
    return _bare(reading, asked, first, stop, spans) or spans


def _rejoined(reading: Reading, spans: list[Span]) -> list[Span]:
    """With no sentence round it, the tagger may take a strange name or an address for two."""
    joined: list[Span] = []
    for span in spans:
        if joined and _are_one(reading, joined[-1], span):
            span = joined.pop()._replace(stop=span.stop)
        joined.append(span)
    return joined


def _are_one(reading: Reading, left: Span, right: Span) -> bool:
    role = reading.roles[right.slot]
    if role.many or role.kind != reading.roles[left.slot].kind or any(map(reading.is_firm, (left, right))):
        return False
    # A function word between them, such as "or" or "not", makes them two.
    between = range(left.stop, right.first)
    linked = any(reading.words.typed[at].isalpha() and reading.is_ordinary(at, at + 1) for at in between)
    return not between or (role.free and left.slot == right.slot and not linked)


def _prose(reading: Reading, slot: int, first: int, stop: int, spans: list[Span]) -> list[Span]:
    """Asked for a message, the user says nothing else, unless the words show otherwise."""
    own = [span for span in spans if span.slot == slot]
    firm = [span for span in spans if reading.is_firm(span) and (span.first <= first or stop <= span.stop)]
    other_words = stop - first - sum(span.stop - span.first for span in firm)
    if firm and (own or other_words <= len(firm)):
        return spans
    if own and own[0].first <= first + 1 and reading.is_announced(own[0]):
        return spans
    if not english.CORRECTION.search(reading.words.phrase(0, first)):
        first, stop = core(reading.words, in_english=False)
    return [Span(first, stop, slot, 0)]


def _is_remark(reading: Reading, asked: Sequence[int], first: int, stop: int) -> bool:
    """A question or a statement that names nothing. Only a title can look like one."""
    typed, folded = reading.words.typed[first:stop], reading.words.folded[first:stop]
    if typed[1:] != folded[1:]:
        return False
    titled = any(reading.roles[slot].free for slot in asked)
    asks = english.QUESTION.match(reading.words.phrase(first, stop))
    return bool(asks) or not (titled or english.VERBS.isdisjoint(folded[1:-1]))


def _bare(reading: Reading, asked: Sequence[int], first: int, stop: int, spans: list[Span]) -> list[Span]:
    """All of the answer, as one value of the first slot that it could be a value of."""
    tagged_whole = [span[:2] for span in spans] == [(first, stop)]
    for slot in asked if not reading.is_ordinary(first, stop) else ():
        role, score = reading.roles[slot], decoder.score(reading.tagged, first, stop, slot)
        if tagged_whole:
            least = min(PLAUSIBLE[role.free], spans[0].score - _MARGIN)
        elif spans:
            # The tagger has picked out a part. That stands, unless the whole is nearly as good.
            near = -math.inf if role.free else max(span.score for span in spans) - _NEARLY
            least = math.inf if role.many else max(PLAUSIBLE[False], near)
        else:
            least = PLAUSIBLE[role.free]
        if reading.kind(slot).open and score > least:
            return [Span(first, stop, slot, score)]
    return []


def _claim(reading: Reading, spans: list[Span], asked: Sequence[int]) -> list[Span]:
    """Hand each value whose own words name no role to the first slot asked for that can take it."""
    loose = [span for span in spans if not reading.is_announced(span)]
    taken = {span.slot for span in spans if span not in loose}
    claimed = {}
    for span in loose:
        kind = reading.roles[span.slot].kind
        rivals = {other.slot: other for other in reading.firm if (other.first, other.stop) == span[:2]}
        for slot in asked:
            role = reading.roles[slot]
            option = rivals.get(slot, span._replace(slot=slot) if role.kind == kind else None)
            if option and (role.many or slot not in taken) and not reading.is_misplaced(option):
                claimed[span] = option
                taken.add(slot)
                break
    return [claimed.get(span, span) for span in spans]
