"""AutoIntent's lightest preset on the same encoder, refitted on all the examples after its search."""

import json
import tempfile
from pathlib import Path

import protocol
from autointent import Dataset, Pipeline
from autointent.configs import LoggingConfig, SentenceTransformerEmbeddingConfig


def train(train_file: Path, model_dir: Path) -> None:
    rows = protocol.read_rows(train_file)
    names = sorted({row["intent"] for row in rows})
    examples = [{"utterance": row["text"], "label": names.index(row["intent"])} for row in rows]
    pipeline = Pipeline.from_preset("classic-light")
    pipeline.set_config(SentenceTransformerEmbeddingConfig(model_name=protocol.ENCODER, device="cpu"))
    with tempfile.TemporaryDirectory() as scratch:
        pipeline.set_config(LoggingConfig(project_dir=scratch))
        pipeline.fit(Dataset.from_dict({"train": examples}), refit_after=True)
        pipeline.dump(model_dir)
    (model_dir / "intents.json").write_text(json.dumps(names))


def load(model_dir: Path) -> protocol.Parser:
    names = json.loads((model_dir / "intents.json").read_text())
    pipeline = Pipeline.load(model_dir)

    def parse(text: str) -> protocol.Answer:
        # Accuracy is top-1, so AutoIntent loses nothing to its threshold.
        scores = pipeline.predict_with_metadata([text]).utterances[0].score
        return names[scores.index(max(scores))], [], None

    return parse


if __name__ == "__main__":
    protocol.main(train=protocol.training(train), parse=protocol.parsing(load))
