"""Joining the parts of an example into one sentence."""

import re
from collections.abc import Iterable

from intentrec.declare.spec import Gap, Sentence
from intentrec.text import UNSPACED

_ATTACHES_LEFT = re.compile(rf"[\s.,;:!?%)\]}}”’»…°/\-{UNSPACED}]|'(s|d|ll|re|ve|m)?(?!\w)")
_ATTACHES_RIGHT = re.compile(rf"[\s(\[{{“‘«¿¡$€£¥₹#@/\-{UNSPACED}]")


def join(parts: Iterable[str | Gap]) -> Sentence:
    """Join with a space, except beside white space or punctuation that attaches.

    An empty string glues its neighbours together.
    """
    spaced: list[str | Gap] = []
    quotes = 0
    for part in parts:
        if spaced and _needs_space(spaced[-1], part, in_quotes=quotes % 2 == 1):
            spaced.append(" ")
        spaced.append(part)
        if isinstance(part, str):
            quotes += part.count('"')
    return merge(spaced)


def merge(parts: Iterable[str | Gap]) -> Sentence:
    """The canonical sentence for parts that carry their own spaces."""
    merged: list[str | Gap] = [""]
    for part in parts:
        last = merged[-1]
        if isinstance(part, str) and isinstance(last, str):
            merged[-1] = last + part
        else:
            merged.append(part)
    merged = [re.sub(r"\s+", " ", part) if isinstance(part, str) else part for part in merged]
    if isinstance(merged[0], str):
        merged[0] = merged[0].lstrip()
    if isinstance(merged[-1], str):
        merged[-1] = merged[-1].rstrip()
    return tuple(part for part in merged if part != "")


def _needs_space(left: str | Gap, right: str | Gap, *, in_quotes: bool) -> bool:
    if "" in (left, right):
        return False
    if isinstance(left, str) and (_ATTACHES_RIGHT.match(left[-1]) or (in_quotes and left[-1] == '"')):
        return False
    return not (isinstance(right, str) and (_ATTACHES_LEFT.match(right) or (in_quotes and right[0] == '"')))
