"""A corpus by name or by path: the built-in one, a public one, or a user's own."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from intentrec import formats
from intentrec.bench.download import fetch
from intentrec.bench.public import PUBLIC
from intentrec.errors import IntentRecError
from intentrec.formats import Row

NAMES = ("ir", *dict.fromkeys(name.partition("-")[0] for name in PUBLIC))

_IR = (
    "The IR corpus is a model-written rebuild of the one in Galli's thesis (MIT, 2019). "
    "Its scores are not comparable with the thesis's tables."
)
_SPLIT = re.compile(r"(.+[_-])?(train|valid|validation|val|dev|test)([_-].+)?")


class Corpus(NamedTuple):
    """Splits are read when asked for. A corpus that comes in one piece has only `train`."""

    name: str
    splits: dict[str, Callable[[], list[Row]]]
    credit: str = ""

    def rows(self, splits: Iterable[str]) -> list[Row]:
        rows = []
        for split in splits:
            if split not in self.splits:
                raise IntentRecError(
                    f"{self.name} has no split named {split!r}. It has: {', '.join(self.splits)}. "
                    "Name the ones to use with --train and --test."
                )
            if not (found := self.splits[split]()):
                raise IntentRecError(f"The split {split!r} of {self.name} holds no labelled sentences.")
            rows += found
        return rows


def load(name: str, mirror: str | None = None) -> list[Corpus]:
    """The corpora that a name or path stands for: `braun` is three, and `hint3` two."""
    if name.lower() == "ir":
        return [
            Corpus(
                "ir (model-written)",
                {"train": partial(formats.read_rows, Path(__file__).with_name("ir.jsonl"))},
                _IR,
            )
        ]
    if chosen := [key for key in PUBLIC if name.lower() in (key, key.partition("-")[0])]:
        return [_public(key, mirror) for key in chosen]
    if not (path := Path(name)).exists():
        raise IntentRecError(f"{name!r} is no file, folder or known corpus. Choose from: {', '.join(NAMES)}.")
    return [Corpus(name, {split: partial(formats.read_rows, file) for split, file in _files(path).items()})]


def _public(name: str, mirror: str | None) -> Corpus:
    citation, licence, splits = PUBLIC[name]
    source = partial(fetch, mirror=mirror)
    return Corpus(
        name, {s: partial(read, source) for s, read in splits.items()}, f"{citation} Licence: {licence}."
    )


def _files(path: Path) -> dict[str, Path]:
    """A folder has splits if it holds a file named `test`. Any other folder is one project."""
    files = [
        file for file in sorted(path.glob("*")) if file.is_file() and _SPLIT.fullmatch(file.stem.lower())
    ]
    splits = {file.stem.lower(): file for file in files}
    if "test" not in splits:
        return {"train": path}
    if len(splits) < len(files):
        twice = next(file for file in files if file not in splits.values())
        raise IntentRecError(f"{twice} and {splits[twice.stem.lower()]} are the same split. Move one away.")
    return splits
