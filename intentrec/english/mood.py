"""Whether a text asks or states."""

import re

_WH = r"what|whats|when|where|wheres|which|who|whos|whom|whose|why|how|hows"
_AUXILIARY = r"am|is|are|was|were|do|does|did|have|has|had|can|could|will|would|shall|should|may|might|must"
_QUESTION = re.compile(
    rf"\?|\b(?:{_WH})\b|(?:^|[,.;!]\s*)(?:{_AUXILIARY})(?:n['’]?t)?\s+(?:i|you|u|he|she|it|we|they|there|my|your|our"
    r"|this|that)\b|^(?:is|are|does|will)\b",
    re.IGNORECASE,
)
# A statement with one of these is a request in disguise: "I'd like to know", "I forgot".
_WISH = re.compile(
    r"\b(?:want|wanna|wanted|need|needs|wish|wonder|wondering|curious|know|tell|show|give|please|help|looking|asking"
    r"|question|interested|trying|forgot|forget|lost|unsure|not|no|never|check|hope|hoping|would)\b|['’]d\b|n['’]?t\b",
    re.IGNORECASE,
)
_STATEMENT = re.compile(
    r"^\W*(?:(?:i|we|you|he|she|it|they|there|that|this)(?:['’](?:s|m|re|ve|ll)|\s+\w+)\s+\w"
    r"|(?:the|my|our|your|his|her|their|this|that|these|those)\s+(?:[\w'’]+\s+){1,5}?(?:\w+ed|\w+s)\s+"
    r"(?:a|an|the|at|me|very|really|so|too|up|down)\b"
    r"|(?:[\w'’]+\s+){1,7}?(?:is|are|was|were|has|had|will\s+be|looks|seems|feels)\s+\w)",
    re.IGNORECASE,
)
_EMBEDDED = re.compile(r"\b(?:if|whether)\b", re.IGNORECASE)


def is_question(text: str) -> bool:
    return _QUESTION.search(text) is not None


def is_statement(text: str) -> bool:
    """True only of a whole sentence that asks for nothing. Keywords and commands are neither kind."""
    return bool(_STATEMENT.match(text)) and not (
        is_question(text) or _WISH.search(text) or _EMBEDDED.search(text)
    )
