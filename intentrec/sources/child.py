"""The process that runs a bot's file. It replies with one line of JSON and exits on the spot.

So no `except` or `finally` can start the bot after all, and what is replaced here is never put back.
"""

import ast
import builtins
import gc
import io
import json
import os
import site
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.machinery import SourceFileLoader
from itertools import takewhile
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn

from intentrec.declare.intent import Intent
from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError, IntentRecWarning, divert_warnings
from intentrec.recognizer import IntentRec
from intentrec.sources import Inputs, handover, is_script, stamp
from intentrec.sources.default import imports_from, model_variables

_PATIENCE_SECONDS = 5
# Python, this package and the installed ones. Any other file is the author's.
_LIBRARIES = tuple(
    f"{folder}{os.sep}"
    for folder in (
        Path(os.__file__).parent,
        Path(__file__).parents[1],
        *site.getsitepackages(),
        *(folder for folder in sys.path if folder and any(Path(folder).glob("*.dist-info"))),
    )
)


def main() -> NoReturn:
    path, name = Path(sys.argv[1]), sys.argv[2] or None
    reply = _Reply(path)
    reply.send(_Script(path, name, reply.send).run if is_script(path) else lambda: IntentRec.from_file(path))


class _Reply:
    """Takes over the pipes from the command, and gathers what goes back through them."""

    def __init__(self, source: Path) -> None:
        self._source, self._folder = source, Path.cwd()
        self._files = _Files(source.resolve().parent)
        self._warnings: list[str] = []
        self._sending = threading.Lock()
        # Whatever the bot and its own child processes print goes to standard error.
        self._command, self._pipe = os.dup(0), os.fdopen(os.dup(1), "w")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        if isinstance(sys.stderr, io.TextIOWrapper) and not sys.stderr.isatty():
            sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
        divert_warnings(self._warnings.append)
        threading.Thread(target=self._end_with_command, daemon=True).start()
        notice = threading.Timer(_PATIENCE_SECONDS, self._say_where)
        notice.daemon = True
        notice.start()

    def send(self, read: Callable[[], IntentRec]) -> NoReturn:
        try:
            outcome: dict[str, Any] = {"model": handover.dump(read())}
        except BaseException as error:
            outcome = {"error": self._describe(error)}
        self._sending.acquire()
        try:
            _tidy_up()
            outcome["environment"] = {
                k: v for k, v in os.environ.items() if k.startswith(("INTENTREC_", "HF_"))
            }
            outcome |= {"inputs": self._files.read(), "warnings": self._warnings}
            print(json.dumps(outcome, default=str), file=self._pipe, flush=True)
        finally:
            os._exit(0)

    def _end_with_command(self) -> None:
        os.read(self._command, 1)
        os._exit(1)

    def _say_where(self) -> None:
        from traceback import walk_stack

        if places := self._places(walk_stack(sys._current_frames()[threading.main_thread().ident or 0])):
            print(
                f"Still running {places[0]}. If that starts the bot, call model.train() before it.",
                file=sys.stderr,
            )

    def _describe(self, error: BaseException) -> str:
        """The error with the author's own lines that led to it, innermost first."""
        from traceback import walk_tb

        places = self._places(walk_tb(error.__traceback__))[::-1]
        what = str(error) if isinstance(error, IntentRecError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SystemExit):
            what += '. Commands run the file with no arguments: put this under `if __name__ == "__main__":`.'
        if isinstance(error, SyntaxError) and error.filename and error.lineno and self._owns(error.filename):
            places.insert(0, str(Origin(error.filename, error.lineno).seen_from(self._folder)))
            what = f"{type(error).__name__}: {error.msg}"
        if not places:
            return what if isinstance(error, IntentRecError) else f"{self._source}: {what}"
        last, *callers = dict.fromkeys(places)
        return f"{last}: {what}" + (f" (reached from {', '.join(callers)})" if callers else "")

    def _places(self, frames: Iterable[tuple[FrameType, int]]) -> list[str]:
        lines = [(frame.f_code.co_filename, line) for frame, line in frames]
        return [str(Origin(file, line).seen_from(self._folder)) for file, line in lines if self._owns(file)]

    def _owns(self, file: str) -> bool:
        return file == str(self._source) or not file.startswith(("<", *_LIBRARIES))


def _tidy_up() -> None:
    """The part of a normal exit that runs none of the bot's code: no lost writes, and no workers left."""
    for found in gc.get_objects():
        if type(found) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with suppress(OSError, ValueError):
                found.flush()
    if multiprocessing := sys.modules.get("multiprocessing"):
        for worker in multiprocessing.active_children():
            worker.kill()


