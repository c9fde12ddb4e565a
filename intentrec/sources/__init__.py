"""A command's SOURCE: a Python file, a data file or folder, or a bundle."""

import json
import os
import sys
import warnings
from importlib import import_module
from pathlib import Path

import intentrec
from intentrec.declare import no_collection
from intentrec.errors import IntentRecError, IntentRecWarning
from intentrec.recognizer import IntentRec
from intentrec.sources import handover
from intentrec.storage import sealed

# The files and folders that a source read, each with its `stamp` from before the reading.
Inputs = dict[str, str]

# The child finds its modules where this process does.
_CHILD = "import sys; sys.path[:] = sys.argv[3:]; from intentrec.sources.child import main; main()"


def split(source: str) -> tuple[Path, str | None]:
    """The path, and the name in `bot.py:name`."""
    file, _, name = source.rpartition(":")
    if file.lower().endswith(".py"):
        return Path(file), name or None
    return Path(source), None


def is_script(path: Path) -> bool:
    return path.suffix.lower() == ".py" and path.is_file()


def stamp(file: str) -> str:
    """Changes when the file is saved, or when the folder gains or loses an entry."""
    path = Path(file)
    try:
        if path.is_dir():
            # Editors keep hidden and backup files beside the one that is open.
            return str(sorted(p.name for p in path.iterdir() if p.name[0] != "." and p.name[-1] != "~"))
        found = path.stat()
    except (OSError, ValueError):
        return ""
    return f"{found.st_mtime_ns} {found.st_size} {found.st_ino}"


def open_source(source: str, inputs: Inputs | None = None) -> "IntentRec | intentrec.Model":
    """Read a source without training it. What it reads is added to `inputs`, even if it fails."""
    path, name = split(source)
    try:
        if not source or not path.exists():
            raise IntentRecError(
                f"There is no file or folder {source and str(path)!r}. "
                "Pass a bot's Python file, a data file or folder, or a bundle."
            )
        if sealed.is_sealed(path):
            if inputs is not None:
                inputs |= {file: stamp(file) for file in map(str, path.iterdir())}
            return intentrec.load(path)
    except OSError as error:
        raise IntentRecError(f"{path} cannot be read: {error.strerror}.") from None
    if is_script(path) or inputs is not None:
        return _read_in_child(path, name, {} if inputs is None else inputs)
    return IntentRec.from_file(path)


def _read_in_child(path: Path, name: str | None, inputs: Inputs) -> IntentRec:
    import subprocess

    command = [sys.executable, "-c", _CHILD, str(path), name or "", *sys.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdout
        try:
            # Every command needs this next, and it loads in about the time that the child takes.
            import_module("intentrec.building")
            line = child.stdout.readline()
        except BaseException:
            child.kill()
            raise
    if not line.endswith(b"\n"):
        raise IntentRecError(
            f"{path} ended Python (status {child.returncode}) before its declarations were read. "
            "Run it on its own to see why."
        )
    return _receive(line, inputs)


@no_collection()
def _receive(line: bytes, inputs: Inputs) -> IntentRec:
    reply = json.loads(line)
    inputs |= reply["inputs"]
    # The bot's own choice of a cache or of a hub's token holds for its training too.
    os.environ.update(reply["environment"])
    for message in reply["warnings"]:
        warnings.warn(message, IntentRecWarning, stacklevel=1)
    if "error" in reply:
        raise IntentRecError(reply["error"])
    return handover.restore(reply["model"])
