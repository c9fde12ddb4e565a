"""Training of everything that decides the intent."""

from collections.abc import Sequence

import numpy as np
import torch

from intentrec.declare.spec import Spec
from intentrec.encoder.cached import CachedEncoder
from intentrec.english import mood
from intentrec.intents.embedder import Embedder
from intentrec.intents.train.blends import blended_rows
from intentrec.intents.train.calibration import fit_offset
from intentrec.intents.train.declared import index_declared
from intentrec.intents.train.embedding import fit_embedder
from intentrec.intents.train.fitting import Fit
from intentrec.intents.train.negation import fit_negation
from intentrec.intents.train.unlabeled import adopt
from intentrec.storage.artifact import Artifact, Section
from intentrec.training.examples import render
from intentrec.training.rows import BACKGROUND, Row, background_rows, balanced, declared_rows, sample, spoken

_ATTENTION_ROWS, _ATTENTION_BACKGROUND = 2_000, 80
_UNLABELED = 30_000
# A generated sentence counts for less than a declared one (Garg, 2018, A.2.2).
_SIMILAR_WEIGHT = 0.1


def fit_intents(spec: Spec, encoder: CachedEncoder, tokens: CachedEncoder) -> Artifact:
    """`tokens` is the encoder's first network alone, which is all that the negation model reads."""
    intents = len(spec.intents)
    rows, background = declared_rows(spec), background_rows()
    if spec.english:
        rows += blended_rows(rows, [spoken(intent.name) for intent in spec.intents])
    similar, dissimilar = _generated(spec, encoder)

    # None examples stay out of attention, so that they cannot blur what tells the intents apart.
    attended = balanced([row for row in rows if row.label < intents and row.weight == 1], _ATTENTION_ROWS, 2)
    contrast = sample(background, _ATTENTION_BACKGROUND)
    texts = [row.text for row in (*attended, *contrast)]
    arrays = fit_embedder(attended, contrast, dict(zip(texts, encoder.stream(texts), strict=True)))
    embedder = Embedder(arrays)

    def embed(texts: Sequence[str]) -> torch.Tensor:
        vectors = (
            embedder(text, features) for text, features in zip(texts, encoder.stream(texts), strict=True)
        )
        return torch.from_numpy(np.fromiter(vectors, np.dtype((np.float32, embedder.width)), len(texts)))

    taught = rows + similar
    around = embed([row.text for row in background])
    fit = Fit(taught, embed([row.text for row in taught]), background, around, intents)
    offset = fit_offset(fit, english=spec.english)
    if spec.unlabeled:
        logs = sample(spec.unlabeled, _UNLABELED)
        fit, offset = adopt(fit, offset, logs, embed(logs))

    landmarks = [fit.rows[index] for index in fit.marks.tolist()]
    meta = {
        "names": [intent.name for intent in spec.intents],
        "offset": offset,
        # For explanations. Logs are people's own messages, so their text never enters a model.
        "texts": [row.text if row.weight == 1 else None for row in landmarks if row.label != BACKGROUND],
        "asking": _asking(spec, rows),
        "generated": [[row.text, row.label, row.weight > 0] for row in similar + dissimilar],
    }
    artifact = {"intents": Section(meta, arrays | fit.arrays()), "declared": index_declared(spec, rows)}
    if spec.negation and spec.english:
        artifact["negation"] = fit_negation(rows, background, dissimilar, intents, tokens)
    return artifact


def _generated(spec: Spec, encoder: CachedEncoder) -> tuple[list[Row], list[Row]]:
    """Similar sentences, and dissimilar ones, which have no weight as examples."""
    if not spec.augment:
        return [], []
    from intentrec.augment import generate

    labels = {intent.name: label for label, intent in enumerate(spec.intents)}
    rows = []
    for made in generate(spec, encoder):
        label = labels[made.intent]
        text = render(made.sentence, spec.intents[label], spec.language).text
        rows.append(Row(text, label, -1, _SIMILAR_WEIGHT * made.similar))
    return [row for row in rows if row.weight], [row for row in rows if not row.weight]


def _asking(spec: Spec, rows: Sequence[Row]) -> list[int]:
    """The intents whose every example is a question."""
    examples = [row for row in rows if row.family >= 0 and row.label < len(spec.intents) and spec.english]
    return sorted(
        {row.label for row in examples} - {row.label for row in examples if not mood.is_question(row.text)}
    )
