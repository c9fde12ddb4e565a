"""Run the workers and turn their reports into figures. Workers inherit this process's cores."""

import compileall
import functools
import hashlib
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import date
from pathlib import Path
from statistics import mean, median

import intentrec
from intentrec.encoder import catalog
from intentrec.storage import cache

from .environments import HOME, PREPARED, interpreter, worker
from .protocol import Record, read_rows


def measure(system: str, train_file: Path, test_file: Path, repeats: int) -> Record:
    with tempfile.TemporaryDirectory() as scratch:
        # The first edit pays for late imports, which the figures of the other peers leave out too.
        known = {row["text"].casefold() for row in read_rows(train_file)}
        unseen = [row for row in read_rows(test_file) if row["text"].casefold() not in known]
        additions = write_rows(Path(scratch, "additions.jsonl"), unseen[: repeats + 1])
        if system == "intentrec":
            return measure_intentrec(train_file, test_file, additions, repeats)
        return measure_peer(system, train_file, test_file, additions, repeats)


def measure_peer(peer: str, train_file: Path, test_file: Path, additions: Path, repeats: int) -> Record:
    model_dir, kept = kept_training(peer, train_file)
    # CPU time leaves out waiting for a busy core; wall time is the smaller one on several cores.
    process, running = min(kept["process"].values()), min(kept["seconds"].values())
    # Any change to the examples makes the other peers train from the start.
    if peer == "semantic-router":
        running = median(edit["seconds"] for edit in run(peer, "retrain", model_dir, additions)["edits"][1:])
    return measure_parsing(peer, model_dir, test_file, repeats) | {
        "train_s": process,
        "retrain_running_s": running,
        "retrain_new_process_s": process,
        "kept_training": kept,
    }


def measure_intentrec(train_file: Path, test_file: Path, additions: Path, repeats: int) -> Record:
    # As pip does for the peers, but not for an editable install.
    compileall.compile_dir(Path(intentrec.__file__).parent, quiet=1)
    edited = write_rows(
        additions.with_name("edited.jsonl"), [*read_rows(train_file), read_rows(additions)[0]]
    )
    first, again = [], []
    for repeat in range(repeats):
        folder = new_cache(additions.with_name(f"cache{repeat}"))
        first.append(run("intentrec", "train", train_file, folder)["process"]["wall"])
        if not repeat:
            unedited = shutil.copytree(folder, folder.with_name("unedited"), symlinks=True)
        again.append(run("intentrec", "train", edited, folder)["process"]["wall"])
    figures = measure_parsing("intentrec", unedited, test_file, repeats)
    first_edit, *edits = run("intentrec", "retrain", unedited, additions)["edits"]
    return figures | {
        "train_s": median(first),
        "retrain_running_s": median(edit["seconds"] for edit in edits),
        "retrain_first_edit_s": first_edit["seconds"],
        "retrain_encoded": max(edit["encoded"] for edit in [first_edit, *edits]),
        "retrain_new_process_s": median(again),
    }


def new_cache(folder: Path) -> Path:
    """Make a cache for intentrec that holds only the converted encoder, which it shares with the user's."""
    folder.mkdir(exist_ok=True)
    (folder / "encoders").symlink_to(converted_encoders())
    return folder


@functools.cache
def converted_encoders() -> Path:
    catalog.load(catalog.sources("fast"))
    return cache.root() / "encoders"


def measure_parsing(system: str, model_dir: Path, test_file: Path, repeats: int) -> Record:
    texts = [test_file] + [Path(os.devnull)] * (repeats - 1)
    reports = [run(system, "parse", model_dir, path) for path in texts]
    predictions = reports[0]["predictions"]
    return scores(predictions, read_rows(test_file)) | {
        "parse_ms": 1000 * median(prediction["seconds"] for prediction in predictions),
        "first_answer_s": median(report["answered_at"] - report["started_at"] for report in reports),
        "peak_mib": median(report["peak_mib"] for report in reports),
    }


def scores(predictions: list[Record], rows: list[Record]) -> Record:
    """Top-1 accuracy and, where the rows have slots, micro F1 over exact spans. No intent is given."""
    pairs = zip(predictions, rows, strict=True)
    figures = {"accuracy": 100 * mean(prediction["intent"] == row["intent"] for prediction, row in pairs)}
    gold = {(i, e["name"], e["start"], e["end"]) for i, r in enumerate(rows) for e in r.get("entities", [])}
    found = {(i, *span) for i, prediction in enumerate(predictions) for span in prediction["spans"]}
    if gold:
        figures["slot_f1"] = 200 * len(gold & found) / (len(gold) + len(found))
    return figures


def training_folder(peer: str, train_file: Path) -> Path:
    digest = hashlib.sha256(train_file.read_bytes()).hexdigest()[:12]
    return HOME / "models" / f"{peer}-{digest}-{len(os.sched_getaffinity(0))}core"


def kept_training(peer: str, train_file: Path) -> tuple[Path, Record]:
    """Train a peer once for each training file and number of cores."""
    folder = training_folder(peer, train_file)
    model_dir, record = folder / "model", folder / "training.json"
    if not record.exists():
        shutil.rmtree(folder, ignore_errors=True)
        model_dir.mkdir(parents=True)
        report = run(peer, "train", train_file, model_dir)
        record.write_text(json.dumps({key: report[key] for key in ("seconds", "process")}))
    day = str(date.fromtimestamp(record.stat().st_mtime))
    return model_dir, json.loads(record.read_text()) | {"day": day}


def run(system: str, action: str, *paths: Path) -> Record:
    """Run one worker action in a new process, and add that process's times to its report."""
    command = [interpreter(system), worker(system), action, *(path.resolve() for path in paths)]
    print(system, action, *paths, file=sys.stderr)
    # Peers drop logs and caches in the working folder.
    with tempfile.TemporaryDirectory() as scratch:
        cpu, start = children_cpu(), time.monotonic()
        done = subprocess.run(command, env=variables(system), cwd=scratch, capture_output=True, text=True)
        process = {"wall": time.monotonic() - start, "cpu": children_cpu() - cpu}
    if done.returncode:
        sys.exit(
            f"{done.stderr[-4000:]}\n{system} failed to {action}. Fix that, or leave it out of --systems."
        )
    return json.loads(done.stdout.splitlines()[-1]) | {"started_at": start, "process": process}


def variables(system: str) -> dict[str, str]:
    settings = {
        "OMP_NUM_THREADS": str(len(os.sched_getaffinity(0))),
        "CUDA_VISIBLE_DEVICES": "",
        "RASA_TELEMETRY_ENABLED": "false",
        "HF_HUB_DISABLE_TELEMETRY": "1",
    }
    if system in PREPARED:
        settings["HF_HUB_OFFLINE"] = "1"
    return os.environ | settings


def processor() -> str:
    """Its name, and whether it has the instructions that make the encoder fast."""
    info = Path("/proc/cpuinfo").read_text()
    names = re.findall(r"model name\s*: (.+)", info)
    vnni = "with" if "avx512_vnni" in info else "without"
    return f"{names[0] if names else os.uname().machine} {vnni} AVX-512 VNNI"


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def write_rows(path: Path, rows: list[Record]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
