"""Copies of a sentence that decline it, deny it, or only sound negative."""

import random
import re

from intentrec.english import cues, mood

_AUXILIARY = re.compile(r"\b(?:am|is|are|was|were|has|have(?=\s+(?:been|\w+ed)\b)|will)\b|['’](?:m|ve|re)\b")
_PRONOUN_VERB = re.compile(r"(?P<who>i|we|you|they)\s+(?P<verb>\w+)", re.IGNORECASE)
_PAST = re.compile(r"\w+ed|lost|got|made|forgot|left|sent|took|paid|saw|had|bought|found|broke")
_UNDO = (
    (r"\b(?:can['’]?t|cannot)\b", "can"),
    (r"\bwon['’]?t\b", "will"),
    (r"\bunable\b", "able"),
    (r"(?<=\s)do(?:n['’]?t|\s+not)\s+", ""),
    (r"\b(does|did|is|are|was|were|has|have|had|could|would|should)n['’]?t\b", r"\1"),
    (r"\s(?:not|never|no(?:\s+longer)?)\b|^(?:not|no)\s", ""),
)

_DECLINE_ACTION = (
    "don't {}",
    "please do not {}",
    "I don't want to {}",
    "no need to {}",
    "you don't have to {}",
    "I no longer need to {}",
    "I'd rather not {}",
    "let's not {}",
)
_DECLINE_THING = (
    "I don't want {}",
    "I don't need {}",
    "no need for {}",
    "not {}",
    "I'm not interested in {}",
)
_DECLINE_ANSWER = ("don't tell me {}", "I don't need to know {}", "no need to check {}", "I'm not asking {}")
_KEEP_ACTION = (
    "I can't make it, so {}",
    "I don't know how to {}",
    "I can't {}",
    "I haven't been able to {}",
    "{}, it's not urgent",
    "it isn't right, {}",
    "{} but no extras",
    "don't forget to {}",
    "why won't it let me {}",
)
_KEEP_ANY = (
    "{}, I don't know why",
    "I'm not sure, {}",
    "I don't understand, {}",
    "{}, I can't find it",
    "{}, not later",
)

# Outcomes and states that a complaint reports, each with the one that would make it needless.
_OPPOSITES = {
    "failed": "succeeded",
    "fail": "succeed",
    "failing": "succeeding",
    "unsuccessful": "successful",
    "declined": "accepted",
    "rejected": "approved",
    "denied": "granted",
    "refused": "allowed",
    "lost": "found",
    "missing": "present",
    "stolen": "safe",
    "wrong": "right",
    "incorrect": "correct",
    "broken": "fixed",
    "damaged": "intact",
    "faulty": "fine",
    "forgot": "remember",
    "forgotten": "remembered",
    "pending": "completed",
    "delayed": "punctual",
    "invalid": "valid",
    "expired": "renewed",
    "slow": "fast",
    "disabled": "enabled",
    "unavailable": "available",
    "bad": "good",
}


def declined(text: str) -> str | None:
    """The speaker turns the request down. A sentence that is negative already has no such copy."""
    if cues.negatives(text) or cues.declines(text):
        return None
    choose = random.Random(ascii(text)).choice
    if action := mood.action(text):
        return choose(_DECLINE_ACTION).format(action)
    if thing := mood.wanted_thing(text):
        return choose(_DECLINE_THING).format(thing)
    return choose(_DECLINE_ANSWER).format(text.rstrip("?")) if mood.is_question(text) else None


def affirmed(text: str) -> str:
    """The text without its negatives."""
    for pattern, replacement in _UNDO:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def denied(text: str) -> str | None:
    """The opposite fact: a negative is taken out of the sentence, or put into a statement."""
    if cues.declines(text):
        return None
    if cues.negatives(text):
        text = affirmed(text)
        return None if cues.negatives(text) or len(text.split()) < 2 else text
    if not mood.has_subject(text) or mood.action(text) or mood.wanted_thing(text):
        return None
    if (simple := _PRONOUN_VERB.match(text)) and not _AUXILIARY.match(text, simple.start("verb")):
        negative = "never" if _PAST.fullmatch(simple["verb"]) else "do not"
        return f"{simple['who']} {negative} {text[simple.start('verb') :]}"
    auxiliary = _AUXILIARY.search(text)
    return auxiliary and f"{text[: auxiliary.end()]} not{text[auxiliary.end() :]}"


def resolved(text: str, negative: str = "") -> str | None:
    """The trouble that the sentence reports has not happened; with "not ", it is reported in other words."""
    word = re.search(rf"(?i)\b(?:{'|'.join(_OPPOSITES)})\b", text, re.ASCII)
    if not word or cues.negatives(text):
        return None
    return f"{text[: word.start()]}{negative}{_OPPOSITES[word[0].lower()]}{text[word.end() :]}"


def kept(text: str) -> str:
    """The same request, with a negative that does not touch it."""
    choose = random.Random(ascii(text)).choice
    action = mood.action(text)
    return choose(_KEEP_ACTION).format(action) if action else choose(_KEEP_ANY).format(text.rstrip("?.!"))
