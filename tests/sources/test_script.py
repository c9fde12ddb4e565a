import gc
import os
import sys
import weakref
from pathlib import Path
from textwrap import dedent

import pytest

from intentrec import IntentRecError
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


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("trap", TRAPS)
@pytest.mark.parametrize("stop", STOPS)
def test_nothing_runs_after_the_stop(stop, trap):
    model = read(f"ran = Path('ran').touch\n{trap.format(stop=stop)}\nran()")
    assert list(model.intents) == ["greet"]
    assert [path.name for path in Path().iterdir()] == ["bot.py"]


def test_an_async_bots_other_tasks_end_quietly(caplog):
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
    gc.collect()
    assert not Path("ran").exists() and not caplog.text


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
    import builtins
    import signal

    def process():
        return sys.stdin, sys.argv, sys.path[:], builtins.input, Path.cwd(), signal.getsignal(signal.SIGINT)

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


def test_a_subclass_works_after_the_reading():
    code = """
        class Bot(intentrec.IntentRec):
            def size(self):
                try: 1 / 0
                except ZeroDivisionError: return len(self.intents)
        Bot().train()
    """
    assert read(code, head="import intentrec\n").size() == 0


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
        ("sys.exit('no key')", r"^bot.py:6: SystemExit: no key"),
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


def test_a_reload_frees_the_earlier_bot():
    Path("store.py").write_text("models = []")
    code = "import atexit, store\nstore.models.append(model)\natexit.register(lambda: model)\nmodel.train()"
    earlier = weakref.ref(read(code))
    gc.collect()
    assert earlier() is None
