"""The spellings that a listed value is filed under, and those that a typed word is looked up by."""

from functools import lru_cache

from intentrec.lang.en import forms
from intentrec.slots import english
from intentrec.slots.words import Words

# How far a typed word is from a listed one, the nearest first.
EXACT, EQUAL, PLURAL, SINGULAR, TYPO = range(5)

Spelling = tuple[str, int]

_JOINERS = frozenset("-'._")
_LONGEST_WORD = 40


def keys(text: str) -> set[str]:
    """The spellings that a value is filed under: `wake-up` is `wake up` and `wakeup`."""
    if text.isascii() and text.replace(" ", "").isalnum():
        return {" ".join(text.lower().split())}
    words = Words(text)
    if not len(words):
        return set()
    spaced = glued = words.folded[0]
    for position, word in enumerate(words.folded[1:], 1):
        if not joins(words, position) or position == len(words) - 1:
            spaced += f" {word}"
            glued += word if glues(words, position) else f" {word}"
    found = {spaced, glued}
    return found | {key.replace(" ,", "").removesuffix(" .").removesuffix(" !") for key in found}


def joins(words: Words, position: int) -> bool:
    """Whether this is a sign that may be left out inside a value. A decimal point is not."""
    word = words.folded[position]
    return word in _JOINERS and not (word == "." and _between_digits(words, position))


def glues(words: Words, position: int) -> bool:
    """Whether this word and the last but one may be written as one."""
    tight = position > 1 and words.attached(position) and words.attached(position - 1)
    return tight and words.folded[position - 1] in _JOINERS and not _between_digits(words, position - 1)


def _between_digits(words: Words, position: int) -> bool:
    tight = words.attached(position) and words.attached(position + 1)
    return tight and words.folded[position - 1][-1].isdigit() and words.folded[position + 1][0].isdigit()


def of_word(words: Words, position: int, in_english: bool) -> tuple[Spelling, ...]:
    word = words.folded[position]
    if not in_english:
        return ((word, EXACT),)
    found = _english(word) if len(word) < _LONGEST_WORD else ((word, EXACT),)
    if len(found) > 2 and word in forms.NUMBERS and not _has_unit(words, position):
        return found[:2]
    return found


@lru_cache(maxsize=8_192)
def _english(word: str) -> tuple[Spelling, ...]:
    others = [(other, EQUAL) for other in forms.EQUALS.get(word, ()) if other != word]
    if not others and len(word) > 1 and word.isalpha() and word not in english.FUNCTION_WORDS:
        others += [(other, PLURAL) for other in forms.singulars(word)]
        others += [(other, SINGULAR) for other in forms.plurals(word)]
    return (word, EXACT), *others


def _has_unit(words: Words, position: int) -> bool:
    following = [word for word in words.folded[position + 1 : position + 3] if word != "-"]
    return bool(following) and following[0] in forms.DIGITS[1:]


def continues_a_number(words: Words, position: int) -> bool:
    """Whether the digits of this word may join those before it, as in "room one zero one"."""
    return words.folded[position] in forms.NUMBERS and words.folded[position - 1] in forms.NUMBERS
