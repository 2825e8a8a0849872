"""The floats that NumPy lacks, to and from float32, which holds each of their values."""
from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The bits of exponent and mantissa, and whether there are infinities.
FORMATS = {"bfloat16": (8, 7, True), "float8_e5m2": (5, 2, True), "float8_e4m3fn": (4, 3, False)}


@functools.cache
def magnitudes(name: str) -> NDArray[np.float64]:
    """By bits, up to the first that is not finite, as if that one were."""
    exponent_bits, mantissa_bits, has_infinity = FORMATS[name]
    count = 1 << exponent_bits + mantissa_bits
    bits = np.arange(count - (1 << mantissa_bits) + 1 if has_infinity else count)
    exponent, mantissa = bits >> mantissa_bits, bits & (1 << mantissa_bits) - 1
    bias = (1 << exponent_bits - 1) - 1 + mantissa_bits
    result: NDArray[np.float64] = np.ldexp(
        (mantissa + (exponent > 0) * (1 << mantissa_bits)).astype(np.float64),
        np.maximum(exponent, 1) - bias)
    return result


def widen(name: str, bits: NDArray[Any]) -> NDArray[np.float32]:
    """A NaN keeps its sign and payload."""
    exponent_bits, mantissa_bits, has_infinity = FORMATS[name]
    patterns = np.arange(1 << exponent_bits + mantissa_bits)
    table = (patterns << 23 - mantissa_bits & 0x7fffff | 0x7f800000).astype(np.uint32)
    finite = magnitudes(name)[:-1].astype(np.float32)
    table[:len(finite)] = finite.view(np.uint32)
    return np.asarray(np.concatenate([table, table | np.uint32(1 << 31)])[bits]).view(np.float32)


def narrow(name: str, values: NDArray[Any]) -> NDArray[Any]:
    """Rounds to the nearest, and ties to even."""
    exponent_bits, mantissa_bits, has_infinity = FORMATS[name]
    width, steps = exponent_bits + mantissa_bits, magnitudes(name)
    with np.errstate(all="ignore"):
        size, words = np.abs(values.astype(np.float64)), values.astype(np.float32).view(np.uint32)
    middles = (steps[:-1] + steps[1:]) / 2
    below, above = np.searchsorted(middles, size), np.searchsorted(middles, size, "right")
    bits = np.where(below % 2 == 0, below, above)
    payload = words >> 23 - mantissa_bits & (1 << mantissa_bits) - 1
    nan = len(steps) - 1 | np.where(payload > 0, payload, 1 << mantissa_bits - 1)
    bits = np.where(np.isnan(size), nan, bits) | np.signbit(values).astype(np.int64) << width
    return np.asarray(bits, np.uint16 if width > 8 else np.uint8)
