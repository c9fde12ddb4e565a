"""The one exception and the one warning that the library raises."""

import warnings
from collections.abc import Callable
from typing import Any


class IntentRecError(Exception):
    """Something cannot be done; the message names the cause and the next step."""


class IntentRecWarning(UserWarning):
    """Something was done, but perhaps not as the caller meant."""


def missing_package(what: str, package: str | None, extra: str = "") -> IntentRecError:
    """The name `intentrec` is not ours on the package index, so the command installs from a clone."""
    target = f'".[{extra}]"' if extra else "."
    slim = ', or without torch: pip install "./slim[serve]"' if extra == "serve" else ""
    return IntentRecError(
        f"{what} needs the package {package}. In a clone of intentrec, run: pip install {target}{slim}"
    )


def divert_warnings(handle: Callable[[str], None]) -> None:
    """From now on, this library's warnings go to `handle`. Others are shown as before."""
    show_other = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **options: Any) -> None:
        if issubclass(category, IntentRecWarning):
            handle(str(message))
        else:
            show_other(message, category, *place, **options)

    warnings.showwarning = show
