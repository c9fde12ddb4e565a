"""semantic-router on the same encoder, with one route an intent and its defaults, which have no threshold."""

import shutil
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import protocol
from semantic_router import IndexedRouter, Route
from semantic_router.encoders import HuggingFaceEncoder


def encoder() -> HuggingFaceEncoder:
    return HuggingFaceEncoder(name=protocol.ENCODER, device="cpu")


def indexed(model_dir: Path) -> IndexedRouter:
    """Its local index lives in memory, so the examples are the model, and each start encodes them."""
    utterances = defaultdict(list)
    for row in protocol.read_rows(model_dir / "train.jsonl"):
        utterances[row["intent"]].append(row["text"])
    return IndexedRouter(encoder(), [Route(name=name, utterances=own) for name, own in utterances.items()])


def train(train_file: Path, model_dir: Path) -> None:
    shutil.copyfile(train_file, model_dir / "train.jsonl")
    indexed(model_dir)


def load(model_dir: Path) -> protocol.Parser:
    router = indexed(model_dir)
    return lambda text: (router(text).name, [], None)


def learner(model_dir: Path) -> Callable[[protocol.Record], protocol.Record]:
    router = indexed(model_dir)
    return lambda row: router.add(Route(name=row["intent"], utterances=[row["text"]])) or {}


if __name__ == "__main__":
    protocol.main(
        prepare=lambda: encoder().name,
        train=protocol.training(train),
        parse=protocol.parsing(load),
        retrain=protocol.retraining(learner),
    )
