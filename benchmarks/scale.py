"""Time and memory from tiny bots to huge ones, through Python, the command line and HTTP. Linux only.

Each bot trains in a new cache, whose bound is far smaller than the largest bot's features.
"""

import argparse
import http.client
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import load
from peers.measure import new_cache
from scale_bots import BOTS
from side_by_side import processor

import intentrec

COMMAND = [sys.executable, "-m", "intentrec"]
COLUMNS = (
    *("Bot", "Train, s", "Peak, MiB", "CLI start, s", "Bundle start, s"),
    *(
        "Encoder, ms",
        "parse, ms",
        "parse / encoder",
        "HTTP, ms",
        "HTTP batch, ms",
        "explain, ms",
        "parse_all, ms",
    ),
)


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
    return 1000 * statistics.median(times)


@contextmanager
def served(bundle):
    cores = list(os.sched_getaffinity(0))
    with load.serving([*COMMAND, "serve", bundle], cores, dict(os.environ, INTENTREC_TOKEN="")) as server:
        connection = http.client.HTTPConnection(load.HOST, server.port)

        def post(**body):
            connection.request("POST", "/parse", json.dumps(body))
            if (response := connection.getresponse()).status != 200:
                sys.exit(f"The server answered {response.read()}")
            return json.load(response)

        yield post


def measure(name, folder):
    source, bundle = folder / "bot.py", folder / "bundle"
    here = str(Path(__file__).parent)
    source.write_text(
        f"import sys\nsys.path.append({here!r})\nimport scale_bots\nmodel, _ = scale_bots.BOTS[{name!r}]()\n"
    )
    seconds, peak = run("train", source)
    run("export", source, bundle)
    texts = BOTS[name]()[1]
    starts = [min(run("parse", origin, texts[0])[0] for _ in range(3)) for origin in (source, bundle)]
    model = intentrec.load(bundle)
    encoder, parse = (median_ms(call, texts) for call in (model.engine().encoder.encode, model.parse))
    with served(bundle) as post:
        single = median_ms(lambda text: post(text=text), texts)
        batch = median_ms(lambda texts: post(texts=texts), [texts] * 3) / len(texts)
    others = [median_ms(call, texts) for call in (model.explain, model.parse_all)]
    figures = *starts, encoder, parse, parse / encoder, single, batch, *others
    return [name, f"{seconds:.1f}", f"{peak:,.0f}", *(f"{value:.2f}" for value in figures)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="measure only the bots whose names hold one of these words")
    only = parser.parse_args().only
    os.environ["INTENTREC_CACHE_MB"] = "512"
    print(f"| {' | '.join(COLUMNS)} |\n|---{'|---:' * (len(COLUMNS) - 1)}|")
    for name in BOTS:
        if not only or any(word in name for word in only):
            with tempfile.TemporaryDirectory() as scratch:
                os.environ["INTENTREC_CACHE"] = str(new_cache(Path(scratch)))
                print(f"| {' | '.join(measure(name, Path(scratch)))} |", flush=True)
    print(f"\nProcessor: {processor()}; cores used: {len(os.sched_getaffinity(0))}.")


if __name__ == "__main__":
    main()
