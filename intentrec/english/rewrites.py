"""Copies of a sentence that decline it, deny it, or only sound negative."""

import random
import re

from intentrec.english import cues, mood

_LEAD = re.compile(
    r"^(?:(?:hi|hello|hey|ok|okay|please|pls|kindly|just)\b[\s,.!]*)*"
    r"(?P<frame>(?:can|could|would|will|may)\s+(?:you|u|i|we)\s+(?:please\s+)?(?:help\s+me\s+(?:to\s+)?)?"
    r"|(?:how|where|when)\s+(?:do|can|could|should|would)\s+(?:i|we)\s+|how\s+to\s+|is\s+it\s+possible\s+to\s+"
    r"|(?:i|we)(?:\s+(?:want|need|wish|have|would\s+(?:like|love))|['’ ]?d\s+(?:like|love))\s+(?:you\s+)?to\s+"
    r"|i\s+wanna\s+|let['’]?s\s+|help\s+me\s+(?:to\s+)?)?",
    re.IGNORECASE,
)
_WANTS_THING = re.compile(
    r"^(?:(?:i|we)(?:\s+(?:want|need|would\s+like)|['’ ]?d\s+like)\s+|(?=(?:an?|one|some)\s))", re.I
)
_SUBJECT = re.compile(
    r"^(?:i|we|you|he|she|it|they|there|my|our|your|the|this|that|someone|somebody)\b", re.I
)
_AUXILIARY = re.compile(
    r"\b(?:am|is|are|was|were|has|have(?=\s+(?:been|\w+ed)\b)|can|will)\b|['’](?:m|ve|re)\b", re.I
)
_PRONOUN_VERB = re.compile(r"^(?P<who>i|we|you|they)\s+(?P<verb>\w+)", re.IGNORECASE)
_PAST = re.compile(
    r"\w+ed|lost|got|made|forgot|left|sent|took|paid|saw|had|bought|found|broke", re.IGNORECASE
)
_UNDO = (
    (r"\b(?:can['’]?t|cannot)\b", "can"),
    (r"\bwon['’]?t\b", "will"),
    (r"\bunable\b", "able"),
    (r"(?<=\s)do(?:n['’]?t|\s+not)\s+", ""),
    (r"\b(does|did|is|are|was|were|has|have|had|could|would|should)n['’]?t\b", r"\1"),
    (r"\s(?:not|never)\b", ""),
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
_OPPOSITES = (
    "failed succeeded, fail succeed, failing succeeding, unsuccessful successful, declined accepted, "
    "rejected approved, denied granted, refused allowed, lost found, missing present, stolen safe, "
    "wrong right, incorrect correct, broken fixed, damaged intact, faulty fine, forgot remember, "
    "forgotten remembered, pending completed, delayed punctual, blocked unblocked, locked unlocked, "
    "invalid valid, expired renewed, slow fast, disabled enabled, unavailable available, bad good"
)


def declined(text: str) -> str | None:
    """The speaker turns the request down. A sentence that is negative already has no such copy."""
    if cues.negatives(text) or cues.declines(text):
        return None
    choose = random.Random(ascii(text)).choice
    if action := _action(text):
        return choose(_DECLINE_ACTION).format(action)
    if thing := _WANTS_THING.match(text):
        return choose(_DECLINE_THING).format(text[thing.end() :])
    return choose(_DECLINE_ANSWER).format(text.rstrip("?")) if mood.is_question(text) else None


def denied(text: str) -> str | None:
    """The opposite fact: a negative is taken out of the sentence, or put into a statement."""
    if cues.declines(text):
        return None
    if cues.negatives(text):
        for pattern, replacement in _UNDO:
            text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
        return None if cues.negatives(text) or len(text.split()) < 2 else text
    if not _SUBJECT.match(text) or _action(text) or _WANTS_THING.match(text):
        return None
    if (simple := _PRONOUN_VERB.match(text)) and not _AUXILIARY.match(text, simple.start("verb")):
        negative = "never" if _PAST.fullmatch(simple["verb"]) else "do not"
        return f"{simple['who']} {negative} {text[simple.start('verb') :]}"
    auxiliary = _AUXILIARY.search(text)
    return auxiliary and f"{text[: auxiliary.end()]} not{text[auxiliary.end() :]}"


def resolved(text: str) -> str | None:
    """The trouble that the sentence reports has not happened."""
    if cues.negatives(text):
        return None
    opposites = dict(pair.split() for pair in _OPPOSITES.split(", "))
    copy = re.sub(r"\w+", lambda word: opposites.get(word[0].lower(), word[0]), text)
    return copy if copy != text else None


def kept(text: str) -> str:
    """The same request, with a negative that does not touch it."""
    choose = random.Random(ascii(text)).choice
    action = _action(text)
    return choose(_KEEP_ACTION).format(action) if action else choose(_KEEP_ANY).format(text.rstrip("?.!"))


def _action(text: str) -> str | None:
    """The verb phrase of a request: "book a table" for "could you book a table?"."""
    lead = _LEAD.match(text)
    assert lead is not None
    rest = text[lead.end() :].rstrip("?.! ")
    if not lead["frame"] and (
        mood.is_question(rest[:12]) or _SUBJECT.match(rest) or _WANTS_THING.match(rest)
    ):
        return None
    return rest[:1].lower() + rest[1:]
