"""`intentrec export`."""

from pathlib import Path

import click

from intentrec.errors import IntentRecError
from intentrec.recognizer import IntentRec
from intentrec.sources import open_source


@click.command("export")
@click.argument("source")
@click.argument("folder", type=click.Path(path_type=Path))
def command(source: str, folder: Path) -> None:
    """Write a self-contained bundle for production.

    FOLDER is new, empty, or holds an earlier bundle, which is replaced atomically.
    """
    model = open_source(source)
    if not isinstance(model, IntentRec):
        raise IntentRecError(
            f"{source} is a bundle already. Copy the folder, or export the bot that it came from."
        )
    model.export(folder)
    click.echo(f"Exported {model.fingerprint[:12]} to {click.format_filename(folder)}")
