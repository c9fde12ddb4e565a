"""intentrec with its default settings. MODEL_DIR is its cache, and holds a copy of the declarations."""

import json
import os
import shutil
from collections.abc import Callable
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


def learner(model_dir: Path) -> Callable[[protocol.Record], protocol.Record]:
    model = loaded(model_dir)

    def learn(row: protocol.Record) -> protocol.Record:
        (edit := model_dir / "edit.jsonl").write_text(json.dumps(row))
        model.add_file(edit)
        if not (report := model.train()).trained:
            raise SystemExit(f"intentrec did not retrain after {row['text']!r} was added.")
        return {"encoded": report.encoded}

    return learn


if __name__ == "__main__":
    protocol.main(
        train=protocol.training(train), parse=protocol.parsing(load), retrain=protocol.retraining(learner)
    )
