"""Progress of long work, shown only on a terminal."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_PATIENCE_SECONDS = 1.0


def track(items: Iterable[T], description: str, total: int) -> Iterator[T]:
    """The items; a bar appears once they have taken a second."""
    rest = iter(items)
    if _on_terminal():
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for done, item in enumerate(rest, 1):
            yield item
            if time.monotonic() > deadline:
                from rich import console, progress

                screen = console.Console(stderr=True)
                yield from progress.track(rest, description, total, done, console=screen, transient=True)
    yield from rest


def announce(message: str) -> None:
    """Say what a long step that has no measure of progress is doing."""
    if _on_terminal():
        print(message, file=sys.stderr, flush=True)


def _on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()
