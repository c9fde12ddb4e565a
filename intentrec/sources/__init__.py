"""A command's SOURCE: a Python file, a data file or folder, or a bundle."""

from pathlib import Path

from intentrec import bundle
from intentrec.errors import IntentRecError
from intentrec.recognizer import IntentRec

__all__ = ["open_source", "resolve", "split"]


def resolve(source: str | None) -> str:
    """The source given, else the one in pyproject.toml, else the one file here that declares a model."""
    if source is not None:
        return source
    from intentrec.sources.default import default_source

    return default_source()


def split(source: str) -> tuple[Path, str | None]:
    """The path, and the name in `bot.py:name`."""
    file, _, name = source.rpartition(":")
    if file.lower().endswith(".py"):
        return Path(file), name or None
    return Path(source), None


def open_source(source: str) -> IntentRec | bundle.Model:
    """Read a source without training it."""
    path, name = split(source)
    try:
        if not source or not path.exists():
            raise IntentRecError(
                f"There is no file or folder {source and str(path)!r}. "
                "Pass a bot's Python file, a data file or folder, or a bundle."
            )
        if path.is_dir() and bundle.is_bundle(path):
            return bundle.load(path)
    except OSError as error:
        raise IntentRecError(f"{path} cannot be read: {error.strerror}.") from None
    if path.suffix.lower() == ".py" and path.is_file():
        from intentrec.sources.script import read_script

        return read_script(path, name)
    return IntentRec.from_file(path)
