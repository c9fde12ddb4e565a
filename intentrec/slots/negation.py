"""Values that the user turns down: "no onions", "without ham or olives"."""

import re
from collections.abc import Iterable, Sequence

from intentrec.lang.en import slots as english
from intentrec.slots.words import Words

IN_DECLINED_REQUEST = (english.REFUSAL,)
IN_REQUEST = (*IN_DECLINED_REQUEST, english.DISLIKE)
IN_FOLLOW_UP = (*IN_REQUEST, english.REMOVAL)

_REACH = 9  # words that a cue governs

Place = tuple[int, int, int]  # first word, stop, slot


def negated(
    words: Words,
    spans: Iterable[Place],
    cues: Sequence[re.Pattern[str]] = IN_REQUEST,
) -> list[bool]:
    """For each span, in text order: whether a cue governs it."""
    flags: list[bool] = []
    last_stop, last_slot = 0, -1
    for first, stop, slot in spans:
        before = words.phrase(max(last_stop, first - _REACH), first)
        if flags and flags[-1] and english.LIST_JOINT.fullmatch(before):
            # "No ham, olives please" starts afresh, where "no ham, olives or onions" goes on.
            goes_on = before != ", " or words.folded[stop : stop + 1] in english.LIST_GOES_ON
            flags.append(slot == last_slot and goes_on)
        else:
            cued = any(cue.search(before) for cue in cues)
            cued = cued and not english.NO_REFUSAL.search(before)
            # As in "order no 12345".
            cued = cued and not (before.endswith(f"{english.NO} ") and words.folded[first].isdigit())
            flags.append(cued or words.folded[stop : stop + 2] == english.FREE_OF)
        last_stop, last_slot = stop, slot
    return flags
