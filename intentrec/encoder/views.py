"""What an encoder with an adapter says of a whole text: three nested views of it, and its act.

| View | Two texts are alike if they |
|---|---|
| meaning | ask for the same |
| subject | speak of the same action on the same thing, be it to ask for it, refuse it or report it |
| thing | speak of the same kind of thing |
"""

VIEWS = MEANING, SUBJECT, THING = slice(0, 224), slice(224, 320), slice(320, 376)
ACTS = ("do", "ask", "problem", "tell", "decline", "social")
# The logits of the acts, and the log-odds that some part of the text refuses something.
ACT_LOGITS, REFUSES = slice(376, 382), 382
WIDTH = 384
