"""The immutable model that parses. Nothing here imports torch, transformers or the training code."""
