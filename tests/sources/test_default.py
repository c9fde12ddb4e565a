from pathlib import Path

import pytest

from intentrec import IntentRecError
from intentrec.sources.default import resolve


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "code",
    [
        "model = IntentRec()",
        "import intentrec as ir\nmodel = ir.IntentRec.from_file('x.csv')",
        "from intentrec import IntentRec as Bot\nmodel = Bot()",
        "model = IntentRec(",
    ],
)
def test_the_one_file_that_declares_a_model_is_found_without_running_any(code):
    Path("bot.py").write_text(code)
    Path("deploy.py").write_text("# model = IntentRec()\nopen('ran', 'w')")
    Path("test_bot.py").write_text("IntentRec()")
    assert resolve(None) == "bot.py"
    assert not Path("ran").exists()


def test_none_or_several_say_what_to_pass():
    with pytest.raises(IntentRecError, match=r"No Python file.*Pass a SOURCE"):
        resolve(None)
    for name in ("a.py", "b.py"):
        Path(name).write_text("IntentRec()")
    with pytest.raises(IntentRecError, match=r"a.py, b.py. Pass a SOURCE"):
        resolve(None)


def test_pyproject_comes_first_and_counts_from_its_own_folder(monkeypatch):
    Path("pyproject.toml").write_text('[tool.intentrec]\nsource = "nlu/bot.py:model"')
    Path("other").mkdir()
    monkeypatch.chdir("other")
    Path("a.py").write_text("IntentRec()")
    assert Path(resolve(None)) == Path("../nlu/bot.py:model")
    assert resolve("a.py") == "a.py"


@pytest.mark.parametrize("text", ["[tool.intentrec]\nsorce = 'a'", "[tool.intentrec]\nsource = 1", "[tool"])
def test_a_faulty_pyproject_is_named(text):
    Path("pyproject.toml").write_text(text)
    with pytest.raises(IntentRecError, match=r"pyproject\.toml"):
        resolve(None)
