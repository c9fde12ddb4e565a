"""Showing a bot's examples to the checker."""

import numpy as np

from intentrec.declare.examples import render
from intentrec.declare.spec import IntentSpec
from intentrec.encoder.cached import CachedEncoder
from intentrec.encoder.session import Session
from intentrec.slots import checker, tagger
from intentrec.slots.checker import WIDTH, Floats, Shown
from intentrec.slots.train.batches import name_words
from intentrec.slots.words import Words

_SAMPLED = 30  # about so many sentences of an intent are shown
_NOTHING = Shown(np.zeros(WIDTH, np.float32), *np.zeros((2, 1, WIDTH), np.float32))


def show(intents: list[IntentSpec], language: str, graph: bytes, encoder: CachedEncoder) -> tagger.Arrays:
    session = checker.session(graph)
    gists, typical, names = zip(
        *(_shown(intent, language, session, encoder) for intent in intents), strict=True
    )
    return {
        checker.GRAPH: np.frombuffer(graph, np.uint8),
        checker.GISTS: np.stack(gists).astype(np.float16),
        checker.TYPICAL: np.concatenate(typical).astype(np.float16),
        checker.NAMES: np.concatenate(names).astype(np.float16),
    }


def _shown(intent: IntentSpec, language: str, session: Session, encoder: CachedEncoder) -> Shown:
    def encoded(texts: list[Words]) -> list[tagger.Inputs]:
        return [*map(tagger.inputs, texts, encoder.stream([words.text for words in texts]))]

    def gists(texts: list[tagger.Inputs]) -> Floats:
        return np.stack([checker.read(session, text, _NOTHING, [(0, 1)]).gist for text in texts])

    sentences, slots = list(intent.sentences()), [slot.name for slot in intent.slots]
    examples = [
        render(sentence, intent, language) for sentence in sentences[:: 1 + len(sentences) // _SAMPLED]
    ]
    marked = []
    for example in examples:
        words = Words(example.text)
        places = {words.covering(start, end): slots.index(slot) for start, end, slot in example.mentions}
        if places := {(first, stop): slot for (first, stop), slot in places.items() if first < stop}:
            marked.append((words, places))
    names = encoded([*map(name_words, slots)])
    texts = encoded([words for words, _ in marked])
    shown = _NOTHING._replace(gist=gists(texts or names).mean(0))
    sums, counts = np.zeros((len(slots), WIDTH), np.float32), np.zeros((len(slots), 1), np.float32)
    for text, (_, places) in zip(texts, marked, strict=True):
        np.add.at(sums, [*places.values()], checker.read(session, text, shown, [*places]).states)
        np.add.at(counts, [*places.values()], 1)
    return Shown(shown.gist, sums / counts.clip(1), gists(names))
