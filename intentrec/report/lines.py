"""The line of the very sentence. A declaration knows only the line of its call, which may list many."""

import ast
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from intentrec.declare.intent import Intent
from intentrec.declare.spec import Group
from intentrec.declare.tracking import Origin


class Lines:
    """Reads each Python file once. Where a sentence is not written out in it, the call's line stands."""

    def __init__(self) -> None:
        self._parsed: dict[str, _Syntax] = {}

    def of_group(self, intent: Intent, group: Group) -> Origin:
        parts = [part if isinstance(part, str) else part.text for part in group[0]]
        template = intent.templates.get(group)
        spellings = [template] if template else ["".join(parts), max(parts, key=len)]
        return self.of_text(intent.groups[group], spellings, intent.name)

    def of_text(self, origin: Origin, spellings: list[str], owner: str) -> Origin:
        syntax = self._syntax(origin.file)
        found = (syntax.find(text, origin.line or 0, owner) for text in spellings)
        return Origin(origin.file, next(filter(None, found), origin.line)).seen_from()

    def _syntax(self, file: str) -> "_Syntax":
        if file not in self._parsed:
            tree = ast.Module([], [])
            if file.lower().endswith(".py"):
                with suppress(OSError, SyntaxError, ValueError):
                    tree = ast.parse(Path(file).read_bytes())
            self._parsed[file] = _Syntax(tree)
        return self._parsed[file]


class _Syntax:
    def __init__(self, tree: ast.Module) -> None:
        self._texts: defaultdict[str, list[int]] = defaultdict(list)
        self._calls: defaultdict[int, list[ast.Call]] = defaultdict(list)
        self._variables: defaultdict[str, list[ast.expr]] = defaultdict(list)
        self._reach: dict[int, list[range]] = {}
        for node in ast.walk(tree):
            in_parts = isinstance(node, ast.Tuple) or (isinstance(node, ast.Call) and len(node.args) > 1)
            if isinstance(node, ast.expr) and (in_parts or isinstance(node, ast.Constant)):
                self._texts[_key(_written(node))].append(node.lineno)
            if isinstance(node, ast.Call):
                # Python gives a method call the line of the method's name.
                for line in {node.lineno, node.func.end_lineno or 0}:
                    self._calls[line].append(node)
            elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    self._variables[ast.unparse(target)].append(node.value)
        self._texts.pop("", None)

    def find(self, text: str, call_line: int, owner: str) -> int | None:
        """Of several places: in the call, then in a variable that it names, then soon after `owner`."""
        if call_line not in self._reach:
            nodes = [node for call in self._calls[call_line] for node in self._with_variables(call)]
            self._reach[call_line] = [range(node.lineno, (node.end_lineno or 0) + 1) for node in nodes]
        reach, named = self._reach[call_line], self._texts.get(_key(owner), [])

        def distance(line: int) -> tuple[bool, bool, float, int]:
            after = min((line - at for at in named if at <= line), default=float("inf"))
            return not (reach and line in reach[0]), not any(line in span for span in reach), after, line

        return min(self._texts.get(_key(text), []), key=distance, default=None)

    def _with_variables(self, call: ast.Call) -> list[ast.expr]:
        names = dict.fromkeys(node.id for node in ast.walk(call) if isinstance(node, ast.Name))
        return [call, *(value for name in names for value in self._variables.get(name, []))]


def _written(node: ast.AST) -> str:
    """The literal text of a string, of a tuple of parts, or of an entity that is called with its text."""
    if isinstance(node, ast.Constant):
        return node.value if isinstance(node.value, str) else ""
    if isinstance(node, ast.Call):
        is_slot = getattr(node.func, "attr", "") in ("slot", "builtin")
        return "" if is_slot else "".join(map(_written, node.args))
    return "".join(map(_written, node.elts)) if isinstance(node, ast.Tuple) else ""


def _key(text: str) -> str:
    return "".join(text.split())
