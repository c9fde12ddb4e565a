"""The tagger's examples: an author's own, and variants of them with other values and other wording."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator
from random import Random

from intentrec.declare.sentence import join
from intentrec.declare.spec import Gap, IntentSpec, Sentence
from intentrec.slots.train import phrases
from intentrec.slots.train.rewording import UNSURE, Marker, Parts, Rewording, everyday
from intentrec.slots.train.values import Supply
from intentrec.text import is_english, stable_hash
from intentrec.training import pools
from intentrec.training.examples import Example, render, write

_TEXTS = 64  # for an intent with one example; they grow with the root of the number of examples
_COPIES, _FEWEST_TEXTS = 10, 30  # all that a pretrained tagger needs, of an example and of an intent
_FEW = 12  # examples, past which real wording takes over from made-up wording
_CONTRASTS = 12  # for each intent
_ANSWERS = 6  # for each slot


def support(intents: list[IntentSpec]) -> list[float]:
    """For each intent: how many examples it learns from, its own or those of others with its slots."""
    totals: Counter[tuple[str, str]] = Counter()
    for intent in intents:
        for slot in intent.slots:
            totals[slot.name, slot.entity.digest] += pools.given_counts(intent)[slot.name].total()
    shared = ([totals[slot.name, slot.entity.digest] for slot in intent.slots] for intent in intents)
    return [
        max(size(intent), statistics.median_low(counts))
        for intent, counts in zip(intents, shared, strict=True)
    ]


def size(intent: IntentSpec) -> float:
    """The number of examples. A template's sentences are alike, so they count for less."""
    return max(1.0, sum(math.sqrt(len(group)) for group in intent.groups))


class Variants:
    """Each variant is seeded by its declaration and its number alone, so edits leave most of them cached."""

    def __init__(
        self,
        intent: IntentSpec,
        support: float,
        language: str,
        supplies: dict[str, Supply],
        mark_unsure: Marker,
        pretrained: bool,
    ) -> None:
        self._intent, self._language, self._supplies = intent, language, supplies
        self._english, self._mark_unsure = is_english(language), mark_unsure
        self._patterns = {slot.name for slot in intent.slots if slot.entity.pattern}
        self._reword = Rewording(intent, self._english, supplies, mark_unsure)
        self._scarcity = min(1.0, _FEW / support)
        copies = _TEXTS / math.sqrt(support)
        if pretrained:
            copies = min(copies, max(_COPIES, _FEWEST_TEXTS / support))
        self._per_example = max(2, math.ceil(copies))
        self.count = self._per_example * size(intent)

    def examples(self, share: float) -> Iterator[Example]:
        """A `share` below 1 thins them out, the author's own sentences last."""
        for group in self._intent.groups:
            seed = stable_hash(repr((group[0], group[-1])))
            wanted = share * self._per_example * math.sqrt(len(group))
            for number in range(int(wanted + seed % 1000 / 1000)):
                rng = Random(seed + number)
                sentence = rng.choice(group)
                yield self._variant(sentence, rng) if number else self._original(sentence)
        for slot in self._intent.slots:
            for number in range(round(_ANSWERS * self._scarcity * share)):
                yield self._answer(slot.name, Random(f"{slot.name!a} {number}"))
        for text in phrases.NON_ANSWERS:
            if Random(f"{self._intent.name!a} {text}").random() < 0.4 * self._scarcity * share:
                yield write(self._mark_unsure((text,)))

    def contrasts(self, share: float) -> Iterator[Example]:
        """Everyday messages: they hold no city or topping, though any part of one could be a title."""
        if any(supply.family and not supply.free for supply in self._supplies.values()):
            texts = Random(ascii(self._intent.name)).sample(everyday(), _CONTRASTS)
            for text in texts[: round(_CONTRASTS * self._scarcity * share)]:
                yield write(self._mark_unsure((text,)))

    def _original(self, sentence: Sentence) -> Example:
        """The intent head trains on this very text, so it costs no encoding."""
        example = render(sentence, self._intent, self._language)
        texts = (example.text[start:end] for start, end, _ in example.mentions)
        return write(
            tuple(
                Gap(part.slot, next(texts, "")) if isinstance(part, Gap) and part.slot != UNSURE else part
                for part in self._mark_unsure(sentence)
            )
        )

    def _variant(self, sentence: Sentence, rng: Random) -> Example:
        sentence = self._mark_unsure(sentence)
        return self._fill(
            self._reword(sentence, rng) if rng.random() < 0.85 * self._scarcity else sentence, rng
        )

    def _answer(self, name: str, rng: Random) -> Example:
        parts: Parts = [Gap(name)]
        if self._english and rng.random() < 0.5:
            parts = [rng.choice(phrases.ANSWER_OPENERS), *parts] if rng.random() < 0.7 else [*parts, "please"]
        return self._fill(join(parts), rng)

    def _fill(self, sentence: Sentence, rng: Random) -> Example:
        parts: Parts = []
        # Authors write their values with capitals, and users often do not.
        lower = rng.random() < 0.5 * self._scarcity
        for part in sentence:
            if isinstance(part, Gap) and part.slot != UNSURE:
                drawn = self._supplies[part.slot].draw(rng)
                text = part.text if rng.random() < 0.2 and part.text else drawn
                part = Gap(part.slot, text.lower() if lower and part.slot not in self._patterns else text)
            parts.append(part)
        return write(tuple(parts))
