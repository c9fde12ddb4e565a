"""Training of everything that decides the intent."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
import torch

from intentrec.augment import Rewording
from intentrec.declare.examples import render
from intentrec.declare.pools import sample
from intentrec.declare.spec import IntentSpec, Spec
from intentrec.encoder.cached import CachedEncoder
from intentrec.intents import spelling
from intentrec.intents.embedder import Embedder
from intentrec.intents.scoring import Scorer
from intentrec.intents.train import unlabeled
from intentrec.intents.train.declared import index_declared
from intentrec.intents.train.embedding import fit_embedder
from intentrec.intents.train.fitting import fit_scorer
from intentrec.intents.train.opposites import add_opposites
from intentrec.intents.train.rows import TrainingRow, background_rows, balanced, declared_rows
from intentrec.lang.clauses import REFUSAL
from intentrec.storage.artifact import Artifact, Section
from intentrec.text import normalise

_ATTENTION_ROWS, _ATTENTION_BACKGROUND = 2_000, 80
_UNLABELED = 30_000
_VOCABULARY, _STAND_IN_SENTENCES = 5_000, 20
# A generated sentence counts for less than a declared one (Garg, 2018, A.2.2).
_SIMILAR_WEIGHT = 0.1


def fit_intents(
    spec: Spec, encoder: CachedEncoder, judge: Mapping[str, np.ndarray], made: Sequence[Rewording] = ()
) -> Artifact:
    intents = len(spec.intents)
    rows, background = declared_rows(spec), background_rows()
    generated = _rendered(spec, made)

    # None examples stay out of attention, so that they cannot blur what tells the intents apart.
    examples = [row for row in rows if row.label < intents and row.weight == 1]
    attended, contrast = balanced(examples, _ATTENTION_ROWS, 2), sample(background, _ATTENTION_BACKGROUND)
    texts = [row.text for row in (*attended, *contrast)]
    arrays = fit_embedder(attended, contrast, dict(zip(texts, encoder.stream(texts), strict=True)))
    arrays |= {f"judge.{name}": weights for name, weights in judge.items()}
    embedder, width = Embedder(arrays), arrays["centres"].size + spelling.WIDTH

    def embed(texts: Sequence[str]) -> torch.Tensor:
        embeddings = map(embedder, texts, encoder.stream(texts))
        first = next(embeddings)
        return torch.from_numpy(np.fromiter(chain([first], embeddings), (np.float32, len(first)), len(texts)))

    taught = rows + [
        TrainingRow(text, label, _SIMILAR_WEIGHT) for text, label, similar in generated if similar
    ]
    embeddings, around = embed([row.text for row in taught]), embed([row.text for row in background])
    scorer, landmarks = fit_scorer(taught, embeddings, around, spec, width)
    if spec.unlabeled:
        texts = sample(spec.unlabeled, _UNLABELED)
        logs = unlabeled.Logs(texts, embed(texts), width)
        for _ in range(unlabeled.ROUNDS):
            adopted, embedded = logs.adopted(Scorer(arrays | scorer))
            together = torch.cat([embeddings, embedded])
            scorer, landmarks = fit_scorer(taught + adopted, together, around, spec, width)
    if spec.negation and (
        dissimilar := [TrainingRow(text, n) for text, n, similar in generated if not similar]
    ):
        scorer |= add_opposites(scorer, dissimilar, embeddings, embed)

    words = Counter(word for row in examples for word in spelling.MENDABLE.findall(row.text.lower()))
    meta = {
        "names": [intent.name for intent in spec.intents],
        # For explanations. Logs and None examples are people's own messages, so their text enters no model.
        "texts": [row.written for row in landmarks],
        "vocabulary": [word for word, _ in words.most_common(_VOCABULARY)],
        "stand_ins": {i.name: _stand_ins(i, spec.language) for i in spec.intents if i.slots},
        "negation": spec.negation,
        "refusing": sorted({row.label for row in examples if REFUSAL.search(normalise(row.text))}),
        "generated": generated,
    }
    return {"intents": Section(meta, arrays | scorer), "declared": index_declared(spec, rows)}


def _rendered(spec: Spec, made: Sequence[Rewording]) -> list[tuple[str, int, bool]]:
    """Each sentence that augmentation made, its intent, and whether it is similar."""
    labels = {intent.name: label for label, intent in enumerate(spec.intents)}
    labelled = ((one, labels[one.intent]) for one in made)
    return [(render(m.sentence, spec.intents[n], spec.language).text, n, m.similar) for m, n in labelled]


def _stand_ins(intent: IntentSpec, language: str) -> dict[str, str]:
    """For each slot, the value that its examples have most often."""
    counts: Counter[tuple[str, str]] = Counter()
    for group in intent.groups[:_STAND_IN_SENTENCES]:
        text, mentions = render(group[0], intent, language)
        counts.update((slot, text[start:end]) for start, end, slot in mentions)
    return dict(pair for pair, _ in reversed(counts.most_common()))
