"""Labelling the mentions that a tool finds by itself, so that they do not teach "this is no value"."""

import re
from collections.abc import Iterator

from intentrec.errors import IntentRecWarning
from intentrec.formats import entities
from intentrec.formats.draft import Draft, Example, Label
from intentrec.slots.patterns import Pattern
from intentrec.slots.words import Words


class Finder:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        kinds = sorted((name, kind) for name, kind in draft.kinds.items() if kind.everywhere)
        self._patterns = {name: Pattern(kind.patterns[0], name) for name, kind in kinds if kind.patterns}
        self._builtins = {name: kind.builtin for name, kind in kinds if kind.builtin}
        self._listed: dict[str, str] = {}
        self._longest: dict[str, int] = {}  # by first word
        self._exact: dict[str, set[str]] = {}
        for name, kind in kinds:
            texts = [text for value, synonyms in kind.values.items() for text in (value, *synonyms)]
            if kind.case_sensitive:
                self._exact[name] = set(texts)
            for words in filter(None, map(Words, texts)):
                self._listed.setdefault(words.phrase(), name)
                self._longest[words.folded[0]] = max(len(words), self._longest.get(words.folded[0], 0))

    def label(self, example: Example) -> Example:
        """The author's labels stay. Of mentions that overlap, the longest wins."""
        labels = list(example.labels)
        for start, end, name in sorted(self._find(example.text), key=lambda found: found[0] - found[1]):
            if all(end <= label.start or label.end <= start for label in labels):
                labels.append(Label(start, end, name, name))
        return example._replace(labels=tuple(sorted(labels)))

    def _find(self, text: str) -> Iterator[tuple[int, int, str]]:
        words = Words(text)
        for first, word in enumerate(words.folded):
            for last in range(first, min(first + self._longest.get(word, 0), len(words))):
                name = self._listed.get(words.phrase(first, last + 1))
                start, end = words.starts[first], words.ends[last]
                in_case = name not in self._exact or text[start:end] in self._exact[name]
                if name and in_case and not _splits_contraction(text, start, end):
                    yield start, end, name
        for name, pattern in list(self._patterns.items()):
            try:
                yield from ((*span, name) for span in entities.pattern_spans(pattern, text))
            except IntentRecWarning:
                origin = self._draft.kinds[name].origin
                self._draft.note("Patterns that are too slow are not looked for in examples", origin, name)
                del self._patterns[name]
        for name, kind in self._builtins.items():
            yield from ((*span, name) for span in entities.builtin_spans(kind, text, self._draft.spoken))


def _splits_contraction(text: str, start: int, end: int) -> bool:
    """The values "can" and "m" are not in "can't" and "I'm", but "Ann" is in "Ann's"."""
    return bool(
        re.match(r"['’]t\b", text[end:]) or re.fullmatch(r"\w['’][a-z]{1,2}", text[max(start - 2, 0) : end])
    )
