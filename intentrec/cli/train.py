"""`intentrec train` and `intentrec export`: a model for the cache, or for production."""

import time
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from intentrec.cli import echo, show_error
from intentrec.errors import IntentRecError
from intentrec.recognizer import IntentRec
from intentrec.sources import open_source, split
from intentrec.sources.default import configured, resolve
from intentrec.sources.watch import Watcher

if TYPE_CHECKING:
    from intentrec.bundle import Model


@click.command()
@click.argument("source", required=False)
@click.option("--watch", is_flag=True, help="Train again whenever a file that the bot reads is saved.")
@click.option(
    "--test",
    "test_file",
    type=click.Path(exists=True, path_type=Path),
    metavar="FILE",
    help="Labelled sentences: show those whose answer has changed since the last run.",
)
def train(source: str | None, watch: bool, test_file: Path | None) -> None:
    """Train if the declarations have changed.

    Without SOURCE, takes `source` under [tool.intentrec] in pyproject.toml, else the one Python file here
    that declares a model.
    """
    source = resolve(source)
    test_file = test_file or _configured_test(source)
    if watch and split(source)[0].exists():
        with suppress(KeyboardInterrupt):
            _watch(source, test_file)
    else:
        _train(source, open_source(source), test_file)


@click.command()
@click.argument("source")
@click.argument("folder", type=click.Path(path_type=Path))
def export(source: str, folder: Path) -> None:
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


def _configured_test(source: str) -> Path | None:
    """The project's test file, unless the project names another bot than this one."""
    test, own = configured("test"), configured("source") or source
    return Path(test) if test and split(own)[0].resolve() == split(source)[0].resolve() else None


def _train(source: str, model: "IntentRec | Model", test_file: Path | None) -> None:
    if not isinstance(model, IntentRec):
        click.echo(f"{model.fingerprint[:12]} is a bundle, so there is nothing to train")
        return
    start = time.perf_counter()
    report = model.train()
    done = f"trained in {time.perf_counter() - start:.1f} s" if report.trained else "up to date"
    click.echo(f"{report.fingerprint[:12]} {done}")

    from intentrec.report.changes import report_changes

    for line in report_changes(source, model, test_file):
        echo(line)


def _watch(source: str, test_file: Path | None) -> None:
    click.echo(
        f"Watching {click.format_filename(source)} and the files that it reads. Ctrl+C stops.", err=True
    )
    watcher = Watcher()
    for _ in chain([source], watcher.changes()):
        try:
            _train(source, watcher.open(source, test_file), test_file)
        except IntentRecError as error:
            show_error(error)
