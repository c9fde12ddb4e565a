"""The public corpora: where their authors keep them, how to read them, and whom to credit."""

import csv
import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from intentrec.declare.tracking import Origin
from intentrec.formats import Row, Span
from intentrec.formats.files import on_disk
from intentrec.formats.rows import from_iob

Fetch = Callable[[str], Path]

_FEW_SHOT = "jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets"
_SLOT_GATED = "MiuLab/SlotGated-SLU/61f0307c729b1fad479ef1de94aa5ac5dee601b0/data"
_BRAUN = "sebischair/NLU-Evaluation-Corpora/9bac08b980f0f570c4166e2d7243c2971df50d8f"
_HINT3 = "hellohaptik/HINT3/99965c892ea9a6801a87083d3861b0b04c91a4e7/dataset/v1"

_FEW_SHOT_SPLITS = "Splits: DialoGLUE's, from github.com/jianguoz/Few-Shot-Intent-Detection."
_GOO_SPLIT = (
    "Split: Goo et al., Slot-Gated Modeling for Joint Slot Filling and Intent Prediction, NAACL 2018."
)


class Public(NamedTuple):
    citation: str
    licence: str
    splits: dict[str, Callable[[Fetch], list[Row]]]


def _read_iob(folder: str, fetch: Fetch, *, tagged: bool = False) -> list[Row]:
    texts, intents = (on_disk(fetch(f"{folder}/{name}")) for name in ("seq.in", "label"))
    rows = from_iob(texts, intents, on_disk(fetch(f"{folder}/seq.out")) if tagged else None)
    return [row._replace(intent=None) if row.intent == "oos" else row for row in rows]


def _read_braun(name: str, training: bool, fetch: Fetch) -> list[Row]:
    path = fetch(f"{_BRAUN}/{name}Corpus.json")
    return [
        Row(
            item["text"],
            None if item["intent"] == "None" else item["intent"],
            tuple(sorted({_braun_span(item["text"], entity) for entity in item["entities"]})),
            Origin(str(path)),
            {},
        )
        for item in json.loads(path.read_bytes())["sentences"]
        if item["training"] == training
    ]


def _braun_span(text: str, entity: dict[str, Any]) -> Span:
    """Its token numbers follow no one tokenizer, so they only choose between occurrences of its text."""
    found = re.finditer(r"\s*".join(map(re.escape, entity["text"].replace(" ", ""))), text, re.IGNORECASE)
    best = min(found, key=lambda m: abs(len(re.findall(r"\w+|\S", text[: m.start()])) - entity["start"]))
    return Span(best.start(), best.end(), entity["entity"])


def _read_hint3(bot: str, split: str, fetch: Fetch) -> list[Row]:
    path = fetch(f"{_HINT3}/{split}/{bot}_{split}.csv")
    with path.open(encoding="utf-8", newline="") as file:
        items = [(item["sentence"], item["label"]) for item in csv.DictReader(file)]
    return [
        Row(t, None if label == "NO_NODES_DETECTED" else label, (), Origin(str(path)), {})
        for t, label in items
    ]


def _few_shot(folder: str, citation: str, licence: str, *extra: str) -> Public:
    names = ("train", "train_5", "train_10", "valid", "test", *extra)
    splits = {name.replace("/", "_"): f"{_FEW_SHOT}/{folder}/{name}" for name in names}
    return Public(
        f"{citation} {_FEW_SHOT_SPLITS}",
        licence,
        {name: partial(_read_iob, at) for name, at in splits.items()},
    )


def _slot_gated(folder: str, citation: str, licence: str) -> Public:
    splits = {name: f"{_SLOT_GATED}/{folder}/{name}" for name in ("train", "valid", "test")}
    return Public(
        f"{citation} {_GOO_SPLIT}",
        licence,
        {name: partial(_read_iob, at, tagged=True) for name, at in splits.items()},
    )


def _braun(name: str) -> Public:
    return Public(
        "Braun, Hernandez-Mendez, Matthes and Langen, Evaluating Natural Language Understanding Services for "
        "Conversational Question Answering Systems, SIGDIAL 2017.",
        "CC BY-SA 3.0",
        {split: partial(_read_braun, name, split == "train") for split in ("train", "test")},
    )


def _hint3(bot: str) -> Public:
    return Public(
        "Arora, Jain, Chaturvedi and Modi, HINT3: Raising the bar for Intent Detection in the Wild, "
        "Insights workshop at EMNLP 2020.",
        "ODbL 1.0, contents under DbCL 1.0",
        {split: partial(_read_hint3, bot, split) for split in ("train", "test")},
    )


# The part of a name before a dash stands for all the corpora that share it.
PUBLIC = {
    "banking77": _few_shot(
        "BANKING77",
        "Casanueva, Temčinas, Gerz, Henderson and Vulić, Efficient Intent Detection with Dual Sentence "
        "Encoders, NLP4ConvAI 2020.",
        "CC BY 4.0",
    ),
    "clinc150": _few_shot(
        "CLINC150",
        "Larson et al., An Evaluation Dataset for Intent Classification and Out-of-Scope Prediction, "
        "EMNLP-IJCNLP 2019.",
        "CC BY 3.0",
        "oos/valid",
        "oos/test",
    ),
    "hwu64": _few_shot(
        "HWU64",
        "Liu, Eshghi, Swietojanski and Rieser, Benchmarking Natural Language Understanding Services for "
        "building Conversational Agents, IWSDS 2019.",
        "CC BY 4.0",
    ),
    "atis": _slot_gated(
        "atis",
        "Hemphill, Godfrey and Doddington, The ATIS Spoken Language Systems Pilot Corpus, 1990.",
        "none stated for this copy; the LDC distributes ATIS under its own terms",
    ),
    "snips": _slot_gated(
        "snips",
        "Coucke et al., Snips Voice Platform, arXiv:1805.10190, 2018.",
        "none stated for this copy; its origin, sonos/nlu-benchmark, is CC0 1.0",
    ),
    "braun-chatbot": _braun("Chatbot"),
    "braun-askubuntu": _braun("AskUbuntu"),
    "braun-webapps": _braun("WebApplications"),
    "hint3-sofmattress": _hint3("sofmattress"),
    "hint3-powerplay11": _hint3("powerplay11"),
}
