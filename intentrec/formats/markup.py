"""Finding labels in an example: by their inline markup, or by their offsets."""

import re
from collections.abc import Callable, Iterator

from intentrec.formats.draft import Piece
from intentrec.text import MAX_EXAMPLE_LENGTH

MAX_MARKED_LENGTH = 10 * MAX_EXAMPLE_LENGTH


def split(
    text: str, markup: re.Pattern[str], piece: Callable[[re.Match[str]], str | Piece]
) -> Iterator[str | Piece]:
    """The plain stretches of `text`, with the piece that each match of `markup` stands for between them."""
    at = 0
    # Searching a huge line is slow, and it will be refused for its length anyway.
    for match in markup.finditer(text) if len(text) <= MAX_MARKED_LENGTH else ():
        yield text[at : match.start()]
        yield piece(match)
        at = match.end()
    yield text[at:]


def from_utf16(text: str, start: int, end: int) -> tuple[int, int]:
    """Offsets in code points. Exports count UTF-16 units, but scripts that write them often do not."""
    units = text.encode("utf-16-le", "surrogatepass")
    if len(units) == 2 * len(text) or not 0 <= start < end <= len(units) // 2:
        return start, end
    first, last = (len(units[: 2 * at].decode("utf-16-le", "surrogatepass")) for at in (start, end))
    return (
        (start, end)
        if _whole_words(text, start, end) and not _whole_words(text, first, last)
        else (first, last)
    )


def _whole_words(text: str, start: int, end: int) -> bool:
    inside = text[start:end]
    cuts = (text[max(at - 1, 0) : at + 1] for at in (start, end))
    return (
        end <= len(text) and inside == inside.strip() and not any(re.fullmatch(r"\w\w", cut) for cut in cuts)
    )
