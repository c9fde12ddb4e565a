"""`intentrec import`."""

import os
import shutil
import warnings
from contextlib import suppress
from pathlib import Path

import click

from intentrec import formats
from intentrec.declare.checks import check_language
from intentrec.errors import IntentRecError, IntentRecWarning
from intentrec.formats import writer


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), help="The Python file to write. [default: print it]"
)
@click.option("--language", metavar="TAG", help="The bot's language, where FILE has several or names none.")
@click.option("--none", metavar="INTENT", multiple=True, help="Make this intent's examples None examples.")
@click.option("--force", is_flag=True, help="Replace the output file if it exists.")
def import_(
    file: Path, output: Path | None, language: str | None, none: tuple[str, ...], force: bool
) -> None:
    """Write another tool's project as Python declarations.

    FILE is a data file, a folder or a zip archive. Whatever is changed or left out gets a warning.
    """
    if output and os.path.lexists(output) and not force:
        raise IntentRecError(f"{output} exists already. Choose another name, or pass --force to replace it.")
    if output and os.path.realpath(output) == os.path.realpath(file):
        raise IntentRecError(f"{output} is the file to import. Choose another name, such as bot.py.")
    project = formats.read(file, language, none)
    if not project.intents:
        raise IntentRecError(f"{file} holds only None examples. Import a file that has intents.")
    source = writer.source(project, check_language(language or project.language or "en")).encode()
    for note in project.notes:
        warnings.warn(note, IntentRecWarning, stacklevel=1)
    if output is None:
        return click.echo(source, nl=False)
    _write(output, source)
    examples = sum(len(intent.groups) for intent in project.intents) + len(project.none)
    return click.echo(
        f"Wrote {click.format_filename(output)} (intents: {len(project.intents):,}, examples: {examples:,})"
    )


def _write(output: Path, source: bytes) -> None:
    """A failed write leaves the old file as it was."""
    target = Path(os.path.realpath(output))
    partial = target.parent / f".{target.name}.{os.getpid()}"
    try:
        if target.exists() and not target.is_file():
            raise IntentRecError(f"{output} is not a file. Name a Python file, such as bot.py.")
        partial.write_bytes(source)
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise IntentRecError(f"{output} cannot be written: {error.strerror}.") from None
