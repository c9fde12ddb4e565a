"""The one way in which ONNX Runtime is set up."""

import os
from pathlib import Path
from typing import TypeAlias

# Read when the library loads, so it has to come before the import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime
from numpy._core._multiarray_umath import __cpu_features__

from intentrec.errors import IntentRecError

Session: TypeAlias = onnxruntime.InferenceSession
VERSION: str = onnxruntime.__version__


def cpu_features() -> list[str]:
    return sorted(name for name, present in __cpu_features__.items() if present)


def open_session(
    graph: Path | bytes, provider: str = "CPUExecutionProvider", *, arena: bool = True
) -> Session:
    """A session with no threads of its own: it survives a fork, and its sums never change order."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = options.enable_mem_pattern = arena
    if "AVX512VNNI" not in cpu_features():
        # There, x86 products of signed 8-bit weights can overflow. Unsigned ones are slower, but exact.
        options.add_session_config_entry("session.x64quantprecision", "1")
    # This fused kernel is several times slower than its parts.
    slow = ["SkipLayerNormFusion"]
    return _Settled(graph, options, providers=[provider], disabled_optimizers=slow)


class _Settled(Session):  # type: ignore[misc]
    """Never starts again on another provider, so it need not keep the graph, a copy of all its weights."""

    def __init__(self, *arguments: object, **options: object) -> None:
        super().__init__(*arguments, **options)
        self.disable_fallback()
        self._model_bytes = None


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
