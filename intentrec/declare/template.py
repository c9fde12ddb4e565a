"""Templates: `(a|b)` chooses, `[a]` is optional, `{slot}` is a slot, and a backslash makes a sign literal."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from intentrec.declare.sentence import merge
from intentrec.declare.spec import Gap, Sentence
from intentrec.errors import IntentRecError

MAX_EXPANSIONS = 10_000

_TOKEN = re.compile(
    r"\\(?P<escaped>.)|\{(?P<slot>[^{}]*)\}|(?P<sign>[()\[\]{}|\\])|[^()\[\]{}|\\]+", re.DOTALL
)
_CLOSERS = {"(": ")", "[": "]"}


@dataclass
class _Choice:
    """An open bracket: the expansions of its finished alternatives, and of the one being read."""

    closer: str = ""
    position: int = 0
    finished: list[Sentence] = field(default_factory=list)
    current: list[Sentence] = field(default_factory=lambda: [()])


def expand(template: str, gap: Callable[[str], Gap]) -> list[Sentence]:
    """Every sentence of the template, once each. `gap` gives the slot that a `{name}` stands for."""

    def broken(cause: str, position: int) -> IntentRecError:
        return IntentRecError(
            f"The template {template!r} has {cause} at character {position + 1}. "
            "Mend it, or put a backslash before a sign that is meant literally."
        )

    def append(options: list[Sentence]) -> None:
        top = stack[-1]
        if len(top.finished) + len(top.current) * len(options) > MAX_EXPANSIONS:
            raise IntentRecError(
                f"The template {template!r} stands for more than {MAX_EXPANSIONS:,} sentences. "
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
        raise IntentRecError(f"The template {template!r} gives no text. Put some words in it.")
    return list(sentences)


def _tidy(sentence: Sentence) -> Sentence:
    """Close the hole that an optional part leaves before punctuation."""
    return tuple(
        re.sub(r" (?=[,.?!](?: |$))", "", part) if isinstance(part, str) else part for part in sentence
    )
