"""What to fix, and where: faults in the declarations and the labels, and better thresholds."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from intentrec.declare.spec import Gap, Spec, show
from intentrec.declare.tracking import Origin
from intentrec.formats import Row
from intentrec.recognizer import IntentRec
from intentrec.report.cross_validation import Declaration, families
from intentrec.report.metrics import Prediction
from intentrec.text import closest, sentence_key

_ENOUGH_EXAMPLES = 5
# Fewer misses of one kind than this, or a smaller share of an intent's sentences, may be chance.
_SEVERAL, _MUCH = 3, 0.25

_CANDIDATES = [step / 20 for step in range(1, 20)]
_ENOUGH_NONE = 5
_HIGH = [*_CANDIDATES, 0.98, 0.99]
_LEAST_GAIN = 2

# `{city}`, `(a|b)`, and Rasa's `[Oslo](city)`.
_MARKUP = re.compile(r"(?<![{$])\{[^\W\d]\w*\}|\([\w' ]+\|[\w' |]+\)|\[[^\[\]]+\]\(\w+\)")


class Advice(NamedTuple):
    kind: str
    origin: Origin
    message: str

    def to_dict(self) -> dict[str, object]:
        return {"kind": self.kind, **self.origin._asdict(), "message": self.message}


def duplicates(declared: Sequence[Declaration]) -> Iterator[Advice]:
    first: dict[str, Declaration] = {}
    for declaration in declared:
        told = {declaration.intent}
        for text in map(show, declaration.group):
            other = first.setdefault(sentence_key(text), declaration)
            if other.intent not in told:
                told.add(other.intent)
                yield Advice(
                    "duplicate",
                    declaration.origin,
                    f"{text!r} is an example of {declaration.intent}, and also of {other.intent} at "
                    f"{other.origin}. Keep it under one, unless the bot tells them apart with only=.",
                )


def literal_markup(model: IntentRec, declared: Sequence[Declaration]) -> Iterator[Advice]:
    """Once for each intent. In a template, such signs were escaped on purpose."""
    told = set()
    for intent, group, origin, _ in declared:
        if intent is None or intent in told or group in model.intents[intent].templates:
            continue
        if found := _MARKUP.search(" ".join(part for part in group[0] if isinstance(part, str))):
            told.add(intent)
            yield Advice(
                "literal_markup",
                origin,
                f"{show(group[0])!r} is no template, so {intent} learns {found[0]!r} as text. For a "
                "choice or a slot, use add_template; in a file, label the value under 'slots'.",
            )


def repeated_slots(spec: Spec, declared: Sequence[Declaration]) -> Iterator[Advice]:
    """Once for each slot."""
    single: set[tuple[str | None, str]] = {
        (i.name, slot.name) for i in spec.intents for slot in i.slots if not slot.many
    }
    for intent, group, origin, _ in declared:
        for sentence in group:
            for slot, count in Counter(part.slot for part in sentence if isinstance(part, Gap)).items():
                if count > 1 and (intent, slot) in single:
                    single.remove((intent, slot))
                    yield Advice(
                        "repeated_slot",
                        origin,
                        f"{show(sentence)!r} has {slot} twice, but that slot takes one value, so two give it "
                        "none. Unless one is refused, give each role a slot of its own, or set many=True.",
                    )


def too_few(model: IntentRec, spec: Spec, declared: Sequence[Declaration]) -> Iterator[Advice]:
    wordings = Counter(name for family in families(declared) for name in {member.intent for member in family})
    for intent in spec.intents:
        count = sum(map(len, intent.groups))
        if count < _ENOUGH_EXAMPLES or wordings[intent.name] < 2:
            has = {0: "no examples", 1: "only 1 example"}.get(count, f"only {count} examples")
            has = has if count < _ENOUGH_EXAMPLES else "only variants of one sentence"
            yield Advice(
                "too_few_examples",
                model.intents[intent.name].origin.seen_from(),
                f"{intent.name} has {has}, which is too few. "
                f"Write at least {_ENOUGH_EXAMPLES}, each in other words.",
            )


def unused_slots(model: IntentRec, spec: Spec) -> Iterator[Advice]:
    for intent in spec.intents:
        used = {part.slot for sentence in intent.sentences() for part in sentence if isinstance(part, Gap)}
        for slot in intent.slots:
            if slot.name not in used:
                yield Advice(
                    "unused_slot",
                    model.intents[intent.name].slot_origin(slot.name).seen_from(),
                    f"The slot {slot.name} of {intent.name} is in no example, so nothing shows where "
                    "it stands in a sentence. Put it in some, unless the bot always asks for it.",
                )


def unknown_labels(rows: Sequence[Row], known: Collection[str]) -> Iterator[Advice]:
    strays = defaultdict(list)
    for row in rows:
        if row.intent is not None and row.intent not in known:
            strays[row.intent].append(row)
    for name, members in strays.items():
        close = closest(name, known)
        step = (
            f"Did you mean {close}?"
            if close
            else "Declare it, or leave out-of-scope sentences with no intent."
        )
        yield Advice(
            "unknown_intent",
            members[0].origin,
            f"The bot has no intent {name!r}, so every sentence with that label is a miss "
            f"({len(members)} in all). {step}",
        )


def misfires(rows: Sequence[Row], predictions: Sequence[Prediction], threshold: float) -> Iterator[Advice]:
    wrong = defaultdict(list)
    for row, prediction in zip(rows, predictions, strict=True):
        if (answer := prediction.answer(threshold)) and answer != row.intent:
            wrong[answer].append(row)
    own = raised(rows, predictions, threshold)
    for name, members in sorted(wrong.items()):
        strays = [row for row in members if row.intent is None]
        if name in own:
            yield Advice(
                "own_threshold",
                members[0].origin,
                f"{name} fires wrongly on {len(members):,} sentences, such as {members[0].text!r}. "
                f"Declare it with threshold={own[name].threshold:g}: that stops {own[name].stopped:,} of "
                f"them, and withholds {own[name].lost:,} of its right answers.",
            )
        elif len(strays) >= _SEVERAL:
            yield Advice(
                "needs_none_examples",
                strays[0].origin,
                f"{name} fires on {len(strays):,} sentences that have no intent, such as {strays[0].text!r}, "
                "and no threshold parts them from its own. Pass more sentences like these to add_none.",
            )


def unserved(rows: Sequence[Row], predictions: Sequence[Prediction], threshold: float) -> Iterator[Advice]:
    sizes, doubted = Counter(row.intent for row in rows), defaultdict(list)
    for row, prediction in zip(rows, predictions, strict=True):
        if row.intent and prediction.top == row.intent and not prediction.answer(threshold):
            doubted[row.intent].append(row)
    for name, members in sorted(doubted.items()):
        if len(members) >= max(_SEVERAL, _MUCH * sizes[name]):
            yield Advice(
                "needs_wordings",
                members[0].origin,
                f"{name} is the best intent for {len(members):,} of its {sizes[name]:,} sentences that "
                f"still get None, such as {members[0].text!r}. Give it examples that are worded like these.",
            )


def leaks(rows: Sequence[Row], declared: Sequence[Declaration]) -> Iterator[Advice]:
    origins = {sentence_key(show(sentence)): d.origin for d in declared for sentence in d.group}
    if seen := [row for row in rows if sentence_key(row.text) in origins]:
        yield Advice(
            "tested_on_example",
            seen[0].origin,
            f"The bot's own examples make up {len(seen):,} of the {len(rows):,} test sentences, which "
            f"flatters the score. The first is {seen[0].text!r}, declared at "
            f"{origins[sentence_key(seen[0].text)]}. Test on sentences that it has not learnt.",
        )


class Suggestion(NamedTuple):
    threshold: float
    reason: str


class Raised(NamedTuple):
    threshold: float
    stopped: int  # wrong answers
    lost: int  # right ones


def raised(rows: Sequence[Row], predictions: Sequence[Prediction], current: float) -> dict[str, Raised]:
    """For each intent that would gain by its own, the threshold with the most right less wrong actions."""
    fired = defaultdict(list)
    for row, prediction in zip(rows, predictions, strict=True):
        if answer := prediction.answer(current):
            fired[answer].append((prediction.confidence or 0, row.intent == answer))

    def at(threshold: float, answers: list[tuple[float, bool]]) -> Raised:
        withheld = [right for confidence, right in answers if confidence < threshold]
        return Raised(threshold, withheld.count(False), withheld.count(True))

    best = {
        name: max((at(threshold, answers) for threshold in _HIGH), key=lambda r: r.stopped - r.lost)
        for name, answers in sorted(fired.items())
    }
    return {name: found for name, found in best.items() if found.stopped - found.lost >= _LEAST_GAIN}


def suggest(rows: Sequence[Row], predictions: Sequence[Prediction], current: float) -> Suggestion:
    """The most right actions less wrong ones. A change must gain more than chance would."""

    def actions(threshold: float) -> tuple[int, int]:
        answers = [(row.intent, p.answer(threshold)) for row, p in zip(rows, predictions, strict=True)]
        acted = [label == answer for label, answer in answers if answer is not None]
        return sum(acted), len(acted) - sum(acted)

    right, wrong = actions(current)

    def gain(threshold: float) -> tuple[float, float]:
        now_right, now_wrong = actions(threshold)
        more_right, more_wrong = now_right - right, now_wrong - wrong
        chance = 1.5 * math.sqrt(abs(more_right + more_wrong))
        return more_right - more_wrong - chance, -abs(threshold - current)

    # Without out-of-scope sentences, a lower threshold shows all its gain and none of its cost.
    blind = sum(row.intent is None for row in rows) < _ENOUGH_NONE
    best = max([current, *(t for t in _CANDIDATES if t > current or not blind)], key=gain)
    if best != current:
        now_right, now_wrong = actions(best)
        return Suggestion(
            best,
            f"Set threshold={best:g} in place of {current:g}: the bot then acts rightly on {now_right:,} "
            f"of these sentences and wrongly on {now_wrong:,}, against {right:,} and {wrong:,} now.",
        )
    if blind and (withheld := actions(0)[0] - right):
        return Suggestion(
            current,
            f"Keep threshold={current:g} for now. It withholds the right answer from {withheld:,} of these "
            f"sentences, but judging a lower one takes at least {_ENOUGH_NONE} that the bot must not act on "
            "(add_none, or rows with no intent).",
        )
    return Suggestion(current, f"Keep threshold={current:g}: no other is clearly better on these sentences.")
