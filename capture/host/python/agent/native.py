"""The capture library, as capture/host/python/python.h declares it, and raw memory."""
from __future__ import annotations

import ctypes
import os
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_void_p
from typing import Any, Sequence

WORD = ctypes.sizeof(c_void_p)
LABEL, LABEL_NEW = 8, 9

library = ctypes.PyDLL(os.environ["CLCAPTURE_MARKER_LIBRARY"])
process = ctypes.PyDLL(None)


class Array(ctypes.Structure):
    _fields_ = [("memory", c_void_p), ("offset", c_size_t), ("type", c_char_p), ("rank", c_size_t),
                ("shape", POINTER(c_int64)), ("strides", POINTER(c_int64))]


library.clcapture_marker_v1.argtypes = c_int, c_char_p, POINTER(Array)


def label(memory: int, type_name: bytes, shape: Sequence[int], strides: Sequence[int],
          is_new: bool) -> None:
    numbers = c_int64 * len(shape)
    array = Array(memory, 0, type_name, len(shape), numbers(*shape), numbers(*strides))
    library.clcapture_marker_v1(LABEL_NEW if is_new else LABEL, None, array)


def end_label(memory: int) -> None:
    library.clcapture_marker_v1(LABEL, None, Array(memory))


def note_library(prefix: str, name: str) -> None:
    library.clcapture_python_library(os.fsencode(prefix), name.encode())


def detach() -> None:
    library.clcapture_python_frames(None)
    library.clcapture_python_supplier(None)


def address_of(function: Any) -> int:
    return ctypes.cast(function, c_void_p).value or 0


def words(address: int, count: int) -> list[int]:
    return list((c_size_t * count).from_address(address))


def pack(*numbers: int) -> Any:
    """A struct of words."""
    return (c_size_t * len(numbers))(*numbers)


def offset_of(address: int, count: int, *values: int) -> int:
    """Where these values stand in a row, among `count` words."""
    found = words(address, count)
    for at in range(count):
        if tuple(found[at:at + len(values)]) == values:
            return at * WORD
    raise LookupError("its memory is laid out in an unknown way")
