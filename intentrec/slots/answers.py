"""Reading a text as an answer: the slots that the bot asked for have first claim on its values."""

import math
from collections.abc import Collection, Sequence

from intentrec.lang.en import slots as english
from intentrec.slots import decoder
from intentrec.slots.decoder import Filler
from intentrec.slots.scored import ScoredText
from intentrec.slots.words import Words

# The least score of a bare answer that is no listed value, by whether it is a name or its slot is free.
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
    scored: ScoredText, asked: Sequence[int], filled: Collection[int], in_english: bool, guess: bool
) -> list[Filler]:
    """`asked` holds slots by priority. With `guess`, a bare phrase may be an unlisted value.

    A slot that is `filled` takes a new value only where that is clearly meant for it.
    """
    spans = _read(scored, asked, in_english, guess)
    while stray := {s.slot for s in spans if s.slot in filled and not _is_meant(scored, s, spans, asked)}:
        scored.close(stray)
        filled = set(filled) - stray
        spans = [span for span in _read(scored, asked, in_english, guess) if span.slot not in stray]
    return spans


def _is_meant(scored: ScoredText, span: Filler, spans: list[Filler], asked: Sequence[int]) -> bool:
    """Its own words name its slot, or it could be no part of the answer: "Friday", when asked for a size."""
    if scored.roles[asked[0]].prose:
        return False
    kind = scored.kind(span.slot)
    distinct = scored.is_sure(span) and not kind.pattern and kind.builtin != "number"
    answered = any(other.slot in asked for other in spans)
    return scored.is_announced(span) or (distinct and not (answered or scored.kind(asked[0]).open))


def _read(scored: ScoredText, asked: Sequence[int], in_english: bool, guess: bool) -> list[Filler]:
    first, stop = core(scored.words, in_english)
    whole = [span for span in scored.sure if first == stop or span.first <= first < stop <= span.stop]
    for slot in asked:
        for span in whole:
            if span.slot == slot and not scored.is_misplaced(span):
                return [span]
    spans = _claim(scored, _rejoined(scored, scored.decode(asked)), asked)
    phrase = scored.words.phrase(first, stop) if in_english else ""
    if first == stop or english.GIVING_UP.fullmatch(phrase):
        return [span for span in spans if scored.is_sure(span)]
    if guess and scored.roles[asked[0]].prose and (stop - first > 2 or not scored.is_ordinary(first, stop)):
        return _prose(scored, asked[0], first, stop, spans)
    if any(scored.is_sure(span) or scored.is_announced(span) for span in spans):
        return spans
    if in_english and _is_remark(scored, asked, first, stop):
        return []
    if not guess or len({span.slot for span in spans}) > 1 or english.CLAUSE.match(phrase):
        return spans
    return _bare(scored, asked, first, stop, spans) or spans


def _rejoined(scored: ScoredText, spans: list[Filler]) -> list[Filler]:
    """With no sentence round it, the tagger may take a strange name or an address for two."""
    joined: list[Filler] = []
    for span in spans:
        if joined and _are_one(scored, joined[-1], span):
            span = joined.pop()._replace(stop=span.stop)
        joined.append(span)
    return joined


def _are_one(scored: ScoredText, left: Filler, right: Filler) -> bool:
    role = scored.roles[right.slot]
    if role.many or role.kind != scored.roles[left.slot].kind or any(map(scored.is_sure, (left, right))):
        return False
    # A function word between them, such as "or" or "not", makes them two.
    between = range(left.stop, right.first)
    linked = any(scored.words.typed[at].isalpha() and scored.is_ordinary(at, at + 1) for at in between)
    return not between or (role.free and left.slot == right.slot and not linked)


def _prose(scored: ScoredText, slot: int, first: int, stop: int, spans: list[Filler]) -> list[Filler]:
    """Asked for a message, the user says nothing else, unless the words show otherwise."""
    own = [span for span in spans if span.slot == slot]
    sure = [span for span in spans if scored.is_sure(span) and (span.first <= first or stop <= span.stop)]
    other_words = stop - first - sum(span.stop - span.first for span in sure)
    if sure and (own or other_words <= len(sure)):
        return spans
    if own and own[0].first <= first + 1 and scored.is_announced(own[0]):
        return spans
    if not english.CORRECTION.search(scored.words.phrase(0, first)):
        first, stop = core(scored.words, in_english=False)
    return [Filler(first, stop, slot, 0)]


def _is_remark(scored: ScoredText, asked: Sequence[int], first: int, stop: int) -> bool:
    """A question or a statement that names nothing. Only a title can look like one."""
    typed, folded = scored.words.typed[first:stop], scored.words.folded[first:stop]
    if typed[1:] != folded[1:]:
        return False
    titled = any(scored.roles[slot].free for slot in asked)
    asks = english.QUESTION.match(scored.words.phrase(first, stop))
    return bool(asks) or not (titled or english.VERBS.isdisjoint(folded[1:-1]))


def _bare(
    scored: ScoredText, asked: Sequence[int], first: int, stop: int, spans: list[Filler]
) -> list[Filler]:
    """All of the answer, as one value of the first slot that it could be a value of."""
    tagged_whole = [span[:2] for span in spans] == [(first, stop)]
    # A text's first word has a capital anyway.
    named = stop > 1 and all(word.istitle() for word in scored.words.typed[first:stop])
    for slot in asked if not scored.is_ordinary(first, stop) else ():
        role, score = scored.roles[slot], decoder.score(scored.tagged, first, stop, slot)
        if tagged_whole:
            least = min(PLAUSIBLE[role.free or named], spans[0].score - _MARGIN)
        elif spans:
            # The tagger has picked out a part. That stands, unless the whole is nearly as good.
            near = -math.inf if role.free else max(span.score for span in spans) - _NEARLY
            least = math.inf if role.many else max(PLAUSIBLE[False], near)
        else:
            least = PLAUSIBLE[role.free or named]
        if scored.kind(slot).open and score > least:
            return [Filler(first, stop, slot, score)]
    return []


def _claim(scored: ScoredText, spans: list[Filler], asked: Sequence[int]) -> list[Filler]:
    """Hand each value whose own words name no role to the first slot asked for that can take it."""
    loose = [span for span in spans if not scored.is_announced(span)]
    taken = {span.slot for span in spans if span not in loose}
    claimed = {}
    for span in loose:
        kind = scored.roles[span.slot].kind
        rivals = {other.slot: other for other in scored.sure if (other.first, other.stop) == span[:2]}
        for slot in asked:
            role = scored.roles[slot]
            option = rivals.get(slot, span._replace(slot=slot) if role.kind == kind else None)
            if option and (role.many or slot not in taken) and _is_free_for(scored, option):
                claimed[span] = option
                taken.add(slot)
                break
    return [claimed.get(span, span) for span in spans]


def _is_free_for(scored: ScoredText, span: Filler) -> bool:
    return scored.may_fill(span) and not scored.is_misplaced(span)
