"""Parsing off the event loop, with a bound on the work that waits."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from intentrec.parallel import cores
from intentrec.serving.refusal import overloaded
from intentrec.text import MAX_TEXT_LENGTH

T = TypeVar("T")

# A batch takes turns with other requests, this many texts a thread at a time.
_SLICE = 16
# A text's cost grows with its length: this many characters count as one more text.
_CHARACTERS_A_TEXT = 100


class Workers:
    """One set of threads for all bots. They start with the first request, so the app can be forked before."""

    def __init__(self, max_queue: int) -> None:
        self.queued = 0
        self._max_queue, self._count = max_queue, cores()
        self._pool = ThreadPoolExecutor(self._count, "intentrec")

    async def map(self, function: Callable[[str], T], texts: Sequence[str]) -> list[T]:
        cost = sum(1 + min(len(text), MAX_TEXT_LENGTH) // _CHARACTERS_A_TEXT for text in texts)
        # Otherwise a costly batch could never be served at all.
        if self.queued and self.queued + cost > self._max_queue:
            raise overloaded()
        self.queued += cost
        try:
            if len(texts) == 1:
                return await self._start(function, texts)
            return await self._in_turns(function, texts)
        finally:
            self.queued -= cost

    async def _in_turns(self, function: Callable[[str], T], texts: Sequence[str]) -> list[T]:
        answers: list[T] = []
        while turn := texts[len(answers) : len(answers) + _SLICE * self._count]:
            size = -(-len(turn) // self._count)
            slices = [self._start(function, turn[at : at + size]) for at in range(0, len(turn), size)]
            answers += [answer for done in await asyncio.gather(*slices) for answer in done]
        return answers

    def _start(self, function: Callable[[str], T], texts: Sequence[str]) -> "asyncio.Future[list[T]]":
        return asyncio.get_running_loop().run_in_executor(self._pool, lambda: [*map(function, texts)])
