"""Rewrites an exported encoder with 8-bit weights, and back to floats for a GPU."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper

from intentrec.encoder.graph import Array, Editor
from intentrec.encoder.session import open_session

_INT8_MATMUL = "DynamicQuantizeMatMul"
_ORT = "com.microsoft"
_SMOOTHING_STRENGTHS = (0.5, 0.65, 0.8)
_SMALLEST_TABLE_ROWS = 1_000


def quantize(model: onnx.ModelProto, samples: Sequence[Array]) -> None:
    """Store weights and word vectors in 8 bits. `samples` are token ids that show typical activations."""
    editor = Editor(model)
    by_input = defaultdict(list)
    for node in model.graph.node:
        if node.op_type == "MatMul" and len(editor.dims(node.input[1])) == 2:
            by_input[node.input[0]].append(node)
    activations = _observe(model, list(by_input), samples)
    for (source, nodes), seen in zip(by_input.items(), activations, strict=True):
        _quantize_products(editor, source, nodes, seen)
    for node in model.graph.node:
        dims = editor.dims(node.input[0]) if node.op_type == "Gather" else ()
        if len(dims) == 2 and dims[0] >= _SMALLEST_TABLE_ROWS:
            _quantize_table(editor, node)
    editor.finish()
    model.opset_import.append(helper.make_opsetid(_ORT, 1))


def dequantize(graph: bytes) -> bytes:
    """The same encoder with float products, which a GPU has kernels for."""
    model = onnx.load_from_string(graph)
    editor = Editor(model)
    for node in model.graph.node:
        if node.op_type == _INT8_MATMUL:
            source, weights, scales, _, bias = node.input
            product = editor.emit(
                node, "MatMul", source, editor.constant(editor.array(weights) * editor.array(scales))
            )
            editor.emit(node, "Add", product, bias, outputs=node.output)
    editor.finish()
    return bytes(model.SerializeToString())


def _observe(model: onnx.ModelProto, names: list[str], samples: Sequence[Array]) -> list[list[Array]]:
    """For each named value, its rows in each sample."""
    model.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in names)
    session = open_session(model.SerializeToString())
    del model.graph.output[-len(names) :]
    runs = [session.run(names, {"ids": ids}) for ids in samples]
    return [[value.reshape(-1, value.shape[-1]) for value in values] for values in zip(*runs, strict=True)]


def _quantize_products(editor: Editor, source: str, nodes: list[Any], seen: list[Array]) -> None:
    """Products that share an input (query, key and value) become one, with their biases."""
    blocks = [editor.array(node.input[1]) for node in nodes]
    biases, outputs = [], []
    for node, block in zip(nodes, blocks, strict=True):
        after, *others = editor.readers[node.output[0]]
        if after.op_type == "Add" and not others and list(editor.dims(after.input[1])) == [block.shape[1]]:
            editor.remove([node, after])
            biases.append(editor.array(after.input[1]))
            outputs.append(after.output[0])
        else:
            editor.remove([node])
            biases.append(np.zeros(block.shape[1], np.float32))
            outputs.append(node.output[0])
    weights = np.concatenate(blocks, axis=1)
    smoothing = _smoothing(weights, seen)
    rounded, scales = _round(weights * smoothing[:, None], axis=0)
    at = nodes[0]
    smoothed = editor.emit(at, "Mul", source, editor.constant(1 / smoothing))
    inputs = editor.constant(rounded), editor.constant(scales[0]), "", editor.constant(np.concatenate(biases))
    product = editor.emit(
        at, _INT8_MATMUL, smoothed, *inputs, outputs=outputs * (len(nodes) == 1), domain=_ORT
    )
    if len(nodes) > 1:
        widths = editor.constant(np.array([block.shape[1] for block in blocks], np.int64))
        editor.emit(at, "Split", product, widths, outputs=outputs, axis=-1)


def _smoothing(weights: Array, seen: list[Array]) -> Array:
    """A scale for each input channel that moves outliers from the activations into the weights.

    Activations are rounded with one step for the whole text, so a few huge channels would drown the rest
    (SmoothQuant, Xiao et al. 2023). The strength is the one with the least expected rounding error.
    """
    rows = np.abs(np.concatenate(seen))
    # A channel that the samples happen to leave quiet must not be amplified.
    peaks = np.maximum(rows.max(axis=0), np.median(rows.max(axis=1)) / 8) + 1e-6
    reach = np.abs(weights).max(axis=1) + 1e-6
    energy, weight_energy = np.square(rows).mean(axis=0), np.square(weights).sum(axis=1)

    def error(scale: Array) -> float:
        step = np.mean([np.ptp(sample / scale) for sample in seen]) / 255
        weight_steps = np.abs(weights * scale[:, None]).max(axis=0) / 127
        from_activations = step**2 * (weight_energy * scale**2).sum()
        return float(from_activations + np.square(weight_steps).sum() * (energy / scale**2).sum())

    scales = [
        (peaks**strength / reach ** (1 - strength)).astype(np.float32) for strength in _SMOOTHING_STRENGTHS
    ]
    return min(scales, key=error)  # type: ignore[no-any-return]


def _quantize_table(editor: Editor, node: onnx.NodeProto) -> None:
    rounded, scales = _round(editor.array(node.input[0]), axis=1)
    rows = editor.emit(node, "Gather", editor.constant(rounded), node.input[1])
    floats = editor.emit(node, "Cast", rows, to=onnx.TensorProto.FLOAT)
    steps = editor.emit(node, "Gather", editor.constant(scales), node.input[1])
    editor.emit(node, "Mul", floats, steps, outputs=node.output)


def _round(array: Array, axis: int) -> tuple[Array, Array]:
    scales = (np.abs(array).max(axis=axis, keepdims=True) / 127 + 1e-12).astype(np.float32)
    return np.round(array / scales).astype(np.int8), scales
