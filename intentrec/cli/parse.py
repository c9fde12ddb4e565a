"""`intentrec parse`."""

import codecs
import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, cast

import click

from intentrec.cli import echo
from intentrec.parallel import map_on_cores
from intentrec.parser import Parser
from intentrec.result import Result
from intentrec.sources import open_source
from intentrec.text import encoding, escaped
from intentrec.values import to_json

if TYPE_CHECKING:
    from intentrec.explanation import Explanation

_READ_BYTES = 1 << 16


@click.command()
@click.argument("source")
@click.argument("texts", metavar="[TEXT]...", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@click.option("--explain", is_flag=True, help="Also say why each text got its answer.")
def parse(source: str, texts: tuple[str, ...], as_json: bool, explain: bool) -> None:
    """Parse texts, piped lines, or what you type.

    Each TEXT is parsed, else each line of standard input. On a terminal, a prompt opens.
    """
    model = open_source(source)
    # Trains now, so that a fault in the bot shows before any input is taken.
    model.engine()
    answer = model.explain if explain else model.parse
    if not texts and sys.stdin.isatty():
        _prompt(model, as_json, explain)
        return
    for batch in [texts] if texts else _batches(cast(io.BufferedReader, sys.stdin.buffer)):
        echo("\n".join(map_on_cores(lambda text: _show(answer(text), as_json), batch)))


def _batches(stream: io.BufferedReader) -> Iterator[list[str]]:
    """The whole lines that have arrived: thousands from a file, or one from a waiting client."""
    pending = ""
    for text in _decoded(iter(partial(stream.read1, _READ_BYTES), b"")):
        *lines, pending = (pending + text).split("\n")
        if lines:
            yield [line.removesuffix("\r") for line in lines]
    if pending:
        # With no newline at all, as older Macs save it, a whole file arrives here.
        yield pending.removesuffix("\r").split("\r")


def _decoded(chunks: Iterator[bytes]) -> Iterator[str]:
    """Text as it arrives. Lines of plain ASCII say nothing of the encoding, so they do not settle it."""
    held = bytearray()
    for chunk in chunks:
        held += chunk
        if b"\n" in chunk:
            lines = held[: held.rfind(b"\n") + 1]
            if not lines.isascii() or b"\0" in lines:
                break
            yield lines.decode()
            del held[: len(lines)]
    if first := bytes(held):
        yield from codecs.iterdecode(chain([first], chunks), encoding(first, "The input"), "replace")


def _prompt(model: Parser, as_json: bool, explain: bool) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401 (gives input() editing and history)

    click.echo("Type a sentence. Ctrl+D ends.", err=True)
    form: Result | None = None
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            if text := _ask(escaped(f"{form.missing[0]}? ") if form else "> "):
                answer = (model.explain if explain else model.parse)(text, after=form)
                echo(_show(answer, as_json))
                result = answer if isinstance(answer, Result) else answer.result
            form = result if text and result.intent and result.missing else None
    click.echo(err=True)


def _ask(prompt: str) -> str:
    if sys.stdout.isatty():
        return input(prompt).strip()
    click.echo(prompt, nl=False, err=True)
    return input().strip()


def _show(answer: "Result | Explanation", as_json: bool) -> str:
    if as_json:
        return json.dumps(answer.to_dict())
    if isinstance(answer, Result):
        return _summary(answer)
    return "\n    ".join([_summary(answer.result), *str(answer).splitlines()])


def _summary(result: Result) -> str:
    if result.intent:
        parts = [f"{result.intent} ({result.confidence:.2f})"]
    elif result.negated:
        parts = [f"None (declined {result.negated})"]
    elif result.reason == "mentioned":
        parts = [f"None (only mentions {result.ranking[0][0]})"]
    else:
        parts = ["None (closest: {} {:.2f})".format(*result.ranking[0]) if result.ranking else "None"]
    parts += [f"{slot}={to_json(value)!r}" for slot, value in result.slots.items()]
    parts += [f"not {match.slot}={to_json(match.value)!r}" for match in result.entities if match.negated]
    if result.missing:
        parts.append(f"missing: {', '.join(result.missing)}")
    return f"{result.text!r} -> {'  '.join(parts)}".replace("\n", "\\n")
