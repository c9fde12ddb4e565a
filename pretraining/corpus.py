"""Reading the model-written data and the public corpora, as bots."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from intentrec.encoder.views import ACTS

DATA = Path(__file__).with_name("data")
NEAR_KINDS = ("opposite", "action", "object", "about", "report", "declined")
PUBLIC = ("community", "dstc11", "mindmeld", "ms-botframework", "multidogo", "nlupp", "star", "thingpedia")
MARK = re.compile(r"\[([^][]+)\]\((!?)([^()]+)\)")

# One model-written bot in this many, and these public ones, never reach an adapter: the judge learns on them.
_HELD_OUT_EVERY = 8
_HELD_OUT_PUBLIC = re.compile(r"dstc11/(finance|insurance)|ms-botframework/(email|hospitality|todo)|star/")
_UNUSABLE_SPANS = "thingpedia"
_NO_REQUEST = re.compile(r"contentonly|outofdomain|\.none$", re.IGNORECASE)
_LONGEST_PUBLIC, _FEWEST_PUBLIC = 240, 4


class Span(NamedTuple):
    start: int
    end: int
    slot: str
    refused: bool = False


class Message(NamedTuple):
    text: str
    spans: tuple[Span, ...] = ()


@dataclass
class Meaning:
    name: str
    act: str | None  # None where the messages may have any
    messages: list[Message]
    near: list[tuple[str, str]] = field(default_factory=list)  # (kind, text)


@dataclass
class Bot:
    title: str
    source: str  # a folder of the data, or "public"
    language: str
    meanings: list[Meaning]
    held_out: bool
    marked: bool = False  # whether its values are
    series: str = ""  # its file's name, less the number


def read_bots(public: Path) -> list[Bot]:
    return written_bots() + [bot for name in PUBLIC for bot in _public(public / f"{name}.jsonl")]


def written_bots() -> list[Bot]:
    written = (path for path in sorted(DATA.glob("*/*.txt")) if path.parent.name != "chatter")
    return [
        replace(bot, held_out=number % _HELD_OUT_EVERY == 2, series=series)
        for (_, series), paths in groupby(
            written, key=lambda path: (path.parent, path.name.partition("-")[0])
        )
        for number, bot in enumerate(bot for path in paths for bot in _written(path))
    ]


def chatter(kind: str) -> list[str]:
    paths = sorted(DATA.glob(f"chatter/en-{kind}*.txt"))
    return [line for path in paths for line in path.read_text("utf-8").splitlines() if line.strip()]


def unmark(marked: str) -> Message:
    text, spans, done = "", [], 0
    for mark in MARK.finditer(marked):
        text += marked[done : mark.start()]
        spans.append(Span(len(text), len(text) + len(mark[1]), mark[3], bool(mark[2])))
        text, done = text + mark[1], mark.end()
    return Message(text + marked[done:], tuple(spans))


def _written(path: Path) -> Iterator[Bot]:
    source = path.parent.name
    language = path.name.partition("-")[0] if source == "languages" else "en"
    for block in re.split(r"(?m)^# ", path.read_text("utf-8"))[1:]:
        title, *lines = block.splitlines()
        meanings: list[Meaning] = []
        for line in filter(str.strip, lines):
            head, _, body = line.partition(":")
            act, _, name = head.partition(" ")
            items = [item.strip() for item in body.split("|") if item.strip()]
            if act == "near":
                pairs = (item.partition(">") for item in items)
                meanings[-1].near += [(kind, text.strip()) for kind, _, text in pairs if kind in NEAR_KINDS]
            elif act in (*ACTS, "topic"):
                meanings.append(Meaning(name, None if act == "topic" else act, [*map(unmark, items)]))
            else:
                raise ValueError(f"{path}: {line[:60]!r} starts with no act. See {DATA / 'README.md'}.")
        yield Bot(
            title, source, language, [m for m in meanings if m.messages], False, source in ("slots", "values")
        )


def _public(path: Path) -> Iterator[Bot]:
    grouped: dict[str, dict[str, list[Message]]] = defaultdict(lambda: defaultdict(list))
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        if len(row["text"]) <= _LONGEST_PUBLIC and not _NO_REQUEST.search(row["intent"]):
            bot, _, intent = row["intent"].partition(".")
            spans = tuple(Span(span["start"], span["end"], span["name"]) for span in row["entities"])
            grouped[bot][intent].append(Message(row["text"], spans))
    for bot, intents in grouped.items():
        meanings = [
            Meaning(name, None, found) for name, found in intents.items() if len(found) >= _FEWEST_PUBLIC
        ]
        marked = path.stem != _UNUSABLE_SPANS and any(m.spans for found in intents.values() for m in found)
        if len(meanings) > 1:
            title = f"{path.stem}/{bot}"
            yield Bot(title, "public", "en", meanings, bool(_HELD_OUT_PUBLIC.match(title)), marked)
