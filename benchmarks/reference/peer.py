"""A peer's worker, in its own environment, as a system. Its times include starting that process."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from peers import measure

from intentrec.bench.protocols import Predictor, System
from intentrec.formats import Row, Span
from intentrec.report.metrics import Prediction


def peer(name: str) -> System:
    def train(rows: Sequence[Row]) -> Predictor:
        # The workers know no None, so it is one more class.
        records = [
            {"text": row.text, "intent": row.intent or "None", "entities": [s._asdict() for s in row.spans]}
            for row in rows
        ]
        scratch = tempfile.TemporaryDirectory()
        model = Path(scratch.name, "model")
        model.mkdir()
        _run(name, "train", measure.write_rows(Path(scratch.name, "train.jsonl"), records), model)

        def predict(texts: Sequence[str]) -> list[Prediction]:
            file = measure.write_rows(Path(scratch.name, "texts.jsonl"), [{"text": text} for text in texts])
            return [
                Prediction(
                    None if found["intent"] == "None" else found["intent"],
                    spans=tuple(Span(start, end, slot) for slot, start, end in found["spans"]),
                )
                for found in _run(name, "parse", model, file)["predictions"]
            ]

        return predict

    return train


def _run(name: str, action: str, *paths: Path) -> dict:
    """A worker starts a thread for each core that it may use, and on a busy machine they mostly spin."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        return measure.run(name, action, *paths)
    finally:
        os.sched_setaffinity(0, cores)
