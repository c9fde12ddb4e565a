"""Exports of Azure's conversational language understanding."""

from intentrec.formats import markup
from intentrec.formats.draft import OTHER_LANGUAGES, Draft, Example, Label, same_language
from intentrec.formats.luis import intent_name
from intentrec.formats.tree import Node

_PREBUILT = {
    "datetime": "datetime",
    "email": "email",
    "phonenumber": "phone",
    "quantity.currency": "money",
    "quantity.number": "number",
    "quantity.ordinal": "ordinal",
    "quantity.percentage": "percentage",
    "quantity.temperature": "temperature",
    "url": "url",
}


def read(root: Node, draft: Draft) -> None:
    assets, default = root["assets"], root["metadata"]["language"].optional or "en"
    languages = {item["language"].optional or default for item in assets["utterances"]}
    has_wanted = any(same_language(draft.wanted or "", language) for language in languages)
    language = draft.wanted if draft.wanted and has_wanted else default
    draft.speak(language, root["metadata"].origin)

    def is_spoken(item: Node) -> bool:
        own = item["language"].optional or default
        if not same_language(own, language):
            draft.note(OTHER_LANGUAGES, item.origin, own)
        return same_language(own, language)

    for item in assets["intents"]:
        if name := intent_name(item["category"]):
            draft.topic(name, item.origin).description = item["description"].optional or None
    for item in filter(is_spoken, assets["utterances"]):
        text = item["text"].text
        labels = tuple(_label(label, text) for label in item["entities"])
        example = Example(text, intent_name(item["intent"]), labels, item.origin)
        if item["dataset"].optional.lower() == "test":
            draft.held_out.append(example)
            draft.note("Sentences of the Test set are not trained on", item.origin)
        else:
            draft.examples.append(example)
    labelled = {label.entity for example in draft.examples for label in example.labels}
    for item in assets["entities"]:
        name = item["category"].name
        kind = draft.kind(name, item.origin)
        for entry in item["list"]["sublists"]:
            kind.add(
                entry["listKey"].text,
                (t for s in filter(is_spoken, entry["synonyms"]) for t in s["values"].texts),
            )
        kind.patterns += (
            entry["regexPattern"].text for entry in filter(is_spoken, item["regex"]["expressions"])
        )
        for prebuilt in item["prebuilts"]:
            category = prebuilt["category"].name
            builtin = _PREBUILT.get(category.lower().replace(" ", ""))
            if builtin and not kind.builtin:
                kind.builtin = builtin
            else:
                draft.note("Prebuilt components that cannot be carried over", prebuilt.origin, category)
        required = item["requiredComponents"].texts
        kind.everywhere, kind.learnt = "learned" not in required, name in labelled
        kind.closed = bool(kind.values) and ("list" in required or not kind.learnt)


def _label(label: Node, text: str) -> Label:
    start, name = label["offset"].integer, label["category"].name
    return Label(*markup.from_utf16(text, start, start + label["length"].integer), name, name)
