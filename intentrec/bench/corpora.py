"""A corpus by name or by path: the built-in one, a public one, or a user's own."""

import re
import shutil
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from intentrec import formats
from intentrec.bench.public import PUBLIC
from intentrec.errors import IntentRecError
from intentrec.formats import Row
from intentrec.storage import cache

NAMES = ("ir", *dict.fromkeys(name.partition("-")[0] for name in PUBLIC))

_IR = (
    "The IR corpus is a model-written rebuild of the one in Galli's thesis (MIT, 2019). "
    "Its scores are not comparable with the thesis's tables."
)
_SPLIT = re.compile(r"(.+[_-])?(train|valid|validation|val|dev|test)([_-].+)?")

_HOST = "https://raw.githubusercontent.com"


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
    source = partial(_fetch, mirror=mirror)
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


def _fetch(name: str, mirror: str | None) -> Path:
    """The local copy of OWNER/REPO/COMMIT/PATH: fetched once, and checked against `public.sha256`.

    A mirror is a URL or a folder laid out like the host.
    """
    import pooch

    listed = Path(__file__).with_name("public.sha256").read_text(encoding="utf-8").splitlines()
    checksum = next(line.split()[0] for line in listed if line.split()[1] == name)
    source, target = f"{(mirror or _HOST).rstrip('/')}/{name}", cache.root() / "corpora" / name

    def transfer(url: str, output: str, owner: Any) -> None:
        remote = url.lower().startswith(("http://", "https://"))
        print(f"{'Downloading' if remote else 'Copying'} {url}", file=sys.stderr)
        if remote:
            pooch.HTTPDownloader()(url, output, owner)
        else:
            shutil.copyfile(Path(url).expanduser(), output)

    pooch.get_logger().setLevel("WARNING")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise IntentRecError(cache.unwritable(error)) from error
    try:
        return Path(pooch.retrieve(source, checksum, target.name, target.parent, downloader=transfer))
    except OSError as error:
        raise IntentRecError(
            f"{source} cannot be fetched: {error}. Check the network, or point --mirror at a folder or URL "
            "that holds OWNER/REPO/COMMIT/PATH."
        ) from error
    except ValueError as error:
        raise IntentRecError(
            f"{source} does not match its checksum, so it was not kept. Try again, or use another --mirror."
        ) from error
