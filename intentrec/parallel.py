"""Spreading texts over the cores. The encoder releases the GIL, so threads are enough."""

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_CHUNK = 16


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_on_cores(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """The threads end with the call, so a later fork finds none."""
    workers = min(cores(), len(items) // 2)
    if workers < 2:
        return [function(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor

    size = min(_CHUNK, len(items) // workers)
    chunks = (items[start : start + size] for start in range(0, len(items), size))
    pool = ThreadPoolExecutor(workers)
    try:
        return [result for done in pool.map(lambda chunk: [*map(function, chunk)], chunks) for result in done]
    finally:
        pool.shutdown(cancel_futures=True)
