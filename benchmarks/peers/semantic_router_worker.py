"""semantic-router on the same encoder, with one route an intent and its defaults, which have no threshold."""

import shutil
from collections import defaultdict
from pathlib import Path

import protocol
from semantic_router import IndexedRouter, Route
from semantic_router.encoders import HuggingFaceEncoder


def train(train_file: Path, model_dir: Path) -> None:
    # Its local index lives in memory, so the examples are the model.
    shutil.copyfile(train_file, model_dir / "train.jsonl")


def load(model_dir: Path) -> protocol.Parser:
    utterances = defaultdict(list)
    for row in protocol.read_rows(model_dir / "train.jsonl"):
        utterances[row["intent"]].append(row["text"])
    routes = [Route(name=name, utterances=texts) for name, texts in utterances.items()]
    encoder = HuggingFaceEncoder(name=protocol.ENCODER, device="cpu")
    router = IndexedRouter(encoder=encoder, routes=routes)
    return lambda text: (router(text).name, [], None)


if __name__ == "__main__":
    protocol.main(train=protocol.training(train), parse=protocol.parsing(load))
