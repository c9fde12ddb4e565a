"""Parsing off the event loop, with a bound on the work that waits."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from intentrec.parallel import cores
from intentrec.serving.refusal import overloaded
from intentrec.text import MAX_TEXT_LENGTH

T = TypeVar("T")

Job = tuple[Callable[[], Any], Future[Any]]

# A thread parses up to this many waiting texts before it hands back their answers. The event loop then
# wakes once for them all, and disturbs the encoder less. Nothing waits for a group to fill.
_GATHERED = 8
# A text's cost grows with its length: this many characters count as one more text.
_CHARACTERS_A_TEXT = 100


class Workers:
    """One set of threads for all bots. They start with the first request, so the app can be forked before."""

    def __init__(self, max_queue: int) -> None:
        self.queued = 0
        self._max_queue, self._count, self._busy = max_queue, cores(), 0
        self._pool = ThreadPoolExecutor(self._count, "intentrec")
        self._jobs: deque[Job] = deque()
        self._lock = threading.Lock()

    async def map(self, function: Callable[[str], T], texts: Sequence[str]) -> list[T]:
        cost = sum(1 + min(len(text), MAX_TEXT_LENGTH) // _CHARACTERS_A_TEXT for text in texts)
        # An idle server takes any batch, or a costly one could never be served at all.
        if self.queued and self.queued + cost > self._max_queue:
            raise overloaded()
        self.queued += cost
        try:
            if len(texts) == 1:
                return [await self._submit(partial(function, texts[0]))]
            answers: list[T] = []
            # A batch joins the queue a part at a time, so other requests need not wait for all of it.
            while part := texts[len(answers) : len(answers) + 2 * _GATHERED * self._count]:
                answers += await asyncio.gather(*(self._submit(partial(function, text)) for text in part))
            return answers
        finally:
            self.queued -= cost

    def _submit(self, work: Callable[[], T]) -> asyncio.Future[T]:
        future: Future[T] = Future()
        with self._lock:
            self._jobs.append((work, future))
            if self._busy < self._count:
                self._busy += 1
                self._pool.submit(self._drain)
        return asyncio.wrap_future(future)

    def _drain(self) -> None:
        while jobs := self._take():
            for deliver in [
                _run(work, future) for work, future in jobs if future.set_running_or_notify_cancel()
            ]:
                deliver()

    def _take(self) -> list[Job]:
        """This thread's share of the waiting jobs. With none, it counts as idle again."""
        with self._lock:
            share = min(_GATHERED, -(-len(self._jobs) // self._count))
            self._busy -= not share
            return [self._jobs.popleft() for _ in range(share)]


def _run(work: Callable[[], Any], future: Future[Any]) -> Callable[[], None]:
    try:
        return partial(future.set_result, work())
    except BaseException as error:
        # A panic in a native library is no Exception, and its request must get an answer too.
        return partial(future.set_exception, error)
