"""An author's regular expression, held to whole words and to a time limit."""

import re
import warnings

from intentrec.declare.spec import unanchored
from intentrec.errors import IntentRecWarning
from intentrec.slots.words import LETTER

_SECONDS = 0.1
# Neither inside a word nor at a decimal point.
_EDGE = rf"(?:(?<!{LETTER})|(?!{LETTER}))(?!(?<=\d)\.\d|(?<=\d\.)\d)"
_LOOKAROUND = re.compile(r"\(\?<?[=!]|\\K")


class Pattern:
    def __init__(self, pattern: str, entity: str) -> None:
        import regex

        closer = "\n)" if regex.compile(pattern).flags & regex.VERBOSE else ")"
        inner = unanchored(pattern)
        self._compiled, self._entity = regex.compile(f"{_EDGE}(?:{inner}{closer}{_EDGE}"), entity
        self._looks_round = bool(_LOOKAROUND.search(pattern))

    def is_value(self, text: str) -> bool:
        """A pattern that looks at a value's surroundings cannot judge it alone."""
        return self._looks_round or (0, len(text)) in self.find(text)

    def find(self, text: str) -> list[tuple[int, int]]:
        try:
            found = list(self._compiled.finditer(text, timeout=_SECONDS))
        except TimeoutError:
            message = (
                f"The pattern of entity {self._entity!r} took more than {_SECONDS} s on a text, and gave no "
                "value. Remove its nested or overlapping repeats."
            )
            warnings.warn(message, IntentRecWarning, stacklevel=2)
            return []
        return [
            (match.end() - len(match[0].lstrip()), match.start() + len(match[0].rstrip()))
            for match in found
            if match[0].strip()
        ]
