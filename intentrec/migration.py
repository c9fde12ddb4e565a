"""Models of earlier bundle formats, as today's runtime reads them."""

import numpy as np

from intentrec.intents import judge
from intentrec.storage.artifact import Artifact


def upgrade(artifact: Artifact, version: int) -> Artifact:
    if version < 2:
        _from_format_1(artifact)
    return artifact


def _from_format_1(artifact: Artifact) -> None:
    """It has no adapter. Its fixed formula becomes a judge, and its negation model the short rule."""
    meta, arrays = artifact["intents"]
    intents = len(meta["names"])
    direct = np.zeros((len(judge.OUTCOMES), judge.PLAIN_WIDTH), np.float32)
    direct[judge.ASKS, [judge.FIT, judge.CLOSENESS, judge.RIVAL_FIT]] = 5.0, 12.5, -11.0
    arrays |= {
        "judge.direct": direct,
        "judge.bias": np.array([[meta["offset"]], [judge.NEVER], [judge.NEVER]], np.float32),
        "traits": np.zeros((judge.PLAIN_TRAITS, intents), np.float32),
    }
    negation = artifact.pop("negation", None)
    habits = negation.meta["habits"] if negation else []
    labels = arrays["labels"].tolist()
    meta |= {
        "negation": negation is not None,
        "refusing": [label for label, (*_, declines, _) in enumerate(habits) if declines],
        "texts": [
            text if label < intents else None for text, label in zip(meta["texts"], labels, strict=False)
        ],
        "vocabulary": [],
        "stand_ins": {},
    }
