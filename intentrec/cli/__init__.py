"""The `intentrec` command. Each subcommand is `command` in its own module, imported only when called."""

import warnings
from importlib import import_module
from keyword import iskeyword
from typing import Any

import click

from intentrec.errors import IntentRecError, IntentRecWarning

_COMMANDS = ["train", "parse", "test", "bench", "import", "export", "serve"]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}{'_' * iskeyword(cmd_name)}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        show_other = warnings.showwarning

        def show(message: Warning | str, category: type[Warning], *place: Any, **options: Any) -> None:
            if issubclass(category, IntentRecWarning):
                click.echo(f"Warning: {message}", err=True)
            else:
                show_other(message, category, *place, **options)

        with warnings.catch_warnings():
            warnings.showwarning = show
            try:
                return super().invoke(ctx)
            except IntentRecError as error:
                show_error(error)
                ctx.exit(2)


def show_error(error: IntentRecError) -> None:
    click.echo(f"Error: {error}", err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="intentrec")
def main() -> None:
    """Intent and slot recognition for chatbots.

    SOURCE is a Python file (bot.py, or bot.py:name where it has several models), a data file or folder,
    or a bundle.
    """
