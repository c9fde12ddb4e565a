"""Turns a transformers model into a graph and a tokenizer for the runtime. This runs once per machine."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer
from tokenizers.processors import TemplateProcessing

from intentrec.encoder import adapter
from intentrec.encoder.graph import merge_head_reshapes
from intentrec.encoder.quantize import quantize

# They show the quantizer which channels run hot; that depends on the model far more than on the words.
_SAMPLES = (
    "ok",
    "Hello there!",
    "where did the parcel go",
    "Could you move my 3:45 pm appointment to Friday, 12 June?",
    "i dont want that one, its way too pricey ($249.99)",
    "send it to mira@example.org and call +1 555 0100",
    "WHY IS THE SCREEN BLANK???",
    "The glacier retreated for decades. Nobody in the valley expected it, so the maps were never redrawn.",
    "turn off both lamps upstairs and put some jazz on",
    "xq7 zzkt",
    "Wie spät ist es in São Paulo?",
    "请帮我查一下",
)


class _Layers(torch.nn.Module):
    """Gives the last layer and, where wanted, three inner ones, in the cache's 16 bits; then any views."""

    def __init__(self, model: Any, inner: bool, adapted: dict[str, torch.Tensor]) -> None:
        super().__init__()
        adapter.merge(model, adapted)
        self.model, self.inner = model, inner
        self.weight, self.bias = adapted.get(adapter.VIEWS_WEIGHT), adapted.get(adapter.VIEWS_BIAS)

    def forward(self, ids: torch.Tensor) -> list[torch.Tensor]:
        states = self.model(input_ids=ids, output_hidden_states=True).hidden_states
        depth = len(states) - 1
        layers = [depth // 4, depth // 2, depth - 1, depth] if self.inner else [depth]
        outputs = [torch.stack([states[layer] for layer in layers], dim=2)]
        if self.weight is not None and self.bias is not None:
            # With an axis for tokens, the product is exported like the others, and so rounded like them.
            first, mean = states[-1][:, :1], states[-1].mean(1, keepdim=True)
            outputs.append(adapter.summarise(first, mean, self.weight, self.bias)[:, 0])
        return [output.half() for output in outputs]


class UnfitError(Exception):
    """The fault lies with the model, and not with this machine."""


def convert(
    source: Path, *, inner: bool, adapter_file: Path | None = None, prompt: str = ""
) -> tuple[bytes, bytes]:
    """The graph and the tokenizer of a model's folder. No code or pickle of the model's is run."""
    with _quiet():
        try:
            model, tokenizer = _load(source, prompt)
        except (ImportError, MemoryError):
            raise
        except Exception as error:
            raise UnfitError(error) from error
        samples = [np.array([tokenizer.encode(text).ids], np.int64) for text in _SAMPLES]
        example = torch.from_numpy(samples[3]).repeat(2, 1)
        shape = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
        program = torch.onnx.export(
            _Layers(model, inner, adapter.load(adapter_file) if adapter_file else {}).eval(),
            (example,),
            input_names=["ids"],
            dynamic_shapes=(shape,),
            opset_version=23,
            verbose=False,
        )
        assert program is not None
        graph = program.model_proto
    merge_head_reshapes(graph, model.config.num_attention_heads)
    quantize(graph, samples)
    return graph.SerializeToString(), tokenizer.to_str().encode()


def _load(source: Path, prompt: str) -> tuple[Any, Tokenizer]:
    options: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    loaded = transformers.AutoTokenizer.from_pretrained(source, **options)
    model = transformers.AutoModel.from_pretrained(
        source, use_safetensors=True, dtype=torch.float32, **options
    )
    if model.config.hidden_size % 8:
        raise ValueError(
            f"its width of {model.config.hidden_size} does not divide among eight attention heads"
        )
    tokenizer = Tokenizer.from_str(loaded.backend_tokenizer.to_str())
    tokenizer.no_padding()
    if prompt.strip():
        _put_first(prompt.strip(), tokenizer)
    # Some models number their positions from 2.
    tokenizer.enable_truncation(min(512, loaded.model_max_length, model.config.max_position_embeddings - 2))
    # A model that needs more than token ids fails here, and not in the exporter.
    model(input_ids=torch.tensor([tokenizer.encode(_SAMPLES[0]).ids]))
    return model, tokenizer


def _put_first(prompt: str, tokenizer: Tokenizer) -> None:
    """As special tokens, the prompt opens every window, moves no offset and travels with a bundle."""
    framed = tokenizer.encode(prompt)
    end = len(framed) - framed.special_tokens_mask[::-1].index(0)
    parts = {"opening": slice(end), "closing": slice(end, None)}
    special = [{"id": name, "ids": framed.ids[at], "tokens": framed.tokens[at]} for name, at in parts.items()]
    tokenizer.post_processor = TemplateProcessing(single="opening $A closing", special_tokens=special)


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence the exporter's notes to its own developers, and put the settings back afterwards."""
    loggers = [logging.getLogger(name) for name in ("torch.onnx", "onnxscript", "onnx_ir", "transformers")]
    levels = [logger.level for logger in loggers]
    bars = transformers.logging.is_progress_bar_enabled()
    try:
        transformers.logging.disable_progress_bar()
        for logger in loggers:
            logger.setLevel(logging.ERROR)
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        if bars:
            transformers.logging.enable_progress_bar()
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)
