"""Declared sentences, recognised so that they always get their declared slots.

A sentence is a line: its intent's row, its words, a tab, and its gaps as `first,stop,slot`. A gap that the
author gave no text is one word, `mark(entity)`, which stands for any sure candidate of that entity.
A frame is a sentence with such a word in every gap.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from numpy.typing import NDArray

from intentrec.lang.en import slots as english
from intentrec.slots import decoder, lines
from intentrec.slots.decoder import Filler
from intentrec.slots.lexicon import Candidate
from intentrec.slots.scored import ScoredText
from intentrec.slots.words import Words

CLOSING = frozenset(".!?。")
_MOST_STEPS = 4_000
# The least score of words that the tagger passed over, but that end a declared sentence.
_PLAUSIBLE = -9.0
_LONGEST_OPENING = 4  # words such as "hey, can you", before the frame

Gaps = list[tuple[int, int, int]]  # the first word, stop and slot of each
# The marks that may start at a word, and their stops.
Steps = Callable[[int], Iterable[tuple[str, Iterable[int]]]]


def mark(kind: int) -> str:
    return f"<{kind}>"


class Sentences:
    def __init__(self, array: NDArray[Any]) -> None:
        self._lines = lines.unpack(array)

    def has(self, row: int) -> bool:
        return lines.any_starts(self._lines, f"{row} ")

    def spans(self, row: int, words: Words, candidates: list[Candidate]) -> Gaps | None:
        """The gaps of the intent's sentence that this text is, if there is one."""

        def steps(at: int) -> list[tuple[str, list[int]]]:
            return [(mark(found.kind), [found.stop]) for found in candidates if found.first == at]

        return next(self.matches(row, words, steps), None)

    def matches(self, row: int, words: Words, steps: Steps, starts: Iterable[int] = (0,)) -> Iterator[Gaps]:
        """Each way in which the words from one of these starts on are a sentence of the intent."""
        paths = [(f"{row} ", [start]) for start in starts]
        for _ in range(_MOST_STEPS):
            if not paths:
                break
            head, bounds = paths.pop()
            at = bounds[-1]
            if CLOSING.issuperset(words.folded[at:]):
                for line in lines.starting(self._lines, head + "\t"):
                    gaps = (map(int, gap.split(",")) for gap in line.partition("\t")[2].split())
                    yield [(bounds[first], bounds[stop], slot) for first, stop, slot in gaps]
            if at < len(words):
                for word, stops in [*steps(at), (words.folded[at], [at + 1])]:
                    if lines.any_starts(self._lines, longer := f"{head}{word} "):
                        paths += [(longer, [*bounds, stop]) for stop in stops]


def with_whole_text(
    scored: ScoredText, spans: list[Filler], frames: Sentences, row: int, end: int
) -> list[Filler]:
    """The spans, mended by the frame that fits the text best. After `end` come only courtesies.

    The tagger tends to cut free text at a sign, a preposition or a date.
    """
    words, roles = scored.words, scored.roles
    free = list(dict.fromkeys(mark(role.kind) for slot, role in enumerate(roles) if scored.kind(slot).open))

    def steps(at: int) -> list[tuple[str, Iterable[int]]]:
        found = [(mark(roles[span.slot].kind), [span.stop]) for span in spans if span.first == at]
        return [*found, *((word, range(at + 1, len(words) + 1)) for word in free)]

    def fit(gaps: Gaps) -> tuple[int, int, float]:
        agreed = sum(
            max(0, min(s.stop, g[1]) - max(s.first, g[0])) for s in spans for g in gaps if s.slot == g[2]
        )
        score = sum(decoder.score(scored.tagged, *gap) for gap in gaps)
        return -sum(stop - first for first, stop, _ in gaps), agreed, score

    starts = [at for at in range(min(len(words), _LONGEST_OPENING + 1)) if scored.is_ordinary(0, at)]
    for first, stop, slot in max(frames.matches(row, words, steps, starts), key=fit, default=[]):
        # Where the words after it do not close a gap, only a title or a message is sure to fill it.
        if scored.kind(slot).open and (roles[slot].free or stop < end) and first < min(stop, end):
            spans = _fill(scored, spans, Filler(first, min(stop, end), slot, 0), enclosed=stop < end)
    return spans


def _fill(scored: ScoredText, spans: list[Filler], gap: Filler, enclosed: bool) -> list[Filler]:
    first, stop, slot, _ = gap
    role = scored.roles[slot]
    outside = [span for span in spans if span.stop <= first or stop <= span.first]
    served = {span.slot for span in outside if not scored.roles[span.slot].many}
    own = [span for span in spans if span.slot == slot and span not in outside]
    # Another slot keeps its words, unless it has its one value elsewhere.
    kept = [span for span in spans if span not in outside and span not in own and span.slot not in served]
    if not own:
        plausible = enclosed or decoder.score(scored.tagged, first, stop, slot) > _PLAUSIBLE
        taken = kept or slot in served or scored.is_ordinary(first, stop)
        return sorted([*outside, gap]) if plausible and not taken else spans
    left, right = max(first, own[0].first), own[-1].stop
    # The sentence's own closing words are no part of a message, though a title may be meant to hold them.
    if enclosed and role.prose and not scored.is_ordinary(stop, right):
        right = stop
    between = any(left < span.first < right for span in kept)
    if role.many or between or any(map(scored.is_sure, own)) or stop < right:
        return spans
    if kept or not (enclosed or role.prose):
        # As in the title "Budget (Final)".
        bracketed = not kept and right < stop and decoder.encloses(scored.words.typed[right:stop])
        first, stop = left, stop if bracketed else right
    # Function words at the edges, such as the "at" before a time, are the tagger's to judge.
    first = left if scored.is_ordinary(first, left) else first
    while enclosed and stop > right and scored.is_ordinary(stop - 1, stop):
        if scored.words.attached(stop - 1) and scored.words.typed[stop - 1].isalpha():
            break
        stop -= 1
    return sorted([*outside, *kept, Filler(*_attached(scored, first, stop, gap, kept), slot, own[0].score)])


def _attached(
    scored: ScoredText, first: int, stop: int, gap: Filler, others: list[Filler]
) -> tuple[int, int]:
    """With what is written onto its ends, as in "$AAPL" and "R&D", less any signs that end it."""
    words, taken = scored.words, {at for span in others for at in range(span.first, span.stop)}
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
        stop = (
            at if words.typed[at - 1].isalnum() and words.folded[at - 2 : at] != english.POSSESSIVE else stop
        )
    return first, stop
