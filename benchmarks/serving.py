"""Measure `intentrec serve`: throughput against Rasa, the memory of many bots, and a soak with reloads.

CORPORA holds hwu64/{train_10,test}.jsonl. Linux only. The servers get --cores; the clients get the other
cores, if there are any. Rasa and its model are the ones that side_by_side.py keeps, and are made if missing.
"""

import argparse
import os
import random
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import load
import shop
from peers.environments import interpreter, versions
from peers.measure import kept_training, new_cache, processor, variables, write_rows
from peers.protocol import Record, read_rows

from intentrec import IntentRec

WARM_UP_SECONDS = 3
SOAK_WINDOWS = 10


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.train_file = (options.corpora / "hwu64/train_10.jsonl").resolve()
        self.rows = read_rows(self.train_file)
        self.test_rows = read_rows(self.train_file.with_name("test.jsonl"))
        random.Random(0).shuffle(self.test_rows)

    def throughput(self) -> Record:
        """Both servers get the same requests at the same route. Neither trains in the measured process."""
        IntentRec.from_file(self.train_file).train()
        with load.ours([self.train_file], self.options.cores) as server:
            figures = {"intentrec": self.under_load(server)}
        if not self.options.without_rasa:
            # The folder's name has the number of cores that it was trained on.
            with on_cores(self.options.cores[:1]):
                model = kept_training("rasa", self.train_file)[0] / "model.tar.gz"
            command = [interpreter("rasa"), "-m", "rasa", "run", "--enable-api", "--model", model]
            with load.serving([*command, "-i", load.HOST], self.options.cores, variables("rasa")) as server:
                figures["rasa"] = self.under_load(server)
            speeds = [each["requests_a_second"] for each in figures.values()]
            figures["intentrec"]["times_rasa"] = speeds[0] / speeds[1]
        return figures

    def memory(self) -> Record:
        """Each bot is different: a random sample of the intents, with all their examples."""
        names, files = sorted({row["intent"] for row in self.rows}), []
        for number in range(self.options.bots):
            own = random.Random(number).sample(names, self.options.intents)
            rows = [row for row in self.rows if row["intent"] in own]
            files.append(write_rows(self.scratch / f"bot{number}.jsonl", rows))
            IntentRec.from_file(files[-1]).train()
        return self.one_and_all(files, [row["text"] for row in self.test_rows])

    def memory_slots(self) -> Record:
        """Each bot is the shop, loaded again from its bundle. No two share more than different bots would."""
        shop.bot().export(bundle := self.scratch / "shop")
        return self.one_and_all([bundle] * self.options.bots, shop.MESSAGES * self.options.bots)

    def one_and_all(self, sources: list[Path], texts: list[str]) -> Record:
        figures = {}
        for count in (1, len(sources)):
            named = [f"bot{n}={source}" for n, source in enumerate(sources[:count])]
            requests = [load.request(f"/bots/bot{n % count}/parse", text) for n, text in enumerate(texts)]
            with load.ours(named, self.options.cores) as server:
                failed = load.run(server, requests, self.options.clients, load.for_seconds(10)).failed
                figures[f"{count} bot(s)"] = {"memory_mib": server.memory_mib(), "failed": failed}
        one, many = figures.values()
        many["times_one"] = many["memory_mib"] / one["memory_mib"]
        return figures

    def soak(self) -> Record:
        """Each edit swaps one sentence for a new one, so every reload trains and the bot keeps its size."""
        file, done = self.scratch / "soak.jsonl", threading.Event()
        shutil.copyfile(self.train_file, file)

        def edit() -> None:
            for row in self.test_rows:
                write_rows(file.with_suffix(".new"), [*self.rows, row]).replace(file)
                if done.wait(self.options.reload_seconds):
                    return

        with load.ours([file, "--watch"], self.options.cores) as server:
            threading.Thread(target=edit, daemon=True).start()
            try:
                return {f"part {n + 1}": self.soak_window(server) for n in range(SOAK_WINDOWS)}
            finally:
                done.set()

    def soak_window(self, server: load.Server) -> Record:
        running, samples = load.for_seconds(self.options.soak_seconds / SOAK_WINDOWS), {}

        def more() -> bool:
            if (tick := int(4 * time.monotonic())) not in samples:
                samples[tick] = server.memory_mib()
            return running()

        figures = load.run(server, self.requests("/parse"), self.options.clients, more).figures()
        swaps = server.log.read_text().count("swapped in")
        return figures | {"memory_mib": median(samples.values()), "reloads_so_far": swaps}

    def under_load(self, server: load.Server) -> Record:
        requests, clients = self.requests("/model/parse"), self.options.clients
        load.run(server, requests, clients, load.for_seconds(WARM_UP_SECONDS))
        outcome = load.run(server, requests, clients, load.for_seconds(self.options.seconds))
        return outcome.figures() | {"memory_mib": server.memory_mib()}

    def requests(self, path: str) -> list[bytes]:
        return [load.request(path, row["text"]) for row in self.test_rows]


