"""Small facts about text that declarations, training and parsing must agree on."""

import hashlib
import re
import unicodedata
import warnings
from collections.abc import Iterable
from contextlib import suppress

from intentrec.errors import IntentRecWarning

MAX_TEXT_LENGTH, MAX_EXAMPLE_LENGTH = 20_000, 2_000

Offsets = tuple[int, int]

# Character ranges of the scripts that are written without spaces, with their punctuation.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
EMOJI = "\u231a-\u23ff\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff"

_UNENCODABLE = re.compile("[\x00\ud800-\udfff]")
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_APOSTROPHE = re.compile(r"(?<=\w)[‘’‛`´ʼ′＇](?=\w)")
_DECORATION = re.compile(
    r"""
      ^\s*(?:@[\w.-]+[\s,:]+)+                  # whom a chat message is addressed to
    | </?[a-zA-Z][a-zA-Z0-9]{0,9}\s?/?> | <[@\#!][\w|.-]{1,60}> | &nbsp;
    | (?<![\w*_~`])[*_~`]{1,3}(?=[^\s*_~`]) | (?<=[^\s*_~`])[*_~`]{1,3}(?![\w*_~`])
    """
    f"| [{EMOJI}]+",
    re.VERBOSE,
)
_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|\ufe0f")
_UNUSUAL = re.compile(r"[^ -%'-)+-;=?A-Za-z]")
_KEY_TOKEN = re.compile(rf"[^\W{UNSPACED}]+|[^\w\s.,;:!?¿¡…。、'‘’\"“”()\-]")

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
# What Excel and Notepad save in, by the language of Windows.
_WINDOWS = [*(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))), "gb18030", "big5"]


def encoding(data: bytes, name: str) -> str:
    """The encoding of a user's file or pipe."""
    # Guessing takes a quarter of a start's time and memory. A zero byte may be half of a UTF-16 letter.
    with suppress(UnicodeDecodeError):
        if "\0" not in data.decode():
            return "utf-8-sig"
    import chardet

    guess = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_UNICODE + _WINDOWS)
    found = guess["encoding"] or "utf-8"
    if not (found.lower().startswith("utf") or data.isascii()):
        message = f"{name} is not UTF-8, and is read as {found}. If letters come out wrong, save it as UTF-8."
        warnings.warn(message, IntentRecWarning, stacklevel=2)
    return found


def encodable(text: str) -> str:
    """The text with a space for each character that a tokenizer cannot take. Offsets stay the same."""
    return _UNENCODABLE.sub(" ", text)


def escaped(text: str) -> str:
    """The text with its control characters spelt out, so that it cannot drive a terminal."""
    return _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text)


def normalise(text: str) -> str:
    """The text as the encoder reads it: with spaces for markup, mentions and emoji. Offsets stay the same."""
    if not _UNUSUAL.search(text):
        return text
    text = _APOSTROPHE.sub("'", encodable(text))
    bare = _DECORATION.sub(lambda found: " " * len(found[0]), text)
    return bare if bare.strip() else text


def sentence_key(text: str, *, may_be_empty: bool = False) -> str:
    """Equal for texts that differ only in case, spacing and sentence punctuation.

    A text of punctuation alone keeps it, unless the key may be empty.
    """
    folded = unicodedata.normalize("NFKC", text).casefold().replace("'", "").replace("’", "")
    return " ".join(_KEY_TOKEN.findall(folded) or ([] if may_be_empty else folded.split()))


def spoken(name: str) -> str:
    """A program's name for something as words: "book table" for `BookTable`."""
    # `\w` would leave out the vowel signs of many scripts.
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in _WORD_BREAK.sub(" ", name))
    return " ".join("".join(kept).lower().split()) or name


def closest(name: str, known: Iterable[str], least: float = 0.6) -> str | None:
    """The known name that this one may be a slip for."""
    from difflib import get_close_matches

    by_words = {spoken(other): other for other in known}
    return next((by_words[words] for words in get_close_matches(spoken(name), by_words, 1, least)), None)


def stable_hash(text: str) -> int:
    """64 bits that are the same in every process. Bundles store them, so they must never change."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest())


def same_language(first: str, second: str) -> bool:
    return len({tag.lower().replace("_", "-").partition("-")[0] for tag in (first, second)}) == 1


def is_english(language: str) -> bool:
    return same_language(language, "en")


def blank(text: str, spans: list[tuple[int, int]]) -> str:
    """The text with spaces in place of these spans, so that offsets stay true."""
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text
