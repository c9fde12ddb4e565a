"""intentrec itself, as a system that the protocols can run."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from intentrec import formats
from intentrec.bench.protocols import Predictor, System
from intentrec.formats import Row
from intentrec.recognizer import IntentRec
from intentrec.report.metrics import predict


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
