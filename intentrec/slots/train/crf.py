"""The tagger's loss: a random field over all the ways to cut a text into values and other words."""

import numpy as np
from numpy.typing import NDArray

_CLIP = 30


def marginals(scores: NDArray[np.float32], allowed: NDArray[np.bool_]) -> NDArray[np.float32]:
    """How likely a value starts at, holds and ends at each word: (texts, words, labels, 3), like `scores`.

    These, less the true spans, are the gradient of the loss. `allowed` is (texts, words, labels).
    """
    start, inside, end = np.exp(
        scores.clip(-_CLIP, _CLIP).transpose(3, 1, 0, 2).astype(np.float64, order="C")
    )
    inside *= allowed.transpose(1, 0, 2)
    length, texts, _ = inside.shape
    # Forwards: the weight of being between values before each word, and within a value at it.
    between, within = np.ones((length + 1, texts, 1)), np.zeros((length + 1, *inside.shape[1:]))
    scale = np.empty((length, texts, 1))
    for at in range(length):
        held = (within[at] + between[at] * start[at]) * inside[at]
        free = between[at] + (held * end[at]).sum(1, keepdims=True)
        scale[at] = free + held.sum(1, keepdims=True)
        within[at + 1], between[at + 1] = held / scale[at], free / scale[at]
    # Backwards: the weight of the rest of the text from each of those states.
    after_between, after_within = np.empty_like(between), np.empty_like(inside)
    after_between[length] = 1 / between[length]
    onward = np.zeros_like(inside[0])
    for at in reversed(range(length)):
        after_within[at] = onward + end[at] * after_between[at + 1]
        onward = after_within[at] * inside[at] / scale[at]
        after_between[at] = after_between[at + 1] / scale[at] + (onward * start[at]).sum(1, keepdims=True)
    starts = between[:-1] * start * inside * after_within / scale
    found = np.stack([starts, within[1:] * after_within, within[1:] * end * after_between[1:]], axis=3)
    return found.transpose(1, 0, 2, 3).astype(np.float32, order="C")
