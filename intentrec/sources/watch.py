"""Following sources, and everything that they read, as they are edited."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from intentrec.recognizer import IntentRec
from intentrec.sources import Inputs, open_source, split, stamp
from intentrec.storage import cache

if TYPE_CHECKING:
    from intentrec.bundle import Model

# One save is several writes and renames, and a file that is written without end must not block the others.
_SETTLE_SECONDS, _LONGEST_SAVE_SECONDS = 0.1, 2.0
# A source of thousands of files is looked at less often.
_SHARE_OF_A_CORE = 0.02


class Watcher:
    """Compares files, since network drives and container mounts send no events when one is saved."""

    def __init__(self) -> None:
        self._inputs: dict[str, Inputs] = {}

    def open(self, source: str, also: Path | None = None) -> "IntentRec | Model":
        """`open_source`. Whatever it reads is followed from now on, even if it fails."""
        named = {file: stamp(file) for file in (str(p.absolute()) for p in (split(source)[0], also) if p)}
        read: Inputs = {}
        try:
            return open_source(source, read)
        finally:
            ignored = ("/dev/", "/proc/", "/sys/", f"{cache.root()}{os.sep}")
            self._inputs[source] = named | {k: v for k, v in read.items() if not k.startswith(ignored)}

    def changed(self) -> list[str]:
        """The sources whose inputs differ from when they were opened, once the saving is over."""
        return [source for source, inputs in self._inputs.items() if _settled(inputs) != inputs]

    def changes(self) -> Iterator[str]:
        """Each source as it changes, for ever. The caller opens it again."""
        while True:
            start = time.thread_time()
            changed = self.changed()
            pause = max(_SETTLE_SECONDS, (time.thread_time() - start) / _SHARE_OF_A_CORE)
            yield from changed
            time.sleep(pause)


def _settled(seen: Inputs) -> Inputs:
    deadline = time.monotonic() + _LONGEST_SAVE_SECONDS
    while (now := {file: stamp(file) for file in seen}) != seen and time.monotonic() < deadline:
        seen = now
        time.sleep(_SETTLE_SECONDS)
    return now
