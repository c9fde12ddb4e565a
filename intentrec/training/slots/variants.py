"""More examples from an author's few: other values, phrases in another order, and words round them."""

import json
import math
import random
import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterator

from intentrec.declare.sentence import join, merge
from intentrec.declare.spec import Gap, Group, IntentSpec, Sentence
from intentrec.text import is_english
from intentrec.training import pools
from intentrec.training.examples import Example, render, write
from intentrec.training.slots import phrases
from intentrec.training.slots.values import Supply

UNSURE = ""  # the slot of words that may be a value that the author did not mark

_TEXTS = 64  # for an intent with one example; they grow with the root of the number of examples
_FEW = 12  # examples, up to which most variants are reworded
_TEMPORAL = frozenset(["date", "time", "datetime", "datetime_range", "duration"])

Parts = list[str | Gap]


def _size(intent: IntentSpec) -> float:
    """The number of examples. A template's sentences are alike, so they count for less."""
    return max(1.0, sum(math.sqrt(len(group)) for group in intent.groups))


def support(intents: list[IntentSpec]) -> list[float]:
    """For each intent: the number of examples that it learns from. Those of intents with its slots count too."""
    totals: Counter[tuple[str, str]] = Counter()
    for intent in intents:
        for slot in intent.slots:
            totals[slot.name, slot.entity.digest] += pools.given_counts(intent)[slot.name].total()
    return [
        max(
            _size(intent),
            statistics.median_low(totals[slot.name, slot.entity.digest] for slot in intent.slots),
        )
        for intent in intents
    ]


