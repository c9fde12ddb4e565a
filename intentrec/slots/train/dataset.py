"""The texts that the tagger learns from, with their values and hints marked."""

import json
import random
from functools import cache
from typing import Any

from intentrec.declare.examples import Example
from intentrec.declare.spec import Gap, IntentSpec, Sentence, digest
from intentrec.lang.en.slots import may_be_a_word
from intentrec.slots.candidates import ANY_DAY, Finder
from intentrec.slots.schema import Schema
from intentrec.slots.train import variants
from intentrec.slots.train.batches import Labelled, Sample
from intentrec.slots.train.values import Given, Sources
from intentrec.slots.train.variants import UNSURE, Marker, Variants
from intentrec.slots.words import Words
from intentrec.storage.features import FeatureStore
from intentrec.text import stable_hash

# Built-ins take milliseconds a text, and an author with more examples than this marks them all.
_FEW_EXAMPLES = 50
# How often a value that could be looked up comes with that hint. Without it, the tagger must use context.
_HINTED = 0.5


class Dataset:
    def __init__(
        self,
        intents: list[IntentSpec],
        schema: Schema,
        sources: Sources,
        given: Given,
        finder: Finder,
        adapts: bool,
    ) -> None:
        """It `adapts` a pretrained tagger, or else trains one from nothing."""
        self.intents, self.schema, self.adapts = intents, schema, adapts
        self._sources, self._finder = sources, finder
        self._given = {entity: digest(sorted(texts.items())) for entity, texts in given.items()}
        # A text that only one example gives its entity would be new to a tagger that lacked that example.
        self._repeated = {
            (role.kind, text.lower())
            for intent in intents
            for role, slot in zip(schema.roles[intent.name], intent.slots, strict=True)
            for text, count in given.get(slot.entity.digest, {}).items()
            if count > 1
        }

    def build(self, most_texts: float, most_words: float, recipe: str) -> tuple[list[Sample], list[Words]]:
        """With a `recipe`, which identifies this code, intents that have not changed come from the cache."""
        language = self.schema.language
        makers = [
            Variants(intent, support, language, self._sources[intent.name], self._marker(intent), self.adapts)
            for intent, support in zip(self.intents, variants.support(self.intents), strict=True)
        ]
        # The largest intents are thinned first.
        ceiling = max(maker.count for maker in makers)
        while sum(min(maker.count, ceiling) for maker in makers) > most_texts:
            ceiling *= 0.9
        texts = [
            (row, Words(text), spans)
            for row, maker in enumerate(makers)
            for text, *spans in self._marked(self.intents[row], maker, min(1, ceiling / maker.count), recipe)
        ]
        bound = 2**64 * most_words / max(1, sum(len(words) for _, words, _ in texts))
        texts = [text for text in texts if len(text[1]) and stable_hash(text[1].text) < bound]
        labels = [[role.label for role in self.schema.roles[intent.name]] for intent in self.intents]
        samples, offset = [], 0
        for row, words, (*by_slot, unsure) in texts:
            own = labels[row]
            gold, hints = ([(first, stop, own[slot]) for first, stop, slot in spans] for spans in by_slot)
            samples.append(Sample(row, own, offset, len(words), gold, hints, unsure))
            offset += len(words)
        return samples, [words for _, words, _ in texts]

    def _marked(self, intent: IntentSpec, maker: Variants, share: float, recipe: str) -> list[Any]:
        """What `_mark` makes of each variant."""
        # All that is read below, but for the numbers that the bot's other intents give to labels and kinds.
        read = [recipe, self.schema.language, self.adapts, share, maker.pace, intent.canonical()]
        for role, slot in zip(self.schema.roles[intent.name], intent.slots, strict=True):
            texts = self._given.get(slot.entity.digest)
            read += [self.schema.kinds[role.kind], self._sources[intent.name][slot.name][1:], texts]
        store, key = FeatureStore(), digest(read).encode()
        if not (recipe and (packed := store.get([key]).get(key))):
            examples = dict.fromkeys(maker.examples(share))
            packed = json.dumps([self._mark(intent, example) for example in examples]).encode()
            store.put({key: packed} if recipe else {})
        return list(json.loads(packed))

    def _marker(self, intent: IntentSpec) -> Marker:
        """Authors write "a large pizza" without marking the size. That must not teach that it is no size."""
        roles, few = self.schema.roles[intent.name], len(intent.groups) <= _FEW_EXAMPLES

        @cache
        def pieces(text: str, kinds: tuple[int, ...]) -> Sentence:
            parts: list[str | Gap] = []
            done = 0
            found = self._finder.find(Words(text), kinds, ANY_DAY, typos=False)
            for start, end in sorted(
                (c.start, c.end)
                for c in found
                if c.sure and not may_be_a_word([text[c.start : c.end]], c.value)
            ):
                if end > done:
                    start = max(start, done)
                    parts += [text[done:start], Gap(UNSURE, text[start:end])]
                    done = end
            return tuple(part for part in (*parts, text[done:]) if part)

        @cache
        def mark(sentence: Sentence) -> Sentence:
            used = {part.slot for part in sentence if isinstance(part, Gap)}
            unused = dict.fromkeys(role.kind for role in roles if role.many or role.name not in used)
            kinds = tuple(kind for kind in unused if few or not self.schema.kinds[kind].builtin)
            return tuple(
                p for part in sentence for p in (pieces(part, kinds) if isinstance(part, str) else (part,))
            )

        return mark

    def _mark(self, intent: IntentSpec, example: Example) -> tuple[object, ...]:
        """The text, then `gold`, `hints` and `unsure` as in a `Sample`, with slots in place of labels."""
        rng, roles = random.Random(stable_hash(example.text)), self.schema.roles[intent.name]
        names, kinds = [role.name for role in roles], dict.fromkeys(role.kind for role in roles)
        words = Words(example.text)
        found = {c[:3]: c.sure for c in self._finder.find(words, kinds, ANY_DAY, typos=False)}
        gold: list[Labelled] = []
        unsure, done = [], 0
        for start, end, name in example.mentions:
            first, stop = words.covering(start, end)
            if not done <= first < stop:
                continue
            done = stop
            if name == UNSURE:
                unsure.append((first, stop))
                continue
            role = roles[slot := names.index(name)]
            gold.append((first, stop, slot))
            place, is_open = (first, stop, role.kind), self.schema.kinds[role.kind].open
            is_open = is_open or role.hears_unlisted
            if not is_open or found.get(place):
                found[place] = True
                # A pretrained tagger already uses context, so it sees a closed entity as a parse will.
                if rng.random() > _HINTED and (is_open or not self.adapts):
                    del found[place]
            elif (role.kind, example.text[start:end].lower()) not in self._repeated:
                found.pop(place, None)
        hints = [(*at[:2], slot) for at in found for slot, role in enumerate(roles) if role.kind == at[2]]
        return example.text, gold, hints, unsure
