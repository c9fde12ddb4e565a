"""Time and memory from tiny bots to huge ones, through Python, the command line and HTTP. Linux only.

CORPORA holds clinc150, hwu64, hwu64-negation and snips2017. Each bot trains in a new cache, whose bound is
far smaller than the largest bot's features. A row is printed as soon as it is measured.
"""

import argparse
import http.client
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

import load
import scale_bots
from peers.measure import new_cache, processor, write_rows

import intentrec

COMMAND = [sys.executable, "-m", "intentrec"]
# Each part is a method of `Trial`, and gives these columns.
PARTS = {
    "parse": ("Encoder, ms", "parse, ms", "parse / encoder"),
    "reread": ("explain, ms", "parse_all, ms"),
    "http": ("HTTP, ms", "HTTP batch, ms"),
    "start": ("CLI start, s", "Bundle start, s"),
    "retrain": ("Retrain, s",),
}
REPEATS = 3


class Trial:
    def __init__(self, name, corpora, folder):
        self.source, self.bundle, self.edit = folder / "bot.py", folder / "bundle", folder / "edit.jsonl"
        self.source.write_text(
            f"import pathlib, sys\nsys.path.append({str(Path(__file__).parent)!r})\nimport scale_bots\n"
            f"model, _ = scale_bots.make({name!r}, pathlib.Path({str(corpora)!r}))\n"
        )
        self.training = run("train", self.source)
        self.bot, self.rows = scale_bots.make(name, corpora)
        self.texts = [row["text"] for row in self.rows]
        self.bot.export(self.bundle)
        self.model = intentrec.load(self.bundle)

    def parse(self):
        """They take turns, a pass over the texts each, so that a slow spell of the machine falls on both."""
        calls = self.model.engine().encoder.encode, self.model.parse
        passes = [[median_ms(call, self.texts) for call in calls] for _ in range(REPEATS)]
        encoder, parse = map(median, zip(*passes, strict=True))
        return encoder, parse, parse / encoder

    def reread(self):
        return [median_ms(call, self.texts) for call in (self.model.explain, self.model.parse_all)]

    def http(self):
        def post(**body):
            connection.request("POST", "/parse", json.dumps(body))
            if (response := connection.getresponse()).status != 200:
                sys.exit(f"The server answered {response.read()}")
            return json.load(response)

        with load.ours([self.bundle], list(os.sched_getaffinity(0))) as server:
            connection = http.client.HTTPConnection(load.HOST, server.port)
            single = median_ms(lambda text: post(text=text), self.texts)
            batch = median_ms(lambda texts: post(texts=texts), [self.texts] * REPEATS)
        return single, batch / len(self.texts)

    def start(self):
        origins = self.source, self.bundle
        return [min(run("parse", origin, self.texts[0])[0] for _ in range(REPEATS)) for origin in origins]

    def retrain(self):
        """After one new example with its slots. The first edit also imports torch, and is left out."""
        times = []
        for row in [row for row in self.rows if "intent" in row][: REPEATS + 1]:
            start = time.perf_counter()
            self.bot.add_file(write_rows(self.edit, [row]))
            if self.bot.train().trained:
                times.append(time.perf_counter() - start)
        return [median(times[1:]) if times else None]


def run(*arguments):
    """The wall time and the peak memory of one command."""
    start = time.perf_counter()
    process = subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"intentrec {arguments[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def median_ms(function, texts):
    times = []
    for text in texts:
        start = time.perf_counter()
        function(text)
        times.append(time.perf_counter() - start)
    return 1000 * median(times)


def measure(name, corpora, parts):
    """One row of the table."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["INTENTREC_CACHE"] = str(new_cache(Path(scratch)))
        trial = Trial(name, corpora, Path(scratch))
        figures = [figure for part in parts for figure in getattr(trial, part)()]
    seconds, peak = trial.training
    cells = [f"{seconds:.1f}", f"{peak:,.0f}", *(f"{figure:.2f}" if figure else "" for figure in figures)]
    return f"| {scale_bots.BOTS[name][0]} | {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("corpora", type=Path, metavar="CORPORA", help="the folder of corpora")
    add("--bots", nargs="+", choices=scale_bots.BOTS, default=scale_bots.BOTS, help="default: all")
    add("--parts", nargs="+", choices=PARTS, default=PARTS, help="default: all")
    options = parser.parse_args()
    os.environ["INTENTREC_CACHE_MB"] = "512"
    parts = [part for part in PARTS if part in options.parts]
    columns = ["Train, s", "Peak, MiB", *(column for part in parts for column in PARTS[part])]
    print(f"Processor: {processor()}; cores used: {len(os.sched_getaffinity(0))}.\n")
    print(f"| Bot | {' | '.join(columns)} |\n|---{'|---:' * len(columns)}|", flush=True)
    # A child's peak memory starts at its parent's, so each bot gets a new process.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name in options.bots:
            print(pool.submit(measure, name, options.corpora.resolve(), parts).result(), flush=True)


if __name__ == "__main__":
    main()
