"""The C reader, as include/clcapture/reader.h declares it."""
from __future__ import annotations

import ctypes
import functools
import os
import threading
import weakref
from ctypes import POINTER, byref, c_bool, c_char_p, c_int64, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

from . import _installation
from ._errors import Error

OK, END, NOT_FOUND = 0, 1, 2


class LaunchStruct(ctypes.Structure):
    _fields_ = [("id", c_uint64), ("call", c_uint64), ("kernel", c_char_p), ("dimensions", c_uint),
                ("offset", c_uint64 * 3), ("global_size", c_uint64 * 3), ("local", c_uint64 * 3),
                ("timed", c_bool), ("duration_ns", c_uint64), ("argument_count", c_size_t),
                ("not_replayable", c_char_p), ("operand_count", c_size_t), ("api", c_char_p),
                ("operation", c_char_p), ("place", c_char_p)]


class ArgumentStruct(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("type", c_char_p), ("value", c_void_p),
                ("has_memory", c_bool), ("size", c_uint64)]


class ArrayStruct(ctypes.Structure):
    _fields_ = [("id", c_char_p), ("name", c_char_p), ("type", c_char_p), ("numpy", c_char_p),
                ("item_size", c_uint64), ("size", c_uint64), ("origin", c_uint64),
                ("rank", c_size_t), ("shape", POINTER(c_uint64)), ("strides", POINTER(c_int64)),
                ("allocation", c_uint64), ("offset", c_uint64),
                ("labelled", c_bool), ("incidental", c_bool), ("lead", c_uint64)]


@functools.cache
def library() -> ctypes.CDLL:
    result = ctypes.CDLL(str(_installation.reader()))
    result.clcapture_reader_error.restype = c_char_p
    result.clcapture_reader_complete.restype = c_bool
    return result


def text(data: bytes | None) -> str:
    return (data or b"").decode(errors="backslashreplace")


def check(result: int, *allowed: int) -> bool:
    """Whether it is OK. Any other result raises, unless it is allowed."""
    if result != OK and result not in allowed:
        raise Error(text(library().clcapture_reader_error()))
    return result == OK


class Reader:
    """Hold `lock` around every use: the C reader has one current launch."""

    def __init__(self, path: str) -> None:
        self.lock = threading.RLock()
        self.handle = c_void_p()
        check(library().clcapture_reader_open(os.fsencode(path), byref(self.handle)))
        self.close = weakref.finalize(self, library().clcapture_reader_close, self.handle)
        self.process = 0
        self.current: int | None = None

    def call(self, name: str, *arguments: Any) -> int:
        if not self.close.alive:
            raise Error("the capture is closed")
        result: int = getattr(library(), f"clcapture_reader_{name}")(self.handle, *arguments)
        return result

    def get(self, name: str, struct: Any, *arguments: Any, absent: int = OK) -> Any:
        """What a function hands out, until the next of its kind; None if it is `absent`."""
        found = POINTER(struct)()
        return found[0] if check(self.call(name, *arguments, byref(found)), absent) else None

    def find(self, process: int, first: int, selection: str | None = None) -> Any:
        """Goes to the first selected launch whose id is at least `first`, if there is one."""
        self.current = None
        if process != self.process:
            self.process = process
            check(self.call("select_process", c_uint(process)))
        check(self.call("select_launches", None if selection is None else selection.encode()))
        self.call("seek_launch", c_uint64(first))
        launch = self.get("next_launch", LaunchStruct, absent=END)
        self.current = launch and launch.id
        return launch

    def visit(self, process: int, launch: int) -> None:
        if (self.process, self.current) != (process, launch):
            self.find(process, launch)
