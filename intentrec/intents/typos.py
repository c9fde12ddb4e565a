"""Mending unknown words from the bot's own."""

import re
from collections.abc import Callable, Iterable

WORD = re.compile(r"\b[^\W\d_]{4,24}\b")


class Speller:
    def __init__(self, vocabulary: Iterable[str], knows: Callable[[str], bool]) -> None:
        """The vocabulary has its commonest words first, which settles ties."""
        self._knows = knows
        self._words = set(vocabulary)
        self._by_initial: dict[str, list[str]] = {}
        for word in vocabulary:
            self._by_initial.setdefault(word[0], []).append(word)

    def mend(self, text: str) -> str:
        return WORD.sub(lambda found: self._mend(found[0]), text)

    def _mend(self, typed: str) -> str:
        """Only one slip, and never in the first letter: more than that turns "unmute" into "mute"."""
        word = typed.lower()
        if word in self._words or word[0] not in self._by_initial or self._knows(typed):
            return typed
        from rapidfuzz import distance, process

        found = process.extractOne(
            word, self._by_initial[word[0]], scorer=distance.OSA.distance, score_cutoff=1
        )
        return found[0] if found else typed
