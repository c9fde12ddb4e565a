"""Training of the slot model."""

from collections.abc import Mapping
from typing import Any

import torch
from numpy.typing import NDArray

from intentrec.declare.spec import Spec
from intentrec.encoder.cached import CachedEncoder
from intentrec.slots.candidates import Finder
from intentrec.slots.train import dataset, fitting, refusal, tables, values, variants
from intentrec.slots.train.implied import with_implied
from intentrec.storage.artifact import Section

# A pretrained tagger judges candidates itself, so they need little help.
_FIRM = 2.0
# From this many examples an intent, a tagger that starts from nothing ends up as good or better.
_MANY = 50


def fit_slots(spec: Spec, encoder: CachedEncoder, pretrained: Mapping[str, NDArray[Any]] | None) -> Section:
    intents = [intent for intent in spec.intents if intent.slots]
    if not intents:
        return Section({}, {})
    supplies = values.supplies(intents, spec.language, encoder)
    intents = [with_implied(intent, supplies[intent.name], spec.english) for intent in intents]
    schema = tables.schema(spec, intents, supplies)
    known = {name: torch.tensor(array).float() for name, array in (pretrained or {}).items()}
    examples = sum(len(intent.groups) for intent in intents)
    adapts = bool(known) and examples < _MANY * len(intents)
    if adapts:
        schema = schema._replace(firm=_FIRM)
    arrays = tables.lexicon_arrays(intents, schema)
    arrays |= {
        "sentences": tables.sentence_array(intents, schema),
        "frames": tables.frame_array(intents, schema),
    }
    finder = Finder(schema, arrays, encoder.encoder.knows)
    rows, words = dataset.build(intents, supplies, schema, finder, encoder, adapts)
    if adapts:
        arrays |= fitting.adapt(known, rows, words, schema, encoder, sum(map(variants.size, intents)))
    else:
        arrays |= fitting.fit(rows, words, schema)
    if known and spec.english and spec.negation:
        arrays |= refusal.fit(known, intents, schema, encoder)
    return Section({"schema": schema}, arrays)
