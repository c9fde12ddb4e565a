"""When not to act: None, negation and several requests, all at the default threshold."""

from corpora import FEW_SHOT, pick, scores, share

_BRAUN = "braun-askubuntu", "braun-chatbot", "braun-webapps"
_NEGATION = {
    "hwu64": ("hwu64/train_10", "hwu64-negation/{}", "hwu64/{}", "hwu64-negation/implicature_{}"),
    "banking77": (
        "banking77/train_10",
        "banking77-negation/{}",
        "banking77/{}",
        "banking77-negation/implicature_{}",
    ),
    "sgd": ("sgd-negation/train", "sgd-negation/negated_{}", "sgd-negation/{}", None),
    "clinc150": ("clinc150/train_10", None, "clinc150/{}", None),
    "snips": ("snips2017/train", None, "snips/{}", None),
    "atis": ("atis/train", None, "atis/{}", None),
    "hint3-sofmattress": ("hint3-sofmattress/train", None, "hint3-sofmattress/test", None),
    "hint3-powerplay11": ("hint3-powerplay11/train", None, "hint3-powerplay11/test", None),
}


def rejection(corpora):
    for train, inside, outside in (
        ("clinc150/train_10", "clinc150/{}", "clinc150/oos_{}"),
        ("clinc-banking-oos/train", "clinc-banking-oos/{}", "clinc-banking-oos/ood_oos_{}"),
        ("clinc-banking-oos/train", "clinc-banking-oos/{}", "clinc-banking-oos/id_oos_{}"),
    ):
        model = corpora.train(train)
        figures = pick(scores(model, corpora.rows(inside)), "accuracy")
        both = scores(model, corpora.rows(inside, outside))
        yield outside.format(corpora.split), figures | pick(both, "none_recall", "calibration_error")
    # The others have no validation split.
    if corpora.split == "test":
        for name in ("hint3-sofmattress", "hint3-powerplay11"):
            figures = scores(corpora.train(f"{name}/train"), corpora.rows(f"{name}/test"))
            yield name, pick(figures, "mcc", "accuracy", "top1", "none_recall", "calibration_error")
        right = []
        for name in _BRAUN:
            rows = corpora.rows(f"{name}/test")
            results = corpora.train(f"{name}/train").parse_batch([row.text for row in rows])
            right += [result.intent == row.intent for result, row in zip(results, rows, strict=True)]
            yield name, {"accuracy": share(right[-len(rows) :])}
        yield "Braun's three together", {"accuracy": share(right)}


def negation(corpora):
    for label, (train, negated, ordinary, implied) in _NEGATION.items():
        if corpora.split == "valid" and ordinary.endswith("test"):
            continue
        model, plain = (corpora.train(train, slots=False, negation=on) for on in (True, False))
        rows = corpora.rows(ordinary)
        results = plain.parse_batch([row.text for row in rows])
        right = [r for r, row in zip(results, rows, strict=True) if r.intent == row.intent and row.intent]
        figures = {"right answers lost": share(model.parse(r.text).intent != r.intent for r in right)}
        if negated:
            records = corpora.records(negated)
            for name, parser in (("still fires", model), ("fires with negation=False", plain)):
                figures[name] = share(parser.parse(r["text"]).intent == r["negated_intent"] for r in records)
        if implied:
            results = model.parse_batch([row.text for row in corpora.rows(implied)])
            figures["implicatures read as negated"] = share(r.negated is not None for r in results)
        yield label, figures


def several(corpora):
    def split(model, name):
        return {"wrongly split": share(len(model.parse_all(row.text)) > 1 for row in corpora.rows(name))}

    model, records = corpora.train("snips2017/train"), corpora.records("mixsnips/{}")
    found = ({result.intent for result in model.parse_all(record["text"])} - {None} for record in records)
    yield (
        "mixsnips",
        {"exact set": share(f == set(r["intents"]) for f, r in zip(found, records, strict=True))},
    )
    yield "snips", split(model, "snips/{}")
    for name in FEW_SHOT:
        yield name, split(corpora.train(f"{name}/train_10"), f"{name}/{{}}")
