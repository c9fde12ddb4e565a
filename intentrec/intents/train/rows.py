"""The texts that the intent head learns from."""

from collections.abc import Sequence
from typing import NamedTuple

from intentrec.declare.examples import render
from intentrec.declare.pools import sample
from intentrec.declare.spec import Gap, IntentSpec, Spec, show
from intentrec.lang.en import stand_ins
from intentrec.text import spoken

# A template's sentences are much alike, so a sample teaches as much, and cannot crowd out a small intent.
_PER_TEMPLATE = 16
# An intent with few sentences sees each open gap filled several times, to learn that the value may vary.
FEW_SENTENCES, _FILLINGS = 20, 3
_RESPONSE_WEIGHT = 0.2
# "Two lattes" is near no name such as `order_item`, unless that is seen with some of its values.
_NAMED_VALUES = 5

BACKGROUND = -1


class TrainingRow(NamedTuple):
    text: str
    label: int  # an intent's index; the number of intents for a None example; or BACKGROUND
    weight: float = 1.0
    written: str | None = None  # an example as its author has it, with `{slot}` where `text` has a stand-in


def by_label(rows: Sequence[TrainingRow]) -> dict[int, list[TrainingRow]]:
    groups: dict[int, list[TrainingRow]] = {}
    for row in rows:
        groups.setdefault(row.label, []).append(row)
    return groups


def balanced(rows: Sequence[TrainingRow], size: int, least: int = 1) -> list[TrainingRow]:
    """About `size` rows. Small labels keep all of theirs, and large ones share the rest."""
    groups = sorted(by_label(rows).values(), key=len)
    chosen: list[TrainingRow] = []
    for done, group in enumerate(groups):
        chosen += sample(group, max(least, (size - len(chosen)) // (len(groups) - done)))
    return chosen


def declared_rows(spec: Spec) -> list[TrainingRow]:
    rows: list[TrainingRow] = []
    for label, intent in enumerate(spec.intents):
        few = sum(map(len, intent.groups)) < FEW_SENTENCES
        seen: set[str] = set()
        for group in intent.groups:
            for sentence in sample(group, _PER_TEMPLATE):
                open_gap = any(isinstance(part, Gap) and not part.text for part in sentence)
                for variant in range(_FILLINGS if few and open_gap else 1):
                    text = render(sentence, intent, spec.language, variant).text
                    if text not in seen:
                        seen.add(text)
                        rows.append(TrainingRow(text, label, written=show(sentence)))
        rows += [row for row in _described(intent, label, few) if row.text not in seen]
    return rows + [TrainingRow(text, len(spec.intents)) for text in spec.none]


def background_rows() -> list[TrainingRow]:
    return [TrainingRow(text, BACKGROUND) for text in stand_ins.background()]


def _described(intent: IntentSpec, label: int, few: bool) -> list[TrainingRow]:
    """A name is one more example, where there are few. So are a description and, faintly, the responses."""
    rows = [TrainingRow(spoken(intent.name), label)] if few else []
    for slot in intent.implied_slots() if few else ():
        values = sample((value for value, _ in slot.entity.values), _NAMED_VALUES)
        rows += [TrainingRow(f"{spoken(intent.name)} {spoken(value)}", label) for value in values]
    if intent.description:
        rows.append(TrainingRow(intent.description, label))
    return rows + [TrainingRow(text, label, _RESPONSE_WEIGHT) for text in sample(intent.responses, 5)]
