import re
import shlex
from pathlib import Path

from click.testing import CliRunner

from intentrec.cli import main

PAGE = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text("utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_tutorial_runs_as_written(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text(block("python"))
    Path("test.jsonl").write_text(block("json"))
    test, export, review = (shlex.split(line) for line in re.findall("^intentrec (.*)", PAGE, re.MULTILINE))
    assert [CliRunner().invoke(main, command).exit_code for command in (test, export)] == [0, 0]

    _, *shown = block("console").splitlines()
    typed = iter([*(line.removeprefix("> ") for line in shown[::2]), ""])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    monkeypatch.setenv("BUNDLE", "bundle")
    exec(block("python"), {"__name__": "__main__"})
    assert capsys.readouterr().out.splitlines() == shown[1::2]
    assert "I forgot my password" in CliRunner().invoke(main, review).stdout