class _Script:
    """Runs up to the chosen model's first training, the first read of input, or the end of the file."""

    def __init__(self, file: Path, name: str | None, send: Callable[[Callable[[], IntentRec]], NoReturn]):
        self._file, self._name, self._send = file, name, send
        # Under the name that the bot's other modules would import.
        self._module = "__bot__" if file.stem in sys.modules else file.stem
        self._written: set[str] = set()
        self._made: list[IntentRec] = []
        self._used: list[IntentRec] = []

    def run(self) -> IntentRec:
        tree = ast.parse(self._file.read_bytes(), self._file)
        self._written = model_variables(tree)
        sys.argv = [str(self._file)]
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_NoInput(self._stop)), "utf-8")
        builtins.input = self._stop
        _precede("__init__", self._made.append)
        _precede("engine", self._on_use)
        _precede("train", self._on_use)
        # Commands work on the declarations, or `export` could never replace a stale bundle.
        IntentRec.use_bundle = lambda model, folder: None  # type: ignore[method-assign, assignment]
        SourceFileLoader.get_code = _fresh_code  # type: ignore[method-assign, assignment]
        try:
            self._execute(tree)
        except SystemExit as ending:
            if ending.code:
                raise
        return self._chosen()

    def _execute(self, tree: ast.Module) -> None:
        """As `python bot.py` would, unless the file imports from the package that it lies in."""
        file = self._file.resolve()
        packages = [*takewhile(lambda folder: (folder / "__init__.py").is_file(), file.parents)]
        if packages and imports_from(tree, packages[-1].name):
            root = packages[-1].parent
            self._module = ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
            sys.path[:] = str(root), *sys.path, str(file.parent)
            import_module(self._module)
            return
        module = sys.modules[self._module] = ModuleType(self._module)
        module.__file__ = str(self._file.absolute())
        sys.path.insert(0, str(file.parent))
        exec(compile(tree, str(self._file), "exec", dont_inherit=True), vars(module))

    def _variables(self) -> dict[str, Any]:
        return getattr(sys.modules.get(self._module), "__dict__", {})

    def _stop(self, *_: object) -> NoReturn:
        self._send(self._chosen)

    def _on_use(self, model: IntentRec) -> None:
        is_named = self._name in (None, model.name) or self._variables().get(self._name or "") is model
        if is_named and model in self._made:
            self._used.append(model)
            self._stop()

    def _chosen(self) -> IntentRec:
        variables = self._variables().items()
        # In a file of several models, it may be meant for a later one.
        for intent in (v for _, v in variables if isinstance(v, Intent) and len(self._written) < 2):
            if not intent.users():
                message = f"{intent.origin}: intent {intent.name!r} is in no model yet. Pass it to model.add."
                warnings.warn(message, IntentRecWarning, stacklevel=1)
        named = {key: value for key, value in variables if isinstance(value, IntentRec)}
        unbound = {model.name for model in self._made if model.name and model not in named.values()}
        names = sorted({*self._written, *named, *unbound})
        if self._name is not None:
            if model := named.get(self._name) or next((m for m in self._made if m.name == self._name), None):
                return model
            found = f"Its models are {', '.join(names)}." if names else "It declares none."
            if self._name in names:
                found = "Declare it before the first input()."
            raise IntentRecError(f"{self._file} has no model named {self._name!r}. {found}")
        models = {*named.values(), *self._used} or set(self._made)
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


def _precede(name: str, first: Callable[[IntentRec], None]) -> None:
    method = getattr(IntentRec, name)

    def both(model: IntentRec, /, *args: Any, **options: Any) -> Any:
        first(model)
        return method(model, *args, **options)

    setattr(IntentRec, name, both)


def _fresh_code(loader: SourceFileLoader, name: str) -> CodeType | None:
    """The author's modules get no .pyc file, since that misses an edit made within a second of the last."""
    if loader.path.startswith(_LIBRARIES):
        return super(SourceFileLoader, loader).get_code(name)
    return loader.source_to_code(loader.get_data(loader.path), loader.path)


class _NoInput(io.RawIOBase):
    def __init__(self, stop: Callable[[], NoReturn]) -> None:
        self._stop = stop

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: object) -> NoReturn:
        self._stop()


class _Files:
    """Notes each file and folder when it is first read, so that an edit during the reading still counts."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: Inputs = {}
        self._written: set[str] = set()
        sys.addaudithook(self._audit)
        sys.meta_path.append(self)

    def read(self) -> Inputs:
        """A bot's own writing must not make it reload for ever."""
        return self._read | {file: stamp(file) for file in self._written & self._read.keys()}

    def find_spec(self, name: str, folders: Sequence[str] | None, target: object = None) -> None:
        """Asked last, for a module that nothing has found. Writing this file would mend the import."""
        self._note(
            Path(next(iter(folders or ()), self._folder), f"{name.rpartition('.')[2]}.py"), os.O_RDONLY
        )

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._note(arguments[0], arguments[2])
        elif event == "sqlite3.connect":
            self._note(arguments[0], os.O_RDWR)
        # The import system lists every folder on the path; a new file there is no change to the bot.
        elif event in ("os.listdir", "os.scandir") and "importlib" not in sys._getframe(1).f_code.co_filename:
            self._note(arguments[0], os.O_RDONLY)

    def _note(self, file: object, flags: int) -> None:
        if not isinstance(file, str | bytes | os.PathLike):
            return
        path = Path(os.fsdecode(file)).absolute()
        if (name := str(path)).startswith(_LIBRARIES):
            return
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._written |= {name, str(path.parent)}
        if not flags & os.O_WRONLY and name not in self._read:
            # Stamping a folder lists it, which leads here again.
            self._read[name] = ""
            self._read[name] = stamp(name)
