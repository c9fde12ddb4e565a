"""intentrec with its default settings. MODEL_DIR is its cache, and holds a copy of the declarations.

One more action, `retrain MODEL_DIR ROWS.jsonl`, adds the rows one by one and trains after each.
"""

import os
import shutil
import time
from pathlib import Path

import protocol

from intentrec import IntentRec


def declared(model_dir: Path) -> IntentRec:
    os.environ["INTENTREC_CACHE"] = str(model_dir)
    return IntentRec.from_file(model_dir / "train.jsonl", threshold=0)


def loaded(model_dir: Path) -> IntentRec:
    model = declared(model_dir)
    if model.train().trained:
        raise SystemExit("intentrec trained where it should have loaded a model.")
    return model


def train(train_file: Path, model_dir: Path) -> None:
    shutil.copyfile(train_file, model_dir / "train.jsonl")
    if not declared(model_dir).train().trained:
        raise SystemExit("intentrec loaded a model where it should have trained.")


def load(model_dir: Path) -> protocol.Parser:
    model = loaded(model_dir)

    def parse(text: str) -> protocol.Answer:
        result = model.parse(text)
        top = result.ranking[0][0] if result.ranking else None
        return top, [(e.slot, e.start, e.end) for e in result.entities], result.confidence

    return parse


def retrain(model_dir: Path, rows_file: Path) -> protocol.Record:
    model = loaded(model_dir)
    edits = []
    for row in protocol.read_rows(rows_file):
        start = time.perf_counter()
        model.intents[row["intent"]].add_utterance(row["text"])
        report = model.train()
        edits.append({"seconds": time.perf_counter() - start, "encoded": report.encoded})
        if not report.trained:
            raise SystemExit(f"intentrec did not retrain after {row['text']!r} was added.")
    return {"edits": edits}


if __name__ == "__main__":
    protocol.main(train=protocol.training(train), parse=protocol.parsing(load), retrain=retrain)
