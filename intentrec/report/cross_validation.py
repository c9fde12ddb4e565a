"""A bot's declarations as labelled rows, and their cross-validation."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from intentrec import progress
from intentrec.declare.examples import render
from intentrec.declare.pools import sample
from intentrec.declare.spec import Group, Sentence, Spec, digest, show
from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats import Row, Span
from intentrec.recognizer import IntentRec
from intentrec.report.lines import Lines
from intentrec.report.metrics import Prediction, predict
from intentrec.text import sentence_key

# A template of thousands of sentences would otherwise be the whole score.
_ROWS_PER_TEMPLATE = 3
_FOLDS = 5


class Declaration(NamedTuple):
    """One example, template or None example."""

    intent: str | None
    group: Group
    origin: Origin
    rows: list[Row]


def declarations(model: IntentRec, spec: Spec) -> list[Declaration]:
    found, lines = [], Lines()
    for intent in spec.intents:
        for group in intent.groups:
            origin = lines.of_group(model.intents[intent.name], group)
            examples = [render(s, intent, spec.language) for s in sample(group, _ROWS_PER_TEMPLATE)]
            rows = [Row(text, intent.name, tuple(Span(*m) for m in at), origin, {}) for text, at in examples]
            found.append(Declaration(intent.name, group, origin, rows))
    for text, call in sorted(
        {" ".join(text.split()): call for text, call in model.none_examples.items()}.items()
    ):
        origin = lines.of_text(call, [text], "")
        found.append(Declaration(None, ((text,),), origin, [Row(text, None, (), origin, {})]))
    return found


def families(declared: Sequence[Declaration]) -> list[list[Declaration]]:
    """Declarations that share a sentence, apart from case, punctuation and slot values, are one family."""
    parents = list(range(len(declared)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    first: dict[str, int] = {}
    for index, declaration in enumerate(declared):
        for key in _keys(declaration):
            parents[root(index)] = root(first.setdefault(key, index))
    members = defaultdict(list)
    for index, declaration in enumerate(declared):
        members[root(index)].append(declaration)
    return list(members.values())


def cross_validate(
    model: IntentRec, spec: Spec, declared: Sequence[Declaration]
) -> tuple[list[Row], list[Prediction]]:
    """Each family is read by a model that was trained without it."""
    parts = _deal(families(declared))
    if not parts:
        raise IntentRecError(
            "No intent has two different examples, so none can be held out. "
            "Add examples, or pass a file of labelled sentences to test on."
        )
    rows: list[Row] = []
    predictions: list[Prediction] = []
    for held in progress.track(parts, "Cross-validating", len(parts)):
        tested = [row for declaration in held for row in declaration.rows]
        rows += tested
        predictions += predict(model.train_afresh(_without(spec, held), 0.0), [row.text for row in tested])
    return rows, predictions


def _keys(declaration: Declaration) -> Iterator[str]:
    for sentence in declaration.group:
        yield sentence_key(show(sentence))
        yield sentence_key(_blanked(sentence))
    yield from (sentence_key(row.text) for row in declaration.rows)


def _blanked(sentence: Sentence) -> str:
    return "".join(part if isinstance(part, str) else "{}" for part in sentence)


def _deal(found: list[list[Declaration]]) -> list[list[Declaration]]:
    """Each intent's families go to the folds in turn. An intent's only family always stays in training."""
    counts = Counter(intent for family in found for intent in {member.intent for member in family})
    spare = [family for family in found if any(m.intent is None or counts[m.intent] > 1 for m in family)]
    spare.sort(key=lambda family: (family[0].intent or "", digest(family[0].group)))
    if not any(member.intent for family in spare for member in family):
        return []
    return [
        [member for family in spare[k::_FOLDS] for member in family] for k in range(min(_FOLDS, len(spare)))
    ]


def _without(spec: Spec, held: Sequence[Declaration]) -> Spec:
    groups, keys = {d.group for d in held}, {key for declaration in held for key in _keys(declaration)}
    return replace(
        spec,
        intents=tuple(replace(i, groups=tuple(g for g in i.groups if g not in groups)) for i in spec.intents),
        none=tuple(text for text in spec.none if sentence_key(text) not in keys),
        unlabeled=tuple(text for text in spec.unlabeled if sentence_key(text) not in keys),
    )
