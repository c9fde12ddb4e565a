"""Users' bytes as text, whether from a file or a pipe."""

import codecs
import warnings
from collections.abc import Iterator
from itertools import chain

from intentrec.errors import IntentRecWarning

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
# What Excel and Notepad save in, by the language of Windows.
_WINDOWS = [*(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))), "gb18030", "big5"]


def encoding(data: bytes, name: str) -> str:
    import chardet

    guess = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_UNICODE + _WINDOWS)
    found = guess["encoding"] or "utf-8"
    if not (found.lower().startswith("utf") or data.isascii()):
        message = f"{name} is not UTF-8, and is read as {found}. If letters come out wrong, save it as UTF-8."
        warnings.warn(message, IntentRecWarning, stacklevel=2)
    return found


def stream(chunks: Iterator[bytes], name: str) -> Iterator[str]:
    """Text as it arrives. Lines of plain ASCII say nothing of the encoding, so they do not settle it."""
    held = bytearray()
    for chunk in chunks:
        held += chunk
        if b"\n" in chunk:
            lines = held[: held.rfind(b"\n") + 1]
            if not lines.isascii() or b"\0" in lines:
                break
            yield lines.decode()
            del held[: len(lines)]
    if first := bytes(held):
        yield from codecs.iterdecode(chain([first], chunks), encoding(first, name), "replace")
