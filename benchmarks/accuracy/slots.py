"""Slots end to end, with exact spans and no rejection."""

from statistics import fmean

from corpora import pick, scores, trained

from intentrec.bench import protocols
from intentrec.formats import Span
from intentrec.report import metrics

_SHOWN = "accuracy", "slot_f1", "frame_accuracy"


def few(corpora):
    test = corpora.rows("snips2017/test")
    for size in (70, 10):
        draws = []
        for draw in range(3):
            rows = corpora.rows(f"snips2017/train_70_s{draw}")
            bot = protocols.declare(protocols.shots(rows, size, draw), encoder=corpora.encoder)
            draws.append(scores(trained(bot), test, 0))
            yield f"snips2017, {size} of train_70_s{draw}", pick(draws[-1], *_SHOWN)
        yield f"mean of {size}", {name: fmean(figures[name] for figures in draws) for name in _SHOWN}


def full(corpora):
    for name in ("atis", "snips"):
        yield name, pick(scores(corpora.train(f"{name}/train"), corpora.rows(f"{name}/{{}}"), 0), *_SHOWN)


def expect(corpora):
    test = corpora.rows("restaurants8k/test")
    for size in (128, 512):
        model = corpora.train(f"restaurants8k/train_{size}", threshold=0)
        known = model.engine().slots.names
        for label, told in (("without expect", False), ("with expect", True)):
            asked = (
                [name for name in row.extra.get("requested_slots", ()) if told and name in known]
                for row in test
            )
            results = [
                model.parse(row.text, expect=names or None) for row, names in zip(test, asked, strict=True)
            ]
            spans = [[Span(match.start, match.end, match.slot) for match in r.entities] for r in results]
            yield (
                f"restaurants8k train_{size}, {label}",
                metrics.slot_scores(test, [r.intent for r in results], spans),
            )
