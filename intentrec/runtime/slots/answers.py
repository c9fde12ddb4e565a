"""Reading a text as an answer: the slots that the bot asked for have first claim on its values."""

from collections.abc import Sequence

from intentrec.runtime.slots import decoder, english
from intentrec.runtime.slots.decoder import Span
from intentrec.runtime.slots.reading import CERTAIN, Reading
from intentrec.runtime.slots.schema import Kind
from intentrec.runtime.slots.words import Words

# The least score a word for a bare answer that is no listed value.
PLAUSIBLE = -4.0


def core(words: Words, in_english: bool) -> tuple[int, int]:
    """The span that is left without "it's", "please" and the signs at both ends."""
    first, stop = 0, len(words)
    if in_english:
        lead_in = english.LEAD_IN.match(words.phrase())
        first = lead_in[0].count(" ") if lead_in else 0
        lead_out = english.LEAD_OUT.search(words.phrase(max(first, stop - 12)))
        stop -= lead_out[0].count(" ") if lead_out else 0
    while first < stop and words.folded[first] in '.,;:!?¿¡"“”«»':
        first += 1
    while first < stop and words.folded[stop - 1] in '.,;:!?"“”«»。、':
        stop -= 1
    return first, stop


def read(
    reading: Reading, asked: Sequence[int], kinds: list[Kind], in_english: bool, guess: bool
) -> list[Span]:
    """`asked` holds slots by priority. With `guess`, a bare phrase may be an unlisted value."""
    first, stop = core(reading.words, in_english)
    whole = [span for span in reading.firm if span.first <= first and stop <= span.stop]
    for slot in asked:
        for span in whole:
            if span.slot == slot and not _cued(reading, span, asked):
                return [span._replace(score=CERTAIN)]
    spans = _claim(reading, reading.decode(asked), asked)
    if not guess or first == stop or any(map(reading.is_firm, spans)) or len(spans) > 1:
        return spans
    if spans and (spans[0].slot not in asked or _cued(reading, spans[0], asked) is not None):
        return spans
    if reading.is_ordinary(first, stop) or (in_english and _no_answer(reading.words, first, stop)):
        return spans
    for slot in [spans[0].slot] if spans else asked:
        if kinds[reading.roles[slot].kind].open:
            score = decoder.score(reading.tagged, first, stop, slot)
            if score > PLAUSIBLE * (1 if spans else min(stop - first, 2)):
                return [Span(first, stop, slot, score)]
    return spans


def _no_answer(words: Words, first: int, stop: int) -> bool:
    return english.NO_ANSWER.match(words.phrase(first, stop)) is not None


def _cued(reading: Reading, span: Span, asked: Sequence[int]) -> bool | None:
    """Whether the word before the span is a cue of another slot only (True), of its own (False), or of none."""
    words = reading.words
    if not span.first or english.CHANGE_TO.search(words.phrase(max(0, span.first - 5), span.first)):
        return None
    word = words.folded[span.first - 1]
    if word in reading.roles[span.slot].cues:
        return False
    kind = reading.roles[span.slot].kind
    return any(word in role.cues for role in reading.roles if role.kind == kind) or None


def _claim(reading: Reading, spans: list[Span], asked: Sequence[int]) -> list[Span]:
    """Hand each value whose own words name no role to the first slot asked for that can take it."""
    loose = [span for span in spans if _cued(reading, span, asked) is not False]
    taken = {span.slot for span in spans if span not in loose}
    claimed = {}
    for span in loose:
        kind = reading.roles[span.slot].kind
        rivals = {other.slot: other for other in reading.firm if (other.first, other.stop) == span[:2]}
        for slot in asked:
            role = reading.roles[slot]
            option = rivals.get(slot, span._replace(slot=slot) if role.kind == kind else None)
            if option and (role.many or slot not in taken) and not _cued(reading, option, asked):
                claimed[span] = option
                taken.add(slot)
                break
    return [claimed.get(span, span) for span in spans]
