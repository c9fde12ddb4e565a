"""Where a text may be cut, and the plainest way to refuse in English."""

import re

SENTENCE_END = re.compile(r"(?:(?<=[.!?…])\s|(?<=[。！？])|\n)\s*")
JOINT = re.compile(
    r"(?:(?:\s?[,;，；、&]|[.!?]+(?=\s)|[。！？\n]|\s[-–—]\s|然后|并且|还有|そして|それから"
    r"|\s?\b(?:and|then|also|plus|but|after\s+that|afterwards|as\s+well\s+as"
    r"|und|dann|aber|sondern|et|puis|mais|y|luego|pero|e|poi|depois)\b(?=[\s,]))\s*)+",
    re.IGNORECASE,
)
NEXT_REQUEST = re.compile(r"also|then|after|plus|dann|puis|luego|poi|depois|然后|それから|;", re.IGNORECASE)

# Only for encoders without an adapter, which cannot tell a refusal from a request.
REFUSAL = re.compile(
    r"""
    (?: (?: ^ | (?<=[,.;:!?\n]) | \b(?:please|but|and|so|just|no|actually)\b ) \s{0,9}
        (?: do\s?n[o']?t | never ) (?! \s+ (?:forget|know|understand|see|have(?!\s+to)|you)\b )
      | \b (?: do\s?n[o']?t \s+ (?:want|need|wish) | no\s+need | (?:rather|let's)\s+not ) )
    (?: \s+ (?:want|need|have) )? (?: \s+ (?:you\s+)? to )? \b
    """,
    re.IGNORECASE | re.VERBOSE,
)
