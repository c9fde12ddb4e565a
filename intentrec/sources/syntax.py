"""What is read from, and added to, the syntax tree of a bot's code."""

import ast
from collections.abc import Iterator

HALT = "__intentrec_halt__"


def model_calls(tree: ast.Module) -> list[ast.Call]:
    """The calls that make an `IntentRec`."""
    makers = _makers(tree)
    return [node for node in ast.walk(tree) if isinstance(node, ast.Call) and _makes(node, makers)]


def model_variables(tree: ast.Module) -> set[str]:
    """The names to which top-level statements assign a new model."""
    makers, names = _makers(tree), set()
    for node in tree.body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and _makes(node.value, makers):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if isinstance(target, ast.Name):
                names.add(target.id)
    return names


def add_halts(tree: ast.Module) -> None:
    """Call HALT wherever code could outlive an exception, so that no `except` or `finally` defeats a stop."""
    for node in list(_statements(tree)):
        if isinstance(node, ast.ExceptHandler):
            node.body.insert(0, _halt(node))
        elif isinstance(node, ast.Try | ast.TryStar) and node.finalbody:
            node.finalbody.insert(0, _halt(node))
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name in _EXITS:
            node.body.insert(0, _halt(node))
        for block in _blocks(node):
            # A context manager can swallow the exception.
            block[:] = [
                kept
                for step in block
                for kept in ([step, _halt(step)] if isinstance(step, ast.With | ast.AsyncWith) else [step])
            ]


_EXITS = ("__exit__", "__aexit__")


def _halt(place: ast.AST) -> ast.stmt:
    return ast.fix_missing_locations(
        ast.copy_location(ast.Expr(ast.Call(ast.Name(HALT, ast.Load()), [], [])), place)
    )


def _blocks(node: ast.AST) -> list[list[ast.AST]]:
    return [getattr(node, field, []) for field in ("body", "orelse", "finalbody", "handlers", "cases")]


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Skips expressions, which are nearly all of a large bot."""
    yield node
    for block in _blocks(node):
        for child in block:
            yield from _statements(child)


def _makers(tree: ast.Module) -> set[str]:
    imported = [
        alias for node in _statements(tree) if isinstance(node, ast.ImportFrom) for alias in node.names
    ]
    return {"IntentRec"} | {alias.asname for alias in imported if alias.name == "IntentRec" and alias.asname}


def _makes(node: ast.AST | None, makers: set[str]) -> bool:
    if not isinstance(node, ast.Call):
        return False
    called = node.func
    if isinstance(called, ast.Attribute) and called.attr == "from_file":
        called = called.value
    return getattr(called, "id", getattr(called, "attr", None)) in makers
