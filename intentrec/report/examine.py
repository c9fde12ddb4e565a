"""Testing a bot. The report is plain JSON, from which the text and the page are both made."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from intentrec import formats
from intentrec.bundle import Model
from intentrec.encoder import catalog
from intentrec.errors import IntentRecError
from intentrec.formats import Row, Span
from intentrec.formats.rows import locate, slot_values
from intentrec.parser import Parser
from intentrec.recognizer import IntentRec
from intentrec.report import advice, cross_validation, metrics
from intentrec.report.advice import Advice
from intentrec.report.confusable import confusable
from intentrec.report.metrics import Prediction, predict
from intentrec.result import Result
from intentrec.values import to_json

Report = dict[str, Any]


def examine(model: IntentRec | Model, labelled: Path | None, threshold: float) -> Report:
    """Score the labelled file or, without one, cross-validate the declarations."""
    found: list[Advice] = []
    if labelled:
        rows = [row._replace(origin=row.origin.seen_from()) for row in formats.read_rows(labelled)]
        if not rows:
            raise IntentRecError(f"{labelled} holds no labelled sentences. Add some, or leave the file out.")
        rows = _with_spans(rows, model)
        predictions = predict(model, [row.text for row in rows])
        found += advice.unknown_labels(rows, model.engine().reader.intents)
    elif isinstance(model, Model):
        raise IntentRecError(
            "A bundle has no declarations to cross-validate. Pass a file of labelled sentences."
        )
    if isinstance(model, IntentRec):
        spec = model.spec()
        examples = cross_validation.declarations(model, spec)
        if labelled:
            found += advice.leaks(rows, examples)
        else:
            rows, predictions = cross_validation.cross_validate(model, spec, examples)
        found += [*advice.duplicates(examples), *advice.literal_markup(model, examples)]
        found += advice.repeated_slots(spec, examples)
        tested = [(row, prediction.top) for row, prediction in zip(rows, predictions, strict=True)]
        found += confusable(examples, catalog.load(model.encoder_sources())[0], tested, held_out=not labelled)
        found += [*advice.too_few(model, spec, examples), *advice.unused_slots(model, spec)]
    predictions = [p._replace(threshold=model.thresholds.get(p.top or "")) for p in predictions]
    found += advice.misfires(rows, predictions, threshold)
    if labelled:
        found += advice.unserved(rows, predictions, threshold)
    suggestion = advice.suggest(rows, predictions, threshold)
    return {
        "method": "labelled file" if labelled else "cross-validation",
        "sentences": len(rows),
        "threshold": threshold,
        "thresholds": dict(model.thresholds),
        **metrics.score(rows, predictions, threshold),
        "suggested_threshold": suggestion.threshold,
        "threshold_advice": suggestion.reason,
        "suggested_thresholds": {
            name: own.threshold for name, own in advice.raised(rows, predictions, threshold).items()
        },
        "advice": [item.to_dict() for item in found],
        **_details(rows, predictions, threshold),
    }


def _details(rows: Sequence[Row], predictions: Sequence[Prediction], threshold: float) -> Report:
    labels, answers = [row.intent for row in rows], [p.answer(threshold) for p in predictions]
    # A file that marks no slot says nothing about them.
    marked = any(row.spans for row in rows)
    spans = [p.spans if answer and marked else () for p, answer in zip(predictions, answers, strict=True)]
    intents = sorted(metrics.intent_tallies(labels, answers).items(), key=lambda item: (not item[0], item[0]))
    slots = sorted(metrics.slot_tallies(rows, spans).items())
    pairs = Counter(zip(labels, answers, strict=True)).most_common()
    bins = Counter(
        (metrics.bin_of(p.confidence or 0), label is not None and p.top == label)
        for label, p in zip(labels, predictions, strict=True)
    )
    misses = [
        _miss(row, prediction, answer, found)
        for row, prediction, answer, found in zip(rows, predictions, answers, spans, strict=True)
        if answer != row.intent or (answer and set(found) != set(row.spans))
    ]
    return {
        "intents": [{"name": name, **tally.to_dict()} for name, tally in intents if name or tally.support],
        "slots": [{"name": name, **tally.to_dict()} for name, tally in slots],
        "confusion": [{"expected": label, "answer": answer, "count": n} for (label, answer), n in pairs],
        "histogram": [
            {"from": k / metrics.BINS, "right": bins[k, True], "wrong": bins[k, False]}
            for k in range(metrics.BINS)
        ],
        "misses": sorted(misses, key=lambda miss: (miss["file"], miss["line"] or 0)),
    }


def _miss(row: Row, prediction: Prediction, answer: str | None, found: Sequence[Span]) -> Report:
    def only_in(first: Sequence[Span], second: Sequence[Span]) -> list[dict[str, Any]]:
        texts = {s: row.text[s.start : s.end] or str(row.extra["slots"][s.name]) for s in first}
        return [{**s._asdict(), "text": texts[s]} for s in first if s not in second]

    return {
        **row.origin._asdict(),
        "text": row.text,
        "expected": row.intent,
        "answer": answer,
        "top": prediction.top,
        "confidence": prediction.confidence,
        "declined": prediction.declined,
        "slots_missed": only_in(row.spans, found),
        "slots_extra": only_in(found, row.spans),
    }


def _with_spans(rows: Sequence[Row], model: Parser) -> list[Row]:
    """Spans for the rows that give their slots as values, like `Result.slots`, in place of offsets.

    A value is met by a match that has it as its value or its text, or by its slot's default.
    """
    parse = Model(model.engine(), 0.0).parse
    return [
        row._replace(spans=_spans(row, parse(row.text)))
        if isinstance(row.extra.get("slots"), dict) and not row.spans
        else row
        for row in rows
    ]


def _spans(row: Row, result: Result) -> tuple[Span, ...]:
    """A value that is neither met nor in the text has an empty span, which no match can equal."""
    matches = {Span(match.start, match.end, match.slot): match for match in result.entities}
    # A refused value is in no `slots`, so finding it is no fault.
    spans = [span for span, match in matches.items() if match.negated]
    for slot, value in slot_values(row):
        own = {span: match for span, match in matches.items() if span.name == slot and span not in spans}
        met = [span for span, match in own.items() if _same(value, match.value) or _same(value, match.text)]
        is_default = not own and _same(value, result.slots.get(slot))
        if met or not is_default:
            spans.append(met[0] if met else locate(value, slot, row.text, spans) or Span(0, 0, slot))
    return tuple(sorted(spans))


def _same(wanted: object, found: object) -> bool:
    found = to_json(found)
    if isinstance(wanted, dict) and isinstance(found, dict):
        return all(_same(value, found.get(key)) for key, value in wanted.items())
    if isinstance(wanted, int | float):
        try:
            return Decimal(str(wanted)) == Decimal(str(found))
        except InvalidOperation:
            return False
    return str(wanted).casefold() == str(found).casefold()
