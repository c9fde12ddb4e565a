"""The judge: from the evidence on an intent to what a text does with it. Pretraining runs it in torch.

Evidence has a column for each intent, and these rows. What is in brackets needs an adapter.

- Likeness: the ridge's fit, and the cosines to the centre and to the nearest example (and to the nearest
  example's meaning and each view's centre; agreement in act).
- Rivals: the highest such likeness to another intent or a None example.
- Traits: whether the background is in another language than the bot; the numbers of examples and of
  intents; how tight the examples are (in each view; their acts).
- (The text's acts, and whether it refuses anything.)
"""

from collections.abc import Mapping
from typing import Any

OUTCOMES = ASKS, DECLINES, MENTIONS = range(3)
NEVER = -30.0

PLAIN_LIKENESSES, PLAIN_TRAITS = 3, 4
PLAIN_WIDTH = 2 * PLAIN_LIKENESSES + PLAIN_TRAITS
FIT, CLOSENESS, NEAREST, RIVAL_FIT = range(4)


def judge(weights: Mapping[str, Any], evidence: Any) -> Any:
    """(outcomes, intents): the log-odds of each outcome against the text being about something else."""
    odds = weights["direct"] @ evidence + weights["bias"]
    if "hidden" in weights:
        odds = odds + weights["out"] @ (weights["hidden"] @ evidence + weights["hidden_bias"]).clip(0)
    return odds
