"""Parsing off the event loop, fairly, and with a bound on the work that waits."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from intentrec.lang.clauses import SENTENCE_END
from intentrec.parallel import cores
from intentrec.serving.messages import overloaded
from intentrec.text import MAX_TEXT_LENGTH

T = TypeVar("T")

# A long text is read in parts, so it costs one more text for each sentence, or for this many characters.
_CHARACTERS_A_TEXT = 100
_VALUES_A_TEXT = 1_000
# `explain` and `parse_all` read a text several times over, but only up to a point.
_REREADINGS, _MOST_FOR_REREADING = 3, 100
# A request that costs no more than this many texts is light.
_LIGHT = 16
# A thread parses up to this many light texts before it hands back their answers. The event loop then
# wakes once for them all, and disturbs the encoder less. Nothing waits for a group to fill.
_GATHERED = 8


class Workers:
    """Light and heavy requests have their own threads and queues, so a chat never waits for a batch."""

    def __init__(self, max_queue: int) -> None:
        self._max_queue = max_queue
        self._light, self._heavy = _Lane(max_queue, _GATHERED), _Lane(max_queue, 1)

    @property
    def queued(self) -> int:
        return self._light.queued + self._heavy.queued

    async def map(
        self, function: Callable[[str], T], texts: Sequence[str], rereads: bool = False, values: int = 0
    ) -> list[T]:
        """`values` are listed for this request. If it is cancelled, the texts not yet begun are dropped."""
        costs = [_cost(text, rereads) + values // _VALUES_A_TEXT for text in texts]
        if sum(costs) <= _LIGHT:
            return await self._light.run(function, texts, sum(costs)) if texts else []
        # Requests take turns, so a batch holds the others up by one of its texts, not by all.
        # However costly that text is, it leaves room for others.
        return await self._heavy.run(function, texts, max(_LIGHT, min(max(costs), self._max_queue // 8)))


def _cost(text: str, rereads: bool) -> int:
    if len(text) > MAX_TEXT_LENGTH:
        return 1
    once = 1 + max(len(text) // _CHARACTERS_A_TEXT, len(SENTENCE_END.findall(text)))
    return once + rereads * min(_REREADINGS * once, _MOST_FOR_REREADING)


class _Job:
    """The texts of one request."""

    def __init__(self, function: Callable[[str], Any], texts: Sequence[str]) -> None:
        self._function, self._texts = function, texts
        self._answers: dict[int, Any] = {}
        self._error: Exception | None = None
        self.untaken = deque(range(len(texts)))
        self.future: asyncio.Future[list[Any]] = asyncio.get_running_loop().create_future()

    def work(self, index: int) -> bool:
        """Answer one text, and say whether that ends the job."""
        try:
            self._answers[index] = self._function(self._texts[index])
        except BaseException as error:
            # A panic in a native library is no Exception, and a future refuses a StopIteration.
            if isinstance(error, Exception) and not isinstance(error, StopIteration):
                self._error = error
            else:
                self._error = RuntimeError().with_traceback(error.__traceback__)
        return self._error is not None or len(self._answers) == len(self._texts)

    def settle(self) -> None:
        if self.future.done():
            return
        if self._error is None:
            self.future.set_result([self._answers[index] for index in range(len(self._texts))])
        else:
            self.future.set_exception(self._error)


class _Lane:
    """A thread for each core. They start with the first request, so the app can be forked before."""

    def __init__(self, max_queue: int, gathered: int) -> None:
        self.queued = 0
        self._max_queue, self._gathered, self._count, self._busy = max_queue, gathered, cores(), 0
        self._pool = ThreadPoolExecutor(self._count, "intentrec")
        self._jobs: deque[_Job] = deque()
        self._lock = threading.Lock()

    async def run(self, function: Callable[[str], T], texts: Sequence[str], cost: int) -> list[T]:
        # An idle lane takes anything, or a costly text could never be served at all.
        if self.queued and self.queued + cost > self._max_queue:
            raise overloaded()
        job = _Job(function, texts)
        with self._lock:
            self._jobs.append(job)
            for _ in range(min(len(texts), self._count - self._busy)):
                self._busy += 1
                self._pool.submit(self._drain)
        self.queued += cost
        try:
            return await job.future
        finally:
            self.queued -= cost
            with self._lock:
                if job.untaken:
                    self._jobs.remove(job)

    def _drain(self) -> None:
        while taken := self._take():
            ended = [job for job, index in taken if not job.future.done() and job.work(index)]
            for loop in {job.future.get_loop() for job in ended}:
                # A test client runs each request in a loop of its own, which may have closed.
                with suppress(RuntimeError):
                    loop.call_soon_threadsafe(
                        _settle, [job for job in ended if job.future.get_loop() is loop]
                    )

    def _take(self) -> list[tuple[_Job, int]]:
        """One text of each job in this thread's share. With none, the thread counts as idle again."""
        with self._lock:
            share = min(self._gathered, -(-len(self._jobs) // self._count))
            self._busy -= not share
            jobs = [self._jobs.popleft() for _ in range(share)]
            taken = [(job, job.untaken.popleft()) for job in jobs]
            self._jobs.extend(job for job in jobs if job.untaken)
            return taken


def _settle(jobs: list[_Job]) -> None:
    for job in jobs:
        job.settle()
