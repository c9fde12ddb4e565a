"""Training of the slot model."""

from intentrec.declare.spec import Spec
from intentrec.encoder.cached import CachedEncoder
from intentrec.slots.candidates import Finder
from intentrec.slots.train import dataset, fitting, tables, values
from intentrec.slots.train.implied import with_implied
from intentrec.storage.artifact import Section


def fit_slots(spec: Spec, encoder: CachedEncoder) -> Section:
    intents = [intent for intent in spec.intents if intent.slots]
    if not intents:
        return Section({}, {})
    supplies = values.supplies(intents, spec.language, encoder)
    intents = [with_implied(intent, supplies[intent.name], spec.english) for intent in intents]
    schema = tables.schema(spec, intents, supplies)
    arrays = tables.lexicon_arrays(intents, schema) | {"sentences": tables.sentence_array(intents, schema)}
    data = dataset.build(intents, supplies, schema, Finder(schema, arrays, encoder.encoder.knows), encoder)
    return Section({"schema": schema}, arrays | fitting.fit(data, schema))
