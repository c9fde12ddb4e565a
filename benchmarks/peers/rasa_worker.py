"""Rasa with the pipeline that it chooses when the configuration names none (DIET)."""

import asyncio
import json
import logging
import os
import tempfile
from pathlib import Path

import protocol

CONFIG = "recipe: default.v1\nassistant_id: benchmark\nlanguage: en\npipeline:\n"


def train(train_file: Path, model_dir: Path) -> None:
    from rasa.model_training import train_nlu

    examples = [as_example(row) for row in protocol.read_rows(train_file)]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RASA_CACHE_DIRECTORY"] = str(Path(scratch, "cache"))
        data, config = Path(scratch, "nlu.json"), Path(scratch, "config.yml")
        data.write_text(json.dumps({"rasa_nlu_data": {"common_examples": examples}}))
        config.write_text(CONFIG)
        if not train_nlu(str(config), str(data), str(model_dir), fixed_model_name="model"):
            raise SystemExit("Rasa trained no model.")


def as_example(row: protocol.Record) -> protocol.Record:
    text = row["text"]
    entities = [
        {"start": e["start"], "end": e["end"], "entity": e["name"], "value": text[e["start"] : e["end"]]}
        for e in row.get("entities", [])
    ]
    return {"text": text, "intent": row["intent"], "entities": entities}


def load(model_dir: Path) -> protocol.Parser:
    from rasa.core.agent import Agent
    from rasa.utils.log_utils import configure_structlog

    # Used as a library, Rasa prints a debug line for each parse, which would count as parsing time.
    configure_structlog(logging.WARNING)
    agent = Agent.load(model_dir / "model.tar.gz")
    loop = asyncio.new_event_loop()

    def parse(text: str) -> protocol.Answer:
        result = loop.run_until_complete(agent.parse_message(text))
        # Accuracy is top-1, so Rasa loses nothing for falling back when it is unsure.
        top = next(item for item in result["intent_ranking"] if item["name"] != "nlu_fallback")
        spans = [(e["entity"], e["start"], e["end"]) for e in result["entities"]]
        return top["name"], spans, float(top["confidence"])

    return parse


if __name__ == "__main__":
    imports = ["rasa.nlu.classifiers.diet_classifier", "rasa.model_training"]
    protocol.main(train=protocol.training(train, imports), parse=protocol.parsing(load))
