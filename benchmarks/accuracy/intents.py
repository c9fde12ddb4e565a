"""Top-1 accuracy from few examples, from none, and with extra text."""

import random
from contextlib import nullcontext
from statistics import fmean
from unittest.mock import patch

import numpy as np
from corpora import FEW_SHOT, pick, scores, share, trained

from intentrec import Intent, IntentRec
from intentrec.bench import protocols
from intentrec.encoder import catalog
from intentrec.encoder.cached import CachedEncoder
from intentrec.intents.train import embedding
from intentrec.intents.train import rows as training_rows

# Logs that are out of scope for each bot. clinc150 overlaps the others' domains, so it gets none of theirs.
_OTHER_LOGS = {"banking77": "hwu64/train", "clinc150": "clinc150/oos_test", "hwu64": "banking77/train"}


def _top1(corpora, make):
    figures = {name: scores(make(name), corpora.rows(f"{name}/{{}}"))["top1"] for name in FEW_SHOT}
    return figures | {"mean": fmean(figures.values())}


def _shots(corpora, shots, **settings):
    return _top1(corpora, lambda name: corpora.train(f"{name}/train_{shots}", **settings))


def few_shot(corpora):
    for shots in (10, 5):
        yield f"{shots}-shot", _shots(corpora, shots)


def ablation(corpora):
    changes = {
        "whole head": nullcontext(),
        "mean pooling in place of attention": patch.object(embedding, "STEPS", 0),
        "no middle layer": patch.object(embedding, "MIDDLE_SHARE", 0),
        "no character n-grams": patch.object(embedding, "SPELLING_SHARE", 0),
        "no intent names": patch.object(training_rows, "_described", lambda *_: []),
    }
    misspelt = {name: [*map(_with_typo, corpora.rows(f"{name}/{{}}"))] for name in FEW_SHOT}
    for label, change in changes.items():
        with change:
            models = {name: corpora.train(f"{name}/train_10") for name in FEW_SHOT}
        typos = fmean(scores(models[name], misspelt[name])["top1"] for name in FEW_SHOT)
        yield label, _top1(corpora, models.get) | {"mean with a typo": typos}
    figures = {name: _logistic_regression(corpora, name) for name in FEW_SHOT}
    yield "logistic regression on the last layer's mean", figures | {"mean": fmean(figures.values())}


def _with_typo(row):
    """Two neighbouring letters change places."""
    text = row.text
    if places := [n for n in range(1, len(text) - 2) if text[n - 1 : n + 3].isalpha()]:
        n = random.Random(text).choice(places)
        text = text[:n] + text[n + 1] + text[n] + text[n + 2 :]
    return row._replace(text=text)


def _logistic_regression(corpora, name):
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import normalize

    encoder = CachedEncoder(catalog.load(catalog.sources(corpora.encoder or "fast"))[0])

    def embed(texts):
        return normalize([f.layers[:, -1].mean(0, dtype=np.float32) for f in encoder.stream(texts)])

    train, test = corpora.rows(f"{name}/train_10"), corpora.rows(f"{name}/{{}}")
    labels = sorted({row.intent for row in train})
    texts = [row.text for row in train] + [training_rows.spoken(label) for label in labels]
    model = LogisticRegression(C=30, max_iter=300).fit(embed(texts), [row.intent for row in train] + labels)
    return share(model.predict(embed([row.text for row in test])) == [row.intent for row in test])


def names(corpora):
    def make(name):
        bot = IntentRec(encoder=corpora.encoder)
        bot.add(*map(Intent, {row.intent for row in corpora.rows(f"{name}/train_5")}))
        return trained(bot)

    yield "names alone", _top1(corpora, make)


def unlabeled(corpora):
    def make(name, mixed):
        rest = protocols.without(corpora.rows(f"{name}/train"), corpora.rows(f"{name}/train_5"))
        logs = [row.text for row in rest]
        if mixed:
            others = [row.text for row in corpora.rows(_OTHER_LOGS[name])]
            size, draw = min(len(logs), len(others)), random.Random(0).sample
            logs = draw(logs, size) + draw(others, size)
        bot = corpora.declare(f"{name}/train_5")
        bot.add_unlabeled(logs)
        return trained(bot)

    yield "5-shot, the rest of train as logs", _top1(corpora, lambda name: make(name, False))
    yield "5-shot, half the logs out of scope", _top1(corpora, lambda name: make(name, True))


def augment(corpora):
    yield "5-shot, augment=True", _shots(corpora, 5, augment=True)


def languages(corpora):
    shown = "top1", "accuracy", "slot_f1"
    english = corpora.train("xsid-en/valid", language="de")
    for language in ("de", "zh", "ja"):
        own, test = f"xsid-{language}/valid", corpora.rows(f"xsid-{language}/test")
        model = corpora.train(own, language=language)
        unseen = protocols.without(test, corpora.rows(own))
        for label, parser in (("own", model), ("English", english)):
            figures = pick(scores(parser, unseen, 0), *shown) | pick(scores(parser, unseen), "accuracy")
            yield f"{language}, trained on {label} sentences", figures
