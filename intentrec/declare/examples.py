"""Declared sentences as plain texts, with a value in each gap."""

from typing import NamedTuple

from intentrec.declare import pools
from intentrec.declare.spec import Gap, IntentSpec, Sentence
from intentrec.text import MAX_EXAMPLE_LENGTH, stable_hash


class Mention(NamedTuple):
    start: int
    end: int
    slot: str


class Example(NamedTuple):
    text: str
    mentions: tuple[Mention, ...]


def render(sentence: Sentence, intent: IntentSpec, language: str, variant: int = 0) -> Example:
    """The sentence with the author's own texts, and a value in each gap that has none.

    A new sentence or value changes few other choices, so an edit leaves most texts cached.
    """
    parts: list[str | Gap] = []
    for position, part in enumerate(sentence):
        if isinstance(part, Gap) and not part.text:
            slot = next(slot for slot in intent.slots if slot.name == part.slot)
            pool = pools.for_slot(slot, intent, language)
            used = [other.text for other in parts if isinstance(other, Gap)]
            # Nobody flies from Oslo to Oslo.
            for attempt in range(4):
                value = pool.pick(stable_hash(repr((sentence, position, variant, attempt))))
                if value not in used:
                    break
            part = Gap(part.slot, value)
        parts.append(part)
    return write(tuple(parts))


def write(sentence: Sentence) -> Example:
    """A sentence whose gaps all have their text. Long values may not take it past the limit of a text."""
    text, mentions = "", []
    for part in sentence:
        if isinstance(part, Gap):
            mentions.append(Mention(len(text), len(text) + len(part.text), part.slot))
            part = part.text
        text += part
    return Example(text[:MAX_EXAMPLE_LENGTH], tuple(m for m in mentions if m.end <= MAX_EXAMPLE_LENGTH))
