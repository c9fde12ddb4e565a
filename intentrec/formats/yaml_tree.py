"""YAML as a tree of text. No scalar is converted, so an intent may be named `yes`, `no` or `007`."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats.tree import Node, mapping

MAX_DEPTH = 64
MAX_ALIASED_CHARACTERS = 10_000_000

_ESCAPES = re.compile(r"(?<!\\)(\\u(?!00[0-9]|202[89]|fff[ef])[0-9a-fA-F]{4}|\\U000[0-9a-fA-F]{5})+")


def documents(text: str, name: str) -> list[Node]:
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
    return (
        match[0]
        .encode()
        .decode("unicode_escape")
        .encode("utf-16", "surrogatepass")
        .decode("utf-16", "replace")
    )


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
    own = mapping(zip(keys, items[1::2], strict=True), origin)
    merged = own.pop("<<", Node([], origin))
    for base in merged if isinstance(merged.value, list) else [merged]:
        own = dict(base.items()) | own
    return own


def _refused(problem: str, event: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
