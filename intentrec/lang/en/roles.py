"""The English words that announce a value, for a slot that no example shows."""

# By a word of the slot's name or description.
BY_NAME = {
    "from": ("from", "origin", "source", "sender", "departure"),
    "to": ("to", "destination", "target", "recipient", "payee"),
}
# By the family of its stand-ins.
BY_FAMILY = {
    "place": ("in", "for", "to", "at"),
    "address": ("to", "at"),
    "room": ("in", "for"),
    "business": ("at", "from", "with"),
    "person": ("to", "for", "with"),
    "text": ("that", "saying", "to", "about"),
    "title": ("called", "for", "about"),
    "language": ("in", "into", "to"),
}
OTHERWISE = ("for", "to", "with")
