"""Which intent a text asks for. `train` fits what the other modules read."""
