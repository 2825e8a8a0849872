"""Measures where this interpreter keeps its frames, by looking for values that are known."""
from __future__ import annotations

import ctypes
import sys
from types import FrameType

from .native import WORD, library, offset_of, pack, process, words

# An object's words may be read a little past its end.
THREAD_WORDS, FRAME_WORDS, CODE_WORDS = 12, 14, 22


def raw(frame: FrameType) -> int:
    """From 3.11 on, a frame object points to the interpreter's own frame, after `f_back`."""
    if sys.version_info < (3, 11):
        return id(frame)
    return words(id(frame) + object.__basicsize__ + WORD, 1)[0]


def find_instruction(frames: list[FrameType]) -> tuple[int, int, int]:
    """Its offset and scale, and that of the bytecode. The frames must be waiting for a call."""
    if sys.version_info >= (3, 11):
        start = type(frames[0].f_code).__basicsize__
        offsets = {offset_of(raw(one), FRAME_WORDS, id(one.f_code) + start + one.f_lasti)
                   for one in frames}
        return offsets.pop(), 0, start
    scale = 2 if sys.version_info >= (3, 10) else 1
    return next(at for at in range(0, FRAME_WORDS * WORD, 4)
                if all(ctypes.c_int.from_address(id(one) + at).value * scale == one.f_lasti
                       for one in frames)), scale, 0


def measure() -> None:
    inner = sys._getframe()
    outer, outermost = sys._getframe(1), sys._getframe(2)
    process.PyThreadState_Get.restype = ctypes.c_void_p
    link = thread = process.PyThreadState_Get()
    thread_link = 0
    if (3, 11) <= sys.version_info < (3, 13):
        thread_link = 7 * WORD
        link = words(thread + thread_link, 1)[0]
    # Read here, since a call would make another frame the thread's innermost.
    linked = list((ctypes.c_size_t * (2 if thread_link else THREAD_WORDS)).from_address(link))
    code = inner.f_code
    library.clcapture_python_frames(pack(
        thread_link, linked.index(raw(inner)) * WORD,
        offset_of(raw(inner), FRAME_WORDS, raw(outer)),
        [word & ~3 for word in words(raw(inner), FRAME_WORDS)].index(id(code)) * WORD,
        *find_instruction([outer, outermost]),
        offset_of(id(code), CODE_WORDS, id(code.co_filename)),
        offset_of(id(code), CODE_WORDS, id(code.co_name)),
        offset_of(id(code), CODE_WORDS, id(type(code)))))


def follow() -> None:
    measure()
