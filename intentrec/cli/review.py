"""`intentrec review`: from a bot's logs to its next examples."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from intentrec import formats
from intentrec.cli import echo
from intentrec.errors import IntentRecError
from intentrec.formats.rows import JSON_LINES
from intentrec.sources import open_source

if TYPE_CHECKING:
    from intentrec.report.review import Review

_SHOWN_GROUPS, _SHOWN_TEXTS = 15, 4


@click.command("review")
@click.argument("source")
@click.argument("logs", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--count", type=click.IntRange(0, 5_000), default=50, metavar="N", help="Messages to label (50)."
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Ask for the labels, and append them to this JSON Lines file.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, and ask nothing.")
def command(source: str, logs: Path, count: int, output: Path | None, as_json: bool) -> None:
    """Find missing intents in logs, and label what teaches most.

    LOGS has one message a line, or is a sheet or JSON Lines file with a text column.
    """
    from intentrec.formats import logs as log_files
    from intentrec.report import labelling
    from intentrec.report.review import review

    earlier = _earlier(output, logs) if output else []
    entries, model = log_files.read(logs), open_source(source)
    found = review(model, entries, count, [row.text for row in earlier])
    if found.passed_over:
        echo(f"The logs are large, so {found.passed_over:,} different messages were not sampled.", err=True)
    if as_json:
        echo(json.dumps(found.to_dict()))
        return
    echo(_groups(found))
    if not found.to_label:
        echo("There is nothing to label.")
    elif output and sys.stdin.isatty():
        labels = labelling.Labels(output)
        known = model.engine().reader.intents
        new = dict.fromkeys(row.intent for row in earlier if row.intent and row.intent not in known)
        with suppress(KeyboardInterrupt, EOFError, click.Abort):
            labelling.label(model, found.to_label, labels, list(new))
        echo(f"\nLabels added to {output}: {len(labels)}. The bot reads them with add_file({str(output)!r}).")
    else:
        echo("Most worth a label:")
        echo("\n".join(f"  {m.text!r} -> {m.suggested}" for m in found.to_label))
        echo("To label them, run this on a terminal with -o labels.jsonl.")


def _earlier(output: Path, logs: Path) -> list[formats.Row]:
    """The labels that the file has. All that could keep an answer from being saved is checked now."""
    if output.suffix.lower() not in JSON_LINES:
        raise IntentRecError(f"Labels are JSON Lines, which {output} is not named as. Write -o labels.jsonl.")
    if not output.parent.is_dir():
        raise IntentRecError(f"{output} cannot be written: there is no folder {output.parent}. Create it.")
    if not output.exists() or not (data := output.read_bytes()).strip():
        return []
    if output.samefile(logs):
        raise IntentRecError(f"-o names the logs, {logs}. Write the labels to a file of their own.")
    if b"\0" in data or data.decode(errors="ignore").encode() != data:
        raise IntentRecError(f"{output} is not UTF-8, so labels cannot be added to it. Save it as UTF-8.")
    return formats.read_rows(output)


def _groups(found: "Review") -> str:
    from intentrec.report.review import size

    served, total = size(message for message in found.read if message.served), size(found.read)
    lines = [f"The bot serves {served:,} of {total:,} messages that are not among its examples.", ""]
    for number, group in enumerate(found.groups[:_SHOWN_GROUPS], 1):
        lines.append(f"Group {number}: {size(group):,} unserved messages, nearest to {group[0].likeliest[0]}")
        lines += [*(f"  {message.text!r:.200}" for message in group[:_SHOWN_TEXTS]), ""]
    if more := len(found.groups[_SHOWN_GROUPS:]):
        lines += [f"Smaller groups, which --json lists: {more:,}.", ""]
    return "\n".join(lines)
