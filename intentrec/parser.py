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
        engine = self.engine()
        return engine.parse(
            text, engine.turn(self.threshold, self.thresholds, only, expect, after, now, values)
        )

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
        engine = self.engine()
        turn = engine.turn(self.threshold, self.thresholds, only, expect, after, now, values)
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

        engine = self.engine()
        return parse_requests(
            engine, text, engine.turn(self.threshold, self.thresholds, only, expect, after, now, values)
        )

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

        engine = self.engine()
        return explain(
            engine, text, engine.turn(self.threshold, self.thresholds, only, expect, after, now, values)
        )
