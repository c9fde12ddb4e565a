"""Whether a variant has strayed into something else that the bot declares."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from intentrec.augment.memo import Memo, Vectors
from intentrec.augment.variants import Variant
from intentrec.declare.spec import IntentSpec, Spec, show
from intentrec.text import sentence_key

_MAX_NONE = 500
# Cosines to an intent's nearest example.
_SAME_TOPIC = 0.4
_NEAR = 0.55
_STEP = 0.07


class Neighbours:
    def __init__(self, spec: Spec, examples: Sequence[Sequence[str]], memo: Memo) -> None:
        """`examples` has a sample of each intent's texts. The None examples follow as one more class."""
        self._memo = memo
        classes = [[*texts, *_titles(intent)] for intent, texts in zip(spec.intents, examples, strict=True)]
        if spec.none:
            classes.append(list(spec.none[:: 1 + len(spec.none) // _MAX_NONE]))
        self._vectors = memo.vectors([text for texts in classes for text in texts])
        self._starts = np.cumsum([0, *map(len, classes[:-1])])
        self._intents = len(spec.intents)
        keys = [
            {sentence_key(text) for text in (*map(show, intent.sentences()), *_titles(intent))}
            for intent in spec.intents
        ]
        self.declared = set(map(sentence_key, spec.none)).union(*keys)
        self._words = [{word for key in own for word in key.split()} for own in keys]

    def allow(self, intent: int, source: str, made: Sequence[tuple[Variant, str]]) -> list[bool]:
        vectors = self._memo.vectors([source, *(text for _, text in made)])
        before, *after = np.maximum.reduceat(vectors @ self._vectors.T, self._starts, axis=1)
        return [
            not self._strays(intent, variant, before, cosines)
            for (variant, _), cosines in zip(made, after, strict=True)
        ]

    def _strays(self, intent: int, variant: Variant, before: Vectors, after: Vectors) -> bool:
        drawn = (after >= _NEAR) & (after >= before + _STEP) | (after >= after[intent])
        drawn[intent] = False
        if variant.similar:
            return bool(drawn.any())
        # Opposites lie close together for an encoder, so the word itself is looked for too. In the
        # sentence's own intent it means that both directions belong there.
        related = np.flatnonzero(after[: self._intents] >= _SAME_TOPIC)
        words = set(variant.phrases[0].split())
        return bool(drawn[: self._intents].any()) or any(words <= self._words[other] for other in related)


def _titles(intent: IntentSpec) -> Iterable[str]:
    """What the author calls the intent. It is all there is of one without examples."""
    name = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", intent.name)
    return [name, intent.description] if intent.description else [name]
