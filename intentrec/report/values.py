"""Rows that give their slots as values, like `Result.slots`, in place of offsets."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation

from intentrec.bundle import Model
from intentrec.formats import Row, Span, jsonl
from intentrec.parser import Parser
from intentrec.result import Result
from intentrec.values import to_json


def with_spans(rows: Sequence[Row], model: Parser) -> list[Row]:
    """A value is met by a match that has it as its value or its text, or by its slot's default."""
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
    for slot, value in jsonl.slot_values(row):
        own = {span: match for span, match in matches.items() if span.name == slot and span not in spans}
        met = [span for span, match in own.items() if _same(value, match.value) or _same(value, match.text)]
        is_default = not own and _same(value, result.slots.get(slot))
        if met or not is_default:
            spans.append(met[0] if met else jsonl.locate(value, slot, row.text, spans) or Span(0, 0, slot))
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
