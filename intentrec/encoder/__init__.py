"""Frozen encoders: which there are, their conversion for ONNX Runtime, and the features that they give."""
