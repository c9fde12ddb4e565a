"""The time and memory of `intentrec review` on 100,000 different lines, for a bot of 64 intents.

CORPORA holds {hwu64,banking77,clinc150}/train.jsonl and hwu64/train_10.jsonl. Each of their sentences stands
in the logs with several openings.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from accuracy.corpora import FEW_SHOT, Corpora

LINES, OPENINGS = 100_000, ("", "hi, ", "ok so ", "sorry, ")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, metavar="CORPORA")
    corpora = Corpora(parser.parse_args().corpora, "train", None)
    texts = [" ".join(row["text"].split()) for name in FEW_SHOT for row in corpora.records(f"{name}/train")]
    with tempfile.TemporaryDirectory() as folder:
        logs = Path(folder, "logs.txt")
        logs.write_text(
            "\n".join([opening + text for opening in OPENINGS for text in texts][:LINES]), "utf-8"
        )
        command = [
            sys.executable,
            "-m",
            "intentrec",
            "review",
            corpora.path("hwu64/train_10"),
            logs,
            "--json",
        ]
        start = time.perf_counter()
        found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"{time.perf_counter() - start:.0f} s, {used.ru_utime + used.ru_stime:.0f} s of CPU, "
        f"{used.ru_maxrss / 1024:.0f} MiB at most, {len(found['groups'])} groups"
    )


if __name__ == "__main__":
    main()
