"""The pretrained test of whether a value is turned down, set up for one bot."""

from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intentrec.declare.spec import IntentSpec
from intentrec.encoder.cached import CachedEncoder
from intentrec.slots import negation
from intentrec.slots.refusal import Refusals
from intentrec.slots.schema import Schema
from intentrec.slots.train.network import LAYERS, Weights
from intentrec.slots.words import Words
from intentrec.training.examples import render

_SAMPLED = 30  # sentences of an intent
_DOUBTFUL = -1.0  # log odds


def fit(
    known: Weights, intents: list[IntentSpec], schema: Schema, encoder: CachedEncoder
) -> dict[str, NDArray[Any]]:
    """It is off for an intent whose own examples sound like refusals: "take {item} off my list"."""
    weight = (known["refusal"] * known["scale"][:, None]).half()
    arrays = {
        "refusal.layers": np.array(LAYERS),
        "refusal.weight": weight.numpy(),
        "refusal.offset": (-known["mean"] @ weight.float()).numpy(),
        "refusal.bias": known["refusal_bias"].numpy().reshape(1),
        "refusal.intents": np.ones(len(intents), np.uint8),
    }
    test = Refusals(arrays)
    for row, intent in enumerate(intents):
        examples = [render(one, intent, schema.language) for one in islice(intent.sentences(), _SAMPLED)]
        for example, features in zip(examples, encoder.stream([e.text for e in examples]), strict=True):
            words = Words(example.text)
            spans = (words.covering(start, end) for start, end, _ in example.mentions)
            places = [(first, stop, 0) for first, stop in spans if first < stop]
            odds = test.odds(places, words, features)
            if any(
                own > _DOUBTFUL and not cued
                for own, cued in zip(odds, negation.negated(words, places), strict=True)
            ):
                arrays["refusal.intents"][row] = 0
    return arrays
