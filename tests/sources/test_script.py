import os
import signal
import subprocess
import sys
from itertools import cycle
from pathlib import Path
from textwrap import dedent

import pytest

from intentrec import IntentRecError, IntentRecWarning
from intentrec.sources import open_source

HEAD = """\
import sys
from pathlib import Path
from intentrec import Intent, IntentRec
model = IntentRec()
model.add(Intent("greet", ["hello"]))
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(code, source="bot.py", head=HEAD):
    Path("bot.py").write_text(head + dedent(code))
    return open_source(source)


STOPS = [
    "model.train()",
    "model.parse('hi')",
    "model.parse_batch(['hi'])",
    "model.export('bundle')",
    "__import__('asyncio').run(model.aparse('hi'))",
    "input('> ')",
    "sys.stdin.readline()",
    "list(sys.stdin)",
    "sys.stdin.fileno() or sys.stdin.read()",
    "sys.stdin.buffer.read()",
    "list(__import__('fileinput').FileInput())",
]
TRAPS = [
    "{stop}",
    "for _ in range(3):\n  try: {stop}\n  except Exception: ran()",
    "for _ in range(3):\n  try: {stop}\n  except: ran()",
    "try: {stop}\nfinally: ran()",
    "try: {stop}\nexcept* BaseException: ran()",
    "import contextlib\nwith contextlib.suppress(BaseException): {stop}",
    "class C:\n  def __enter__(self): pass\n  def __exit__(self, *_): ran()\nwith C(): {stop}",
    "def loop():\n  try: {stop}\n  except BaseException: return\nloop()",
    "def turns():\n  try: yield\n  finally: ran()\nfor _ in turns(): {stop}",
]


@pytest.mark.parametrize(("stop", "trap"), [*zip(STOPS, cycle(TRAPS))])
def test_nothing_runs_after_the_stop(stop, trap):
    model = read(f"ran = Path('ran').touch\n{trap.format(stop=stop)}\nran()")
    assert list(model.intents) == ["greet"]
    assert [path.name for path in Path().iterdir()] == ["bot.py"]


def test_an_async_bots_other_tasks_end_quietly(capfd):
    read("""
        import asyncio
        async def background():
            try: await asyncio.sleep(60)
            finally: Path("ran").touch()
        async def main():
            task = asyncio.create_task(background())
            await model.aparse("hi")
        asyncio.run(main())
    """)
    assert not Path("ran").exists() and capfd.readouterr() == ("", "")


def test_a_loop_in_a_local_module_stops_too():
    Path("chat.py").write_text("def run():\n  try: input()\n  except: open('ran', 'w').close()")
    read("import chat\nchat.run()")
    assert not Path("ran").exists()


def test_handlers_work_before_the_stop():
    model = read("""
        try: 1 / 0
        except ZeroDivisionError: model.add(Intent("caught", ["oops"]))
        finally: model.add(Intent("last", ["finally"]))
        if __name__ == "__main__": model.add(Intent("main", ["main"]))
        sys.exit()
    """)
    assert sorted(model.intents) == ["caught", "greet", "last"]


def test_the_process_is_left_as_it_was():
    def process():
        return sys.stdin, sys.argv, sys.path[:], input, Path.cwd(), signal.getsignal(signal.SIGINT)

    before = process()
    read("""
        import argparse, dataclasses, os, signal
        argparse.ArgumentParser().parse_args()
        @dataclasses.dataclass
        class Order: size: "int"
        signal.signal(signal.SIGINT, print)
        sys.path.append("elsewhere")
        os.chdir("..")
    """)
    assert process() == before
    assert "bot" not in sys.modules


@pytest.mark.parametrize("package", [".", "shop."])
@pytest.mark.parametrize("init", ["", "from .nlu import model"])
def test_a_bot_in_a_package_is_imported_once(package, init):
    Path("shop").mkdir()
    Path("shop/__init__.py").write_text(init)
    Path("shop/nlu.py").write_text(f"{HEAD}from {package}handlers import bye\nmodel.train()")
    Path("shop/handlers.py").write_text(f"from {package}nlu import model\n@model.on('bye')\ndef bye(): pass")
    assert list(open_source("shop/nlu.py").intents) == ["greet", "bye"]


def test_an_intent_that_was_never_added_gets_a_warning():
    with pytest.warns(IntentRecWarning, match=r"bot.py:6: intent 'bye' is in no model"):
        read("bye = Intent('bye', ['goodbye'])")


def test_a_model_need_not_be_a_global():
    head = "from intentrec import *\n"
    assert read("def main():\n  IntentRec('inner').train()\nmain()", head=head).name == "inner"


def test_one_of_several_models_is_chosen_by_name():
    code = """
        other = IntentRec("second")
        other.add(Intent("bye", ["goodbye"]))
        other.train()
        model.add(Intent("late", ["later"]))
    """
    assert list(read(code, "bot.py:other").intents) == list(read(code, "bot.py:second").intents) == ["bye"]
    assert list(read(code, "bot.py:model").intents) == ["greet", "late"]
    with pytest.raises(IntentRecError, match=r"no model named 'third'. Its models are model, other"):
        read(code, "bot.py:third")


@pytest.mark.parametrize("code", ["other = IntentRec()", "model.train()\nother = IntentRec()"])
def test_several_models_are_never_guessed_between(code):
    with pytest.raises(IntentRecError, match=r"several models \(model, other\).*bot.py:model"):
        read(code)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("missing_name", r"^bot.py:6: NameError: .*missing_name"),
        ("def broken(:", r"^bot.py:6: SyntaxError"),
        ("Intent('x', 'not a list')", r"^bot.py:6: The examples of intent 'x' must be a list"),
        ("import json\njson.loads('{')", r"^bot.py:7: JSONDecodeError"),
        ("import faulty", r"^faulty.py:2: ZeroDivisionError.*\(reached from bot.py:6\)$"),
        ("sys.exit('no key')", r"^bot.py:6: SystemExit: no key.*__main__"),
        ("import os\nos._exit(3)", r"^bot.py ended Python \(status 3\)"),
        ("\0", r"^bot.py.*null bytes"),
    ],
)
def test_an_error_names_the_authors_line(code, message):
    Path("faulty.py").write_text("\n1 / 0")
    with pytest.raises(IntentRecError, match=message):
        read(code)


def test_a_file_without_a_model_and_a_missing_file():
    with pytest.raises(IntentRecError, match="declares no model"):
        read("x = 1", head="")
    with pytest.raises(IntentRecError, match=r"no file or folder 'other.py'"):
        open_source("other.py:model")


@pytest.mark.parametrize("module", ["names", "package.names"])
def test_a_reload_sees_an_edit_that_keeps_size_and_time(module):
    import py_compile

    file = Path(module.replace(".", "/") + ".py")
    file.parent.mkdir(exist_ok=True)
    for name in ("one", "two"):
        file.write_text(f"NAME = {name!r}")
        os.utime(file, (1e9, 1e9))
        if name == "one":
            py_compile.compile(file)
        assert name in read(f"import {module}\nmodel.add(Intent({module}.NAME, ['x']))").intents


DECLARATIONS = r"""
from datetime import datetime
from decimal import Decimal
from typing import Literal
from zoneinfo import ZoneInfo
from intentrec import *
model = IntentRec("shop", encoder="accurate", language="en-GB", threshold=0.4, negation=False, augment=2)
city = Entity("city", {"Zürich": ["ZRH"], "Oslo": []}, closed=True, fuzzy=False, case_sensitive=True)
when = Entity.builtin("datetime", prefer="past")
trip = Intent("trip", ["\\ud83d lone", ("from", city.slot("origin", required=True)("Oslo"), "to", city)],
    description="Books a trip.", responses=["Done."], threshold=0.8)
