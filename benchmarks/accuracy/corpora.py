"""Reading splits, and training on them."""

import json
from dataclasses import dataclass
from pathlib import Path

from intentrec import formats
from intentrec.bench import protocols
from intentrec.report import metrics

FEW_SHOT = ("banking77", "clinc150", "hwu64")


@dataclass
class Corpora:
    folder: Path
    split: str
    encoder: str | None

    def path(self, name):
        """`{}` in a name stands for the split that is scored."""
        return self.folder / f"{name.format(self.split)}.jsonl"

    def rows(self, *names):
        return [row for name in names for row in formats.read_rows(self.path(name))]

    def records(self, name):
        return [json.loads(line) for line in self.path(name).read_text("utf-8").splitlines()]

    def declare(self, name, *, slots=True, **settings):
        rows = [row if slots else row._replace(spans=()) for row in self.rows(name)]
        return protocols.declare(rows, encoder=self.encoder, **settings)

    def train(self, name, **settings):
        return trained(self.declare(name, **settings))


def trained(bot):
    """Trains afresh, so that no cached model can stand in for the code as it is."""
    return bot.train_afresh(bot.spec(), bot.threshold)


def scores(model, rows, threshold=0.5):
    return metrics.score(rows, metrics.predict(model, [row.text for row in rows]), threshold)


def pick(figures, *names):
    return {name: figures[name] for name in names if name in figures}


def share(flags):
    flags = list(flags)
    return metrics.percent(sum(flags), len(flags))
