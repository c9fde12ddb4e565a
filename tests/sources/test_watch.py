import queue
import threading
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
def readings(tmp_path, monkeypatch):
    """The intents, or the error, of each reading after the first."""
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    for name, text in {"bot.py": BOT, "names.py": "NAME = 'a'", "data/1.txt": "b", "count": ""}.items():
        save(name, text)
    found = queue.SimpleQueue()

    def follow():
        for source in watcher.changes():
            try:
                found.put(sorted(watcher.open(source).intents))
            except IntentRecError as error:
                found.put(str(error))

    with Watcher() as watcher:
        watcher.open("bot.py")
        thread = threading.Thread(target=follow)
        thread.start()
        yield found
    thread.join()


def test_modules_files_and_folders_are_followed(readings):
    for name, text, intents in [
        ("names.py", "NAME = 'c'", "bc"),
        ("data/1.txt", "d", "cd"),
        ("data/2.txt", "e", "cde"),
    ]:
        save(name, text)
        assert readings.get(timeout=20) == list(intents)


def test_a_fault_is_followed_until_it_is_mended(readings):
    save("names.py", "from later import NAME")
    assert "names.py:1: ModuleNotFoundError" in readings.get(timeout=20)
    save("later.py", "NAME = (")
    assert "later.py:1: SyntaxError" in readings.get(timeout=20)
    save("later.py", "NAME = 'z'")
    assert readings.get(timeout=20) == ["b", "z"]


def test_other_files_and_the_bots_own_writing_cause_no_reading(readings):
    save("notes.txt", "unrelated")
    Path("data/.1.txt.swp").touch()
    with pytest.raises(queue.Empty):
        readings.get(timeout=0.6)
