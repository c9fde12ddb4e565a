"""Writes the tagger's graph into the package. Run it after a change to `network`."""

import io
import warnings

import onnx
import torch
from torch import Tensor

from intentrec.slots.tagger import BY_LABEL, GRAPH
from intentrec.slots.train import network


def graph() -> bytes:
    width = 2 * len(network.LAYERS)
    known, names = network.initial(width), torch.zeros(2, width)
    weights = {name: known[name] for name in network.TRUNK} | {
        **network.from_names(known, names, torch.zeros(2, dtype=torch.int64)),
        "intent": known["intent"][0],
        "chosen": torch.tensor(network.LAYERS, dtype=torch.float32),
    }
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
    serialized: bytes = traced(OneText(), text | weights, ["scores"], axes).SerializeToString()
    return serialized


def traced(
    module: torch.nn.Module, inputs: dict[str, Tensor], outputs: list[str], axes: dict[str, dict[int, str]]
) -> onnx.ModelProto:
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    # Tracing records source paths.
    for node in model.graph.node:
        node.doc_string = ""
    return model


if __name__ == "__main__":
    GRAPH.write_bytes(graph())
