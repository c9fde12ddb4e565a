"""Groups of unserved messages that ask for one thing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from intentrec.intents.attention import unit
from intentrec.intents.embedder import Vector
from intentrec.report.review.reading import Message

_MOST_CLUSTERED, _SMALLEST = 6_000, 3
# The mean cosine distance within an intent. It counts as several intents, so a small bot keeps it.
_USUAL_SPREAD, _ITS_VOTES, _ENOUGH_SERVED = 0.5, 5, 10
# In spreads: how much nearer a member must be to its group than to any example. Chosen on HWU64.
_MARGIN = 0.4


def groups(messages: Sequence[Message], vectors: Vector) -> Iterator[NDArray[np.intp]]:
    """Each as places in `messages`, the most typical first."""
    unserved = np.flatnonzero([not (message.served or message.refused) for message in messages])
    if not len(unserved):
        return
    spread, labels = _spread(messages, vectors), np.zeros(len(unserved), np.intp)
    if len(unserved) > 1:
        labels = _clusters(vectors[unserved], spread)
    for label in np.unique(labels[labels >= 0]):
        members = unserved[labels == label]
        own, repeats = vectors[members], np.array([messages[n].repeats for n in members])
        # Each is compared with the rest of the group, where its own repeats count too.
        typical = np.vecdot(own, unit(repeats @ own - own))
        # The others are loose wordings of an intent that the bot has, which a label mends.
        kept = typical - [messages[n].familiarity for n in members] > _MARGIN * spread
        if repeats[kept].sum() >= _SMALLEST:
            yield members[kept][(-typical[kept]).argsort(kind="stable")]


def _spread(messages: Sequence[Message], vectors: Vector) -> float:
    """How loose the bot's own intents are in these logs. A bot that draws fine lines gets fine groups."""
    served = defaultdict(list)
    for place, message in enumerate(messages):
        if message.served:
            served[message.likeliest[0]].append(place)
    spreads = [
        1 - (np.square(vectors[own].sum(0)).sum() - n) / (n * (n - 1))
        for own in served.values()
        if (n := len(own)) >= _ENOUGH_SERVED
    ]
    return float(np.median(spreads + [_USUAL_SPREAD] * _ITS_VOTES))


def _clusters(vectors: Vector, spread: float) -> NDArray[np.intp]:
    """Average linkage of the first vectors. Each later one joins a cluster by the same rule, or gets -1."""
    first, rest = vectors[:_MOST_CLUSTERED], vectors[_MOST_CLUSTERED:]
    distances = squareform(1 - first @ first.T, checks=False).clip(0)
    labels = fcluster(linkage(distances, "average"), spread, "distance") - 1
    means = np.array([first[labels == label].mean(0) for label in range(labels.max() + 1)])
    cosines = rest @ means.T
    return np.concatenate([labels, np.where(cosines.max(1) > 1 - spread, cosines.argmax(1), -1)])
