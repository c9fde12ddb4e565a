"""Whether a text asks, commands or states."""

import re

_FLAGS = re.IGNORECASE | re.VERBOSE
_QUESTION = r"""
    \? | \b(?: whats? | when | wheres? | which | whos? | whom | whose | why | hows? )\b
    | (?:^|[,.;!])\s* (?: am | is | are | was | were | do | does | did | have | has | had | can | could | will
                       | would | shall | should | may | might | must ) (?:n['’]?t)?
        \s+ (?: i | you | u | he | she | it | we | they | there | my | your | our | this | that )\b
    | ^\s* (?: is | are | does | will )\b
"""
# A statement with one of these is a request in disguise: "I'd like to know", "I forgot".
_WISH = r"""
    \b(?: want | wanna | wanted | needs? | wish | wonder\w* | curious | know | tell | show | give | please
        | looking | asking | question | interested | trying | forg[oe]t | lost | unsure | not | no | never
        | help | check | hop(?:e|ing) | would | if | whether )\b
    | ['’]d\b | n['’]t\b | \b(?:do|ca)nt\b
"""
_STATEMENT = r"""
    \W* (?: (?:i|we|you|he|she|it|they|there|that|this) (?: ['’](?:s|m|re|ve|ll) | \s+\w+ ) \s+ \w
          | (?:the|my|our|your|his|her|their|this|that|these|those) \s+ (?:[\w'’]+\s+){1,5}? \w+(?:ed|s) \s+
              (?:a|an|the|me|very|really|so|too|up|down)\b
          | (?:[\w'’]+\s+){1,7}? (?:is|are|was|were|has|had|will\s+be|looks|seems|feels) \s+ \w )
"""
_SUBJECT = r"(?:i|we|you|he|she|it|they|there|my|our|your|the|this|that|someone|somebody)\b"
_WANTS_THING = r"(?:i|we) (?: \s+(?:want|need|would\s+like) | ['’ ]?d\s+like ) \s+ | (?=(?:an?|one|some)\s)"
_LEAD = r"""
    (?: (?:hi|hello|hey|ok|okay|please|pls|kindly|just)\b [\s,.!]* )*
    (?P<frame> (?:can|could|would|will|may) \s+ (?:you|u|i|we) \s+ (?:please\s+)? (?:help\s+me\s+(?:to\s+)?)?
      | (?:how|where|when) \s+ (?:do|can|could|should|would) \s+ (?:i|we) \s+
      | (?:i|we) (?: \s+(?:want|need|wish|have|would\s+(?:like|love)) | ['’ ]?d\s+(?:like|love) )
          \s+ (?:you\s+)? to \s+
      | (?: how\s+to | is\s+it\s+possible\s+to | i\s+wanna | let['’]?s | help\s+me(?:\s+to)? ) \s+ )?
"""


def is_question(text: str) -> bool:
    return re.search(_QUESTION, text, _FLAGS) is not None


def is_statement(text: str) -> bool:
    """True only of a whole sentence that asks for nothing. Keywords and commands are not statements."""
    return bool(re.match(_STATEMENT, text, _FLAGS)) and not (
        is_question(text) or re.search(_WISH, text, _FLAGS)
    )


def has_subject(text: str) -> bool:
    return re.match(_SUBJECT, text, _FLAGS) is not None


def is_request(text: str) -> bool:
    """Whether a clause asks for something, rather than reports something."""
    opens_as_question = is_question(" ".join(text.split()[:2])) or text.endswith("?")
    if opens_as_question or wanted_thing(text):
        return True
    return bool(action(text)) and not (re.match(_STATEMENT, text, _FLAGS) and not _lead(text)["frame"])


def action(text: str) -> str | None:
    """The verb phrase of a request: "book a table" for "could you book a table?"."""
    lead = _lead(text)
    rest = text[lead.end() :].rstrip("?.! ")
    if not lead["frame"] and (is_question(rest[:12]) or has_subject(rest) or wanted_thing(rest)):
        return None
    return rest[:1].lower() + rest[1:]


def wanted_thing(text: str) -> str | None:
    """What is asked for without a verb of its own: "a table" for "I need a table"."""
    lead = re.match(_WANTS_THING, text, _FLAGS)
    return lead and text[lead.end() :]


def _lead(text: str) -> re.Match[str]:
    lead = re.match(_LEAD, text, _FLAGS)
    assert lead is not None
    return lead
