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
_SAME_TOPIC = 0.45
_NEAR = 0.55
_STEP_TOWARDS = 0.05
_STEP_AWAY = 0.02


class Neighbours:
    def __init__(self, spec: Spec, examples: Sequence[Sequence[str]], memo: Memo) -> None:
        """`examples` has a sample of each intent's texts. The None examples follow as one more class."""
        self._memo = memo
        classes = [[*texts, *_titles(intent)] for intent, texts in zip(spec.intents, examples, strict=True)]
        if spec.none:
            classes.append(list(spec.none[:: 1 + len(spec.none) // _MAX_NONE]))
        self._vectors = memo.vectors([text for texts in classes for text in texts])
        self._starts = np.cumsum([0, *map(len, classes[:-1])])
        keys = [
            {sentence_key(text) for text in (*map(show, intent.sentences()), *_titles(intent))}
            for intent in spec.intents
        ]
        self.declared = set(map(sentence_key, spec.none)).union(*keys)
        self._words = [{word for key in own for word in key.split()} for own in keys]

    def allow(self, intent: int, source: str, made: Sequence[tuple[Variant, str]]) -> list[bool]:
        vectors = self._memo.vectors([source, *(text for _, text in made)])
        before, *after = np.maximum.reduceat(vectors @ self._vectors.T, self._starts, axis=1)
        strayed = [
            self._strays(intent, variant, before, cosines)
            for (variant, _), cosines in zip(made, after, strict=True)
        ]
        # If "turn off" is a request of its own, so is "switch off".
        taken = any(
            strays and not variant.similar for (variant, _), strays in zip(made, strayed, strict=True)
        )
        return [
            not (strays if variant.similar else taken)
            for (variant, _), strays in zip(made, strayed, strict=True)
        ]

    def _strays(self, intent: int, variant: Variant, before: Vectors, after: Vectors) -> bool:
        others = np.arange(len(after)) != intent
        if variant.similar:
            drawn = (after >= _NEAR) & (after >= before + _STEP_TOWARDS) | (after >= after[intent])
            return bool(drawn[others].any())
        # Opposites lie close together for an encoder, and a wrong one would make the bot refuse a request.
        # So it must move away from every other intent on the topic, and none of them may use its word. In
        # the sentence's own intent, the word means that both directions belong there.
        words = set(variant.phrases[0].split())
        return any(
            words <= self._words[index] or (others[index] and after[index] > before[index] - _STEP_AWAY)
            for index in np.flatnonzero(after[: len(self._words)] >= _SAME_TOPIC)
        )


def _titles(intent: IntentSpec) -> Iterable[str]:
    """What the author calls the intent. It is all there is of one without examples."""
    name = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", intent.name)
    return [name, intent.description] if intent.description else [name]
