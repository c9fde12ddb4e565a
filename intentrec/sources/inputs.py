"""Which files and folders the reading of a source depended on."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from intentrec.sources.modules import MISSING, is_local
from intentrec.storage.cache import root as cache_root

_READS = frozenset({"open", "os.listdir", "os.scandir", "sqlite3.connect", MISSING})


def state(path: Path) -> object:
    """A value that changes when the file is saved, or when the folder gains or loses an entry."""
    try:
        if path.is_dir():
            # Editors keep hidden and backup files beside the one that is open.
            return {entry.name for entry in path.iterdir() if entry.name[0] != "." and entry.name[-1] != "~"}
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino


class Inputs:
    """Each input's state when it was first read, so that an edit made during the reading still counts."""

    def __init__(self) -> None:
        self.states: dict[Path, object] = {}
        self._written: set[Path] = set()
        self._ignored = ("/dev/", "/proc/", "/sys/", f"{cache_root()}{os.sep}")

    def add(self, path: Path) -> None:
        if (path := path.absolute()) not in self.states:
            self.states[path] = state(path)

    @contextmanager
    def recording(self) -> Iterator[None]:
        _listen()
        token = _recorder.set(self)
        try:
            yield
        finally:
            _recorder.reset(token)
            # A bot's own writing must not make it reload for ever.
            self.states |= {path: state(path) for path in self._written if path in self.states}

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not isinstance(arguments[0], str | bytes | os.PathLike):
            return
        path = Path(os.fsdecode(arguments[0])).absolute()
        if not is_local(str(path)) or str(path).startswith(self._ignored):
            return
        flags = arguments[2] if event == "open" else os.O_RDWR if event == "sqlite3.connect" else os.O_RDONLY
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._written |= {path, path.parent}
        if not flags & os.O_WRONLY:
            self.add(path)


_recorder: ContextVar[Inputs | None] = ContextVar("recorder", default=None)


@cache
def _listen() -> None:
    """An audit hook cannot be removed, so the process gets only one."""
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _READS or (inputs := _recorder.get()) is None:
        return
    # The import system lists every folder on the path; a new file there is no change to the bot.
    if event == "os.listdir" and sys._getframe(1).f_code.co_filename.startswith("<frozen importlib"):
        return
    token = _recorder.set(None)
    try:
        inputs._note(event, arguments)
    finally:
        _recorder.reset(token)
