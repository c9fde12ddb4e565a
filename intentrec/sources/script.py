"""Reading a bot's Python file without starting the bot."""

import ast
import atexit
import builtins
import io
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, NoReturn

from intentrec.errors import IntentRecError
from intentrec.recognizer import IntentRec
from intentrec.sources.modules import LocalModules, is_local
from intentrec.sources.syntax import HALT, model_variables

# A reading changes state that the whole process shares.
_one_at_a_time = threading.RLock()


class _Stop(SystemExit):
    """Threads, event loops and most libraries let a SystemExit pass without a word."""


def read_script(file: Path, name: str | None) -> IntentRec:
    """Run the file up to the chosen model's first train or parse, the first read of input, or its end."""
    reading = _Reading(file, name)
    with _one_at_a_time:
        try:
            reading.run()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            ended = isinstance(error, SystemExit) and not error.code
            if not (reading.stopped or ended):
                raise IntentRecError(_describe(error, file)) from None
        finally:
            reading.over = True
    return reading.chosen()


class _Reading:
    def __init__(self, file: Path, name: str | None) -> None:
        self._file, self._name = file, name
        self._variables: dict[str, Any] = {}
        self._written: set[str] = set()
        self._made: list[IntentRec] = []
        self._used: IntentRec | None = None
        self.stopped = self.over = False

    def run(self) -> None:
        tree = ast.parse(self._file.read_bytes(), self._file)
        self._written = model_variables(tree)
        modules = LocalModules(self._file.resolve().parent, self._halt)
        with modules.importable(), self._intercepted(), _output_to_stderr(), chdir("."):
            module = modules.main(self._file)
            self._variables = vars(module)
            modules.run(tree, str(self._file), module)

    def chosen(self) -> IntentRec:
        named = {key: value for key, value in self._variables.items() if isinstance(value, IntentRec)}
        names = sorted(self._written | {self._label(model, named) for model in self._made} - {""})
        if self._name is not None:
            if model := named.get(self._name) or next((m for m in self._made if m.name == self._name), None):
                return model
            found = f"Its models are {', '.join(names)}." if names else "It declares none."
            if self._name in names:
                found = "Declare it before the first input()."
            raise IntentRecError(f"{self._file} has no model named {self._name!r}. {found}")
        models = {*named.values(), *filter(None, [self._used])} or set(self._made)
        if len(models) > 1 or len(self._written) > 1:
            example = f", as in {self._file}:{names[0]}" if names else " by its variable: FILE:NAME"
            raise IntentRecError(
                f"{self._file} has several models ({', '.join(names)}). Choose one{example}."
            )
        if not models:
            raise IntentRecError(
                f"{self._file} declares no model. Write `model = IntentRec()` before the first input(), "
                'and outside `if __name__ == "__main__":`.'
            )
        return models.pop()

    @staticmethod
    def _label(model: IntentRec, named: dict[str, IntentRec]) -> str:
        return next((key for key, value in named.items() if value is model), model.name or "")

    def _stop(self, *_: object) -> NoReturn:
        self.stopped = True
        raise _Stop

    def _halt(self) -> None:
        if self.stopped and (ending := sys.exception()) and not isinstance(ending, Exception):
            # A closed generator or a cancelled task must end with its own exception, or that is printed.
            raise ending
        # Once the reading is over, a subclass's methods must work again.
        if self.stopped and not self.over:
            raise _Stop

    def _on_use(self, model: IntentRec) -> None:
        name = self._name
        if model in self._made and (name in (None, model.name) or self._variables.get(name or "") is model):
            self._used = self._used or model
            self._stop()

    @contextmanager
    def _intercepted(self) -> Iterator[None]:
        replacements = [
            (IntentRec, "__init__", _preceded(IntentRec.__init__, self._made.append)),
            (IntentRec, "engine", _preceded(IntentRec.engine, self._on_use)),
            (IntentRec, "train", _preceded(IntentRec.train, self._on_use)),
            # Commands work on the declarations, or `export` could never replace a stale bundle.
            (IntentRec, "use_bundle", lambda model, folder: None),
            (builtins, "input", self._stop),
            (atexit, "register", _not_for_bot(atexit.register)),
            (signal, "signal", _not_for_bot(signal.signal)),
            (sys, "stdin", io.TextIOWrapper(io.BufferedReader(_NoInput(self._stop)), "utf-8")),
            (sys, "argv", [str(self._file)]),
        ]
        with ExitStack() as undo:
            for holder, attribute, value in replacements:
                undo.callback(setattr, holder, attribute, getattr(holder, attribute))
                setattr(holder, attribute, value)
            yield


def _preceded(method: Callable[..., Any], first: Callable[[IntentRec], None]) -> Callable[..., Any]:
    def both(model: IntentRec, /, *args: Any, **options: Any) -> Any:
        first(model)
        return method(model, *args, **options)

    return both


def _not_for_bot(register: Callable[..., Any]) -> Callable[..., Any]:
    """A handler that the bot registered would run after the reading has ended."""

    def for_libraries(first: Any, /, *args: Any, **options: Any) -> Any:
        return first if HALT in sys._getframe(1).f_globals else register(first, *args, **options)

    return for_libraries


class _NoInput(io.RawIOBase):
    def __init__(self, stop: Callable[[], NoReturn]) -> None:
        self._stop = stop

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object) -> NoReturn:
        self._stop()


@contextmanager
def _output_to_stderr() -> Iterator[None]:
    """Standard output is the command's. Child processes write to the descriptor, so that moves too."""
    output = sys.stdout
    output.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        output.flush()
        os.dup2(saved, 1)
        os.close(saved)


def _describe(error: BaseException, file: Path) -> str:
    """The error with the author's own lines that led to it, innermost first."""
    frames = traceback.walk_tb(error.__traceback__)
    places = [(frame.f_code.co_filename, line) for frame, line in frames if HALT in frame.f_globals]
    what = str(error) if isinstance(error, IntentRecError) else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename and error.lineno and is_local(str(error.filename)):
        places.append((error.filename, error.lineno))
        what = f"{type(error).__name__}: {error.msg}"
    last, *callers = [f"{_short(path)}:{line}" for path, line in dict.fromkeys(reversed(places))] or [
        str(file)
    ]
    return f"{last}: {what}" + (f" (reached from {', '.join(callers)})" if callers else "")


def _short(path: str) -> Path:
    return Path(path).relative_to(Path.cwd()) if Path(path).is_relative_to(Path.cwd()) else Path(path)
