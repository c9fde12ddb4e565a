"""JSON and YAML as one kind of tree, whose every value knows its line and checks its own type."""

import json
import json.scanner
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError

_TYPES = {dict: "keys and values", list: "a list", str: "text", type(None): "nothing"}


class Node:
    """A missing key gives a node that holds None, which reads as an empty list or mapping."""

    __slots__ = ("key", "origin", "value")

    def __init__(self, value: Any, origin: Origin, key: str = "") -> None:
        self.value, self.origin, self.key = value, origin, key

    def __bool__(self) -> bool:
        return bool(self.value)

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def __getitem__(self, key: str) -> "Node":
        return self._child(self._as(dict).get(key), key)

    def __iter__(self) -> Iterator["Node"]:
        return (self._child(item, self.key) for item in self._as(list))

    def unwrap(self, key: str) -> "Node":
        """What is under `key`, for data that comes with or without that wrapper."""
        return self._child(self.value[key], key) if key in self else self

    def items(self) -> list[tuple[str, "Node"]]:
        return [(key, self[key]) for key in self._as(dict)]

    @property
    def text(self) -> str:
        if isinstance(self.value, bool) or not isinstance(self.value, str | int | float):
            raise self._wrong("text")
        return str(self.value)

    @property
    def optional(self) -> str:
        """The text, trimmed. It is empty where there is none."""
        return "" if self.value is None else self.text.strip()

    @property
    def name(self) -> str:
        if not self.optional:
            raise self._wrong("a name")
        return self.optional

    @property
    def plain(self) -> Any:
        """The value as `json` would give it."""
        return json.loads(json.dumps(self.value, default=lambda node: node.value))

    @property
    def texts(self) -> list[str]:
        return [item.optional for item in self]

    @property
    def integer(self) -> int:
        if not re.fullmatch(r"-?[0-9]{1,18}(\.0+)?", self.optional):
            raise self._wrong("a whole number")
        return int(self.text.partition(".")[0])

    def flag(self, default: bool = False) -> bool:
        word = str(default if self.value is None else self.value).lower()
        if word not in ("true", "yes", "on", "false", "no", "off"):
            raise self._wrong("true or false")
        return word in ("true", "yes", "on")

    def _as(self, kind: type) -> Any:
        if self.value is not None and not isinstance(self.value, kind):
            raise self._wrong(_TYPES[kind])
        return self.value or kind()

    def _child(self, value: Any, key: str) -> "Node":
        return (
            Node(value.value, value.origin, key) if isinstance(value, Node) else Node(value, self.origin, key)
        )

    def _wrong(self, expected: str) -> IntentRecError:
        # The value itself is not quoted, since exports hold credentials.
        found = _TYPES.get(type(self.value), "another value") if self.value != "" else "nothing"
        where = f"{self.key!r:.60}" if self.key else "the file"
        return IntentRecError(f"{self.origin}: {where} should hold {expected}, but holds {found}. Mend it.")


def mapping(pairs: Iterable[tuple[str, Any]], origin: Origin) -> dict[str, Any]:
    """A parser would keep the last of two equal keys, and lose the first in silence."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            where = value.origin if isinstance(value, Node) else origin
            raise IntentRecError(f"{where}: the key {key!r:.60} appears twice. Merge the two, or remove one.")
        found[key] = value
    return found


def from_json(text: str, name: str) -> Node:
    newlines = [match.start() for match in re.finditer("\n", text)]

    def origin(at: int) -> Origin:
        return Origin(name, bisect_left(newlines, at) + 1)

    def located(
        parse: Callable[..., tuple[Any, int]], is_object: bool = False
    ) -> Callable[..., tuple[Node, int]]:
        def parse_node(source: Any, *rest: Any) -> tuple[Node, int]:
            where = origin(rest[0] if isinstance(source, str) else source[1])
            value, end = parse(source, *rest)
            return Node(mapping(value, where) if is_object else value, where), end

        return parse_node

    # Only the scanner written in Python calls back with positions.
    decoder: Any = json.JSONDecoder(object_pairs_hook=list, strict=False)
    decoder.parse_object = located(decoder.parse_object, is_object=True)
    decoder.parse_array, decoder.parse_string = located(decoder.parse_array), located(decoder.parse_string)
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        root = decoder.decode(text)
    except (ValueError, RecursionError) as error:
        raise not_json(error, Origin(name, getattr(error, "lineno", None))) from None
    return root if isinstance(root, Node) else Node(root, origin(0))


def not_json(error: Exception, origin: Origin) -> IntentRecError:
    cause = f"{error.msg}, at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
    return IntentRecError(f"{origin}: this is not valid JSON ({cause}). Mend it.")
