"""The index of declared sentences, and the sentences that two intents both claim."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from intentrec.declare.examples import write
from intentrec.declare.pools import sample
from intentrec.declare.spec import Gap, IntentSpec, Sentence, Spec, show
from intentrec.intents.declared import Skeleton, ends, literal_keys, spelled, stamp
from intentrec.intents.train.rows import FEW_SENTENCES, TrainingRow
from intentrec.storage.artifact import Section
from intentrec.text import sentence_key

# A large bot has learnt its wordings anyway, and looking through them all would slow each parse.
_LARGE_BOT, _SKELETONS_PER_END = 2_000, 20
# Among many examples, some have wordings as bare as "find {title}", which other intents use too.
_WEIGHT_AMONG_MANY = 0.3
_CONFLICTS_SHOWN = 20


def index_declared(spec: Spec, rows: Sequence[TrainingRow]) -> Section:
    claims: dict[str, list[tuple[str, int]]] = defaultdict(list)
    skeletons: dict[tuple[str, str], dict[str, Skeleton]] = defaultdict(dict)
    for label, intent in enumerate(spec.intents):
        for sentence in intent.sentences():
            text = show(sentence)
            claims[sentence_key(text)].append((text, label))
            if any(isinstance(part, Gap) for part in sentence):
                skeleton = _skeleton(sentence, intent, label)
                first, last = skeleton.literals[0].split(), skeleton.literals[-1].split()
                skeletons[ends(first, len(first)), ends(last, -len(last))][repr(skeleton)] = skeleton
    for text in spec.none:
        claims[sentence_key(text)].append((text, len(spec.intents)))

    shared = [found for found in claims.values() if len({label for _, label in found}) > 1]
    entries = {(stamp(key), label) for key, found in claims.items() for _, label in found}
    entries |= {(stamp(spelled(text)), label) for found in shared for text, label in found}
    stamps, labels = np.array(sorted(entries), np.int64).reshape(-1, 2).T

    index: dict[str, dict[str, list[Skeleton]]] = defaultdict(dict)
    for (start, end), found in skeletons.items():
        index[start][end] = [
            found[key] for key in sample(found, _SKELETONS_PER_END if len(rows) > _LARGE_BOT else _LARGE_BOT)
        ]
    meta = {
        "skeletons": index,
        "conflicts": _conflicts(spec, shared),
        "twins": _twins(spec, shared),
    }
    return Section(meta, {"stamps": stamps, "labels": labels.astype(np.int32)})


def _skeleton(sentence: Sentence, intent: IntentSpec, label: int) -> Skeleton:
    text, mentions = write(tuple(Gap(part.slot, "x") if isinstance(part, Gap) else part for part in sentence))
    slots = [mention.slot for mention in mentions]
    entities = [slot.entity for slot in intent.slots if slot.name in slots]
    strict = [bool(entity.closed or entity.pattern or entity.builtin) for entity in entities]
    known = all(is_strict or entity.values for is_strict, entity in zip(strict, entities, strict=True))
    weight = 1.0 if len(intent.groups) < FEW_SENTENCES else _WEIGHT_AMONG_MANY
    literals = literal_keys(text, [(start, end) for start, end, _ in mentions])
    return Skeleton(label, literals, not any(strict), known, weight)


def _conflicts(spec: Spec, shared: list[list[tuple[str, int]]]) -> list[str]:
    names = [*(repr(intent.name) for intent in spec.intents), "the None examples"]
    messages = [
        f"{found[0][0]!r} is declared under {' and '.join(dict.fromkeys(names[n] for _, n in found))}. "
        "Keep it in one place, or pass `only` to say which is possible."
        for found in shared[:_CONFLICTS_SHOWN]
    ]
    if len(shared) > _CONFLICTS_SHOWN:
        messages.append(
            f"{len(shared) - _CONFLICTS_SHOWN} more sentences are declared twice; see `intentrec test`."
        )
    return messages


def _twins(spec: Spec, shared: list[list[tuple[str, int]]]) -> list[list[int]]:
    twins: dict[int, set[int]] = defaultdict(set)
    for found in shared:
        labels = {label for _, label in found}
        for label in labels:
            twins[label] |= labels - {label}
    return [sorted(twins[label]) for label in range(len(spec.intents))]
