"""intentrec itself, as a system that the protocols can run."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from intentrec import formats
from intentrec.bundle import Model
from intentrec.evaluation.metrics import Prediction
from intentrec.evaluation.protocols import Predictor, System
from intentrec.formats import Row, Span
from intentrec.parser import Parser
from intentrec.recognizer import IntentRec
from intentrec.result import Result


def intentrec_system(**settings: Any) -> System:
    """`IntentRec(**settings)`, trained afresh on each call. Only the encoder's features are reused."""

    def train(rows: Sequence[Row]) -> Predictor:
        model = declare(rows, **settings)
        return partial(predict, model.train_afresh(model.spec(), model.threshold))

    return train


def declare(rows: Sequence[Row], **settings: Any) -> IntentRec:
    project, model = formats.from_rows(rows), IntentRec(**settings)
    model.add_project(replace(project, notes=[]))
    return model


def predict(model: Parser, texts: Sequence[str]) -> list[Prediction]:
    """Parses with no threshold, so that one reading can be scored at any."""
    return [_prediction(result) for result in Model(model.engine(), 0.0).parse_batch(texts)]


def _prediction(result: Result) -> Prediction:
    top = result.intent or (result.ranking[0][0] if result.ranking else None)
    spans = tuple(Span(match.start, match.end, match.slot) for match in result.entities)
    return Prediction(top, result.confidence, spans, declined=result.intent is None)
