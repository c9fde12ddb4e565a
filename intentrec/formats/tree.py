"""JSON and YAML as one kind of tree, whose every value knows its line and checks its own type."""

import json
import json.scanner
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import yaml

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError

_JSON = json.JSONDecoder(strict=False)
_TYPES = {dict: "keys and values", list: "a list", str: "text", type(None): "nothing"}

MAX_DEPTH = 64
MAX_ALIASED_CHARACTERS = 10_000_000

_ESCAPES = re.compile(r"(?<!\\)(\\u(?!00[0-9]|202[89]|fff[ef])[0-9a-fA-F]{4}|\\U000[0-9a-fA-F]{5})+")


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


def _mapping(pairs: Iterable[tuple[str, Any]], origin: Origin) -> dict[str, Any]:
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
            return Node(_mapping(value, where) if is_object else value, where), end

        return parse_node

    # Only the scanner written in Python calls back with positions.
    decoder: Any = json.JSONDecoder(object_pairs_hook=list, strict=False)
    decoder.parse_object = located(decoder.parse_object, is_object=True)
    decoder.parse_array, decoder.parse_string = located(decoder.parse_array), located(decoder.parse_string)
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        root = decoder.decode(text)
    except (ValueError, RecursionError) as error:
        raise _not_json(error, Origin(name, getattr(error, "lineno", None))) from None
    return root if isinstance(root, Node) else Node(root, origin(0))


def plain_json(text: str, origin: Origin, hint: str = "") -> Any:
    """Many times quicker than `from_json`, for text that starts at `origin` and needs no lines of its own."""
    try:
        return _JSON.decode(text)
    except (ValueError, RecursionError) as error:
        line = (origin.line or 1) + getattr(error, "lineno", 1) - 1
        raise _not_json(error, Origin(origin.file, line), hint) from None


def _not_json(error: Exception, origin: Origin, hint: str = "") -> IntentRecError:
    cause = f"{error.msg}, at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
    return IntentRecError(f"{origin}: this is not valid JSON ({cause}). Mend it. {hint}".strip())


def from_yaml(text: str, name: str) -> list[Node]:
    """Each document. No scalar is converted, so an intent may be named `yes`, `no` or `007`."""
    text = _ESCAPES.sub(_unescape, text)
    text = re.sub(r"(?m)^([ -]*examples: +)>", r"\1|", text)  # A folded block would join them into one.
    try:
        return list(_compose(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)), name))
    except yaml.MarkedYAMLError as error:
        origin = Origin(name, error.problem_mark.line + 1 if error.problem_mark else None)
        cause = f"{error.context}, {error.problem}" if error.context else error.problem
    except yaml.reader.ReaderError as error:
        origin, cause = Origin(name, text.encode().count(b"\n", 0, error.position) + 1), error.reason
    if re.search("[:-]\xa0|^ *\xa0", text, re.MULTILINE):
        cause = f"{cause}; the file has non-breaking spaces"
    raise IntentRecError(
        f"{origin}: this is not valid YAML ({cause}). Check its quotes, and indent with spaces."
    )


def _unescape(match: re.Match[str]) -> str:
    """Rasa decodes escapes even in plain scalars, with emoji as pairs of surrogates."""
    units = match[0].encode().decode("unicode_escape").encode("utf-16", "surrogatepass")
    return units.decode("utf-16", "replace")


def _compose(events: Iterator[Any], name: str) -> Iterator[Node]:
    """Built from events, since PyYAML's own composer crashes the process on deep nesting."""
    stack: list[tuple[Any, int, list[Node]]] = []
    anchors: dict[str, tuple[Node, int]] = {}
    aliased = 0
    for event in events:
        first, before = event, aliased
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append((event, aliased, []))
            if len(stack) > MAX_DEPTH:
                raise _refused(f"nesting deeper than {MAX_DEPTH} levels", event)
            continue
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise _refused("an alias with no anchor", event)
            node, size = anchors[event.anchor]
            if (aliased := aliased + size) > MAX_ALIASED_CHARACTERS:
                raise _refused(f"aliases for more than {MAX_ALIASED_CHARACTERS:,} characters", event)
        elif isinstance(event, yaml.ScalarEvent):
            # The text of a block starts on the line after its `|`.
            origin = Origin(name, first.start_mark.line + (2 if event.style in ("|", ">") else 1))
            node = Node(None if not event.style and event.value in ("", "~", "null") else event.value, origin)
        elif isinstance(event, yaml.CollectionEndEvent):
            first, before, items = stack.pop()
            origin = Origin(name, first.start_mark.line + 1)
            node = Node(_pairs(items, origin) if isinstance(event, yaml.MappingEndEvent) else items, origin)
        else:
            continue
        if first.anchor and not isinstance(event, yaml.AliasEvent):
            anchors[first.anchor] = node, event.end_mark.index - first.start_mark.index + aliased - before
        if stack:
            stack[-1][2].append(node)
        else:
            yield node


def _pairs(items: list[Node], origin: Origin) -> dict[str, Node]:
    # A key that is no text, as in an unquoted `{name}: hello`, belongs to nothing that is read.
    keys = (key.value if isinstance(key.value, str) else f"?{n}" for n, key in enumerate(items[::2]))
    own = _mapping(zip(keys, items[1::2], strict=True), origin)
    merged = own.pop("<<", Node([], origin))
    for base in merged if isinstance(merged.value, list) else [merged]:
        own = dict(base.items()) | own
    return own


def _refused(problem: str, event: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
