"""`intentrec test`: score a bot, and say what to fix."""

import json
from pathlib import Path

import click

from intentrec.cli import echo
from intentrec.declare.checks import check_threshold
from intentrec.errors import IntentRecError
from intentrec.sources import open_source
from intentrec.sources.default import resolve


@click.command("test")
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
def command(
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
    from intentrec.report import wording
    from intentrec.report.examine import examine

    if fail_under and fail_under < 1:
        raise IntentRecError(
            f"--fail-under is in percent, so any bot would pass. Write {100 * fail_under:g}."
        )
    if html:
        _check_page(html)
    source = resolve(source)
    model = open_source(source)
    found = examine(
        model, labelled_file, model.threshold if threshold is None else check_threshold(threshold)
    )
    echo(json.dumps(found) if as_json else wording.as_text(found))
    if html:
        try:
            page = wording.as_html(found, model.name or source)
            html.write_text(page, encoding="utf-8", errors="backslashreplace")
        except OSError as error:
            raise IntentRecError(f"The page cannot be written to {html}: {error.strerror}.") from error
    if fail_under is not None and not found["accuracy"] >= fail_under:
        click.echo(f"Failed: accuracy is {found['accuracy']:.2f}%, under {fail_under:g}%.", err=True)
        raise SystemExit(1)


def _check_page(path: Path) -> None:
    if not path.parent.is_dir():
        raise IntentRecError(
            f"The page cannot be written to {path}: there is no folder {path.parent}. Create it."
        )
    # In `test bot.py --html labelled.jsonl`, the page's name was forgotten.
    if path.is_file() and path.stat().st_size and path.suffix.lower() not in (".html", ".htm"):
        raise IntentRecError(f"--html would overwrite {path}, which is no page. Write --html report.html.")
