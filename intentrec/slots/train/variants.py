"""The tagger's examples: an author's own, and variants of them with other values and other wording."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, zip_longest
from random import Random

from intentrec.declare import pools
from intentrec.declare.examples import Example, render, write
from intentrec.declare.pools import Pool
from intentrec.declare.sentence import merge
from intentrec.declare.spec import Gap, IntentSpec, Sentence
from intentrec.lang.en import slots as english
from intentrec.lang.en import stand_ins
from intentrec.slots.train.values import ValueSource
from intentrec.text import is_english, stable_hash

UNSURE = ""  # the slot of words that may be a value that the author did not mark

_TEXTS = 64  # for an intent with one example; they grow with the root of the number of examples
_COPIES, _FEWEST_TEXTS = 10, 30  # all that a pretrained tagger needs, of an example and of an intent
_FEW = 12  # examples, past which real wording takes over from made-up wording
_ANSWERS = 6  # for each slot
_TEMPORAL = frozenset(["date", "time", "datetime", "datetime_range", "duration"])
_SAMPLED_GROUPS, _SAMPLED_IN_GROUP = 200, 20

Parts = list[str | Gap]
Marker = Callable[[Sentence], Sentence]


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
        sources: dict[str, ValueSource],
        mark_unsure: Marker,
        pretrained: bool,
    ) -> None:
        self._intent, self._language, self._sources = intent, language, sources
        self._english, self._mark_unsure = is_english(language), mark_unsure
        self._patterns = {slot.name for slot in intent.slots if slot.entity.pattern}
        self._reword = Rewording(intent, self._english, sources, mark_unsure)
        self._scarcity = min(1.0, _FEW / support)
        copies = _TEXTS / math.sqrt(support)
        if pretrained:
            copies = min(copies, max(_COPIES, _FEWEST_TEXTS / support))
        self._per_example = max(2, math.ceil(copies))
        self.count = self._per_example * size(intent)
        self.pace = self._per_example, self._scarcity  # all that `support` decides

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
            before, _, after = rng.choice(stand_ins.ANSWERS).partition("{}")
            parts = [part for part in (before, Gap(name), after) if part]
        return self._fill(tuple(parts), rng)

    def _fill(self, sentence: Sentence, rng: Random) -> Example:
        parts: Parts = []
        # Authors write their values with capitals, and users often do not.
        lower = rng.random() < 0.5 * self._scarcity
        for part in sentence:
            if isinstance(part, Gap) and part.slot != UNSURE:
                drawn = self._sources[part.slot].draw(rng)
                text = part.text if rng.random() < 0.2 and part.text else drawn
                part = Gap(part.slot, text.lower() if lower and part.slot not in self._patterns else text)
            parts.append(part)
        return write(tuple(parts))


@cache
def _everyday() -> list[str]:
    """Messages about anything, with no names or numbers: they show what ordinary words are like."""
    return [
        text
        for text in stand_ins.background()
        if re.fullmatch(r"\w[a-z' ,]+(?: I[a-z' ,]+)?[.?!]?", text) and text.count(" ") > 2
    ]


class Rewording:
    """Other ways to say a sentence. They need not be good grammar, only keep each gap's role.

    A phrase is a gap with the word that announces it, such as "to {city}". Phrases can move and go.
    """

    def __init__(
        self, intent: IntentSpec, in_english: bool, sources: dict[str, ValueSource], mark_unsure: Marker
    ) -> None:
        self._english, self._sources, self._mark_unsure = in_english, sources, mark_unsure
        self._slots = {slot.name: slot for slot in intent.slots}
        self._phrases = self._known_phrases(intent)

    def __call__(self, sentence: Sentence, rng: Random) -> Sentence:
        fixed, movable = self._split(sentence)
        if fixed[-1] and isinstance(last := fixed[-1][-1], str):
            fixed[-1][-1] = last.rstrip(".?!")
        movable += self._borrowed(sentence, rng)
        self._disturb(movable, rng)
        if any(movable) and rng.random() < 0.2 and not any(isinstance(part, Gap) for part in fixed[0]):
            # The sentence now opens with a phrase, in place of its first words or before them.
            fixed[:1] = [[]] if rng.random() < 0.5 else [[], fixed[0]]
        parts = _interleave(fixed, movable)
        if self._english:
            parts = self._enumerate(parts, rng)
        return merge(self._surround(parts, rng)) or sentence

    def _known_phrases(self, intent: IntentSpec) -> Pool:
        """Each as its cue, a line break and its slot. A date, or a slot with no example, needs no cue."""
        sentences = [
            sentence
            for group in intent.groups[:_SAMPLED_GROUPS]
            for sentence in group[:: 1 + len(group) // _SAMPLED_IN_GROUP]
        ]
        found = {f"{cue}\n{gap[0]}" for sentence in sentences for cue, gap in self._split(sentence)[1]}
        shown = {part.slot for sentence in intent.sentences() for part in sentence if isinstance(part, Gap)}
        for slot in intent.slots:
            if slot.entity.builtin in _TEMPORAL or slot.name not in shown:
                found.add(f"\n{slot.name}")
        return Pool(found)

    def _split(self, sentence: Sentence) -> tuple[list[Parts], list[Parts]]:
        """The stretches that stay in place, and the phrases between them."""
        fixed: list[Parts] = [[]]
        movable: list[Parts] = []
        several = sum(isinstance(part, Gap) for part in sentence) > 1
        for before, part in zip(("", *sentence), sentence, strict=False):
            words = before.split() if isinstance(before, str) and before.endswith(" ") else []
            length = 1 + (self._english and len(words) > 1 and words[-1].lower() in english.ARTICLES)
            cued = words and (words[-length].lower() in english.PREPOSITIONS if self._english else several)
            if cued and isinstance(part, Gap) and part.slot != UNSURE:
                fixed[-1][-1] = " " * (before[0] == " ") + " ".join(words[:-length])
                movable.append([" ".join(words[-length:]) + " ", part])
                fixed.append([])
            else:
                fixed[-1].append(part)
        return fixed, movable

    def _borrowed(self, sentence: Sentence, rng: Random) -> list[Parts]:
        """Half the time, a phrase from another example."""
        wanted, seed = rng.random() < 0.5, rng.getrandbits(64)
        if not (wanted and self._phrases):
            return []
        cue, _, name = self._phrases.pick(seed).partition("\n")
        return (
            []
            if any(isinstance(part, Gap) and part.slot == name for part in sentence)
            else [[cue, Gap(name)]]
        )

    def _disturb(self, movable: list[Parts], rng: Random) -> None:
        """Shuffle the phrases, and drop one or give it words that are no value."""
        if rng.random() < 0.6:
            rng.shuffle(movable)
        if movable:
            phrase, chance = rng.choice(movable), rng.random()
            cue, gap = phrase
            if chance < 0.2:
                phrase.clear()
            elif chance < 0.36 and self._english and cue and not self._sources[gap[0]].free:
                phrase[1] = rng.choice(stand_ins.DECOYS)

    def _enumerate(self, parts: Parts, rng: Random) -> Parts:
        """Turn some gaps into lists, or follow them with a value that is turned down."""
        longer: Parts = []
        for part in parts:
            longer.append(part)
            if isinstance(part, Gap) and part.slot != UNSURE:
                for joint in self._joints(part.slot, rng):
                    longer += [joint, Gap(part.slot)]
        return longer

    def _joints(self, name: str, rng: Random) -> list[str]:
        chance = rng.random()
        if not self._slots[name].many:
            return [f" {english.OR} "] if chance < 0.04 and not self._sources[name].free else []
        if chance < 0.5:
            return [", "] * (chance < 0.15) + [rng.choice(stand_ins.JOINTS)]
        return [_following(rng.choice(stand_ins.REFUSALS)) + " "] if chance < 0.7 else []

    def _surround(self, parts: Parts, rng: Random) -> Parts:
        """Add a piece of another message at either end, so that the tagger learns where a value stops."""

        def other_words() -> Sentence:
            return self._mark_unsure((" ".join(rng.choice(_everyday()).split()[: rng.randint(1, 4)]),))

        last = next((part for part in reversed(parts) if isinstance(part, Gap) or part.strip()), "")
        if rng.random() < 0.3:
            parts = [*other_words(), rng.choice([", ", " ", ". "]), *parts]
        source = self._sources.get(last.slot) if isinstance(last, Gap) else None
        # More words could be part of a title or a message.
        if (chance := rng.random()) < 0.15 and not (source and source.free):
            parts = [*merge(parts), rng.choice([", ", " "]), *other_words()]
        elif chance > 0.75:
            parts = [*merge(parts), _following(rng.choice(stand_ins.CLOSERS if self._english else ".?!"))]
        return parts


def _interleave(fixed: list[Parts], movable: list[Parts]) -> Parts:
    parts: Parts = []
    for piece in chain.from_iterable(zip_longest(fixed, movable)):
        if piece:
            attaches = isinstance(piece[0], str) and piece[0].startswith((",", ".", "?", "!", "'"))
            parts += piece if attaches else [" ", *piece]
    return parts


def _following(text: str) -> str:
    return " " * text[0].isalpha() + text
