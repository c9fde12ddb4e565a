"""The .lu files of LUIS and the Bot Framework, put into the shape of a LUIS export."""

import re
from collections import defaultdict
from itertools import takewhile
from typing import Any

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats import luis
from intentrec.formats.draft import MAX_MARKED_LENGTH, Draft
from intentrec.formats.tree import Node

_LEARNT = ("ml", "simple")
_SECTIONS = {
    **dict.fromkeys(_LEARNT, "entities"),
    "composite": "composites",
    "list": "closedLists",
    "patternany": "patternAnyEntities",
    "phraselist": "phraselists",
    "prebuilt": "prebuiltEntities",
    "regex": "regex_entities",
}
_ITEM = re.compile(r"[-*+]\s*(.*)")
_LINK = re.compile(r"(?:import )?\[[^\[\]]*\]\((?P<target>[^()|]*(?:\.lu|\.qna|\*)[^()|]*)\)")
_WORD = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s,]+)""")
_BRACE = re.compile(r"\\[{}()]|\{ ?@?(?P<name>[^{}=]*)(?:(?P<value>=)\s*|\})| ?\}")
_OLD_ENTITY = re.compile(r"\$\s*(?P<name>[^:]+?)\s*:\s*(?P<rest>.*?)(?:\s+roles\s*=.*)?", re.IGNORECASE)

_Items = list[tuple[int, Node]]  # list items, each with its indent


class Files:
    """Files declare entities for each other, so all are added before any is read."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._export: defaultdict[str, list[Node]] = defaultdict(list)
        self._entities: dict[str, tuple[str, Node]] = {}  # by name: the type and the definition
        self._roles: dict[str, str] = {}  # the entity of each
        self._intents: list[tuple[Node, _Items]] = []

    def add(self, text: str, name: str) -> list[Node]:
        """Gives the paths that the file refers to."""
        blocks: list[tuple[Node, _Items]] = []
        links = []
        for number, whole in enumerate(re.sub(r"(?s)```.*?```", _blank, text).split("\n"), 1):
            line = Node(whole.strip(), Origin(name, number))
            if culture := re.fullmatch(r">\s*!#\s*@app\.culture\s*=\s*(\S+)", line.text):
                self._draft.set_language(culture[1], line.origin)
            elif link := _LINK.fullmatch(line.text):
                links.append(Node(link["target"], line.origin))
            elif line.text.startswith(("#", "@", "$")):
                blocks.append((line, []))
            elif blocks and (item := _ITEM.fullmatch(line.text)):
                indent = len(whole.expandtabs(4)) - len(whole.expandtabs(4).lstrip())
                blocks[-1][1].append((indent, Node(item[1], line.origin)))
            elif line and not line.text.startswith(">"):
                raise IntentRecError(
                    f"{line.origin}: {line.text!r:.60} is in no intent or entity, or is no list item. "
                    "Start an intent with '# ', an example with '- ' and a comment with '> '."
                )
        for heading, items in blocks:
            if heading.text.startswith("#"):
                self._intents.append((heading, items))
            else:
                (self._entity if heading.text.startswith("@") else self._old_entity)(heading, items)
        return links

    def finish(self) -> None:
        roles = {role: f"{of}:{role}" for role, of in self._roles.items() if role not in self._entities}
        for heading, items in self._intents:
            self._intent(heading, items, roles)
        for kind, entity in self._entities.values():
            self._export[_SECTIONS[kind]].append(entity)
        luis.read(Node(self._export, Origin("")), self._draft, lambda _, start, end: (start, end))

    def _intent(self, heading: Node, items: _Items, roles: dict[str, str]) -> None:
        name = heading.text.lstrip("#").strip()
        if name.startswith("?"):
            return self._draft.note("Pairs of a question and an answer are left out", heading.origin)
        if not items:  # It only groups the intents below it.
            return None
        self._export["intents"].append(Node({"name": name}, heading.origin))
        for _, item in items:
            if _LINK.fullmatch(item.text):
                self._draft.note("Examples that refer to another file are left out", item.origin, item.text)
                continue
            text, labels, has_blanks = _labelled(item, roles)
            # Brackets and choices make a pattern too, unless a value is labelled.
            if has_blanks or (not labels and re.search(r"\[[^\[\]]*\]|\([^()|]*\|[^()]*\)", text)):
                self._export["patterns"].append(Node({"intent": name, "pattern": text}, item.origin))
            else:
                example = {"intent": name, "text": text, "entities": labels}
                self._export["utterances"].append(Node(example, item.origin))
        return None

    def _entity(self, heading: Node, items: _Items) -> None:
        """`@ type name`, or `@ name` to say more of one that is declared."""
        declaration, _, definition = heading.text[1:].partition("=")
        kind, *words = _words(declaration, heading)
        if kind.lower() == "intent":
            return
        if kind.lower() not in _SECTIONS or not words:
            kind, words = "", [kind, *words]
        kind, entity = self._declare(kind.lower(), words[0].partition("(")[0], heading)
        entity["features"] += _features(words)
        roles = takewhile(lambda word: not word.lower().startswith("usesfeature"), words[1:])
        self._roles |= dict.fromkeys(roles, entity["name"])
        self._define(kind, entity, definition.strip(), items)

    def _old_entity(self, heading: Node, items: _Items) -> None:
        """`$name:type`, `$PREBUILT:name`, or `$name:value=` above the value's synonyms."""
        if not (match := _OLD_ENTITY.fullmatch(heading.text)):
            raise _no_entity(heading)
        name, rest = match["name"], match["rest"]
        if name.lower() == "prebuilt":
            self._declare("prebuilt", rest, heading)
        elif rest.endswith("="):
            value = Node(rest.removesuffix("=") + ":", heading.origin)
            self._define(*self._declare("list", name, heading), "", [(-1, value), *items])
        else:
            kind = {"/": "regex", "[": "composite"}.get(rest[:1]) or rest.lower().partition(" ")[0]
            if kind not in _SECTIONS:
                raise _no_entity(heading)
            self._define(*self._declare(kind, name, heading), rest, items)

    def _declare(self, kind: str, name: str, heading: Node) -> tuple[str, dict[str, Any]]:
        new = Node({"name": name, "children": [], "features": [], "subLists": []}, heading.origin)
        known, entity = self._entities.get(name, ("ml", new))
        self._entities[name] = kind or known, entity
        return kind or known, entity.value

    def _define(self, kind: str, entity: dict[str, Any], inline: str, items: _Items) -> None:
        texts = [text for text in (inline, *(item.text for _, item in items)) if text]
        if kind == "regex" and texts:
            entity["regexPattern"] = texts[0].removeprefix("/").removesuffix("/")
        elif kind == "composite":
            entity["children"] += (name for text in texts for name in _listed(text.strip("[]")))
        elif kind == "list":
            for indent, item in items:
                if item.text.endswith(":") or (indent <= items[0][0] and not items[0][1].text.endswith(":")):
                    entity["subLists"].append({"canonicalForm": item.text.removesuffix(":"), "list": []})
                else:
                    entity["subLists"][-1]["list"] += _listed(item.text)
        elif kind in _LEARNT:
            parents = {-1: entity}  # by indent
            for indent, item in items:
                kind, *words = _words(item.text.lstrip("@").removesuffix("="), item)
                if not words:
                    raise _no_entity(item)
                child = {"name": words[0], "children": [], "features": _features(words)}
                parents = {depth: parent for depth, parent in parents.items() if depth < indent}
                parents[max(parents)]["children"].append(child | {"instanceOf": kind})
                parents[indent] = child


