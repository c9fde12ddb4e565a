"""Sorted strings as one array of bytes: they load with no index to build, and are searched by bisection."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LAST = "\U0010ffff"


def pack(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lines).encode(errors="surrogatepass"), np.uint8)


def unpack(array: NDArray[Any]) -> list[str]:
    return str(array.data, errors="surrogatepass").split("\n") if len(array) else []


def holds(lines: list[str], line: str) -> bool:
    at = bisect_left(lines, line)
    return at < len(lines) and lines[at] == line


def any_starts(lines: list[str], prefix: str) -> bool:
    at = bisect_left(lines, prefix)
    return at < len(lines) and lines[at].startswith(prefix)


def starting(lines: list[str], prefix: str) -> list[str]:
    at = bisect_left(lines, prefix)
    return lines[at : bisect_left(lines, prefix + _LAST, at)]
