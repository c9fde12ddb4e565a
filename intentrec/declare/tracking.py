"""Where a declaration was made, and who must hear when it changes."""

import os
import sys
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from pathlib import Path
from types import FrameType
from typing import Any, Generic, NamedTuple, TypeVar, cast

from intentrec.errors import IntentRecError

T = TypeVar("T")

_PACKAGE = str(Path(__file__).parent.parent / "_")[:-1]


class Origin(NamedTuple):
    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"

    def seen_from(self, folder: Path | None = None) -> "Origin":
        """Relative to this folder, or the working one, where the file is inside it."""
        return self._replace(file=self.file.removeprefix(f"{folder or Path.cwd()}{os.sep}"))


_given: ContextVar[Origin | None] = ContextVar("origin", default=None)


@contextmanager
def declared_at(origin: Origin) -> Iterator[None]:
    """For declarations that were read from a file, and that no line of code stands for. Errors name it."""
    token = _given.set(origin)
    try:
        yield
    except IntentRecError as error:
        raise IntentRecError(f"{origin}: {error}") from None
    finally:
        _given.reset(token)


def caller() -> Origin:
    """The nearest line on the stack that is outside this package."""
    if origin := _given.get():
        return origin
    frame: FrameType = sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
    return Origin(frame.f_code.co_filename, frame.f_lineno)


class Tracked:
    """Passes a change up from an entity to its intents and their models, so that parsing checks one flag."""

    def __init__(self) -> None:
        # By id. A dict is safe to copy while another thread adds to it, and a WeakSet is not.
        self._users: dict[int, weakref.ref[Tracked]] = {}

    def __getstate__(self) -> dict[str, Any]:
        """A copy has none of the original's users. Each user that is copied with it signs up again."""
        own = {
            key: copy(value) if isinstance(value, dict | set) else value for key, value in vars(self).items()
        }
        return own | {"_users": {}}

    def add_user(self, user: "Tracked") -> None:
        users, key = self._users, id(user)
        users[key] = weakref.ref(user, lambda _: users.pop(key, None))

    def users(self) -> list[Any]:
        """The intents that have this entity, or the models that have this intent."""
        return [user for ref in self._users.copy().values() if (user := ref()) is not None]

    def mark_changed(self) -> None:
        for user in self.users():
            user.mark_changed()


class Setting(Generic[T]):
    """An attribute that is checked when set, and counts as a change."""

    def __init__(self, check: Callable[[Any], T]) -> None:
        self._check = check

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = f"_{name}"

    def __get__(self, holder: Tracked | None, owner: type) -> T:
        return cast(T, getattr(holder, self._name, self))

    def __set__(self, holder: Tracked, value: Any) -> None:
        setattr(holder, self._name, self._check(value))
        holder.mark_changed()
