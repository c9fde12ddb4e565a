"""Compare intentrec with its peers on the same cores: accuracy, parsing, start-up, memory and training.

CORPORA holds hwu64/{train_10,test}.jsonl and snips2017/{train_70_s0,test}.jsonl. Linux only.
The first run installs and trains the peers, which takes about half an hour and several GB. Their models and
training times stay in the user's cache folder, until --afresh; all else is measured in each run.
Each system's figures go to standard error as soon as they are measured.
"""

import argparse
import json
import os
import shutil
import sys
from pathlib import Path

from peers.environments import versions
from peers.measure import measure, processor, training_folder
from peers.protocol import Record

SYSTEMS = ("intentrec", "rasa", "setfit", "semantic-router", "model2vec")
# Of the peers, only Rasa finds slots.
TASKS = {"hwu64/train_10": SYSTEMS, "snips2017/train_70_s0": ("intentrec", "rasa")}
ROWS = {
    "accuracy": ("Top-1 accuracy, %", ".1f"),
    "slot_f1": ("Slot F1, exact spans, %", ".1f"),
    "parse_ms": ("Median parse, ms", ".2f"),
    "first_answer_s": ("New process to first answer, s", ".2f"),
    "peak_mib": ("Peak memory of that process, MiB", ",.0f"),
    "train_s": ("First training, s", ",.1f"),
    "retrain_running_s": ("Retraining in a running process, s", ",.2f"),
    "retrain_first_edit_s": ("The same for a process's first edit, with imports, s", ",.2f"),
    "retrain_encoded": ("Texts encoded for an edit, at most", "d"),
    "retrain_new_process_s": ("Retraining in a new process, s", ",.1f"),
}
COSTS = ("parse_ms", "first_answer_s", "peak_mib", "train_s", "retrain_running_s", "retrain_new_process_s")
METHOD = """\
- In brackets: the peer's figure divided by intentrec's.
- Rasa runs its default pipeline (DIET), SetFit 20 iterations, and semantic-router its defaults. All but Rasa
  use all-MiniLM-L6-v2. Each parses one text a call. semantic-router encodes its examples at each start.
- model2vec runs its own classifier on static vectors that it distils from that encoder, when it is installed.
  Its makers' pretrained potion models are as fast, and likely more accurate.
- First training and retraining in a new process time a whole process, imports included. Encoders are already
  downloaded. For its first training, intentrec's cache holds only the converted encoder.
- Retraining follows one new sentence, with its slots. In a running process, it leaves out imports. Rasa,
  SetFit and model2vec must train from the start, so their figures come from their first training.
- A peer is trained once, and its time is the smaller of wall and CPU time, so that no waiting for a busy core
  counts against it. All other times are wall times."""


def compare(train_file: Path, systems: list[str], repeats: int) -> Record:
    test_file = train_file.with_name("test.jsonl")
    results = {}
    for system in systems:
        figures = results[system] = measure(system, train_file, test_file, repeats)
        shown = (f"{key} {cell(figures, key, style)}" for key, (_, style) in ROWS.items() if key in figures)
        print(f"{system} on {train_file.parent.name}: {', '.join(shown)}", file=sys.stderr, flush=True)
    if ours := results.get("intentrec"):
        for peer in results.keys() - {"intentrec"}:
            figures = results[peer]
            figures["ratios"] = {cost: figures[cost] / ours[cost] for cost in COSTS if cost in figures}
    return results


def table(task: str, results: Record) -> str:
    lines = [[task, *results], ["---", *["---:"] * len(results)]]
    for key, (label, style) in ROWS.items():
        cells = [cell(figures, key, style) for figures in results.values()]
        if any(cells):
            lines.append([label, *cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def cell(figures: Record, key: str, style: str) -> str:
    if key not in figures:
        return ""
    ratio = figures.get("ratios", {}).get(key)
    return format(figures[key], style) + (f" ({ratio:,.{1 if ratio >= 1 else 2}f}x)" if ratio else "")


def markdown(report: Record) -> str:
    kept = [
        f"{peer} on {task}, {own['process']['wall']:,.1f} / {own['process']['cpu']:,.1f} on {own['day']}"
        for task, results in report["tasks"].items()
        for peer, figures in results.items()
        if (own := figures.get("kept_training"))
    ]
    setting = (
        f"- The peers' trainings, in wall / CPU seconds: {'; '.join(kept) or 'none'}.\n"
        f"- Start-up, memory and intentrec's training times are medians; runs: {report['repeats']}.\n"
        f"- Processor: {report['cpu']}; cores used: {len(report['cores'])}.\n"
        f"- Versions: {'; '.join(report['versions'])}."
    )
    tables = [table(task, results) for task, results in report["tasks"].items()]
    return "\n\n".join([*tables, f"{METHOD}\n{setting}"])


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("corpora", type=Path, metavar="CORPORA", help="the folder of corpora")
    add("--json", action="store_true", help="print JSON in place of Markdown")
    add("--afresh", action="store_true", help="train the peers again, in place of their kept models")
    add("--cores", type=int, nargs="+", default=[1], help="the cores that every system gets (default: 1)")
    add("--repeats", type=int, default=3, help="runs behind each median (default: 3)")
    add("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS, help="default: all")
    add("--tasks", nargs="+", choices=TASKS, default=list(TASKS), help="default: all")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be 1 or more")
    if not set(options.cores) <= os.sched_getaffinity(0):
        parser.error(f"choose --cores from {sorted(os.sched_getaffinity(0))}")
    for task in options.tasks:
        train_file = options.corpora / f"{task}.jsonl"
        for path in (train_file, train_file.with_name("test.jsonl")):
            if not path.is_file():
                parser.error(f"{path} is missing")
    return options


def main() -> None:
    options = arguments()
    os.sched_setaffinity(0, options.cores)
    plan = {task: [system for system in TASKS[task] if system in options.systems] for task in options.tasks}
    if options.afresh:
        for task, systems in plan.items():
            for system in systems:
                shutil.rmtree(training_folder(system, options.corpora / f"{task}.jsonl"), ignore_errors=True)
    report = {
        "cpu": processor(),
        "cores": sorted(os.sched_getaffinity(0)),
        "repeats": options.repeats,
        # This installs any missing peer, so a failed install ends the run before the long trainings.
        "versions": [versions(system) for system in SYSTEMS if any(system in s for s in plan.values())],
        "tasks": {
            task: compare(options.corpora / f"{task}.jsonl", systems, options.repeats)
            for task, systems in plan.items()
            if systems
        },
    }
    print(json.dumps(report, indent=2) if options.json else markdown(report))


if __name__ == "__main__":
    main()
