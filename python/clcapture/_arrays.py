"""Turns an argument's bytes into an array, and an array back into those bytes."""
from __future__ import annotations

import ast
import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _small_floats
from ._reader import text


class Array(np.ndarray):  # type: ignore[type-arg]
    """A NumPy array that knows the recorded type of its elements.

    NumPy has no bfloat16 and no 8-bit floats, so those are held as float32, with the same values.
    """

    type: str
    """Such as "float32" or "bfloat16"; "byte" where the capture does not know."""

    def __array_finalize__(self, parent: Any) -> None:
        same = isinstance(parent, Array) and parent.dtype == self.dtype
        self.type = parent.type if same else self.dtype.name

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from it is plain NumPy."""
        array = np.asarray(array)
        return array if array.ndim else array[()]

    def torch(self, device: Any = None) -> Any:
        """A copy as a PyTorch tensor of the recorded type."""
        import torch
        if self.type not in _small_floats.FORMATS:
            return torch.from_numpy(np.array(self)).to(device)
        bits = _small_floats.narrow(self.type, np.asarray(self))
        signed = torch.from_numpy(bits.view(f"i{bits.itemsize}"))
        return signed.view(getattr(torch, self.type)).to(device)


def to_numpy(value: Any) -> NDArray[Any]:
    """Takes what PyTorch, CuPy and PyOpenCL hold on a device too."""
    if hasattr(value, "detach"):
        value = value.detach().cpu().resolve_conj()
        if str(value.dtype).removeprefix("torch.") in _small_floats.FORMATS:
            value = value.float()
        value = value.numpy()
    elif hasattr(value, "get") and hasattr(value, "dtype"):
        value = value.get()
    elif isinstance(value, (bytes, bytearray)):
        value = np.frombuffer(value, np.uint8)
    array = np.asarray(value)
    return array.astype(np.float32) if array.dtype.name in _small_floats.FORMATS else array


@dataclass(frozen=True)
class Layout:
    """One argument, or one pointer inside an argument."""

    index: int
    key: int | str
    name: str
    type: str
    stored: np.dtype[Any]
    size: int
    origin: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    value: bytes | None
    place: tuple[int, int]  # its allocation, and its offset there
    lead: int  # the bytes of a reversed view that lie before where it points
    incidental: bool
    open_ended: bool  # it runs to the end of a pool, whose arrays are not known

    @staticmethod
    def of(index: int, array: Any, argument: Any, in_pool: bool) -> Layout:
        key, name = text(array.id), text(array.type)
        shape, strides = tuple(array.shape[:array.rank]), tuple(array.strides[:array.rank])
        if name == "complex32":
            name, shape, strides = "float16", (*shape, 2), (*strides, 2)
        stored: np.dtype[Any]
        if name in _small_floats.FORMATS:
            stored = np.dtype(f"u{array.item_size}")
        elif not array.numpy:
            stored = np.dtype(name)
        else:
            stored = np.lib.format.descr_to_dtype(  # type: ignore[no-untyped-call]
                ast.literal_eval(text(array.numpy)))
            if stored.itemsize != array.item_size:
                stored = np.dtype(f"V{array.item_size}")
            name = name if name == "byte" or stored.kind == "V" else stored.name
        value = None if argument.has_memory else ctypes.string_at(argument.value, argument.size)
        return Layout(index, int(key) if key.isdigit() else key, text(array.name), name, stored,
                      array.size, array.origin, shape, strides, value,
                      (array.allocation, array.offset), array.lead, array.incidental,
                      in_pool and value is None and not array.labelled)

    def __str__(self) -> str:
        return f"argument {self.key}" + (f" ({self.name})" if self.name else "")

    def view(self, data: NDArray[np.uint8]) -> NDArray[Any]:
        return np.ndarray(self.shape, self.stored, data, self.origin, self.strides)

    def unpack(self, data: NDArray[np.uint8]) -> Any:
        """A value that is one number is a NumPy scalar."""
        array = self.view(data)
        if self.type in _small_floats.FORMATS:
            array = _small_floats.widen(self.type, array)
        elif any(stride == 0 and size > 1 for size, stride in zip(self.shape, self.strides)):
            array = array.copy()
        if self.value is not None and not self.shape:
            return array[()]
        result = array.view(Array)
        result.type = self.type
        return result

    def convert(self, value: Any) -> NDArray[Any]:
        """To the stored type. Floats are rounded; nothing else may change."""
        array = to_numpy(value)
        if self.type == "byte":
            if isinstance(value, (int, float, list, tuple)) and not isinstance(value, np.generic):
                raise TypeError(f"the type of {self} is not known: give NumPy's, as np.float32(2)")
            return np.frombuffer(array.tobytes(), np.uint8)
        kind = "f" if self.type in _small_floats.FORMATS else self.stored.kind
        if kind == "V" and array.dtype.names == self.stored.names and array.dtype.kind == "V":
            return array.astype(self.stored)
        if kind == "V" or array.dtype.kind not in ("biufc" if kind == "c" else "biuf"):
            raise TypeError(f"{self} takes {self.type}, not {array.dtype}")
        if self.type in _small_floats.FORMATS:
            return _small_floats.narrow(self.type, array)
        with np.errstate(all="ignore"):
            result = array.astype(self.stored)
        if kind not in "fc" and not np.array_equal(result, array):
            raise ValueError(f"{self} takes {self.type}, which cannot hold these values")
        return result

    def pack(self, value: Any, data: NDArray[np.uint8]) -> None:
        """Puts it over the bytes in `data`. One number stands for every element."""
        array, target = self.convert(value), self.view(data)
        if self.open_ended and array.ndim and array.size < target.size:
            target = target.reshape(-1)[:array.size]
        if array.size == target.size and (array.ndim == 1 or target.ndim == 1 or
                                          array.squeeze().shape == target.squeeze().shape):
            array = array.reshape(target.shape)
        elif array.ndim:
            raise ValueError(f"{self} is {self.type}{list(self.shape)}, and cannot take "
                             f"{to_numpy(value).dtype}{list(to_numpy(value).shape)}")
        target[...] = array
        if (array.ndim and target.nbytes > self.size and target.dtype.kind != "V"
                and target.tobytes() != array.tobytes()):
            raise ValueError(f"elements of {self} share memory, and cannot take different values")
