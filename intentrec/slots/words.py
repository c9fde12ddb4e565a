"""The units that slots are made of: runs of letters and digits, and single other characters."""

import re
import unicodedata
from bisect import bisect_left, bisect_right

from intentrec.text import EMOJI, UNSPACED

# Korean has spaces, but its particles are written onto the word before them.
_SINGLE = UNSPACED + "\uac00-\ud7a3"
# `\w` leaves out combining marks, which many scripts put inside every word.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u3099\u309a"
LETTER = rf"[^\W_{_SINGLE}]"
_WORD = re.compile(rf"(?:{LETTER}+|[^\s\x00\ud800-\udfff])(?:[{_MARKS}]+{LETTER}*)*\ufe0f?")
_EMOJI = re.compile(rf"[{EMOJI}\u200d\u20e3\U000e0020-\U000e007f]|.\ufe0f")
_PLAIN = {
    **dict.fromkeys([*range(0x300, 0x370), 0xFE0F]),
    **str.maketrans("øłđðı’‘`‐–—", "olddi'''---"),
    **str.maketrans({"æ": "ae", "œ": "oe", " ": ""}),
}


def fold(word: str) -> str:
    """The word without case and accents."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKD", word).casefold().translate(_PLAIN) or word


class Words:
    """A text, split. A span of words is `first` up to, but not including, `stop`."""

    __slots__ = ("ends", "folded", "starts", "text", "typed")

    def __init__(self, text: str) -> None:
        found = list(_WORD.finditer(text))
        self.text = text
        self.typed = [word[0] for word in found]
        self.starts = [word.start() for word in found]
        self.ends = [word.end() for word in found]
        self.folded = [fold(word) for word in self.typed]

    def __len__(self) -> int:
        return len(self.typed)

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The span of the words that these characters touch."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def attached(self, position: int) -> bool:
        """Whether no space stands before this word."""
        return 0 < position < len(self.typed) and self.ends[position - 1] == self.starts[position]

    def emoji(self) -> list[int]:
        """The positions of emoji, and of the signs that join them."""
        return [] if self.text.isascii() else [at for at, word in enumerate(self.typed) if _EMOJI.match(word)]

    def phrase(self, first: int = 0, stop: int | None = None) -> str:
        """These words, folded, with a space after each."""
        return " ".join([*self.folded[first:stop], ""])
