"""Which files are data, and which reader each of them needs."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats import alexa, dialogflow, files, lu, luis, rasa, rows, snips, tables, tree, watson
from intentrec.formats.draft import OTHER_LANGUAGES, Draft
from intentrec.formats.files import File, Folder
from intentrec.formats.rows import JSON_LINES
from intentrec.formats.tree import Node
from intentrec.text import same_language

_OF_A_BOT = re.compile(
    r"""["'](?i:intents?|entity)["']\s*:"""
    r"|^[ -]*(intents?|nlu|stories|rules|forms|pipeline|utterances|values):",
    re.MULTILINE,
)
_YAML = (".yml", ".yaml")
_IN_FOLDERS = (*JSON_LINES, *_YAML, ".json", ".lu", ".md", ".csv", ".tsv", ".xlsx", ".zip")
_SPLIT = re.compile(r"(?<![a-z])(test|valid|validation|val|dev|eval)(?![a-z])")


def load(path: Path, language: str | None) -> Draft:
    draft = Draft(language)
    if path.name in ("seq.in", "seq.out", "label", "agent.json") and path.is_file():
        path = path.parent
    loader = _Loader(draft, path)
    if not (loader.folder(files.in_folder(path)) if path.is_dir() else loader.file(files.on_disk(path))):
        message = (
            f"{path} holds no data in a known format. These can be read: JSON Lines; CSV, TSV and xlsx "
            "sheets; IOB folders; and Rasa, LUIS, CLU, Dialogflow ES, Snips, Alexa and Watson projects."
        )
        raise IntentRecError(" ".join([message, *draft.notes()]))
    loader.finish()
    return draft


class _Loader:
    """Each method says whether it found data. Files that refer to each other are read last."""

    def __init__(self, draft: Draft, path: Path) -> None:
        self._draft, self._path = draft, path
        self._rasa: list[Node] = []
        self._lu_files, self._lu_seen = lu.Files(draft), set[str]()
        self._in_archive = False

    def finish(self) -> None:
        if self._lu_seen:
            self._lu_files.finish()
        if self._rasa:
            rasa.read(self._rasa, self._path, self._draft)

    def folder(self, folder: Folder) -> bool:
        for path in folder:
            if path.name == "agent.json" and any(other.parent == path.parent / "intents" for other in folder):
                dialogflow.read(folder, path.parent, self._draft)
                return True
        found = False
        for path in _data_files(list(folder), Origin(str(self._path)), self._draft):
            if path.name == "seq.in":
                self._iob(folder, path)
                found = True
            elif self._is_data(folder[path]):
                found = True
            elif path.suffix != ".md":
                self._draft.note("Files in no known format are left out", Origin(str(self._path)), str(path))
        return found

    def file(self, file: File) -> bool:
        if file.suffix == ".zip":
            return self._archive(file)
        if file.suffix in tables.WORKBOOKS:
            self._workbook(file)
            return True
        text = file.text()
        if not text.strip():
            if self._is_named(file):
                raise IntentRecError(f"{file.name} is empty. Add examples to it.")
            return False
        if file.suffix in _YAML:
            return self._yaml(text, file.name)
        if file.suffix == ".lu":
            self._lu(text, file)
            return True
        if file.suffix == ".md":
            self._rasa += (found := rasa.from_markdown(text, file.name))
            return bool(found)
        if file.suffix in (".json", *JSON_LINES) or (
            file.suffix not in _IN_FOLDERS and re.match(r"\s*[{\[]", text)
        ):
            return self._json(text, file)
        if file.suffix not in (*tables.DELIMITED, ".txt", ""):
            return False
        rows.read_table(tables.from_text(text, file.name, labelled=True), self._draft)
        return True

    def _is_named(self, file: File) -> bool:
        return file.name == str(self._path)

    def _archive(self, file: File) -> bool:
        # Each archive has the whole size limit, so one inside another is not opened.
        if self._in_archive:
            return False
        self._in_archive = True
        found = self.folder(files.in_archive(file))
        self._in_archive = False
        return found

    def _workbook(self, file: File) -> None:
        found, left_out = tables.from_workbook(file, labelled=True)
        for table in found:
            rows.read_table(table, self._draft)
        for title in left_out:
            what = "Sheets that are hidden or have no header are left out"
            self._draft.note(what, Origin(file.name), title)

    def _iob(self, folder: Folder, path: PurePosixPath) -> None:
        if not (intents := folder.get(path.with_name("label"))):
            raise IntentRecError(
                f"{folder[path].name} has no file named 'label' beside it. Add one, with an intent a line."
            )
        self._draft.rows += rows.from_iob(folder[path], intents, folder.get(path.with_name("seq.out")))

    def _is_data(self, file: File) -> bool:
        """Other programs keep JSON and YAML beside a bot's, so only a file with a bot's keys is refused."""
        try:
            return self.file(file)
        except IntentRecError:
            if file.suffix not in (".json", *JSON_LINES, *_YAML) or _OF_A_BOT.search(file.text()):
                raise
            return False

    def _lu(self, text: str, file: File) -> None:
        """References are followed only inside the folder that is read."""
        if file.name in self._lu_seen:
            return
        self._lu_seen.add(file.name)
        if locale := files.locale(Path(file.name).name):
            self._draft.set_language(locale, Origin(file.name))
        for link in self._lu_files.add(text, file.name):
            if self._path.suffix.lower() != ".lu":  # Every file of a folder is read anyway.
                continue
            target = Path(os.path.normpath(Path(file.name).parent / link.text.replace("\\", "/")))
            if target.suffix == ".lu" and files.is_inside(target, self._path.parent):
                self.file(files.on_disk(target))
            else:
                what = "References that name no .lu file in this folder are left out (read the folder above)"
                self._draft.note(what, link.origin, link.text)

    def _yaml(self, text: str, name: str) -> bool:
        documents = tree.from_yaml(text, name)
        of_rasa = [*filter(rasa.is_document, documents)]
        self._rasa += of_rasa
        return snips.read_yaml(documents, self._draft) or bool(of_rasa)

    def _json(self, text: str, file: File) -> bool:
        if rows.is_lines(text, named_so=file.suffix in JSON_LINES):
            self._draft.rows += rows.from_json_lines(text, file.name)
            return True
        root = tree.from_json(text, file.name)
        if "rasa_nlu_data" in root:
            self._rasa.append(rasa.from_json(root["rasa_nlu_data"]))
        elif reader := _reader_of(root):
            reader(root, self._draft)
        else:
            items = list(root) if isinstance(root.value, list) else [root]
            # In a folder, objects with a text and a label are as likely to be the buttons of a page.
            if not (items and rows.is_row(items[0]) and (self._is_named(file) or _OF_A_BOT.search(text))):
                return False
            self._draft.rows += [*map(rows.from_object, items)]
        return True


