"""Which reader a file needs."""

import os
import re
from importlib import import_module
from pathlib import Path

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats import choosing, files, jsonl, lu, tree
from intentrec.formats.choosing import IN_FOLDERS, JSON_LINES, YAML
from intentrec.formats.draft import Draft
from intentrec.formats.files import File, Folder
from intentrec.formats.tree import Node

_OF_A_BOT = re.compile(
    r"""["'](intents?|entity)["']\s*:"""
    r"|^[ -]*(intents?|nlu|stories|rules|forms|pipeline|utterances|values):",
    re.MULTILINE,
)


def load(path: Path, language: str | None) -> Draft:
    draft = Draft(language)
    if path.name in ("seq.in", "seq.out", "label", "agent.json") and path.is_file():
        path = path.parent
    reading = _Reading(draft, path)
    if not (reading.folder(files.in_folder(path)) if path.is_dir() else reading.file(files.on_disk(path))):
        raise IntentRecError(
            f"{path} holds no data in a known format. These can be read: JSON Lines; CSV, TSV and xlsx "
            "sheets; IOB folders; and Rasa, LUIS, CLU, Dialogflow ES, Snips, Alexa and Watson projects."
        )
    reading.finish()
    return draft


class _Reading:
    """Each method says whether it found data. Files that refer to each other are read last."""

    def __init__(self, draft: Draft, path: Path) -> None:
        self._draft, self._path = draft, path
        self._rasa: list[Node] = []
        self._lu_reader, self._lu_files = lu.Reader(draft), set[str]()
        self._in_archive = False

    def finish(self) -> None:
        if self._lu_files:
            self._lu_reader.finish()
        if self._rasa:
            from intentrec.formats import rasa

            rasa.read(self._rasa, self._path, self._draft)

    def folder(self, folder: Folder) -> bool:
        for path in folder:
            if path.name == "agent.json" and any(other.parent == path.parent / "intents" for other in folder):
                from intentrec.formats import dialogflow

                dialogflow.read(folder, path.parent, self._draft)
                return True
        found = False
        for path in choosing.data(list(folder), Origin(str(self._path)), self._draft):
            if path.name == "seq.in":
                from intentrec.formats import iob

                iob.read(folder, path.parent, self._draft)
                found = True
            elif self._is_data(folder[path]):
                found = True
            elif path.suffix != ".md":
                self._draft.note("Files in no known format are left out", Origin(str(self._path)), str(path))
        return found

    def file(self, file: File) -> bool:
        if file.suffix == ".zip":
            return self._archive(file)
        if file.suffix in (".xls", ".ods", ".numbers"):
            raise IntentRecError(
                f"{file.name} is a kind of sheet that cannot be read. Save it as xlsx or CSV."
            )
        if file.suffix in (".xlsx", ".xlsm"):
            from intentrec.formats import workbook

            workbook.read(file, self._draft)
            return True
        text = file.text()
        if not text.strip():
            if file.name == str(self._path):
                raise IntentRecError(f"{file.name} is empty. Add examples to it.")
            return False
        if file.suffix in YAML:
            return self._yaml(text, file.name)
        if file.suffix == ".lu":
            self._lu(text, file)
            return True
        if file.suffix == ".md":
            from intentrec.formats import rasa_old

            self._rasa += (found := rasa_old.from_markdown(text, file.name))
            return bool(found)
        if file.suffix in (".json", *JSON_LINES) or (
            file.suffix not in IN_FOLDERS and re.match(r"\s*[{\[]", text)
        ):
            return self._json(text, file)
        if file.suffix not in (".csv", ".tsv", ".tab", ".txt", ""):
            return False
        from intentrec.formats import delimited

        delimited.read(text, file.name, self._draft)
        return True

    def _archive(self, file: File) -> bool:
        # Each archive has the whole size limit, so one inside another is not opened.
        if self._in_archive:
            return False
        self._in_archive = True
        found = self.folder(files.in_archive(file))
        self._in_archive = False
        return found

    def _is_data(self, file: File) -> bool:
        """Other programs keep JSON and YAML beside a bot's, so only a file with a bot's keys is refused."""
        try:
            return self.file(file)
        except IntentRecError:
            if file.suffix not in (".json", *JSON_LINES, *YAML) or _OF_A_BOT.search(file.text()):
                raise
            return False

    def _lu(self, text: str, file: File) -> None:
        """References are followed only inside the folder that is read."""
        if file.name in self._lu_files:
            return
        self._lu_files.add(file.name)
        if locale := choosing.locale(Path(file.name).name):
            self._draft.speak(locale, Origin(file.name))
        for link in self._lu_reader.add(text, file.name):
            if self._path.suffix.lower() != ".lu":  # Every file of a folder is read anyway.
                continue
            target = Path(os.path.normpath(Path(file.name).parent / link.text.replace("\\", "/")))
            if target.suffix == ".lu" and files.is_inside(target, self._path.parent):
                self.file(files.on_disk(target))
            else:
                what = "References that name no .lu file in this folder are left out (read the folder above)"
                self._draft.note(what, link.origin, link.text)

    def _yaml(self, text: str, name: str) -> bool:
        from intentrec.formats import rasa, snips, yaml_tree

        documents = yaml_tree.documents(text, name)
        of_rasa = [root for root in documents if any(key in root for key in rasa.KEYS)]
        self._rasa += of_rasa
        return snips.read_yaml(documents, self._draft) or bool(of_rasa)

    def _json(self, text: str, file: File) -> bool:
        if jsonl.is_lines(text, named_so=file.suffix in JSON_LINES):
            self._draft.rows += [*jsonl.read(text, file.name)]
            return True
        root = tree.from_json(text, file.name)
        if "rasa_nlu_data" in root:
            from intentrec.formats import rasa_old

            self._rasa.append(rasa_old.from_json(root["rasa_nlu_data"]))
        elif reader := _reader_of(root):
            import_module(f"intentrec.formats.{reader}").read(root, self._draft)
        elif "text" in root or (isinstance(root.value, list) and "text" in next(iter(root), "")):
            self._draft.rows += [*map(jsonl.row, [root] if "text" in root else root)]
        else:
            return False
        return True


def _reader_of(root: Node) -> str | None:
    if not isinstance(root.value, dict):
        return None
    if "defaultLanguageCode" in root:
        raise IntentRecError(
            f"{root.origin.file} is from Dialogflow CX. Only Dialogflow ES agents can be read."
        )
    if "luis_schema_version" in root or ("utterances" in root and "intents" in root):
        return "luis"
    if "assets" in root and "utterances" in root["assets"]:
        return "clu"
    if "interactionModel" in root or "languageModel" in root:
        return "alexa"
    if "workspace" in root or (
        isinstance(root["intents"].value, list) and any("intent" in i for i in root["intents"])
    ):
        return "watson"
    lists = (node for _, node in root.items() if isinstance(node.value, list))
    is_snips = isinstance(root["intents"].value, dict) or any(
        "text" in chunk
        for node in lists
        for item in node
        if "data" in item and isinstance(item["data"].value, list)
        for chunk in item["data"]
    )
    return "snips" if is_snips else None
