"""The `intentrec` command. Each subcommand is `command` in its own module, imported only when called."""

import atexit
import gc
import io
import sys
import warnings
from importlib import import_module
from keyword import iskeyword
from typing import Any

import click

from intentrec import installed
from intentrec.errors import IntentRecError, IntentRecWarning
from intentrec.text import escaped

_COMMANDS = ["train", "parse", "test", "review", "bench", "import", "export", "serve"]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}{'_' * iskeyword(cmd_name)}").command
        return command

    def main(self, *arguments: Any, **options: Any) -> Any:
        # Redirected on Windows, a stream has the code page's few characters.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
        # Python's last search for cycles would take a tenth of a short command's time.
        atexit.register(gc.freeze)
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        show_other = warnings.showwarning

        def show(message: Warning | str, category: type[Warning], *place: Any, **options: Any) -> None:
            if issubclass(category, IntentRecWarning):
                echo(f"Warning: {message}", err=True)
            else:
                show_other(message, category, *place, **options)

        with warnings.catch_warnings():
            warnings.showwarning = show
            try:
                return super().invoke(ctx)
            except IntentRecError as error:
                show_error(error)
            except ModuleNotFoundError as error:
                show_error(installed.lacks("This command", error.name))
            raise SystemExit(2)


def echo(text: str, *, err: bool = False) -> None:
    """Print text that may hold names from a bot or a file."""
    click.echo(escaped(text), err=err)


def show_error(error: IntentRecError) -> None:
    echo(f"Error: {error}", err=True)


def _version(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        click.echo(f"intentrec, version {installed.version()}")
        ctx.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_version,
    help="Show the version and exit.",
)
def main() -> None:
    """Intent and slot recognition for chatbots.

    SOURCE is a Python file (bot.py, or bot.py:name where it has several models), a data file or folder,
    or a bundle.
    """
