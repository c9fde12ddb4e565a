"""Numbers that count something else than their slot does: the 2 of "2 hours" is no number of guests."""

from collections.abc import Collection, Iterator
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from intentrec import builtin
from intentrec.encoder.network import Encoder
from intentrec.lang.en import forms
from intentrec.lang.en import slots as english
from intentrec.slots.candidates import ANY_DAY
from intentrec.slots.lexicon import Candidate
from intentrec.slots.schema import Role, Schema
from intentrec.slots.scored import CERTAIN, MEASURED, UNIT
from intentrec.slots.words import Words
from intentrec.text import spoken

_ALIKE, _CLOSE = 0.4, 0.5  # cosines from which two nouns may name one thing, and probably do
_REACH = 2  # words, as in "2 parking spaces"
_LONGEST = 30  # letters of a noun


class Counted:
    """Compares the English noun after a number with its slot's name, and with the nouns of the examples."""

    def __init__(self, schema: Schema, encoder: Encoder) -> None:
        self._schema = schema
        self._meaning = lru_cache(maxsize=256)(partial(_meaning, encoder.first_only()))

    def strays(
        self, words: Words, roles: list[Role], candidates: list[Candidate], asked: Collection[int]
    ) -> Iterator[tuple[Candidate, int, float]]:
        """Each number with each slot that it is unlikely to fill, and the log odds against that."""
        kinds = self._schema.kinds
        valued = {at for found in candidates if found.sure for at in range(found.first, found.stop)}
        for found in candidates:
            if kinds[found.kind].builtin != "number" or not (nouns := _nouns(words, found.stop, valued)):
                continue
            text = words.text[found.start : words.ends[found.stop]]
            lasts = bool(builtin.find("duration", text, language=self._schema.language, now=ANY_DAY))
            plural = any(map(forms.singulars, nouns))
            for slot, role in enumerate(roles):
                if role.kind != found.kind:
                    continue
                if not _has_a_unit(role):
                    # A `count` may count anything, though seldom time.
                    if lasts and self._likeness(nouns, role) < _CLOSE:
                        yield found, slot, MEASURED
                # In an answer, "4 works" may be a verb.
                elif (lasts or (plural and slot not in asked)) and self._likeness(nouns, role) < _ALIKE:
                    yield found, slot, CERTAIN

    def _likeness(self, nouns: list[str], role: Role) -> float:
        own = {spoken(role.name[:100]), *(unit + ending for unit in _units(role) for ending in ("", "s"))}
        return max(float(self._meaning(noun) @ self._meaning(unit)) for noun in nouns for unit in own)


def _nouns(words: Words, first: int, valued: Collection[int]) -> list[str]:
    """The words that may say what is counted. There are none if one of them is a value itself."""
    nouns: list[str] = []
    for at, word in enumerate(words.folded[first : first + _REACH], first):
        if not word.isalpha() or word in english.FUNCTION_WORDS or len(word) > _LONGEST:
            break
        if at in valued:
            return []
        nouns.append(word)
        if forms.singulars(word):
            break
    return nouns


def _units(role: Role) -> list[str]:
    return [cue.removeprefix(UNIT) for cue in role.cues if cue.startswith(UNIT)]


def _has_a_unit(role: Role) -> bool:
    """Whether it counts one sort of thing. A gap, which stands as one letter, may hold any."""
    units = [unit for unit in _units(role) if unit != role.name.lower()]
    return all(len(unit) > 1 for unit in units) and bool(units or forms.singulars(role.name.lower()))


def _meaning(encoder: Encoder, text: str) -> NDArray[np.float32]:
    mean: NDArray[np.float32] = encoder.encode(text).layers[:, -1].mean(axis=0, dtype=np.float32)
    return mean / np.linalg.norm(mean)
