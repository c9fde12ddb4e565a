"""The package as users get it, outside the checkout. Run with `pytest -m install`; it needs pip's index."""

import json
import os
import re
import shlex
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from intentrec import Entity, Intent, IntentRec, __version__, builtin

pytestmark = [pytest.mark.install, pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX paths")]

ROOT = Path(__file__).parents[1]


def run(*command, cwd):
    env = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run([*map(str, command)], cwd=cwd, env=env, capture_output=True, text=True, timeout=400)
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


def test_the_dockerfiles_steps_install_a_slim_wheel_that_serves_a_bundle(tmp_path):
    bot = IntentRec()
    bot.add(*(Intent(kind, [(f"the {kind} is", Entity.builtin(kind))]) for kind in builtin.KINDS))
    bot.add(Intent("fly", [("fly", Entity("code", pattern=r"\d{3}"), "to", Entity("city", ["Copenhagen"]))]))
    bot.export(tmp_path / "bundle")
    texts = ["fly 123 to Copenhagan", *(f"the {k} is {builtin.samples(k, 'en')[0]}" for k in builtin.KINDS)]

    dockerfile = (ROOT / "docs" / "bundles.md").read_text().replace("/src", str(tmp_path / "src"))
    (tmp_path / "src").mkdir()
    for paths in re.findall(r"^COPY (.*src.*)$", dockerfile, re.M):
        run("cp", "-r", *paths.split(), cwd=ROOT)
    venv.create(tmp_path / "venv", with_pip=True)
    python, command = (tmp_path / "venv" / "bin" / name for name in ("python", "intentrec"))
    run(python, "-m", *shlex.split(re.findall(r"^RUN (.*)$", dockerfile, re.M)[0]), cwd=tmp_path)
    assert "torch" not in run(python, "-m", "pip", "list", cwd=tmp_path)
    assert not [*(tmp_path / "venv").rglob("*.safetensors")]

    answers = map(json.loads, run(command, "parse", "bundle", "--json", *texts, cwd=tmp_path).splitlines())
    assert [answer["slots"].keys() for answer in answers] == [r.slots.keys() for r in bot.parse_batch(texts)]
    assert "serve" in run(command, "--help", cwd=tmp_path)
    assert run(command, "--version", cwd=tmp_path) == f"intentrec, version {__version__}"
    run(
        python,
        "-c",
        "import intentrec.serving as s, intentrec; s.create_app(intentrec.load('bundle'))",
        cwd=tmp_path,
    )
    with pytest.raises(AssertionError, match="IntentRecError: This is the slim install"):
        run(python, ROOT / "examples" / "weather.py", cwd=tmp_path)
