"""The judge: from the evidence on an intent to what a text does with it. Pretraining runs it in torch.

Evidence has a column for each intent, and these rows. What is in brackets needs an adapter.

- Likeness: the ridge's fit, and the cosines to the centre and to the nearest example (and to the nearest
  example's meaning and each view's centre; agreement in act).
- Rivals: the highest such likeness to another intent or a None example.
- Traits of the bot: whether the background is in another language than it, the number of its intents, and
  their mean size and tightness.
- Traits of the intent: the number and the length of its examples, how near each is to the next, and how tight
  they are (in each view; their acts).
- (The text's acts, and whether it refuses anything.)
"""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

OUTCOMES = ASKS, DECLINES, MENTIONS = range(3)
NEVER = -30.0

PLAIN_LIKENESSES, LIKENESSES, BOT_TRAITS = 3, 8, 4
FIT, CLOSENESS, NEAREST, RIVAL_FIT = range(4)


def judge(weights: Mapping[str, Any], evidence: Any) -> Any:
    """(outcomes, intents): the log-odds of each outcome against the text being about something else."""
    odds = weights["direct"] @ evidence + weights["bias"]
    if "hidden" in weights:
        odds = odds + weights["out"] @ (weights["hidden"] @ evidence + weights["hidden_bias"]).clip(0)
    return odds


def leads(xp: ModuleType, weights: Mapping[str, Any], traits: Any) -> Any:
    """From a bot's traits, what each kind of likeness counts for in ranking its intents."""
    return xp.exp(traits @ weights["leads"] + weights["leads_bias"])


def trailing(xp: ModuleType, leads: Any, evidence: Any) -> Any:
    """The log-odds of being asked for that each intent loses, as it trails the one that the head ranks first.

    The judge sees one intent at a time, and so tells close ones apart less finely than the head does.
    """
    ranks = (leads[..., None, :] @ evidence[..., : leads.shape[-1], :])[..., 0, :]
    return ranks - xp.amax(ranks, -1, keepdims=True)
