"""Python expressions laid out as `ruff format` and Black leave them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_WIDTH = 88
# A sentence is easier to edit and to search for in one piece, so it is cut only past this column.
_STRING_WIDTH = 110


class _String(str):
    """A string literal, which remembers its text so that it can be cut."""

    text: str


class Brackets(NamedTuple):
    """A call or a collection. With `tall`, each item gets its own line even if all would fit on one."""

    opening: str
    items: "list[Code]"
    closing: str
    tall: bool = False


Code = str | Brackets


def call(function: str, *arguments: Code, **keywords: Code | None) -> Brackets:
    named = [prefixed(f"{key}=", code) for key, code in keywords.items() if code is not None]
    return Brackets(f"{function}(", [*arguments, *named], ")")


def listed(items: Iterable[Code], *, tall: bool = False) -> Brackets:
    return Brackets("[", list(items), "]", tall)


def prefixed(prefix: str, code: Code) -> Code:
    return prefix + code if isinstance(code, str) else code._replace(opening=prefix + code.opening)


def literal(value: object) -> Code:
    """Code that gives `value` back. Characters that cannot be seen are escaped."""
    if isinstance(value, list | tuple):
        return listed(map(literal, value))
    return string(value) if isinstance(value, str) else repr(value)


def string(text: str) -> str:
    code = _String(_quoted(text))
    code.text = text
    return code


def _quoted(text: str) -> str:
    quote = "'" if text.count('"') > text.count("'") else '"'
    if text.isprintable() and quote not in text and not text.endswith("\\"):
        return ("r" if "\\" in text else "") + quote + text + quote
    escaped = ("\\" + char if char == quote else char if char in "'\"" else repr(char)[1:-1] for char in text)
    return quote + "".join(escaped) + quote


def one_line(code: Code, room: int = _WIDTH) -> str | None:
    """None where the code needs more than `room` columns."""
    if isinstance(code, str):
        line = code
    elif code.tall or len(code.items) > room:
        return None
    else:
        items = [one_line(item, room) for item in code.items]
        if None in items:
            return None
        line = code.opening + ", ".join(filter(None, items)) + code.closing
    # Counting every other script as wide errs towards more lines, which a trailing comma keeps.
    wide = 0 if line.isascii() else sum(char > "\u10ff" for char in line)
    return line if len(line) + wide <= room else None


def lines(code: Code, indent: str = "", after: str = "") -> list[str]:
    if isinstance(code, _String) and len(indent + code + after) > _STRING_WIDTH:
        pieces = re.findall(r".{1,68}(?: |\Z)|.{1,68}", code.text, re.DOTALL)
        if len(pieces) > 1:
            return [f"{indent}(", *(f"{indent}    {_quoted(piece)}" for piece in pieces), f"{indent}){after}"]
    if isinstance(code, str) or not code.items:
        return [indent + (code if isinstance(code, str) else code.opening + code.closing) + after]
    if line := one_line(code, _WIDTH - len(indent + after)):
        return [indent + line + after]
    inner = (line for item in code.items for line in lines(item, indent + "    ", ","))
    return [indent + code.opening, *inner, indent + code.closing + after]
