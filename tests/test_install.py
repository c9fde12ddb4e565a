"""The package as users get it, outside the checkout. Run with `pytest -m install`; it needs pip's index."""

import re
import shlex
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from intentrec import Entity, Intent, IntentRec, builtin

pytestmark = [pytest.mark.install, pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX paths")]

ROOT = Path(__file__).parents[1]


def run(*command, cwd):
    done = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", f"git+{ROOT.as_uri()}", cwd=folder)
    return next(folder.glob("*.whl"))


def test_wheel_holds_the_whole_package_and_trains(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        assert set(run("git", "ls-tree", "-r", "--name-only", "HEAD", "intentrec", cwd=ROOT).split()) <= set(
            archive.namelist()
        )
        archive.extractall(tmp_path)
    program = f"{(ROOT / 'examples' / 'weather.py').read_text()}\nimport intentrec; print(intentrec.__file__)"
    answer, location = run(sys.executable, "-c", program, cwd=tmp_path).splitlines()
    assert answer == "weather {'location': 'Oslo'}"
    assert Path(location).is_relative_to(tmp_path)


def test_documented_slim_install_runs_a_bundle(wheel, tmp_path):
    bot = IntentRec()
    bot.add(*(Intent(kind, [(f"the {kind} is", Entity.builtin(kind))]) for kind in builtin.KINDS))
    bot.add(Intent("fly", [("fly", Entity("code", pattern=r"\d{3}"), "to", Entity("city", ["Copenhagen"]))]))
    bot.export(tmp_path / "bundle")
    texts = ["fly 123 to Copenhagan", *(f"the {k} is {builtin.samples(k, 'en')[0]}" for k in builtin.KINDS)]

    venv.create(tmp_path / "slim", with_pip=True)
    python = tmp_path / "slim" / "bin" / "python"
    (packages,) = re.findall(r"^pip install (numpy .*)$", (ROOT / "docs" / "bundles.md").read_text(), re.M)
    run(python, "-m", "pip", "install", *shlex.split(packages), cwd=tmp_path)
    run(python, "-m", "pip", "install", "--no-deps", wheel, cwd=tmp_path)
    assert "torch" not in run(python, "-m", "pip", "list", cwd=tmp_path)
    program = (
        "import intentrec, sys\n"
        "print([r.slots.keys() for r in intentrec.load('bundle').parse_batch(sys.argv[1:])])"
    )
    assert run(python, "-c", program, *texts, cwd=tmp_path) == str(
        [r.slots.keys() for r in bot.parse_batch(texts)]
    )
