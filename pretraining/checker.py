"""The checker's network, and the graph that `intentrec.slots.checker` runs."""

from collections.abc import Callable

import onnx
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from intentrec.slots import checker
from intentrec.slots.checker import WIDTH
from intentrec.slots.tagger import CLASSES
from intentrec.slots.train import batches, export, network

Drop = Callable[[Tensor], Tensor]


class Checker(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, WIDTH)
        self.gist = nn.Linear(WIDTH, WIDTH, bias=False)
        self.shape = nn.Embedding(2 * CLASSES, WIDTH)
        self.mark = nn.Linear(3, WIDTH, bias=False)
        self.read = nn.GRU(WIDTH, WIDTH, bidirectional=True, batch_first=True)
        self.mix = nn.Linear(3 * WIDTH, WIDTH)
        self.name = nn.Linear(WIDTH, WIDTH)
        self.slot = nn.Linear(2 * WIDTH, WIDTH)
        self.pair = nn.Linear(4 * WIDTH, WIDTH)
        self.out = nn.Linear(WIDTH, 2)
        nn.init.zeros_(self.gist.weight)
        nn.init.normal_(self.shape.weight, std=0.1)

    def words(
        self,
        projected: Tensor,
        shapes: Tensor,
        marks: Tensor,
        gists: Tensor,
        lengths: Tensor | None = None,
        drop: Drop = nn.Identity(),  # noqa: B008
    ) -> Tensor:
        """(texts, words, 3 × WIDTH). `marks` show where values start, go on and end."""
        hidden = drop((projected + self.gist(gists)[:, None] + self.shape(shapes) + self.mark(marks)).relu())
        if lengths is None:
            return torch.cat([hidden, self.read(hidden)[0]], 2)
        packed = pack_padded_sequence(hidden, lengths, batch_first=True, enforce_sorted=False)
        return torch.cat([hidden, pad_packed_sequence(self.read(packed)[0], batch_first=True)[0]], 2)

    def states(self, words: Tensor, inside: Tensor) -> Tensor:
        """(values, WIDTH). `inside` is (values, words)."""
        states: Tensor = self.mix(network.shares(inside) @ words).relu()
        return states

    def odds(self, states: Tensor, typical: Tensor, names: Tensor, drop: Drop = nn.Identity()) -> Tensor:  # noqa: B008
        """(values, slots, 2): that a value is the slot's rather than no slot's, and that it is refused there.

        A slot is known by the `typical` state of its values in the examples, and by its name.
        """
        slots, states = self.slot(torch.cat([typical, self.name(names).tanh()], 1)), states[:, None]
        pairs = torch.broadcast_tensors(states, slots, states * slots, states * typical)
        odds: Tensor = self.out(drop(self.pair(torch.cat(pairs, 2)).relu()))
        return odds


class _OneText(nn.Module):
    def __init__(self, trained: Checker, standard: network.Weights) -> None:
        super().__init__()
        self.trained = trained
        project, offset = batches.unstandardised(trained.project.weight.detach().T, standard)
        self.project, self.offset = nn.Parameter(project), trained.project.bias.detach() + offset

    def forward(
        self,
        layers: Tensor,
        overlaps: Tensor,
        shapes: Tensor,
        places: Tensor,
        gist: Tensor,
        typical: Tensor,
        names: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        tokens = layers[:, network.LAYERS].flatten(1).float() @ self.project
        projected = network.shares(overlaps) @ tokens + self.offset
        at, first, stop = torch.arange(shapes.shape[0]), places[:, :1], places[:, 1:]
        marks = torch.stack([at == first, (at >= first) & (at < stop), at == stop - 1], 2).float()
        words = self.trained.words(projected[None], shapes[None], marks.sum(0)[None], gist[None])
        states = self.trained.states(words[0], marks[..., 1])
        return self.trained.odds(states, typical, names), states, projected.mean(0)


def graph(trained: Checker, standard: network.Weights) -> bytes:
    """With its weights, in half precision."""
    width = trained.project.in_features // len(network.LAYERS)
    inputs = {
        "layers": torch.zeros(7, 4, width, dtype=torch.float16),
        "overlaps": torch.ones(5, 7, dtype=torch.bool),
        "shapes": torch.zeros(5, dtype=torch.int64),
        "places": torch.tensor([[0, 1], [2, 4]]),
        "gist": torch.zeros(WIDTH),
        "typical": torch.zeros(3, WIDTH),
        "names": torch.zeros(3, WIDTH),
    }
    axes = {
        "layers": {0: "tokens"},
        "overlaps": {0: "words", 1: "tokens"},
        "shapes": {0: "words"},
        "places": {0: "values"},
        "typical": {0: "slots"},
        "names": {0: "slots"},
        "odds": {0: "values", 1: "slots"},
        "states": {0: "values"},
    }
    model = export.traced(_OneText(trained, standard).eval(), inputs, checker.OUTPUTS, axes)
    _halve(model.graph)
    serialized: bytes = model.SerializeToString()
    return serialized


def _halve(graph: onnx.GraphProto) -> None:
    """Each matrix is stored in half precision, and widened when the graph is loaded."""
    for tensor in graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and len(tensor.dims) > 1:
            name, halved = tensor.name, onnx.numpy_helper.to_array(tensor).astype("float16")
            tensor.CopyFrom(onnx.numpy_helper.from_array(halved, f"{name}.half"))
            graph.node.insert(
                0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            )
