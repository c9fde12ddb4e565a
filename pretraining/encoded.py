"""The marked intents as one encoder sees them, for the tagger and the checker."""

from random import Random
from typing import NamedTuple

from intentrec.encoder.cached import CachedEncoder
from intentrec.slots.train import batches
from intentrec.slots.words import Words
from pretraining import marked
from pretraining.corpus import Bot, Message, Span
from pretraining.entities import Guess

_SMALL_TALK = 800  # messages
_LONGEST = 32  # words


class Text(NamedTuple):
    offset: int  # of its first word among all words
    words: Words
    spans: list[tuple[int, int, Span]]  # with their first word and stop


class Intent(NamedTuple):
    slots: dict[str, Guess]
    messages: list[list[Text]]  # each with its copies


class Encoded:
    """Held-out bots are left out, so that they can measure what is learnt."""

    def __init__(self, bots: list[Bot], encoder: CachedEncoder) -> None:
        self._places: dict[str, tuple[int, Words]] = {}
        self._count = 0
        rng, bots = Random(0), [bot for bot in bots if not bot.held_out]
        self.sources = {
            source: [Intent(slots, [*filter(None, map(self._add, messages))]) for slots, messages in intents]
            for source, intents in marked.intents(bots, rng).items()
        }
        self.small_talk = self._add(marked.small_talk(bots, _SMALL_TALK, rng))
        self.words = batches.encode([words for _, words in self._places.values()], encoder)
        self.standard = {name: tensor.half().float() for name, tensor in self.words.standard().items()}
        names = sorted({name for intents in self.sources.values() for own in intents for name in own.slots})
        self.names = dict(zip(names, batches.name_vectors(names, encoder, self.standard), strict=True))

    def _add(self, messages: list[Message]) -> list[Text]:
        """Each different text gets one place. Long messages are left out."""
        texts = []
        for text, spans in messages:
            offset, words = self._places.get(text) or (self._count, Words(text))
            covered = [(*words.covering(span.start, span.end), span) for span in spans]
            if 0 < len(words) <= _LONGEST and all(first < stop for first, stop, _ in covered):
                texts.append(Text(offset, words, covered))
                self._places[text], self._count = (offset, words), max(self._count, offset + len(words))
        return texts
