"""Parsing off the event loop, fairly, and with a bound on the work that waits."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from intentrec.lang.clauses import SENTENCE_END
from intentrec.parallel import cores
from intentrec.serving.messages import overloaded
from intentrec.text import MAX_TEXT_LENGTH

# The first takes a text, each other what the one before it gave, and the last gives the answer.
Steps = Sequence[Callable[[Any], Any]]

# A long text is read in parts, so it costs one more text for each sentence, or for this many characters.
_CHARACTERS_A_TEXT = 100
_VALUES_A_TEXT = 1_000
# `explain` and `parse_all` read a text several times over, but only up to a point.
_REREADINGS, _MOST_FOR_REREADING = 3, 100
# A request that costs no more than this many texts is light.
_LIGHT = 16
# A thread takes waiting texts until they cost this much, and does each step for all of them before the next.
# Each step then finds its code in the processor's cache, and the event loop wakes once for all the answers.
# Nothing waits for a group to fill.
_GROUP = 16


class Workers:
    """Light and heavy requests have their own threads and queues, so a chat never waits for a batch."""

    def __init__(self, max_queue: int) -> None:
        self._max_queue = max_queue
        self._light, self._heavy = _Lane(max_queue), _Lane(max_queue)

    @property
    def queued(self) -> int:
        return self._light.queued + self._heavy.queued

    async def map(
        self, steps: Steps, texts: Sequence[str], rereads: bool = False, values: int = 0
    ) -> list[Any]:
        """`values` are listed for this request. If it is cancelled, the texts not yet begun are dropped."""
        costs = [_cost(text, rereads) + values // _VALUES_A_TEXT for text in texts]
        if sum(costs) <= _LIGHT:
            return await self._light.run(_Job(steps, texts, costs), sum(costs)) if texts else []
        # Requests take turns, so a batch holds the others up by one of its texts, not by all.
        # However costly that text is, it leaves room for others.
        cost = max(_LIGHT, min(max(costs), self._max_queue // 8))
        return await self._heavy.run(_Job(steps, texts, costs), cost)


def _cost(text: str, rereads: bool) -> int:
    if len(text) > MAX_TEXT_LENGTH:
        return 1
    once = 1 + max(len(text) // _CHARACTERS_A_TEXT, len(SENTENCE_END.findall(text)))
    return once + rereads * min(_REREADINGS * once, _MOST_FOR_REREADING)


class _Job:
    """The texts of one request."""

    def __init__(self, steps: Steps, texts: Sequence[str], costs: Sequence[int]) -> None:
        self.steps, self.costs = steps, costs
        self._values: list[Any] = list(texts)
        self._answered: list[int] = []
        self._error: Exception | None = None
        self.untaken = deque(range(len(texts)))
        self.future: asyncio.Future[list[Any]] = asyncio.get_running_loop().create_future()

    @property
    def ended(self) -> bool:
        return self._error is not None or len(self._answered) == len(self._values)

    def work(self, step: int, index: int) -> None:
        if step >= len(self.steps) or self._error is not None or self.future.done():
            return
        try:
            self._values[index] = self.steps[step](self._values[index])
            if step == len(self.steps) - 1:
                self._answered.append(index)
        except BaseException as error:
            # A panic in a native library is no Exception, and a future refuses a StopIteration.
            if isinstance(error, Exception) and not isinstance(error, StopIteration):
                self._error = error
            else:
                self._error = RuntimeError().with_traceback(error.__traceback__)

    def settle(self) -> None:
        if self.future.done():
            return
        if self._error is None:
            self.future.set_result(self._values)
        else:
            self.future.set_exception(self._error)


class _Lane:
    """A thread for each core. They start with the first request, so the app can be forked before."""

    def __init__(self, max_queue: int) -> None:
        self.queued = 0
        self._max_queue, self._count, self._busy, self._untaken = max_queue, cores(), 0, 0
        self._pool = ThreadPoolExecutor(self._count, "intentrec")
        self._jobs: deque[_Job] = deque()
        self._lock = threading.Lock()

    async def run(self, job: _Job, cost: int) -> list[Any]:
        # An idle lane takes anything, or a costly text could never be served at all.
        if self.queued and self.queued + cost > self._max_queue:
            raise overloaded()
        with self._lock:
            self._jobs.append(job)
            self._untaken += len(job.untaken)
            for _ in range(min(len(job.untaken), self._count - self._busy)):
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
                    self._untaken -= len(job.untaken)

    def _drain(self) -> None:
        while taken := self._take():
            for step in range(max(len(job.steps) for job, _ in taken)):
                for job, index in taken:
                    job.work(step, index)
            ended = [job for job, _ in taken if job.ended]
            for loop in {job.future.get_loop() for job in ended}:
                # A test client runs each request in a loop of its own, which may have closed.
                with suppress(RuntimeError):
                    loop.call_soon_threadsafe(
                        _settle, [job for job in ended if job.future.get_loop() is loop]
                    )

    def _take(self) -> list[tuple[_Job, int]]:
        """This thread's share of the texts, from each job in turn. With none, it counts as idle again."""
        taken: list[tuple[_Job, int]] = []
        with self._lock:
            room = _GROUP
            for _ in range(-(-self._untaken // self._count)):
                job = self._jobs[0]
                room -= job.costs[job.untaken[0]]
                if taken and room < 0:
                    break
                taken.append((job, job.untaken.popleft()))
                self._jobs.popleft()
                if job.untaken:
                    self._jobs.append(job)
            self._untaken -= len(taken)
            self._busy -= not taken
        return taken


def _settle(jobs: list[_Job]) -> None:
    for job in jobs:
        job.settle()
