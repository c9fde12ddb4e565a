"""Training of the slot model."""

from collections.abc import Mapping
from typing import Any

import torch
from numpy.typing import NDArray

from intentrec.declare.spec import Spec
from intentrec.encoder.cached import CachedEncoder
from intentrec.slots.candidates import Finder
from intentrec.slots.train import fitting, showing, tables, values
from intentrec.slots.train.dataset import Dataset
from intentrec.storage.artifact import Section

# A pretrained tagger judges candidates itself, so they need little help. A number needs none.
_GAIN, _DOUBT = 2.0, 3.0


def fit_slots(
    spec: Spec,
    encoder: CachedEncoder,
    pretrained: Mapping[str, NDArray[Any]] | None,
    checker: bytes | None,
    recipe: str = "",
) -> Section:
    intents = [intent for intent in spec.intents if intent.slots]
    if not intents:
        return Section({}, {})
    given = values.given_texts(intents)
    sources = values.sources(intents, given, spec.language, encoder)
    intents = [values.with_implied(intent, sources[intent.name], spec.english) for intent in intents]
    schema = tables.schema(spec, intents, sources)
    examples = sum(len(intent.groups) for intent in intents) / len(intents)
    adapts = bool(pretrained) and examples < fitting.MANY_EXAMPLES
    schema = schema._replace(gain=_GAIN, doubt=_DOUBT, few_examples=True) if adapts else schema
    arrays = tables.arrays(intents, schema, given)
    dataset = Dataset(intents, schema, sources, given, Finder(schema, arrays, encoder.encoder.knows), adapts)
    known = {name: torch.tensor(array).float() for name, array in (pretrained or {}).items()}
    arrays |= fitting.fit(dataset, known, encoder, recipe)
    if checker and spec.english:
        arrays |= showing.show(intents, spec.language, checker, encoder)
    return Section({"schema": schema}, arrays)
