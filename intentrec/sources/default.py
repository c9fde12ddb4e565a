"""What can be told without running a file, above all which bot a command means when it is told none."""

import ast
import os
from collections.abc import Iterable
from pathlib import Path

from intentrec.errors import IntentRecError

_KEYS = ("source", "test")


def configured(key: str) -> str | None:
    """A path under `[tool.intentrec]` in the nearest pyproject.toml, as seen from here."""
    import tomllib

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


def resolve(source: str | None) -> str:
    """The source given, else the one in pyproject.toml, else the one file here that declares a model."""
    if source is not None or (source := configured("source")):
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
    try:
        code = file.read_bytes()
    except OSError:
        return False
    try:
        nodes = list(ast.walk(ast.parse(code))) if b"IntentRec" in code else []
    except (SyntaxError, ValueError):
        # Reading it will show the author the error.
        return True
    names = _class_names(nodes)
    return any(_makes_model(node, names) for node in nodes)


def model_variables(tree: ast.Module) -> set[str]:
    """The names to which top-level statements assign a new model."""
    names = _class_names(tree.body)
    targets = [
        node.targets[0] if isinstance(node, ast.Assign) else node.target
        for node in tree.body
        if isinstance(node, ast.Assign | ast.AnnAssign) and _makes_model(node.value, names)
    ]
    return {target.id for target in targets if isinstance(target, ast.Name)}


def imports_from(tree: ast.Module, package: str) -> bool:
    """Whether any import is relative, or names this top-level package."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [node.module or ""] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
            if getattr(node, "level", 0) or package in (name.partition(".")[0] for name in names):
                return True
    return False


def _class_names(nodes: Iterable[ast.AST]) -> set[str]:
    imported = [alias for node in nodes if isinstance(node, ast.ImportFrom) for alias in node.names]
    return {"IntentRec"} | {alias.asname for alias in imported if alias.name == "IntentRec" and alias.asname}


def _makes_model(node: ast.AST | None, names: set[str]) -> bool:
    if not isinstance(node, ast.Call):
        return False
    called = node.func
    if isinstance(called, ast.Attribute) and called.attr == "from_file":
        called = called.value
    return getattr(called, "id", getattr(called, "attr", None)) in names
