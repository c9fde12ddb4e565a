"""None examples and logs are users' messages, so nothing that is stored or printed holds their words."""

import json

import pytest
from click.testing import CliRunner

import intentrec
from intentrec.cli import main
from intentrec.storage import sealed

BOT = """
from intentrec import Entity, Intent, IntentRec
model = IntentRec()
model.add(Intent("greet", ["hello", "hi there"]), Intent("cancel", ["cancel my order", "stop the order"]))
"""
SLOTS = """
city, person = Entity("city", ["Oslo"]), Entity("person")
model.add(Intent("fly", [("fly to", city), ("book a flight for", person("Ann Lee"), "to", city)]))
"""
MESSAGES = """
model.add_none(["my neighbour zorblatt owes me 7391846", "I wish I could fly to Quuxwick"])
starts = "fly to", "hello I am", "cancel it for"
model.add_unlabeled([f"{start} Vexmoor{n}" for start in starts for n in range(9)])
"""
WORDS = ["zorblatt", "7391846", "quuxwick", "vexmoor", "my neighbour", "wish i could", "cancel it for"]


@pytest.mark.parametrize("declared", [BOT, BOT + SLOTS], ids=["intents", "slots"])
def test_no_message_stands_in_the_output_a_bundle_or_the_cache(declared, cold_cache, tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    sealed.write(cold_cache / "models" / ("0" * 32), {}, {"model.json": b'"zorblatt, as format 1 kept it"'})
    (source := tmp_path / "bot.py").write_text(declared)
    printed = run("train", source)
    source.write_text(declared + MESSAGES)
    printed += run("train", source) + run("export", source, tmp_path / "bundle")
    assert "Edited None examples" in printed
    printed += json.dumps(intentrec.load(tmp_path / "bundle").explain("my friend owes me money").to_dict())
    files = [
        path for folder in (cold_cache, tmp_path / "bundle") for path in folder.rglob("*") if path.is_file()
    ]
    assert {"features", "models", "snapshots", "bundle"} <= {part for path in files for part in path.parts}
    for place, data in [("output", printed.encode()), *((path, path.read_bytes()) for path in files)]:
        letters = data.lower().replace(b"\0", b"")  # Arrays of text have wide characters.
        assert not [word for word in WORDS if word.encode() in letters], place
