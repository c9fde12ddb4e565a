"""model2vec's classifier with its defaults, on static vectors that it distils from the same encoder."""

import sys
from pathlib import Path

import protocol

VECTORS = Path(sys.prefix, "vectors")


def prepare() -> None:
    from model2vec.distill import distill

    distill(protocol.ENCODER, device="cpu").save_pretrained(VECTORS)


def train(train_file: Path, model_dir: Path) -> None:
    from model2vec.train import StaticModelForClassification

    rows = protocol.read_rows(train_file)
    classifier = StaticModelForClassification.from_pretrained(str(VECTORS))
    classifier.fit([row["text"] for row in rows], [row["intent"] for row in rows], device="cpu")
    classifier.to_pipeline().save_pretrained(str(model_dir))


def load(model_dir: Path) -> protocol.Parser:
    """The saved pipeline needs no torch."""
    from model2vec.inference import StaticModelPipeline

    pipeline = StaticModelPipeline.from_pretrained(model_dir)
    return lambda text: (str(pipeline.predict([text])[0]), [], None)


if __name__ == "__main__":
    protocol.main(
        prepare=prepare, train=protocol.training(train, ["model2vec.train"]), parse=protocol.parsing(load)
    )