@contextmanager
def on_cores(cores: list[int] | set[int]) -> Iterator[None]:
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def table(title: str, rows: Record) -> str:
    columns = list(dict.fromkeys(key for row in rows.values() for key in row))
    lines = [[title, *(key.replace("_", " ") for key in columns)], ["---", *["---:"] * len(columns)]]
    for name, row in rows.items():
        cells = (row.get(key, "") for key in columns)
        lines.append([name, *(f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in cells)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add, parts = parser.add_argument, ["throughput", "memory", "memory_slots", "soak"]
    add("corpora", type=Path, metavar="CORPORA", help="the folder of corpora")
    add("--parts", nargs="+", choices=parts, default=parts, help="default: all")
    add("--cores", type=int, nargs="+", default=[1], help="the cores that each server gets (default: 1)")
    add("--clients", type=int, default=32, help="default: 32")
    add("--seconds", type=float, default=30, help="of measured load on each server (default: 30)")
    add("--without-rasa", action="store_true", help="measure only intentrec's throughput")
    add("--bots", type=int, default=100, help="default: 100")
    add("--intents", type=int, default=20, help="in each of those bots, up to 64 (default: 20)")
    add("--soak-seconds", type=float, default=600, help="default: 600")
    add("--reload-seconds", type=float, default=5, help="between edits in the soak (default: 5)")
    options = parser.parse_args()
    if not set(options.cores) <= os.sched_getaffinity(0):
        parser.error(f"choose --cores from {sorted(os.sched_getaffinity(0))}")
    if options.bots < 2 or not 1 <= options.intents <= 64:
        parser.error("--bots must be 2 or more, and --intents from 1 to 64")
    for name in ("train_10", "test"):
        if not (path := options.corpora / "hwu64" / f"{name}.jsonl").is_file():
            parser.error(f"{path} is missing")
    return options


def main() -> None:
    options = arguments()
    client_cores = os.sched_getaffinity(0) - set(options.cores) or set(options.cores)
    with_rasa = "throughput" in options.parts and not options.without_rasa
    setting = (
        f"{processor()}; servers on core(s) {options.cores}, {options.clients} clients on "
        f"{sorted(client_cores)}; {'; '.join(map(versions, ['intentrec', 'rasa'][: 1 + with_rasa]))}."
    )
    print(setting, flush=True)
    with tempfile.TemporaryDirectory() as scratch, on_cores(client_cores):
        # Hundreds of models are trained, which should not stay in the user's cache.
        os.environ["INTENTREC_CACHE"] = str(new_cache(Path(scratch)))
        bench = Bench(options, Path(scratch))
        for part in options.parts:
            print(f"\n{table(part, getattr(bench, part)())}", flush=True)


if __name__ == "__main__":
    main()
