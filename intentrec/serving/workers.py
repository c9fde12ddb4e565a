"""Parsing off the event loop, with a bound on the work that waits."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from intentrec.parallel import cores
from intentrec.serving.refusal import overloaded
from intentrec.text import MAX_TEXT_LENGTH

T = TypeVar("T")

Job = tuple[Callable[[], Any], asyncio.Future[Any]]
Outcome = tuple[asyncio.Future[Any], Callable[[], None]]  # the call settles the future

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
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        with self._lock:
            self._jobs.append((work, future))
            if self._busy < self._count:
                self._busy += 1
                self._pool.submit(self._drain)
        return future

    def _drain(self) -> None:
        while jobs := self._take():
            outcomes = [(future, _run(work, future)) for work, future in jobs if not future.cancelled()]
            for loop in {future.get_loop() for future, _ in outcomes}:
                # A test client runs each request in a loop of its own, which may have closed.
                with suppress(RuntimeError):
                    loop.call_soon_threadsafe(_settle, loop, outcomes)

    def _take(self) -> list[Job]:
        """This thread's share of the waiting jobs. With none, it counts as idle again."""
        with self._lock:
            share = min(_GATHERED, -(-len(self._jobs) // self._count))
            self._busy -= not share
            return [self._jobs.popleft() for _ in range(share)]


def _run(work: Callable[[], Any], future: asyncio.Future[Any]) -> Callable[[], None]:
    try:
        return partial(future.set_result, work())
    except BaseException as error:
        # A panic in a native library is no Exception, and a future refuses a StopIteration.
        passable = isinstance(error, Exception) and not isinstance(error, StopIteration)
        return partial(
            future.set_exception, error if passable else RuntimeError().with_traceback(error.__traceback__)
        )


def _settle(loop: asyncio.AbstractEventLoop, outcomes: list[Outcome]) -> None:
    for future, settle in outcomes:
        if future.get_loop() is loop and not future.cancelled():
            settle()
