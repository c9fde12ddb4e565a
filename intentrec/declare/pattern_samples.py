"""Strings that match an author's pattern."""

import random
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

_PROPERTIES = {"Lu": "A-Z", "N": "0-9", "Nd": "0-9"}
_LOOKAROUND = re.compile(r"(?<!\\)\(\?<?[=!](?:\\.|[^()\\]|\((?:\\.|[^()\\])*\))*\)")
_TRIES, _WANTED, _LONGEST, _MORE_REPEATS, _WIDE_CLASS = 200, 12, 100, 4, 40


class _Plain(random.Random):
    """Draws what a person would type: few repeats, and letters and digits where a class allows much else."""

    repeats = 0  # in the string that is being written

    def choice(self, options: Sequence[Any]) -> Any:  # type: ignore[override]
        if options and isinstance(options[0], str):
            # A negated class comes in the order of a set, which differs from process to process.
            typed = sorted(filter(str.isprintable, options[:256]))
            options = [c for c in typed if c.isalnum() or len(typed) <= _WIDE_CLASS] or options
        return super().choice(options)

    def randint(self, least: int, most: int) -> int:
        repeats = super().randint(least, max(least, min(most, least + _MORE_REPEATS)))
        self.repeats += repeats
        if self.repeats > _LONGEST:
            raise OverflowError
        return repeats


@lru_cache(maxsize=256)
def samples(pattern: str) -> tuple[str, ...]:
    """The same in every process. Empty for a pattern that is too involved to write a match for."""
    import regex
    from rstr.xeger import Xeger

    # rstr would write out a lookaround, and reads the syntax of `re`, which lacks (?<name>) and \p{}.
    plain = re.sub(r"\(\?<(?=\w)", "(?P<", _LOOKAROUND.sub("", pattern))
    plain = re.sub(r"(\[[^\]\\]*)?\\p\{(\w+)\}", _property, plain)
    found: dict[str, None] = {}
    writer = Xeger(draw := _Plain(0))
    with warnings.catch_warnings(action="ignore"), suppress(re.error, TimeoutError):
        for _ in range(_TRIES):
            draw.repeats = 0
            with suppress(LookupError, OverflowError):
                text = writer.xeger(plain).strip()
                if text and regex.fullmatch(pattern, text, timeout=0.1):
                    found[text] = None
            if len(found) == _WANTED:
                break
    return tuple(found)


def _property(match: re.Match[str]) -> str:
    letters = _PROPERTIES.get(match[2], "a-z")
    return match[1] + letters if match[1] else f"[{letters}]"
