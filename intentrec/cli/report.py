"""`intentrec test` and `intentrec review`: what to fix in a bot, and what its logs can teach it."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from intentrec import formats
from intentrec.cli import echo
from intentrec.declare.checks import check_output, check_threshold
from intentrec.errors import IntentRecError
from intentrec.formats.rows import JSON_LINES
from intentrec.sources import open_source
from intentrec.sources.default import resolve

if TYPE_CHECKING:
    from intentrec.report.review import Review

_SHOWN_GROUPS, _SHOWN_TEXTS = 15, 4


@click.command()
@click.argument("source", required=False)
@click.argument("labelled_file", required=False, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write the report as one page."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option(
    "--fail-under", type=click.FloatRange(0, 100), metavar="N", help="Exit with 1 below N percent accuracy."
)
@click.option(
    "--threshold", type=float, help="Score at this threshold in place of the bot's. Intents keep their own."
)
def test(
    source: str | None,
    labelled_file: Path | None,
    html: Path | None,
    as_json: bool,
    fail_under: float | None,
    threshold: float | None,
) -> None:
    """Score a bot and say what to fix.

    Scores the sentences of LABELLED_FILE or, without one, cross-validates the bot's own examples.
    """
    from intentrec.report import display
    from intentrec.report.examine import examine

    if fail_under and fail_under <= 1:
        raise IntentRecError(
            f"--fail-under is in percent, so any bot would pass. Write {100 * fail_under:g}."
        )
    if html:
        check_output(html)
        # In `test bot.py --html labelled.jsonl`, the page's name was forgotten.
        if html.is_file() and html.stat().st_size and html.suffix.lower() not in (".html", ".htm"):
            raise IntentRecError(f"--html would overwrite {html}, which is no page. Name a .html file.")
    source = resolve(source)
    model = open_source(source)
    found = examine(
        model, labelled_file, model.threshold if threshold is None else check_threshold(threshold)
    )
    echo(json.dumps(found) if as_json else display.as_text(found))
    if html:
        try:
            page = display.as_html(found, model.name or source)
            html.write_text(page, encoding="utf-8", errors="backslashreplace")
        except OSError as error:
            raise IntentRecError(f"The page cannot be written to {html}: {error.strerror}.") from error
    if fail_under is not None and not found["accuracy"] >= fail_under:
        click.echo(f"Failed: accuracy is {found['accuracy']:.2f}%, under {fail_under:g}%.", err=True)
        raise SystemExit(1)


@click.command()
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
def review(source: str, logs: Path, count: int, output: Path | None, as_json: bool) -> None:
    """Find missing intents in logs, and label what teaches most.

    LOGS has one message a line, or is a sheet or JSON Lines file with a text column.
    """
    from intentrec.report import labelling
    from intentrec.report.review import review as review_logs

    earlier = _earlier(output, logs) if output else []
    entries, model = formats.read_logs(logs), open_source(source)
    found = review_logs(model, entries, count, [row.text for row in earlier])
    if found.passed_over:
        echo(f"The logs are large, so {found.passed_over:,} different messages were not sampled.", err=True)
    if as_json:
        echo(json.dumps(found.to_dict()))
        return
    echo(_groups(found))
    if not found.to_label:
        echo("There is nothing to label.")
    elif output and sys.stdin.isatty():
        labels = labelling.LabelFile(output)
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
    check_output(output)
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
