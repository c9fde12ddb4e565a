"""Editing an exported ONNX graph."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Array = NDArray[Any]


class Editor:
    """Replaces nodes in place, so that the graph stays in order."""

    def __init__(self, model: onnx.ModelProto) -> None:
        self.graph = model.graph
        self._constants = {tensor.name: tensor for tensor in self.graph.initializer}
        self.readers: dict[str, list[onnx.NodeProto]] = defaultdict(list)
        for node in self.graph.node:
            for name in node.input:
                self.readers[name].append(node)
        self._replacements: dict[str, list[onnx.NodeProto]] = {}
        self._names = (name for number in count() if (name := f"edit{number}") not in self.readers)

    def dims(self, name: str) -> Sequence[int]:
        return self._constants[name].dims if name in self._constants else ()

    def array(self, name: str) -> Array:
        return numpy_helper.to_array(self._constants[name])

    def constant(self, array: Array) -> str:
        self.graph.initializer.append(numpy_helper.from_array(array, next(self._names)))
        return str(self.graph.initializer[-1].name)

    def remove(self, nodes: Iterable[onnx.NodeProto]) -> None:
        for node in nodes:
            self._replacements.setdefault(node.output[0], [])

    def emit(
        self, at: onnx.NodeProto, op: str, *inputs: str, outputs: Sequence[str] = (), **kwargs: Any
    ) -> str:
        """Put a node where `at` stood."""
        node = helper.make_node(op, inputs, outputs or [next(self._names)], **kwargs)
        self._replacements.setdefault(at.output[0], []).append(node)
        return str(node.output[0])

    def finish(self) -> None:
        nodes = [new for old in self.graph.node for new in self._replacements.get(old.output[0], [old])]
        used = {output.name for output in self.graph.output}
        for position in reversed(range(len(nodes))):
            if used.isdisjoint(nodes[position].output):
                del nodes[position]
            else:
                used.update(nodes[position].input)
                # The exporter notes stack traces here, with the paths of the converting machine.
                del nodes[position].metadata_props[:]
        kept = [tensor for tensor in self.graph.initializer if tensor.name in used]
        name, inputs, outputs = self.graph.name, self.graph.input, self.graph.output
        self.graph.CopyFrom(helper.make_graph(nodes, name, inputs, outputs, kept))


def merge_head_reshapes(model: onnx.ModelProto, heads: int) -> None:
    """Let each Attention node split and join its heads itself. For a short text, every node counts."""
    editor = Editor(model)
    makers = {name: node for node in model.graph.node for name in node.output}

    def only_reader(node: onnx.NodeProto) -> onnx.NodeProto:
        readers = editor.readers[node.output[0]]
        return readers[0] if len(readers) == 1 else onnx.NodeProto(output=[""])

    for node in model.graph.node:
        if node.op_type != "Attention":
            continue
        turns = [*(makers[name] for name in node.input[:3]), only_reader(node)]
        if any(turn.op_type != "Transpose" or turn.attribute[0].ints != [0, 2, 1, 3] for turn in turns):
            continue
        splits, join = [makers[turn.input[0]] for turn in turns[:3]], only_reader(turns[3])
        if all(step.op_type == "Reshape" for step in (*splits, join)):
            editor.remove([*splits, *turns, node])
            options = {option.name: helper.get_attribute_value(option) for option in node.attribute}
            inputs = [*(split.input[0] for split in splits), *node.input[3:]]
            editor.emit(
                join,
                "Attention",
                *inputs,
                outputs=join.output,
                q_num_heads=heads,
                kv_num_heads=heads,
                **options,
            )
    editor.finish()