def _blank(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _words(text: str, line: Node) -> list[str]:
    if not (words := ["".join(groups) for groups in _WORD.findall(text)]):
        raise _no_entity(line)
    return words


def _listed(text: str) -> list[str]:
    return [part.strip() for part in re.split("[,;]", text)]


def _features(words: list[str]) -> list[dict[str, Any]]:
    """The names after `usesFeature`. A star marks one that is required."""
    at = next((at for at, word in enumerate(words) if word.lower().startswith("usesfeature")), len(words))
    return [{"modelName": word.rstrip("*"), "isRequired": word.endswith("*")} for word in words[at + 1 :]]


def _no_entity(line: Node) -> IntentRecError:
    return IntentRecError(
        f"{line.origin}: {line.text!r:.60} declares no entity. Write one such as '@ ml city'."
    )


def _labelled(item: Node, roles: dict[str, str]) -> tuple[str, list[dict[str, Any]], bool]:
    """The text without its `{name=value}` marks, their labels, and whether a bare `{name}` is left in it."""
    text, at, has_blanks = "", 0, False
    stack: list[dict[str, Any]] = [{"children": []}]
    for mark in _BRACE.finditer(item.text, 0, MAX_MARKED_LENGTH):
        text, at = text + item.text[at : mark.start()], mark.end()
        name = (mark["name"] or "").strip()
        name = roles.get(name, name)  # A role may stand for its entity too.
        if mark["value"]:
            entity, _, role = name.replace("::", ":").partition(":")
            stack.append({"entity": entity, "role": role, "startPos": len(text), "children": []})
        elif name:
            text, has_blanks = f"{text}{{{name}}}", True
        elif mark[0].lstrip() == "}" and len(stack) > 1:
            label = stack.pop()
            stack[-1]["children"].append(label | {"endPos": len(text) - 1})
        else:
            text += mark[0].removeprefix("\\")
    if len(stack) > 1:
        raise IntentRecError(f"{item.origin}: the label {stack[-1]['entity']!r:.60} has no '}}'. Close it.")
    return text + item.text[at:], stack[0]["children"], has_blanks
