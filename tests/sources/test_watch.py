from pathlib import Path

import pytest

from intentrec import IntentRecError
from intentrec.sources.watch import Watcher

BOT = """\
from pathlib import Path
from intentrec import Intent, IntentRec
import names
model = IntentRec()
model.add(Intent(names.NAME, ["hello"]))
model.add(*(Intent(file.read_text(), ["x"]) for file in Path("data").glob("*.txt")))
count = Path("count")
count.write_text(count.read_text() + "1")
"""


def save(name, text):
    """As editors do."""
    Path(".swap").write_text(text)
    Path(".swap").replace(name)


@pytest.fixture
def watcher(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    for name, text in {"bot.py": BOT, "names.py": "NAME = 'a'", "data/1.txt": "b", "count": ""}.items():
        save(name, text)
    watcher = Watcher()
    watcher.open("bot.py")
    return watcher


def reread(watcher):
    """The intents of the one source that has changed."""
    (source,) = watcher.changed()
    return sorted(watcher.open(source).intents)


def test_modules_files_and_folders_are_followed(watcher):
    for name, text, intents in [
        ("names.py", "NAME = 'c'", "bc"),
        ("data/1.txt", "d", "cd"),
        ("data/2.txt", "e", "cde"),
    ]:
        save(name, text)
        assert reread(watcher) == list(intents)


def test_a_fault_is_followed_until_it_is_mended(watcher):
    for name, text, fault in [
        ("names.py", "from later import NAME", "names.py:1: ModuleNotFoundError"),
        ("later.py", "NAME = (", "later.py:1: SyntaxError"),
    ]:
        save(name, text)
        with pytest.raises(IntentRecError, match=fault):
            reread(watcher)
    save("later.py", "NAME = 'z'")
    assert reread(watcher) == ["b", "z"]


def test_other_files_and_the_bots_own_writing_cause_no_reading(watcher):
    save("notes.txt", "unrelated")
    Path("data/.1.txt.swp").touch()
    assert watcher.changed() == []


def test_an_edit_during_the_reading_counts(watcher):
    save("bot.py", BOT + "import os\nos.system('echo more >> data/1.txt')")
    reread(watcher)
    assert watcher.changed() == ["bot.py"]


def test_the_files_of_a_project_are_followed(watcher):
    Path("project/data").mkdir(parents=True)
    save("project/data/nlu.yml", "nlu:\n- intent: greet\n  examples: |\n    - hello\n")
    watcher.open("project")
    assert watcher.changed() == []
    save("project/data/nlu.yml", "nlu:\n- intent: hail\n  examples: |\n    - hello\n")
    assert reread(watcher) == ["hail"]


def test_a_bundle_is_followed(watcher):
    model = watcher.open("bot.py")
    model.export("bundle")
    watcher.open("bundle")
    assert watcher.changed() == []
    model.threshold = 0.9
    model.export("bundle")
    assert watcher.changed() == ["bundle"]
