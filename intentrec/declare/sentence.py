"""Sentences, from the parts of an example or from a template."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from intentrec.declare.spec import Gap, Sentence
from intentrec.errors import IntentRecError
from intentrec.lang.en.forms import CLITICS
from intentrec.text import UNSPACED

MAX_EXPANSIONS = 10_000

_ATTACHES_LEFT = re.compile(rf"[\s.,;:!?%)\]}}”’»…°/\-{UNSPACED}]|'({CLITICS})?(?!\w)")
_ATTACHES_RIGHT = re.compile(rf"[\s(\[{{“‘«¿¡$€£¥₹#@/\-{UNSPACED}]")
_TOKEN = re.compile(
    r"\\(?P<escaped>.)|\{(?P<slot>[^{}]*)\}|(?P<sign>[()\[\]{}|\\])|[^()\[\]{}|\\]+", re.DOTALL
)
_CLOSERS = {"(": ")", "[": "]"}


def join(parts: Iterable[str | Gap]) -> Sentence:
    """Join with a space, except beside white space or punctuation that attaches.

    An empty string glues its neighbours together.
    """
    spaced: list[str | Gap] = []
    quotes = 0
    for part in parts:
        if spaced and _needs_space(spaced[-1], part, in_quotes=quotes % 2 == 1):
            spaced.append(" ")
        spaced.append(part)
        if isinstance(part, str):
            quotes += part.count('"')
    return merge(spaced)


def merge(parts: Iterable[str | Gap]) -> Sentence:
    """The canonical sentence for parts that carry their own spaces."""
    merged: list[str | Gap] = [""]
    for part in parts:
        last = merged[-1]
        if isinstance(part, str) and isinstance(last, str):
            merged[-1] = last + part
        else:
            merged.append(part)
    merged = [re.sub(r"\s+", " ", part) if isinstance(part, str) else part for part in merged]
    if isinstance(merged[0], str):
        merged[0] = merged[0].lstrip()
    if isinstance(merged[-1], str):
        merged[-1] = merged[-1].rstrip()
    return tuple(part for part in merged if part != "")


def _needs_space(left: str | Gap, right: str | Gap, *, in_quotes: bool) -> bool:
    if "" in (left, right):
        return False
    if isinstance(left, str) and (_ATTACHES_RIGHT.match(left[-1]) or (in_quotes and left[-1] == '"')):
        return False
    return not (isinstance(right, str) and (_ATTACHES_LEFT.match(right) or (in_quotes and right[0] == '"')))


@dataclass
class _Choice:
    """An open bracket: the expansions of its finished alternatives, and of the one being read."""

    closer: str = ""
    position: int = 0
    finished: list[Sentence] = field(default_factory=list)
    current: list[Sentence] = field(default_factory=lambda: [()])


def expand(template: str, gap: Callable[[str], Gap]) -> list[Sentence]:
    """Every sentence of the template, once each. `gap` gives the slot that a `{name}` stands for.

    `(a|b)` chooses, `[a]` is optional, and a backslash makes a sign literal.
    """

    def broken(cause: str, position: int) -> IntentRecError:
        return IntentRecError(
            f"The template {template!r:.200} has {cause} at character {position + 1}. "
            "Mend it, or put a backslash before a sign that is meant literally."
        )

    def append(options: list[Sentence]) -> None:
        top = stack[-1]
        if len(top.finished) + len(top.current) * len(options) > MAX_EXPANSIONS:
            raise IntentRecError(
                f"The template {template!r:.200} stands for more than {MAX_EXPANSIONS:,} sentences. "
                "Split it, or move a long choice into an Entity."
            )
        top.current = [head + tail for head in top.current for tail in options]

    stack = [_Choice()]
    for token in _TOKEN.finditer(template):
        sign, top = token["sign"], stack[-1]
        if token["slot"] is not None:
            if not token["slot"].strip():
                raise broken("a slot with no name", token.start())
            append([(gap(token["slot"].strip()),)])
        elif sign is None:
            append([(token["escaped"] or token[0],)])
        elif sign in _CLOSERS:
            stack.append(_Choice(_CLOSERS[sign], token.start()))
        elif sign == "|":
            top.finished, top.current = top.finished + top.current, [()]
        elif sign == top.closer:
            stack.pop()
            append(top.finished + top.current + ([()] if sign == "]" else []))
        else:
            raise broken(f"a stray {sign!r}", token.start())
    if len(stack) > 1:
        raise broken(f"no {stack[-1].closer!r} for the bracket", stack[-1].position)
    sentences = dict.fromkeys(_tidy(merge(parts)) for parts in stack[0].finished + stack[0].current)
    sentences.pop((), None)
    if not sentences:
        raise IntentRecError(f"The template {template!r:.200} gives no text. Put some words in it.")
    return list(sentences)


def _tidy(sentence: Sentence) -> Sentence:
    """Close the hole that an optional part leaves before punctuation."""
    return tuple(
        re.sub(r" (?=[,.?!](?: |$))", "", part) if isinstance(part, str) else part for part in sentence
    )