class Variants:
    """Each variant is seeded by its declaration and its number alone, so edits leave most of them cached."""

    def __init__(
        self,
        intent: IntentSpec,
        support: float,
        language: str,
        supplies: dict[str, Supply],
        mark_unsure: Callable[[Sentence], Sentence],
    ) -> None:
        self._intent, self._language, self._supplies = intent, language, supplies
        self._english, self._mark_unsure = is_english(language), mark_unsure
        self._slots = {slot.name: slot for slot in intent.slots}
        self._rewording = min(1.0, _FEW / support)
        self._per_example = max(2, math.ceil(_TEXTS / math.sqrt(support)))
        self.count = self._per_example * _size(intent)
        self._temporal = any(
            slot.entity.builtin in _TEMPORAL or supplies[slot.name].family == "time" for slot in intent.slots
        )
        sampled = (sentence for group in intent.groups[:200] for sentence in group[:: 1 + len(group) // 20])
        found = (phrase for sentence in sampled for phrase in self._split(sentence)[1::2])
        self._phrases = pools.Pool({json.dumps([cue, gap[0]]) for cue, gap in found})

    def examples(self, share: float) -> Iterator[Example]:
        """`share` below 1 thins them out, the author's own sentences last."""
        for group in self._intent.groups:
            seed = pools.stable_hash(repr((group[0], group[-1])))
            wanted = share * self._per_example * math.sqrt(len(group))
            yield from self._of_group(group, seed, int(wanted + seed % 1000 / 1000))
        for name in self._slots:
            for number in range(round(6 * self._rewording * share)):
                yield self._answer(name, random.Random(f"{name} {number}"))
        if self._english:
            for text in phrases.NON_ANSWERS:
                if random.Random(self._intent.name + text).random() < 0.4 * self._rewording * share:
                    yield write(self._mark_unsure((text,)))

    def _of_group(self, group: Group, seed: int, count: int) -> Iterator[Example]:
        for number in range(count):
            rng = random.Random(seed + number)
            sentence = rng.choice(group)
            if number == 0:
                # The intent head trains on this text too, so it costs no encoding.
                text = render(sentence, self._intent, self._language)
                values = (text.text[start:end] for start, end, _ in text.mentions)
                parts = self._mark_unsure(sentence)
                yield write(
                    tuple(
                        Gap(p.slot, next(values, "")) if isinstance(p, Gap) and p.slot else p for p in parts
                    )
                )
            else:
                sentence = self._mark_unsure(sentence)
                if rng.random() < 0.85 * self._rewording:
                    sentence = self._reword(sentence, rng)
                yield self._fill(sentence, rng)

    def _answer(self, name: str, rng: random.Random) -> Example:
        parts: Parts = [Gap(name)]
        if self._english and rng.random() < 0.5:
            parts = [rng.choice(phrases.ANSWER_OPENERS), *parts] if rng.random() < 0.7 else [*parts, "please"]
        return self._fill(join(parts), rng)

    def _fill(self, sentence: Sentence, rng: random.Random) -> Example:
        parts: Parts = []
        lower = rng.random() < 0.5 * self._rewording
        for part in sentence:
            if isinstance(part, Gap) and part.slot:
                value = self._supplies[part.slot].draw(rng)
                text = part.text if rng.random() < 0.2 and part.text else value
                part = Gap(
                    part.slot, text.lower() if lower and not self._slots[part.slot].entity.pattern else text
                )
            parts.append(part)
        return write(tuple(parts))

    def _split(self, sentence: Sentence) -> list[Parts]:
        """Fixed stretches, with a phrase that can move, such as "to {city}", between each two."""
        pieces: list[Parts] = [[]]
        several = sum(isinstance(part, Gap) for part in sentence) > 1
        for part in sentence:
            before = pieces[-1][-1] if pieces[-1] else None
            if isinstance(part, Gap) and part.slot and isinstance(before, str) and before.endswith(" "):
                words = before.split()
                length = 1 + (self._english and len(words) > 1 and words[-1].lower() in phrases.ARTICLES)
                if words and (words[-length].lower() in phrases.PREPOSITIONS if self._english else several):
                    pieces[-1][-1] = " " * before.startswith(" ") + " ".join(words[:-length])
                    pieces += [[" ".join(words[-length:]), part], []]
                    continue
            pieces[-1].append(part)
        return pieces

    def _reword(self, sentence: Sentence, rng: random.Random) -> Sentence:
        pieces = self._split(sentence)
        fixed, movable = pieces[::2], pieces[1::2]
        if isinstance(last := (fixed[-1] or [None])[-1], str):
            fixed[-1][-1] = last.rstrip(".?!")
        self._rearrange(fixed, movable, sentence, rng)
        parts = [
            part
            for position in range(max(len(fixed), len(movable)))
            for piece in (*fixed[position : position + 1], *movable[position : position + 1])
            for part in self._spaced(piece)
        ]
        if self._english:
            parts = self._surround(self._enumerate(self._decorate(parts, rng), rng), rng)
        return merge(parts) or sentence

    def _rearrange(
        self, fixed: list[Parts], movable: list[Parts], sentence: Sentence, rng: random.Random
    ) -> None:
        borrow, seed, shuffle, drop, decoy, clip = (
            rng.random(),
            rng.getrandbits(64),
            *(rng.random() for _ in range(4)),
        )
        if self._phrases and borrow < 0.5:
            cue, name = json.loads(self._phrases.pick(seed))
            if not any(isinstance(part, Gap) and part.slot == name for part in sentence):
                movable.append([cue, Gap(name)])
        if shuffle < 0.6:
            rng.shuffle(movable)
        if movable and drop < 0.2:
            movable[rng.randrange(len(movable))] = []
        elif movable and decoy < 0.2 and self._english:
            cue, gap = phrase = rng.choice(movable)
            if isinstance(gap, Gap) and not self._supplies[gap.slot].free:
                phrase[1] = rng.choice(phrases.DECOYS)
        if any(movable) and clip < 0.2 and not any(isinstance(part, Gap) for part in fixed[0]):
            if clip < 0.1:
                fixed[0] = []
            else:
                fixed.insert(0, [])

    @staticmethod
    def _spaced(piece: Parts) -> Parts:
        if len(piece) == 2 and isinstance(piece[0], str) and piece[0][-1:].isalnum():
            return [" ", *join(piece)]
        attaches = piece and isinstance(piece[0], str) and piece[0][:1] in ",.?!'"
        return piece if attaches else [" ", *piece]

    def _decorate(self, parts: Parts, rng: random.Random) -> Parts:
        """An article between a preposition and its value, or an adjective after an article."""
        longer: Parts = []
        for part in merge(parts):
            before, chance = longer[-1] if longer else None, rng.random()
            if isinstance(part, str) and chance < 0.2:
                adjective = rng.choice(phrases.ADJECTIVES)
                longer += self._mark_unsure(
                    (re.sub(r"\b(an?|the) (?=[a-z])", rf"\1 {adjective} ", part, count=1),)
                )
                continue
            if isinstance(part, Gap) and part.slot and isinstance(before, str) and chance < 0.2:
                after_preposition = before.rstrip().rpartition(" ")[2] in phrases.PREPOSITIONS
                if after_preposition and not (
                    self._supplies[part.slot].free or self._slots[part.slot].entity.builtin
                ):
                    longer.append(rng.choice(["my ", "the "]))
            longer.append(part)
        return longer

    def _enumerate(self, parts: Parts, rng: random.Random) -> Parts:
        """Lists of values, and values that are turned down."""
        longer: Parts = []
        for part in parts:
            longer.append(part)
            if isinstance(part, Gap) and part.slot:
                chance, again = rng.random(), Gap(part.slot)
                if not self._slots[part.slot].many:
                    longer += [" or ", again] if chance < 0.04 and not self._supplies[part.slot].free else []
                elif chance < 0.5:
                    longer += [", ", again] * (chance < 0.15) + [rng.choice([" and ", " and ", ", "]), again]
                elif chance < 0.7:
                    refusal = rng.choice(phrases.REFUSALS)
                    longer += [" " * (refusal[0] != ",") + refusal + " ", again]
        return longer

    def _surround(self, parts: Parts, rng: random.Random) -> Parts:
        if rng.random() < 0.4:
            parts = [*self._mark_unsure((rng.choice(phrases.OPENERS) + " ",)), *parts]
        last = next((part for part in reversed(parts) if isinstance(part, Gap) or part.strip()), "")
        free = isinstance(last, Gap) and last.slot != UNSURE and self._supplies[last.slot].free
        chance = rng.random()
        if chance < 0.2 and not free:
            parts += self._mark_unsure((" " + rng.choice(phrases.ASIDES),))
        elif 0.2 <= chance < 0.35:
            time = rng.choice(phrases.TIMES)
            parts += [" ", Gap(UNSURE, time) if self._temporal else time]
        if rng.random() < 0.3:
            closer = rng.choice(phrases.CLOSERS)
            parts = [*merge(parts), " " * closer[0].isalpha() + closer]
        return parts
