"""Which files of a folder or archive are the bot's training data."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats.draft import OTHER_LANGUAGES, Draft, same_language

JSON_LINES = (".jsonl", ".ndjson")
YAML = (".yml", ".yaml")
IN_FOLDERS = (*JSON_LINES, *YAML, ".json", ".lu", ".md", ".csv", ".tsv", ".xlsx", ".zip")

_SPLIT = re.compile(r"(?<![a-z])(test|valid|validation|val|dev|eval)(?![a-z])")


def data(paths: list[PurePosixPath], origin: Origin, draft: Draft) -> list[PurePosixPath]:
    readable = [path for path in paths if path.suffix.lower() in IN_FOLDERS or path.name == "seq.in"]
    if any(path.name == "skill.json" for path in paths):  # The rest of an Alexa skill is its code's.
        readable = [path for path in readable if {"models", "interactionModels"} & {*path.parts}] or readable
    return _in_one_language(list(_for_training(readable, paths, origin, draft)), origin, draft)


def locale(path: str) -> str | None:
    """Alexa and the Bot Framework name a file or folder after its locale: `de-DE.json`, `a.de-de.lu`."""
    from babel import localedata

    for part in reversed(re.split(r"[./\\]", path)):
        if re.fullmatch("[a-z]{2}-[a-zA-Z]{2}", part) and localedata.exists(part.replace("-", "_")):
            return part[:3] + part[3:].upper()
    return None


def _for_training(
    readable: list[PurePosixPath], paths: list[PurePosixPath], origin: Origin, draft: Draft
) -> Iterator[PurePosixPath]:
    """Test data is never trained on, and of a Rasa project only the data, domain and config are read."""
    rasa_roots = {
        path.parent for path in paths if path.suffix in YAML and path.stem in ("domain", "config")
    } & {parent.parent for path in paths for parent in path.parents if parent.name == "data"}
    has_train = any("train" in str(path).lower() for path in paths)
    for path in readable:
        inside = [path.relative_to(root).parts[0] for root in path.parents if root in rasa_roots]
        if rasa_roots and not (inside and PurePosixPath(inside[0]).stem in ("data", "domain", "config")):
            if "nlu" in path.stem:
                draft.note("NLU files outside data/ are left out", origin, str(path))
            continue
        stems = str(path.with_suffix("")).lower()
        is_split = has_train and not rasa_roots and "train" not in stems and _SPLIT.search(stems)
        if is_split or {"test", "tests"} & {*stems.split("/")}:
            draft.note("Test and validation files are left out", origin, str(path))
        else:
            yield path


def _in_one_language(paths: list[PurePosixPath], origin: Origin, draft: Draft) -> list[PurePosixPath]:
    """The locale that was asked for, else all those of its language. The default is English, or the first."""
    locales = {path: tag for path in paths if (tag := locale(str(path)))}
    offered = sorted(set(locales.values()))
    if len(offered) < 2:
        return paths
    wanted = draft.wanted or min(offered, key=lambda tag: not same_language(tag, "en"))[:2]
    exact = [tag for tag in offered if tag.lower() == wanted.lower()]
    if not (chosen := exact or [tag for tag in offered if same_language(tag, wanted)]):
        raise IntentRecError(f"{origin} has no data in {wanted!r}. Choose one of {', '.join(offered)}.")
    for tag in offered:
        if tag not in chosen:
            draft.note(OTHER_LANGUAGES, origin, tag)
    return [path for path in paths if locales.get(path, chosen[0]) in chosen]
