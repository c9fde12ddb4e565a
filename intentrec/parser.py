"""The parse methods, shared by a bot's declarations and by a loaded bundle."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any

from intentrec.declare.checks import check_list
from intentrec.parallel import map_on_cores
from intentrec.result import Result

if TYPE_CHECKING:
    from intentrec.engine import Engine
    from intentrec.explanation import Explanation
    from intentrec.turn import Turn

Names = str | Iterable[str] | None
After = Result | Mapping[str, Any] | None
Values = Mapping[str, Iterable[str] | Mapping[str, Iterable[str]]] | None


class Parser(ABC):
    """Safe to call from many threads. One model answers each call, even while another is swapped in."""

    @property
    @abstractmethod
    def threshold(self) -> float:
        """The confidence below which the answer is None."""

    @property
    @abstractmethod
    def thresholds(self) -> Mapping[str, float]:
        """The thresholds of the intents that have their own, by name."""

    @abstractmethod
    def engine(self) -> "Engine":
        """The trained model. Declarations that have changed are trained first."""

    def parse(
        self,
        text: str,
        *,
        only: Names = None,
        expect: Names = None,
        after: After = None,
        now: datetime | None = None,
        values: Values = None,
    ) -> Result:
        """Read one text.

        `only` names the intents that are possible now, `expect` the slots that the bot just asked for.
        `after` is the result of the turn before, or its `to_dict()`, and `now` anchors relative dates.
        `values` lists more values for this call alone, by entity, as a list or with their synonyms.
        """
        engine, turn = self._begin(only, expect, after, now, values)
        return engine.parse(text, turn)

    def parse_batch(
        self,
        texts: Iterable[str],
        *,
        only: Names = None,
        expect: Names = None,
        after: After = None,
        now: datetime | None = None,
        values: Values = None,
    ) -> list[Result]:
        """What `parse` gives for each text, worked out on every core."""
        texts = check_list(texts, "The texts of parse_batch")
        engine, turn = self._begin(only, expect, after, now, values)
        return map_on_cores(lambda text: engine.parse(text, turn), texts)

    def parse_all(
        self,
        text: str,
        *,
        only: Names = None,
        expect: Names = None,
        after: After = None,
        now: datetime | None = None,
        values: Values = None,
    ) -> list[Result]:
        """One result for each request in the text, in the order spoken. There is always at least one."""
        from intentrec.requests import parse_requests

        engine, turn = self._begin(only, expect, after, now, values)
        return parse_requests(engine, text, turn)

    async def aparse(
        self,
        text: str,
        *,
        only: Names = None,
        expect: Names = None,
        after: After = None,
        now: datetime | None = None,
        values: Values = None,
    ) -> Result:
        """`parse`, without blocking the event loop."""
        import asyncio

        return await asyncio.to_thread(
            self.parse, text, only=only, expect=expect, after=after, now=now, values=values
        )

    def explain(
        self,
        text: str,
        *,
        only: Names = None,
        expect: Names = None,
        after: After = None,
        now: datetime | None = None,
        values: Values = None,
    ) -> "Explanation":
        """Why `parse` answers as it does. Print it, or read its fields."""
        from intentrec.explanation import explain

        engine, turn = self._begin(only, expect, after, now, values)
        return explain(engine, text, turn)

    def _begin(self, *options: object) -> "tuple[Engine, Turn]":
        engine = self.engine()
        return engine, engine.turn(self.threshold, self.thresholds, *options)
