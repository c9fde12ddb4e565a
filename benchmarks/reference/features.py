"""Frozen features of a text. They are remembered across folds, since nothing in them is learnt."""

import os
from collections.abc import Callable, Sequence
from functools import cache, wraps

import torch
from torch import Tensor

from intentrec.encoder import catalog
from intentrec.encoder.cached import CachedEncoder

BERT, GPT = "google-bert/bert-base-uncased", "openai-community/openai-gpt"

Encode = Callable[[Sequence[str]], list[Tensor]]


def remembered(encode: Encode) -> Encode:
    """Encodes each text once, in batches of like length."""
    known: dict[str, Tensor] = {}

    @wraps(encode)
    def lookup(texts: Sequence[str]) -> list[Tensor]:
        new = sorted(set(texts) - known.keys(), key=lambda text: (len(text.split()), len(text), text))
        with torch.no_grad():
            for start in range(0, len(new), 32):
                known.update(zip(new[start : start + 32], encode(new[start : start + 32]), strict=True))
        return [known[text] for text in texts]

    return lookup


@cache
def _spacy():
    import spacy

    unused = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner"]
    return spacy.load(os.environ.get("WORD_VECTORS", "en_core_web_lg"), exclude=unused)


@remembered
def word_vectors(texts):
    """(words, 300). A word that has no vector gets zeros."""
    return [torch.stack([torch.tensor(word.vector) for word in _spacy()(text)]) for text in texts]


@cache
def pretrained(name: str):
    from transformers import AutoModel, AutoTokenizer

    return AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()


def token_ids(name: str, texts: Sequence[str]) -> list[Tensor]:
    return [torch.tensor(ids) for ids in pretrained(name)[0](list(texts), truncation=True)["input_ids"]]


def pad(items: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """The items as one batch, and a mask that is true at their own positions."""
    lengths = torch.tensor([len(item) for item in items])
    return torch.nn.utils.rnn.pad_sequence(items, batch_first=True), torch.arange(lengths.max()) < lengths[
        :, None
    ]


@remembered
def bert_layer_11(texts):
    ids, mask = pad(token_ids(BERT, texts))
    states = pretrained(BERT)[1](ids, attention_mask=mask, output_hidden_states=True).hidden_states[11]
    return [state[own] for state, own in zip(states, mask, strict=True)]


@remembered
def _gpt(texts):
    """(tokens, 2, 768): the last layer's output, and its attention-weighted values."""
    model, (ids, mask), values = pretrained(GPT)[1], pad(token_ids(GPT, texts)), []
    with model.h[-1].attn.c_proj.register_forward_pre_hook(lambda _, inputs: values.append(inputs[0])):
        states = torch.stack([model(ids, attention_mask=mask).last_hidden_state, values[0]], dim=2)
    return [state[own] for state, own in zip(states, mask, strict=True)]


def gpt_tokens(texts):
    return [both[:, 0] for both in _gpt(texts)]


def gpt_values(texts):
    return [both[:, 1] for both in _gpt(texts)]


@cache
def own_encoder():
    return CachedEncoder(catalog.load(catalog.sources("fast"))[0])


def own_tokens(texts):
    """The last layer of intentrec's default encoder."""
    return [torch.tensor(features.layers[:, -1]).float() for features in own_encoder().stream(texts)]
