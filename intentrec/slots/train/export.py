"""Writes the tagger's graph into the package. Run it after a change to `network`."""

import io
import warnings

import torch
from torch import Tensor

from intentrec.slots.tagger import BY_LABEL, GRAPH
from intentrec.slots.train import network


def graph() -> bytes:
    import onnx

    weights = network.initial(2 * len(network.LAYERS), 1, 2, torch.Generator())
    weights["intent"] = weights["intent"][0]
    weights["chosen"] = torch.tensor(network.LAYERS, dtype=torch.float32)
    text = {
        "layers": torch.zeros(7, 4, 2, dtype=torch.float16),
        "overlaps": torch.ones(5, 7, dtype=torch.bool),
        "shapes": torch.zeros(5, dtype=torch.int64),
        "evidence": torch.zeros(5, 2, 3),
    }

    class OneText(torch.nn.Module):
        def forward(
            self, layers: Tensor, overlaps: Tensor, shapes: Tensor, evidence: Tensor, *rest: Tensor
        ) -> Tensor:
            named = dict(zip(weights, rest, strict=True))
            vectors = network.pool(layers, named["chosen"].long(), overlaps)
            hidden = network.states(named, vectors[None] @ named["project"], shapes[None], evidence[None])
            return network.scores(named, hidden, evidence[None])[0]

    axes = {
        "layers": {0: "tokens", 1: "depth", 2: "width"},
        "overlaps": {0: "words", 1: "tokens"},
        "shapes": {0: "words"},
        "evidence": {0: "words", 1: "slots"},
        "scores": {0: "words", 1: "slots"},
        "project": {0: "features"},
        **{name: {0: "slots"} for name in BY_LABEL},
    }
    inputs = text | weights
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            OneText(),
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=["scores"],
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    # Tracing records source paths.
    for node in model.graph.node:
        node.doc_string = ""
    serialized: bytes = model.SerializeToString()
    return serialized


if __name__ == "__main__":
    GRAPH.write_bytes(graph())
