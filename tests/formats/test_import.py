import ast
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from intentrec.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["import", *map(str, arguments)], catch_exceptions=False)


def declared(source):
    exec(source, variables := {})
    return variables["model"].spec()


def check_import(bot, paths, folder):
    for number, path in enumerate(paths):
        output = folder / f"bot_{number}.py"
        result = run(path, "-o", output)
        assert result.exit_code == 0, result.output
        assert declared(output.read_bytes()).fingerprint("", 0) == bot(path).fingerprint, path
        assert "SECRET" not in output.read_text("utf-8") + result.output
    for command in (["check"], ["format", "--diff"]):
        ruff = subprocess.run(
            [sys.executable, "-m", "ruff", *command, "--isolated", "-n", folder], capture_output=True
        )
        assert ruff.returncode == 0, ruff.stdout.decode()


def test_every_sample_gives_clean_code_with_its_fingerprint_and_no_secret(bot, samples, tmp_path):
    check_import(bot, sorted(samples.iterdir()), tmp_path)


def test_every_real_project_gives_clean_code_with_its_fingerprint(bot, real_projects, tmp_path):
    check_import(bot, real_projects, tmp_path)


def test_the_code_is_what_a_person_would_write(write):
    path = write(
        "nlu.md",
        """## intent:BookTrip
- I need a "cheap" flight
- from [Oslo]{"entity": "city", "role": "from"} to [NYC](city:New York)?
- [Rome](city)ward
## intent:help
- help me
## intent:out_of_scope
- penguins swim
""",
    )
    assert run(path, "--none", "out_of_scope").stdout == (
        """from intentrec import Entity, Intent, IntentRec

city = Entity("city", {"New York": ["NYC"]})
from_city = city.slot("from")

book_trip = Intent(
    "BookTrip",
    [
        'I need a "cheap" flight',
        ("from", from_city("Oslo"), "to", city("NYC"), "?"),
        (city("Rome"), "", "ward"),
    ],
)

help_intent = Intent("help", ["help me"])

model = IntentRec()
model.add(book_trip, help_intent)
model.add_none(["penguins swim"])
"""
    )


def test_notes_go_to_standard_error(samples):
    result = run(samples / "watson.json")
    assert "Warning: " in result.stderr
    assert 'zip_entity = Entity("zip", pattern=r"\\d{5}")' in result.stdout
    assert declared(result.stdout).intents[0].name == "pay"


def test_nothing_is_overwritten_unasked(samples, write):
    source, output = write("a.csv", (samples / "sheet.csv").read_bytes()), write("bot.py", "mine")
    refused = run(source, "-o", output)
    assert (refused.exit_code, output.read_text()) == (2, "mine")
    assert "--force" in refused.stderr
    assert run(write("bad.csv", "?"), "-o", output, "--force").exit_code == 2
    assert output.read_text() == "mine"
    assert run(source, "-o", source, "--force").exit_code == 2
    assert run(source, "-o", output, "--force").exit_code == 0
    assert declared(output.read_text()).intents[0].name == "greet"


def test_bad_arguments_are_named(samples, tmp_path):
    assert "cannot be written" in run(samples / "iob", "-o", tmp_path / "no" / "bot.py").stderr
    assert "no intent 'oops'" in run(samples / "iob", "--none", "oops").stderr
    assert "not a language tag" in run(samples / "iob", "--language", "english!").stderr


TRAPS = [
    '"""',
    "'",
    '"',
    "\\",
    "\n",
    "\r",
    "\0",
    "\u202e",
    "\ud800",
    " ",
    "\xa0",
    "{x}",
    ".",
    "-",
    "$",
    "杭",
    "ﬁ",
    "1",
]
WORDS = ["model", "Intent", "class", "a", "A", "ª", "'s", '"); import os #', "long word " * 12]
hostile = st.lists(st.sampled_from(TRAPS + WORDS) | st.characters(), min_size=1, max_size=4).map("".join)
names = hostile.filter(str.strip)
chunks = st.fixed_dictionaries({"text": hostile}) | st.fixed_dictionaries(
    {
        "text": hostile | st.just(""),
        "entity": st.sampled_from(WORDS) | names,
        "slot_name": st.sampled_from(WORDS) | names,
    }
)
utterances = st.lists(st.fixed_dictionaries({"data": st.lists(chunks, min_size=1, max_size=4)}), max_size=2)
values = st.lists(
    st.fixed_dictionaries({"value": hostile, "synonyms": st.lists(hostile, max_size=2)}), max_size=2
)


@given(
    st.dictionaries(names, st.fixed_dictionaries({"utterances": utterances}), min_size=1, max_size=3),
    st.dictionaries(st.sampled_from(WORDS), st.fixed_dictionaries({"data": values}), max_size=2),
)
def test_hostile_text_stays_text(bot, intents, entities):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "snips.json")
        path.write_text(json.dumps({"intents": intents, "entities": entities}))
        source, expected = run(path).stdout_bytes, bot(path).fingerprint
    first, *statements = ast.parse(source).body
    assert isinstance(first, ast.ImportFrom)
    assert all(isinstance(statement, ast.Assign | ast.Expr) for statement in statements)
    assert source.decode().replace("\n", "").isprintable()
    assert declared(source).fingerprint("", 0) == expected
