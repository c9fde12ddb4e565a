"""Accuracy on the public corpora. Run as `python benchmarks/accuracy CORPORA [PART...]`.

CORPORA holds NAME/SPLIT.jsonl files. Settings are chosen with `--split valid`, and reported on `test`.
"""

import argparse
import warnings
from pathlib import Path

import intents
import restraint
import slots
from corpora import Corpora

from intentrec import IntentRecWarning

PARTS = {
    "few-shot": intents.few_shot,
    "ablation": intents.ablation,
    "names": intents.names,
    "unlabeled": intents.unlabeled,
    "augment": intents.augment,
    "languages": intents.languages,
    "few-slots": slots.few,
    "full-slots": slots.full,
    "expect": slots.expect,
    "rejection": restraint.rejection,
    "negation": restraint.negation,
    "several": restraint.several,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--encoder")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    warnings.simplefilter("ignore", IntentRecWarning)
    corpora = Corpora(options.corpora, options.split, options.encoder)
    for part in options.parts or PARTS:
        print(f"\n## {part}")
        for label, figures in PARTS[part](corpora):
            print(
                f"{label}: " + ", ".join(f"{name} {value:.3f}" for name, value in figures.items()), flush=True
            )


main()
