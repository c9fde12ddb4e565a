"""What a command works on when it is told nothing."""

import ast
import os
import tomllib
from pathlib import Path

from intentrec.errors import IntentRecError
from intentrec.sources.syntax import model_calls

_KEYS = ("source", "test")


def configured(key: str) -> str | None:
    """A path under `[tool.intentrec]` in the nearest pyproject.toml, as seen from here."""
    here = Path.cwd()
    files = (folder / "pyproject.toml" for folder in (here, *here.parents))
    if (file := next(filter(Path.is_file, files), None)) is None:
        return None
    try:
        table = tomllib.loads(file.read_text("utf-8-sig")).get("tool", {}).get("intentrec", {})
    except (OSError, ValueError) as error:
        raise IntentRecError(f"{file} cannot be read: {error}.") from None
    if not isinstance(table, dict) or not all(k in _KEYS and isinstance(v, str) for k, v in table.items()):
        raise IntentRecError(
            f"[tool.intentrec] in {file} holds {table!r:.200}, but it takes only "
            'source = "bot.py" and test = "labelled.jsonl".'
        )
    return os.path.relpath(file.parent / table[key]) if key in table else None


def default_source() -> str:
    if source := configured("source"):
        return source
    found = sorted(file.name for file in Path().glob("*.py") if _declares_model(file))
    # A bot's tests may build models of their own.
    found = [name for name in found if not name.startswith(("test_", "conftest."))] or found
    if len(found) == 1:
        return found[0]
    cause = f"Several files here declare a model: {', '.join(found)}"
    raise IntentRecError(
        f"{cause if found else 'No Python file here declares a model'}. Pass a SOURCE (a bot's Python file, "
        'a data file or folder, or a bundle), or set source = "bot.py" under [tool.intentrec] '
        "in pyproject.toml."
    )


def _declares_model(file: Path) -> bool:
    """Judged from the text alone: running an unrelated script could do anything."""
    try:
        code = file.read_bytes()
    except OSError:
        return False
    try:
        return b"IntentRec" in code and bool(model_calls(ast.parse(code)))
    except (SyntaxError, ValueError):
        # Reading it will show the author the error.
        return True
