"""The `intentrec` command. A subcommand's module is imported only when it is called."""

import atexit
import gc
import io
import sys
import warnings
from pkgutil import resolve_name
from typing import Any

import click

from intentrec import __version__
from intentrec.errors import IntentRecError, divert_warnings, missing_package
from intentrec.text import escaped

_COMMANDS = {
    "train": "train:train",
    "parse": "parse:parse",
    "test": "report:test",
    "review": "report:review",
    "bench": "bench:bench",
    "import": "import_:import_",
    "export": "train:export",
    "serve": "serve:serve",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(f"{__name__}.{_COMMANDS[cmd_name]}") if cmd_name in _COMMANDS else None

    def main(self, *arguments: Any, **options: Any) -> Any:
        # Redirected on Windows, a stream has the code page's few characters.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
        # Python's last search for cycles would take a tenth of a short command's time.
        atexit.register(gc.freeze)
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings():
            divert_warnings(lambda message: echo(f"Warning: {message}", err=True))
            try:
                return super().invoke(ctx)
            except IntentRecError as error:
                show_error(error)
            except ModuleNotFoundError as error:
                show_error(missing_package("This command", error.name))
            raise SystemExit(2)


def echo(text: str, *, err: bool = False) -> None:
    """Print text that may hold names from a bot or a file."""
    click.echo(escaped(text), err=err)


def show_error(error: IntentRecError) -> None:
    echo(f"Error: {error}", err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="intentrec")
def main() -> None:
    """Intent and slot recognition for chatbots.

    SOURCE is a Python file (bot.py, or bot.py:name where it has several models), a data file or folder,
    or a bundle.
    """
