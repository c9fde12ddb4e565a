"""A cue is the word before a value, such as "from". The examples show which cues go with which slot."""

from intentrec.slots import english
from intentrec.slots.words import Words


def before(words: Words, first: int) -> str:
    """The cue of a value that starts at this word. In "to my savings" it is "to"."""
    if first > 1 and words.folded[first - 1] in english.ARTICLES:
        first -= 1
    cue = words.folded[first - 1] if first else ""
    if cue == "to" and english.CHANGE_TO.search(words.phrase(max(0, first - 5), first)):
        return "change to"
    return cue


def unit(word: str) -> str:
    """The word after a number says what it counts, and is a surer cue. "Room" and "rooms" are one."""
    return "" if word in english.FUNCTION_WORDS or not word.isalpha() else f"#{word.removesuffix('s')}"
