"""Drops from the data every sentence that also stands in data that the project reports on.

Run as `python -m pretraining.overlap FOLDER...`. It reads the texts of each .jsonl file in them, and the
strings of each .py file.
"""

import ast
import json
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from intentrec.text import sentence_key
from pretraining.corpus import DATA, unmark


def reported(folders: Iterable[Path]) -> set[str]:
    return {sentence_key(text) for folder in folders for path in folder.rglob("*.*") for text in _texts(path)}


def pruned(path: Path, keys: set[str]) -> str:
    """The data file's content without these sentences. A meaning's name counts as one."""

    def is_new(item: str) -> bool:
        return sentence_key(unmark(re.sub(r"^\s*[a-z]+> ", "", item)).text) not in keys

    lines = []
    for line in path.read_text("utf-8").splitlines():
        if path.parent.name == "chatter":
            lines += [line] * is_new(line)
        elif line.startswith("#") or not line.strip():
            lines.append(line)
        else:
            head, _, body = line.partition(":")
            act, _, name = head.partition(" ")
            items = [item.strip() for item in body.split("|") if is_new(item)]
            lines.append(f"{head if is_new(name) else act}: {' | '.join(items)}".rstrip())
    return "\n".join([*lines, ""])


def _texts(path: Path) -> Iterator[str]:
    if path.suffix == ".jsonl":
        yield from (json.loads(line)["text"] for line in path.read_text("utf-8").split("\n") if line)
    elif path.suffix == ".py":
        nodes = ast.walk(ast.parse(path.read_bytes()))
        yield from (
            node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)
        )


if __name__ == "__main__":
    known = reported(map(Path, sys.argv[1:]))
    for file in DATA.glob("*/*.txt"):
        file.write_text(pruned(file, known), "utf-8")
