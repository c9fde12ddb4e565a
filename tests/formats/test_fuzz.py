"""Whatever a file holds, only IntentRecError comes out, and what is read can be written as code.

The damage is seeded. Set FUZZ_ROUNDS for a longer run.
"""

import io
import json
import os
import random
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
import yaml

from intentrec import IntentRec, IntentRecError, formats
from intentrec.formats import writer

pytestmark = pytest.mark.filterwarnings("ignore::intentrec.IntentRecWarning")

ROUNDS = range(int(os.environ.get("FUZZ_ROUNDS", "40")))
PROJECTS = sorted(path.name for path in Path(__file__).with_name("samples").iterdir())
SIGNS = [*"\"'[]{}()|\\:,;@^-*&#\n\t\0 ", "\n- ", "\n## ", "\\ud800", "(?", "1e999", "---\n", "²"]
ODD = [
    None,
    True,
    -1,
    10**30,
    1.5,
    "",
    " ",
    "{",
    "a\0",
    "None",
    "x" * 2001,
    [],
    {},
    [[]],
    [None],
    [{}],
    {"a": 1},
]


def damaged_bytes(data, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randint(0, len(data))
        insert = rng.choice(SIGNS).encode() if rng.random() < 0.8 else rng.randbytes(rng.randint(0, 2))
        data = data[:at] + insert + data[at + rng.choice([0, len(insert), 12]) :]
    return data


def damaged_tree(data, suffix, rng):
    if suffix in (".json", ".jsonl"):
        documents = [json.loads(part) for part in (data.splitlines() if suffix == ".jsonl" else [data])]
    else:
        documents = list(yaml.load_all(data, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    holder, key = rng.choice(list(places(documents)))
    holder[key] = rng.choice(ODD)
    return ("\n" if "json" in suffix else "\n---\n").join(map(json.dumps, documents)).encode()


def places(tree):
    for key in tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ():
        yield tree, key
        yield from places(tree[key])


def check(source):
    try:
        formats.read_rows(source)
        project = formats.read(source)
    except IntentRecError as error:
        assert str(source) in str(error)
        return
    if project.intents:
        model = IntentRec(language=project.language or "en")
        model.add(*project.intents)
        model.add_none(list(project.none))
        exec(writer.source(project, model.language), written := {})
        assert written["model"].spec().fingerprint("", 0) == model.spec().fingerprint("", 0)


@pytest.mark.parametrize("name", PROJECTS)
def test_damaged_projects(samples, tmp_path, name):
    rng, source = random.Random(name), tmp_path / name
    (shutil.copytree if (samples / name).is_dir() else shutil.copy)(samples / name, source)
    files = {path: path.read_bytes() for path in sorted(tmp_path.rglob("*")) if path.is_file()}
    for _ in ROUNDS:
        path, data = rng.choice(list(files.items()))
        path.write_bytes(damaged_bytes(data, rng))
        check(source)
        if path.suffix in (".json", ".jsonl", ".yml", ".yaml"):
            path.write_bytes(damaged_tree(data, path.suffix, rng))
            check(source)
        path.write_bytes(data)


def test_damaged_workbooks(write, zipped):
    book, rng = openpyxl.Workbook(), random.Random(0)
    for row in (["text", "intent"], ["hi", "greet"], [1.5, "greet"]):
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(data := io.BytesIO())
    with zipfile.ZipFile(data) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for _ in ROUNDS:
        name = rng.choice(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "[Content_Types].xml"])
        check(write("a.xlsx", zipped(parts | {name: damaged_bytes(parts[name], rng)})))


def test_damaged_archives(samples, write, zipped):
    archive, rng = zipped({"data/rows.jsonl": (samples / "rows.jsonl").read_bytes()}), random.Random(0)
    for _ in ROUNDS:
        check(write("a.zip", damaged_bytes(archive, rng)))
