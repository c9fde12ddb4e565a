"""Models of earlier bundle formats, as today's runtime reads them."""

import numpy as np

from intentrec.declare.spec import EntitySpec, IntentSpec, SlotSpec, restore_default
from intentrec.intents import judge
from intentrec.intents.products import rounded
from intentrec.intents.scoring import VIEW_CENTRES
from intentrec.slots.schema import Role, Schema
from intentrec.storage.artifact import Artifact


def upgrade(artifact: Artifact, version: int) -> Artifact:
    if version < 2:
        _from_format_1(artifact)
    if version < 3:
        _from_format_2(artifact)
    return artifact


def intents(artifact: Artifact) -> list[IntentSpec]:
    """What a model itself tells of its intents, for a bundle of format 1: their slots, but no description."""
    meta, arrays = artifact["slots"]
    schema = Schema.restore(meta["schema"]) if meta else Schema("en", [], {})

    def slot(role: Role) -> SlotSpec:
        kind, bounds = schema.kinds[role.kind], arrays["value_bounds"]
        numbers = np.unique(arrays["key_values"][arrays["key_kinds"] == role.kind])
        texts = (arrays["values"][bounds[n] : bounds[n + 1]].tobytes() for n in numbers[numbers >= 0])
        values = tuple((text.decode(errors="surrogatepass"), ()) for text in texts)
        entity = EntitySpec(
            kind.name, values, not kind.open, kind.fuzzy, kind.pattern, kind.builtin, kind.prefer
        )
        return SlotSpec(role.name, entity, role.required, restore_default(role.default), role.many)

    names = artifact["intents"].meta["names"]
    return [IntentSpec(name, (), tuple(map(slot, schema.roles.get(name, ()))), None, ()) for name in names]


def _from_format_1(artifact: Artifact) -> None:
    """It has no adapter. Its fixed formula becomes a judge, and its negation model the short rule."""
    if artifact["slots"].meta:
        artifact["slots"].arrays.update(
            {"tagger.chosen": np.array([0, 1, 3]), "frames": np.zeros(0, np.uint8)}
        )
    meta, arrays = artifact["intents"]
    intents = len(meta["names"])
    direct = np.zeros((len(judge.OUTCOMES), 2 * judge.PLAIN_LIKENESSES), np.float32)
    direct[judge.ASKS, [judge.FIT, judge.CLOSENESS, judge.RIVAL_FIT]] = 5.0, 12.5, -11.0
    arrays |= {
        "judge.direct": direct,
        "judge.bias": np.array([[meta["offset"]], [judge.NEVER], [judge.NEVER]], np.float32),
        "traits": np.zeros((0, intents), np.float32),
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


def _from_format_2(artifact: Artifact) -> None:
    """Its matrices are floats, and its leads were a fixed formula."""
    arrays = artifact["intents"].arrays
    names: tuple[str, ...] = "landmarks", "intent_centres", "meanings"
    matrices = {name: arrays[name] for name in names if name in arrays}
    leads = np.zeros(0, np.float32)
    if (centres := arrays.pop("view_centres", None)) is not None:
        matrices |= {f"{name}_centres": centres[:, part] for name, part in VIEW_CENTRES.items()}
        leads = np.array([24, 18], np.float32) * min(1, len(centres) / 30) ** 2
    arrays |= {"judge.leads": np.zeros((0, len(leads)), np.float32), "judge.leads_bias": np.log(leads)}
    for name, matrix in matrices.items():
        arrays |= rounded(name, matrix)