soon = datetime(2030, 1, 1, tzinfo=ZoneInfo("Europe/Oslo"))
trip.add_template("(leave|go) [on] {when}", when=when.slot("when", default=soon))
trip.add_slot(Entity("code", pattern=r"\\d+").slot("codes", many=True, default="1", description="Its codes"))
model.add(trip)
@model.on("pay {amount}")
def pay(amount: Money = Money(Decimal("1.50"), "EUR"), times: Literal[1, 2] = 1): ...
model.add_none(["sing"])
model.add_unlabeled(["some logs"])
"""


def test_every_declaration_arrives_as_it_was_made():
    def described(model):
        intents = [(i.name, i.origin, [*i.groups.items()], i.templates) for i in model.intents.values()]
        settings = model.name, model.encoder, model.threshold, model.thresholds, model.device
        return model.spec().fingerprint("", 0), model.tools(), intents, model.none_examples, settings

    variables = {}
    exec(compile(DECLARATIONS, "bot.py", "exec"), variables)
    assert described(read(DECLARATIONS, head="")) == described(variables["model"])


def test_warnings_and_the_choice_of_a_cache_reach_the_command(monkeypatch):
    monkeypatch.setenv("INTENTREC_CACHE", "old")
    Path("more.csv").write_bytes("text,intent\nI’d like a café crème,order".encode("cp1252"))
    with pytest.warns(IntentRecWarning, match="not UTF-8"):
        read("import os\nos.environ.update(INTENTREC_CACHE='new', OTHER='x')\nmodel.add_file('more.csv')")
    assert os.environ["INTENTREC_CACHE"] == "new" and "OTHER" not in os.environ


def test_what_the_bot_wrote_before_the_stop_is_kept():
    read("state = open('state', 'w')\nstate.write('saved')\nmodel.train()")
    assert Path("state").read_text() == "saved"


@pytest.mark.parametrize(
    "code",
    [
        "import threading\nthreading.Thread(target=threading.Event().wait).start()",
        "import threading\nthreading.Thread(target=input).start()\nthreading.Event().wait()",
        "import concurrent.futures as f\nworkers = f.ProcessPoolExecutor(1)\nworkers.submit(int).result()",
    ],
)
def test_no_thread_or_worker_of_the_bot_outlives_the_reading(code):
    Path("bot.py").write_text(HEAD + code)
    program = "from intentrec.sources import open_source; print(*open_source('bot.py').intents)"
    # A process that was left would keep standard error open.
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60).stdout == b"greet\n"
    )


def test_a_bot_that_never_ends_is_pointed_at_and_ends_with_the_command():
    Path("bot.py").write_text(HEAD + "import time\ntime.sleep(600)")
    with subprocess.Popen([sys.executable, "-m", "intentrec", "train"], stderr=subprocess.PIPE) as command:
        try:
            assert command.stderr.readline().startswith(b"Still running bot.py:7.")
        finally:
            command.kill()
        command.communicate(timeout=60)
