"""Other ways to say a declared sentence. They need not be good grammar, only keep each gap's role."""

import re
from collections.abc import Callable
from functools import cache
from itertools import chain, zip_longest
from random import Random

from intentrec.declare.sentence import merge
from intentrec.declare.spec import Gap, IntentSpec, Sentence
from intentrec.slots.english import ARTICLES
from intentrec.slots.train import phrases
from intentrec.slots.train.values import Supply
from intentrec.training.pools import Pool
from intentrec.training.rows import background_rows

UNSURE = ""  # the slot of words that may be a value that the author did not mark

_TEMPORAL = frozenset(["date", "time", "datetime", "datetime_range", "duration"])
_SAMPLED_GROUPS, _SAMPLED_IN_GROUP = 200, 20

Parts = list[str | Gap]
Marker = Callable[[Sentence], Sentence]


@cache
def everyday() -> list[str]:
    """Messages about anything, with no names or numbers: they show what ordinary words are like."""
    texts = (row.text for row in background_rows())
    return [
        text
        for text in texts
        if re.fullmatch(r"\w[a-z' ,]+(?: I[a-z' ,]+)?[.?!]?", text) and text.count(" ") > 2
    ]


class Rewording:
    """A phrase is a gap with the word that announces it, such as "to {city}". Phrases can move and go."""

    def __init__(
        self, intent: IntentSpec, english: bool, supplies: dict[str, Supply], mark_unsure: Marker
    ) -> None:
        self._english, self._supplies, self._mark_unsure = english, supplies, mark_unsure
        self._slots = {slot.name: slot for slot in intent.slots}
        self._temporal = any(
            slot.entity.builtin in _TEMPORAL or supplies[slot.name].family == "time" for slot in intent.slots
        )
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
            parts = self._enumerate(self._decorate(parts, rng), rng)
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
            length = 1 + (self._english and len(words) > 1 and words[-1].lower() in ARTICLES)
            cued = words and (words[-length].lower() in phrases.PREPOSITIONS if self._english else several)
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
            elif chance < 0.36 and self._english and cue and not self._supplies[gap[0]].free:
                phrase[1] = rng.choice(phrases.DECOYS)

    def _decorate(self, parts: Parts, rng: Random) -> Parts:
        """Put an adjective after an article, or an article between a preposition and its value."""
        longer: Parts = []
        for part in merge(parts):
            wanted = rng.random() < 0.2
            if wanted and isinstance(part, str):
                described = rf"\1 {rng.choice(phrases.ADJECTIVES)} "
                longer += self._mark_unsure((re.sub(r"\b(an?|the) (?=[a-z])", described, part, count=1),))
            elif wanted and longer and self._takes_article(longer[-1], part):
                longer += [rng.choice(["my ", "the "]), part]
            else:
                longer.append(part)
        return longer

    def _takes_article(self, before: str | Gap, gap: str | Gap) -> bool:
        if not isinstance(before, str) or not isinstance(gap, Gap) or gap.slot == UNSURE:
            return False
        bare = self._supplies[gap.slot].free or self._slots[gap.slot].entity.builtin
        return not bare and before.rstrip().rpartition(" ")[2] in phrases.PREPOSITIONS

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
            return [" or "] if chance < 0.04 and not self._supplies[name].free else []
        if chance < 0.5:
            return [", "] * (chance < 0.15) + [rng.choice([" and ", " and ", ", "])]
        return [_following(rng.choice(phrases.REFUSALS)) + " "] if chance < 0.7 else []

    def _surround(self, parts: Parts, rng: Random) -> Parts:
        """Add words at both ends, so that the tagger learns where a value stops."""
        if (chance := rng.random()) > 0.8:
            opener = " ".join(rng.choice(everyday()).split()[: rng.randint(2, 5)])
            parts = [*self._mark_unsure((opener + rng.choice([", ", " ", ". "]),)), *parts]
        elif chance < 0.4:
            parts = [*self._mark_unsure((rng.choice(phrases.OPENERS) + " ",)), *parts]
        last = next((part for part in reversed(parts) if isinstance(part, Gap) or part.strip()), "")
        supply = self._supplies.get(last.slot) if isinstance(last, Gap) else None
        chance = rng.random()
        if chance < 0.2 and not (supply and supply.free):
            parts += self._mark_unsure((" " + rng.choice(phrases.ASIDES),))
        elif chance > 0.85 and self._temporal:
            parts += [" ", Gap(UNSURE, rng.choice(phrases.TIMES))]
        elif chance > 0.85 and not (supply and supply.prose):
            parts += self._mark_unsure((" " + rng.choice(phrases.TIMES),))
        if rng.random() < 0.3:
            parts = [*merge(parts), _following(rng.choice(phrases.CLOSERS))]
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
