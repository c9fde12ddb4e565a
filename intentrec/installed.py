"""How the package was installed: whole, or as the slim wheel that only runs bundles."""

from intentrec.errors import IntentRecError


def version() -> str:
    from importlib.metadata import distributions

    found = (one.version for name in ("intentrec", "intentrec-slim") for one in distributions(name=name))
    return next(found, "unknown")


def lacks(what: str, package: str | None, extra: str = "") -> IntentRecError:
    """The name `intentrec` is not ours on the package index, so the command installs from a clone."""
    target = f'".[{extra}]"' if extra else "."
    slim = ', or without torch: pip install "./slim[serve]"' if extra == "serve" else ""
    return IntentRecError(
        f"{what} needs the package {package}. In a clone of intentrec, run: pip install {target}{slim}"
    )
