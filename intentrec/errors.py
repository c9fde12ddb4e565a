"""The one exception and the one warning that the library raises."""


class IntentRecError(Exception):
    """Something cannot be done; the message names the cause and the next step."""


class IntentRecWarning(UserWarning):
    """Something was done, but perhaps not as the caller meant."""
