"""The English that a reader of users' files must know."""

import re

# The usual titles of a column, in lower case and without spaces.
TEXT_TITLES = re.compile(
    "(user|training|example|sample)?"
    "(text|utterance|sentence|example|phrase|query|question|message|input|sample|says)s?"
)
INTENT_TITLES = re.compile("(expected|true)?(intent|label|category|class|tag|topic)(name|label)?s?")

# What stands before this ending is no word of its own, as it is before "'s".
CONTRACTION = re.compile(r"['’]t\b")
