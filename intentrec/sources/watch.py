"""Following sources, and everything that they read, as they are edited."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from intentrec.bundle import Model
from intentrec.recognizer import IntentRec
from intentrec.sources import open_source, split
from intentrec.sources.inputs import Inputs, state

# One save is several writes and renames.
_SETTLE_SECONDS = 0.1
# Network drives, some container mounts and folders that were replaced send no events.
_POLL_SECONDS = 2.0


class Watcher(FileSystemEventHandler):
    """An event only wakes it. Files are then compared, so it does not matter how an editor saves."""

    def __init__(self) -> None:
        self._inputs: dict[str, Inputs] = {}
        self._folders: set[Path] = set()
        self._observer, self._woken, self._closed = Observer(), threading.Event(), False

    def __enter__(self) -> Self:
        self._observer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._woken.set()
        self._observer.stop()

    def open(self, source: str, also: Path | None = None) -> IntentRec | Model:
        """`open_source`. Whatever it reads is followed from now on, even if it fails."""
        inputs = self._inputs[source] = Inputs()
        path = split(source)[0]
        for named in filter(None, [path, also]):
            inputs.add(named)
        try:
            with inputs.recording():
                return open_source(source)
        finally:
            self._follow(inputs)

    def changes(self) -> Iterator[str]:
        """Each source whose inputs have changed, until the watcher is closed. The caller opens it again."""
        while not self._closed:
            self._woken.clear()
            for source, inputs in list(self._inputs.items()):
                if self._changed(inputs) and not self._closed:
                    yield source
            time.sleep(_SETTLE_SECONDS / 2)
            self._woken.wait(_POLL_SECONDS)

    def on_any_event(self, event: FileSystemEvent) -> None:
        if event.event_type not in ("opened", "closed_no_write"):
            self._woken.set()

    def _changed(self, inputs: Inputs) -> bool:
        """Returns once the saving is over, or after the polling interval if it never is."""
        seen, deadline = inputs.states, time.monotonic() + _POLL_SECONDS
        while (now := {path: state(path) for path in seen}) != seen and time.monotonic() < deadline:
            seen = now
            time.sleep(_SETTLE_SECONDS)
        return now != inputs.states

    def _follow(self, inputs: Inputs) -> None:
        paths = {each for path in inputs.states for each in (path, path.resolve())}
        for folder in {path if path.is_dir() else path.parent for path in paths} - self._folders:
            self._folders.add(folder)
            with suppress(OSError):
                self._observer.schedule(self, str(folder))
