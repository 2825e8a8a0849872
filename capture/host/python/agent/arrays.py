"""Labels the arrays of PyOpenCL and CuPy."""
from __future__ import annotations

import contextlib
import ctypes
import functools
import gc
import sys
import threading
import weakref
from typing import Any, Callable

from . import native

TYPES = {"b1": b"bool", **{f"{letter}{size}": f"{name}{8 * size}".encode()
                           for letter, name, sizes in (("i", "int", (1, 2, 4, 8)),
                                                       ("u", "uint", (1, 2, 4, 8)),
                                                       ("f", "float", (2, 4, 8)),
                                                       ("c", "complex", (8, 16)))
                           for size in sizes}}


def label(memory: int, array: Any, is_new: bool) -> None:
    """A struct of like fields, such as OpenCL's float4, becomes one more dimension."""
    dtype, shape, strides = array.dtype, array.shape, array.strides
    if dtype.names and len({field[0] for field in dtype.fields.values()}) == 1:
        lane = dtype[0]
        dtype, shape = lane, (*shape, dtype.itemsize // lane.itemsize)
        strides = (*strides, lane.itemsize)
    name = b"bfloat16" if dtype.name == "bfloat16" else TYPES.get(dtype.str[1:])
    if name and len(shape) <= 16:
        native.label(memory, name, shape, strides, is_new)
    else:
        native.end_label(memory)


def follow_pyopencl(module: Any) -> None:
    """A kernel gets a whole buffer, so the label is that of the last array to have been asked for
    its buffer, unless that array is only a part of another."""
    sizes: dict[int, int] = {}
    init = module.Array.__init__

    def label_whole(array: Any, is_new: bool) -> None:
        # It may be half made.
        with contextlib.suppress(AttributeError, KeyError):
            data = array.__dict__["base_data"]
            memory = getattr(data, "int_ptr", None) or data.svm_ptr
            if not array.offset and (is_new or array.nbytes >= sizes.get(memory, 0)):
                sizes[memory] = array.nbytes
                label(memory, array, is_new)

    @functools.wraps(init)
    def init_and_label(self: Any, /, *arguments: Any, **keywords: Any) -> None:
        init(self, *arguments, **keywords)
        if keywords.get("data") is None and len(arguments) < 6:
            label_whole(self, True)

    def get_data(self: Any) -> Any:
        if "base_data" not in self.__dict__:
            raise AttributeError("base_data")
        label_whole(self, False)
        return self.__dict__["base_data"]

    def set_data(self: Any, data: Any) -> None:
        self.__dict__["base_data"] = data

    module.Array.__init__ = init_and_label
    module.Array.base_data = property(get_data, set_data)


class Made(threading.local):
    """CuPy's arrays that a thread has made since its last launch or copy, each with the array that
    it came from and the instruction that made it. An array is still empty when we first see it."""

    def __init__(self) -> None:
        self.arrays: list[tuple[Any, Any, tuple[int, int]]] = []


made = Made()
owners: dict[int, Any] = {}  # by address: a weak reference that ends the label


def forget_owner(address: int, reference: Any) -> None:
    if owners and owners.get(address) is reference:
        del owners[address]
        native.end_label(address)


def label_cupy(array: Any, is_new: bool) -> None:
    if array is None or array.data is None or not array.size:
        return
    address, whole = array.data.ptr, array.base
    if whole is not None and array.nbytes != whole.nbytes:
        return
    label(address, array, is_new)
    if is_new:
        owners[address] = weakref.ref(array, functools.partial(forget_owner, address))


def label_made(launching: tuple[int, int]) -> None:
    """A ufunc flattens and broadcasts its operands through views. So a view that the launching
    instruction made itself stands for the array that it came from."""
    arrays, made.arrays = made.arrays, []
    operands = []
    for reference, source, site in arrays:
        array = reference()
        if array is not None and array.base is None:
            label_cupy(array, not source or not source() or source().data is not array.data)
        elif site == launching:
            operands.append(source and source())
        else:
            label_cupy(array, False)
    for array in reversed(operands):
        label_cupy(array, False)


def supply() -> None:
    """It runs inside a call to the driver, where the app's finalizers must not. Any other error
    comes from a signal's handler, and goes on to the app."""
    collecting = gc.isenabled()
    try:
        gc.disable()
        with contextlib.suppress(AttributeError, TypeError, ValueError):
            frame = sys._getframe(1)
            label_made((id(frame), frame.f_lasti))
    finally:
        if collecting:
            gc.enable()


def follow_cupy(cupy: Any) -> None:
    new, ask = cupy.ndarray.__new__, native.library.clcapture_python_ask

    @functools.wraps(new)
    def new_and_note(cls: Any, /, *arguments: Any, **keywords: Any) -> Any:
        array = new(cls, *arguments, **keywords)
        source, frame, arrays = keywords.get("_obj"), sys._getframe(1), made.arrays
        if len(arrays) % 1024 == 1023:
            arrays[:] = [entry for entry in arrays if entry[0]() is not None][-65536:]
        arrays.append((weakref.ref(array), weakref.ref(source)
                       if isinstance(source, cupy.ndarray) else None, (id(frame), frame.f_lasti)))
        ask()
        return array

    native.library.clcapture_python_supplier(ctypes.py_object(supply))
    cupy.ndarray.__new__ = staticmethod(new_and_note)


FOLLOWERS: dict[str, Callable[[Any], None]] = {
    "pyopencl.array": follow_pyopencl,
    "cupy": follow_cupy,
}
