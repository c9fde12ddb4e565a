"""The one way in which ONNX Runtime is set up."""

import os
from pathlib import Path
from typing import TypeAlias

# Read when the library loads, so it has to come before the import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

from intentrec.errors import IntentRecError

Session: TypeAlias = onnxruntime.InferenceSession
VERSION: str = onnxruntime.__version__


def open_session(graph: Path | bytes, provider: str = "CPUExecutionProvider") -> Session:
    """A session with no threads of its own: it survives a fork, and its sums never change order."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    # A memory plan would be kept for each text length.
    options.enable_mem_pattern = False
    # Without VNNI, x86 products of signed 8-bit weights can overflow; this makes them unsigned there.
    options.add_session_config_entry("session.x64quantprecision", "1")
    # For one short text, these fused kernels are slower than their parts.
    slow = ["SkipLayerNormFusion", "BiasGeluFusion"]
    return Session(graph, options, providers=[provider], disabled_optimizers=slow)


def open_gpu_session(graph: bytes) -> Session:
    cuda = "CUDAExecutionProvider"
    # ONNX Runtime falls back to the CPU when CUDA fails to start, so ask the session itself too.
    if cuda in onnxruntime.get_available_providers():
        session = open_session(graph, cuda)
        if cuda in session.get_providers():
            return session
    raise IntentRecError(
        "device='cuda' needs a GPU, CUDA and the GPU build of ONNX Runtime. Run "
        "`pip uninstall onnxruntime && pip install onnxruntime-gpu`, or use device='cpu'."
    )
