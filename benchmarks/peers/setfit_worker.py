"""SetFit on the encoder of intentrec's `fast` preset, with the 20 iterations of the SetFit paper."""

import tempfile
from pathlib import Path

import protocol
from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments


def prepare() -> None:
    SetFitModel.from_pretrained(protocol.ENCODER, device="cpu")


def train(train_file: Path, model_dir: Path) -> None:
    rows = protocol.read_rows(train_file)
    data = Dataset.from_list([{"text": row["text"], "label": row["intent"]} for row in rows])
    model = SetFitModel.from_pretrained(protocol.ENCODER, device="cpu")
    with tempfile.TemporaryDirectory() as scratch:
        arguments = TrainingArguments(scratch, num_iterations=20, save_strategy="no", report_to="none")
        Trainer(model, arguments, train_dataset=data).train()
    model.save_pretrained(model_dir)


def load(model_dir: Path) -> protocol.Parser:
    model = SetFitModel.from_pretrained(str(model_dir), device="cpu")

    def parse(text: str) -> protocol.Answer:
        chances = model.predict_proba(text, as_numpy=True, show_progress_bar=False)
        return str(model.model_head.classes_[chances.argmax()]), [], float(chances.max())

    return parse


if __name__ == "__main__":
    protocol.main(prepare=prepare, train=protocol.training(train), parse=protocol.parsing(load))