def _reader_of(root: Node) -> Callable[[Node, Draft], None] | None:
    if not isinstance(root.value, dict):
        return None
    if "defaultLanguageCode" in root:
        raise IntentRecError(
            f"{root.origin.file} is from Dialogflow CX. Only Dialogflow ES agents can be read."
        )
    if "luis_schema_version" in root or ("utterances" in root and "intents" in root):
        return luis.read
    if "assets" in root and "utterances" in root["assets"]:
        return luis.read_clu
    if "interactionModel" in root or "languageModel" in root:
        return alexa.read
    if "workspace" in root or (
        isinstance(root["intents"].value, list) and any("intent" in i for i in root["intents"])
    ):
        return watson.read
    lists = (node for _, node in root.items() if isinstance(node.value, list))
    is_snips = isinstance(root["intents"].value, dict) or any(
        "text" in chunk
        for node in lists
        for item in node
        if "data" in item and isinstance(item["data"].value, list)
        for chunk in item["data"]
    )
    return snips.read if is_snips else None


def _data_files(paths: list[PurePosixPath], origin: Origin, draft: Draft) -> list[PurePosixPath]:
    """The files of a folder or archive that are the bot's training data."""
    readable = [path for path in paths if path.suffix.lower() in _IN_FOLDERS or path.name == "seq.in"]
    if any(path.name == "skill.json" for path in paths):  # The rest of an Alexa skill is its code's.
        readable = [path for path in readable if {"models", "interactionModels"} & {*path.parts}] or readable
    return _in_one_language(list(_for_training(readable, paths, origin, draft)), origin, draft)


def _for_training(
    readable: list[PurePosixPath], paths: list[PurePosixPath], origin: Origin, draft: Draft
) -> Iterator[PurePosixPath]:
    """Test data is never trained on, and of a Rasa project only the data, domain and config are read."""
    rasa_roots = {
        path.parent for path in paths if path.suffix in _YAML and path.stem in ("domain", "config")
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
    locales = {path: tag for path in paths if (tag := files.locale(str(path)))}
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
