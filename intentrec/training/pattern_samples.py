"""Strings that match an author's pattern."""

import random
import re
import string
import warnings
from functools import lru_cache
from typing import Any

_CLASSES = {"DIGIT": string.digits, "SPACE": " ", "WORD": string.ascii_lowercase + string.digits}
_ANY = string.ascii_letters + string.digits
_PROPERTIES = {"Lu": "A-Z", "Ll": "a-z", "L": "a-z", "N": "0-9", "Nd": "0-9"}
_TRIES, _WANTED, _LONGEST = 200, 12, 100


@lru_cache(maxsize=256)
def samples(pattern: str) -> tuple[str, ...]:
    """Empty for a pattern that is too involved to write a match for."""
    import regex

    # Only the standard library shows its parse tree, and it lacks these two forms.
    plain = re.sub(r"\(\?<(?=\w)", "(?P<", pattern)
    plain = re.sub(r"(\[[^\]\\]*)?\\p\{(\w+)\}", _property, plain)
    found: dict[str, None] = {}
    rng = random.Random(0)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = re._parser.parse(plain)  # type: ignore[attr-defined]
        for _ in range(_TRIES):
            text = _write(tree, rng, {}).strip()
            if text and len(found) < _WANTED and regex.fullmatch(pattern, text, timeout=0.1):
                found[text] = None
    except (re.error, TimeoutError, OverflowError):
        pass
    return tuple(found)


def _property(match: re.Match[str]) -> str:
    letters = _PROPERTIES.get(match[2], "a-z")
    return match[1] + letters if match[1] else f"[{letters}]"


def _write(tree: Any, rng: random.Random, groups: dict[int, str]) -> str:
    text = ""
    for operation, argument in tree:
        match str(operation):
            case "LITERAL":
                text += chr(argument)
            case "ANY" | "NOT_LITERAL":
                text += rng.choice(_ANY)
            case "IN":
                text += rng.choice(_members(argument) or "_")
            case "BRANCH":
                text += _write(rng.choice(argument[1]), rng, groups)
            case "SUBPATTERN":
                groups[argument[0]] = _write(argument[3], rng, groups)
                text += groups[argument[0]]
            case "ATOMIC_GROUP":
                text += _write(argument, rng, groups)
            case "GROUPREF":
                text += groups.get(argument, "")
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, inner = argument
                for _ in range(min(rng.randint(least, min(most, least + 4)), _LONGEST)):
                    text += _write(inner, rng, groups)
                    if len(text) > _LONGEST:
                        raise OverflowError
    return text


def _members(items: Any) -> str:
    members = ""
    for operation, argument in items:
        match str(operation):
            case "LITERAL":
                members += chr(argument)
            case "RANGE":
                members += "".join(map(chr, range(argument[0], argument[1] + 1)[:64]))
            case "CATEGORY":
                name = str(argument).removeprefix("CATEGORY_")
                members += _CLASSES.get(name, "-" if name == "NOT_WORD" else string.ascii_lowercase)
    negated = str(items[0][0]) == "NEGATE"
    return "".join(c for c in _ANY if c not in members) if negated else members
