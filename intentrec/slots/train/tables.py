"""The parts of a slot model that are looked up, not learned: its schema, lexicon and declared sentences."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intentrec import builtin
from intentrec.declare.examples import render, write
from intentrec.declare.pools import sample
from intentrec.declare.spec import EntitySpec, Gap, IntentSpec, Sentence, Spec, dump_default
from intentrec.slots import declared, lexicon, lines, negation, scored
from intentrec.slots.candidates import ANY_DAY
from intentrec.slots.schema import Kind, Role, Schema
from intentrec.slots.train.values import Given, Sources, is_open
from intentrec.slots.words import Words
from intentrec.text import is_english

_SAMPLED = 2_000  # sentences of an intent that are read for its cues and frames
_SAMPLED_FOR_BOUNDS = 200
_FRAMED = 30  # examples of an intent, past which the tagger knows the edges of its values better


def _entities(intents: list[IntentSpec]) -> list[EntitySpec]:
    found = {slot.entity.digest: slot.entity for intent in intents for slot in intent.slots}
    return list(found.values())


def schema(spec: Spec, intents: list[IntentSpec], sources: Sources) -> Schema:
    known = _entities(intents)
    numbers = {entity.digest: number for number, entity in enumerate(known)}
    labels: dict[tuple[str, int], int] = {}
    roles = {}
    for intent in intents:
        usual, exclusions = _usage(intent)
        bounded = _bounded(intent, spec.language)
        shown = {part.slot for sentence in intent.sentences() for part in sentence if isinstance(part, Gap)}
        roles[intent.name] = [
            Role(
                slot.name,
                kind := numbers[slot.entity.digest],
                labels.setdefault((slot.name, kind), len(labels)),
                slot.required,
                dump_default(slot.default),
                slot.many,
                spec.english and spec.negation and slot.name not in exclusions,
                sources[intent.name][slot.name].free,
                sources[intent.name][slot.name].prose,
                usual[slot.name],
                slot.name in shown,
                spec.english and slot.default is not None and _is_list(slot.entity),
                slot.name in bounded,
            )
            for slot in intent.slots
        ]
    countable = {s.entity.digest for i in intents for s in i.slots if sources[i.name][s.name].countable}
    kinds = [
        Kind(
            e.name,
            is_open(e),
            e.fuzzy and not (e.pattern or e.builtin),
            e.pattern,
            e.builtin,
            e.prefer,
            e.digest in countable,
            e.case_sensitive,
        )
        for e in known
    ]
    return Schema(spec.language, kinds, roles)


def _is_list(entity: EntitySpec) -> bool:
    return entity.closed and not (entity.pattern or entity.builtin)


def _bounded(intent: IntentSpec, language: str) -> set[str]:
    """The slots that some example fills with the edge of an open phrase: "by {deadline}"."""
    kinds = {slot.name: slot.entity.builtin for slot in intent.slots if slot.entity.builtin in builtin.POINTS}
    sentences = sample(intent.sentences(), _SAMPLED_FOR_BOUNDS) if kinds else []
    return {
        slot
        for text, mentions in (render(sentence, intent, language) for sentence in sentences)
        for start, end, slot in mentions
        if (kind := kinds.get(slot))
        for match in builtin.find(kind, text, language=language, now=ANY_DAY)
        if match.bound and match.start < end and start < match.end
    }


def _usage(intent: IntentSpec) -> tuple[dict[str, list[str]], set[str]]:
    """The usual cues of each slot, and the slots whose very meaning is what the user does not want."""
    names = [slot.name for slot in intent.slots]
    before: dict[str, Counter[str]] = {name: Counter() for name in names}
    balance: Counter[str] = Counter()
    contrasted = set()
    sentences = list(intent.sentences())
    for sentence in sentences[:: 1 + len(sentences) // _SAMPLED]:
        example = write(tuple(Gap(part.slot, "x") if isinstance(part, Gap) else part for part in sentence))
        words = Words(example.text)
        spans = [(*words.covering(start, end), names.index(slot)) for start, end, slot in example.mentions]
        uses = set(zip((names[span[2]] for span in spans), negation.negated(words, spans), strict=True))
        for name, negated in uses:
            balance[name] += 1 if negated else -1
            if (name, not negated) in uses:
                contrasted.add(name)
        stops = {0, *(stop for _, stop, _ in spans)}
        for first, stop, slot in spans:
            if intent.slots[slot].entity.builtin == "number":
                following = "".join(words.folded[stop : stop + 1])
                before[names[slot]].update(
                    filter(None, map(scored.unit_cue, (following, names[slot].lower())))
                )
            if first not in stops and words.folded[first - 1].isalpha():
                before[names[slot]][scored.cue_before(words, first)] += 1
    usual = {
        name: sorted(word for word, count in words.items() if count > 2 or 20 * count >= words.total())
        for name, words in before.items()
    }
    return usual, {name for name, surplus in balance.items() if surplus >= 0} - contrasted


def arrays(intents: list[IntentSpec], schema: Schema, given: Given) -> dict[str, NDArray[Any]]:
    known = _entities(intents)
    seen = ((kind, text) for kind, entity in enumerate(known) for text in given.get(entity.digest, ()))
    listed = lexicon.pack({kind: entity.values for kind, entity in enumerate(known)}, schema.kinds, seen)
    return listed | {"sentences": _sentences(intents, schema), "frames": _frames(intents, schema)}


def _sentences(intents: list[IntentSpec], schema: Schema) -> NDArray[np.uint8]:
    found = {
        f"{row} {_line(sentence, schema.roles[intent.name])}"
        for row, intent in enumerate(intents)
        for sentence in intent.sentences()
    }
    # Of two sentences with the same words, the one that marks more is kept.
    return lines.pack(sorted({line.partition("\t")[0]: line for line in sorted(found, key=_marks)}.values()))


def _frames(intents: list[IntentSpec], schema: Schema) -> NDArray[np.uint8]:
    """The sentences that have free text and words of their own, with all their gaps emptied."""
    found, in_english = set(), is_english(schema.language)
    for row, intent in enumerate(intents):
        if len(intent.groups) > _FRAMED:
            continue
        roles = schema.roles[intent.name]
        # Only with a list of function words can a short value be told from the rest of its gap.
        free = {
            role.name
            for role, slot in zip(roles, intent.slots, strict=True)
            if role.prose or (in_english and (role.free or (is_open(slot.entity) and not slot.entity.values)))
        }
        for sentence in islice(intent.sentences(), _SAMPLED):
            worded = any(isinstance(part, str) and any(map(str.isalpha, part)) for part in sentence)
            if worded and any(isinstance(part, Gap) and part.slot in free for part in sentence):
                emptied = tuple(Gap(part.slot) if isinstance(part, Gap) else part for part in sentence)
                found.add(f"{row} {_line(emptied, roles)}")
    return lines.pack(sorted(found))


def _marks(line: str) -> tuple[int, str]:
    return len(line), line


def _line(sentence: Sentence, roles: list[Role]) -> str:
    slots = {role.name: slot for slot, role in enumerate(roles)}
    blanks = [isinstance(part, Gap) and not part.text for part in sentence if isinstance(part, Gap)]
    example = write(tuple(_spaced(sentence)))
    words = Words(example.text)
    items, gaps, needed = list(words.folded), [], 1
    for (start, end, name), blank in zip(example.mentions, blanks, strict=False):
        first, stop = words.covering(start, end)
        if blank:
            items[first] = declared.mark(roles[slots[name]].kind)
        if first < stop:
            gaps.append(f"{first},{stop},{slots[name]}")
            needed = stop
    while len(items) > needed and items[-1] in declared.CLOSING:
        items.pop()
    return f"{' '.join(items)} \t{' '.join(gaps)}"


def _spaced(sentence: Sentence) -> Iterator[str | Gap]:
    """The sentence with one word of its own in each gap that has no text."""
    for part in sentence:
        yield from (" ", Gap(part.slot, "x"), " ") if isinstance(part, Gap) and not part.text else (part,)
