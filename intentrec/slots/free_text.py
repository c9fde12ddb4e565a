"""Free text is taken whole. The tagger tends to cut it at a sign, a preposition or a date."""

from collections.abc import Iterable

from intentrec.slots import decoder
from intentrec.slots.declared import Declared, Gaps, mark
from intentrec.slots.decoder import Span
from intentrec.slots.reading import Reading

# The least score of words that the tagger passed over, but that end a declared sentence.
_PLAUSIBLE = -9.0
_LONGEST_OPENING = 4  # words such as "hey, can you", before the frame


def whole(reading: Reading, spans: list[Span], frames: Declared, row: int, end: int) -> list[Span]:
    """The spans, mended by the frame that fits the text best. After `end` come only courtesies."""
    words, roles = reading.words, reading.roles
    free = list(dict.fromkeys(mark(role.kind) for slot, role in enumerate(roles) if reading.kind(slot).open))

    def steps(at: int) -> list[tuple[str, Iterable[int]]]:
        found = [(mark(roles[span.slot].kind), [span.stop]) for span in spans if span.first == at]
        return [*found, *((word, range(at + 1, len(words) + 1)) for word in free)]

    def fit(gaps: Gaps) -> tuple[int, int, float]:
        agreed = sum(
            max(0, min(s.stop, g[1]) - max(s.first, g[0])) for s in spans for g in gaps if s.slot == g[2]
        )
        score = sum(decoder.score(reading.tagged, *gap) for gap in gaps)
        return -sum(stop - first for first, stop, _ in gaps), agreed, score

    starts = [at for at in range(min(len(words), _LONGEST_OPENING + 1)) if reading.is_ordinary(0, at)]
    for first, stop, slot in max(frames.matches(row, words, steps, starts), key=fit, default=[]):
        # Where the words after it do not close a gap, only a title or a message is sure to fill it.
        if reading.kind(slot).open and (roles[slot].free or stop < end) and first < min(stop, end):
            spans = _fill(reading, spans, Span(first, min(stop, end), slot, 0), enclosed=stop < end)
    return spans


def _fill(reading: Reading, spans: list[Span], gap: Span, enclosed: bool) -> list[Span]:
    first, stop, slot, _ = gap
    role = reading.roles[slot]
    outside = [span for span in spans if span.stop <= first or stop <= span.first]
    served = {span.slot for span in outside if not reading.roles[span.slot].many}
    own = [span for span in spans if span.slot == slot and span not in outside]
    # Another slot keeps its words, unless it has its one value elsewhere.
    kept = [span for span in spans if span not in outside and span not in own and span.slot not in served]
    if not own:
        plausible = enclosed or decoder.score(reading.tagged, first, stop, slot) > _PLAUSIBLE
        taken = kept or slot in served or reading.is_ordinary(first, stop)
        return sorted([*outside, gap]) if plausible and not taken else spans
    left, right = max(first, own[0].first), own[-1].stop
    between = any(left < span.first < right for span in kept)
    if role.many or between or any(map(reading.is_firm, own)) or stop < right:
        return spans
    if kept or not (enclosed or role.prose):
        first, stop = left, right
    # Function words at the edges, such as the "at" before a time, are the tagger's to judge.
    first = left if reading.is_ordinary(first, left) else first
    while enclosed and stop > right and reading.is_ordinary(stop - 1, stop):
        if reading.words.attached(stop - 1) and reading.words.typed[stop - 1].isalpha():
            break
        stop -= 1
    return sorted([*outside, *kept, Span(*_attached(reading, first, stop, gap, kept), slot, own[0].score)])


def _attached(reading: Reading, first: int, stop: int, gap: Span, others: list[Span]) -> tuple[int, int]:
    """With what is written onto its ends, as in "$AAPL" and "R&D", less any signs that end it."""
    words, taken = reading.words, {at for span in others for at in range(span.first, span.stop)}
    taken.update(words.emoji())
    while (
        first > gap.first
        and words.attached(first)
        and first - 1 not in taken
        and words.typed[first - 1] in "$#@"
    ):
        first -= 1
    at = stop
    while at < gap.stop and words.attached(at) and at not in taken:
        at += 1
        stop = at if words.typed[at - 1].isalnum() and words.folded[at - 2 : at] != ["'", "s"] else stop
    return first, stop
