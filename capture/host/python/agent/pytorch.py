"""Follows PyTorch through the native callbacks of its profiler, which change no operator's path.
Triton's launches are no operators, so the two functions that make them are wrapped."""
from __future__ import annotations

import ctypes
import functools
import os
from ctypes import CFUNCTYPE, c_bool, c_char_p, c_double, c_size_t, c_void_p
from typing import Any, Callable

from .native import WORD, address_of, library, note_library, offset_of, pack, process, words

OPERATORS, NODES, SCOPES = 0, 1, 10  # at::RecordScope
TENSOR_WORDS, CALL_WORDS, VALUE_WORDS = 22, 56, 2
BFLOAT16 = 15
# The preloaded library stands before this one.
EMPTY = ("_ZN2at6detail13empty_genericEN3c108ArrayRefIlEEPNS1_9AllocatorENS1_14DispatchKeySetENS1_"
         "10ScalarTypeESt8optionalINS1_12MemoryFormatEE")


class Callback(ctypes.Structure):
    """at::RecordFunctionCallback"""
    _fields_ = [("start", c_void_p), ("end", c_void_p), ("probability", c_double),
                ("scopes", c_bool * SCOPES), ("needs_inputs", c_bool), ("needs_outputs", c_bool),
                ("needs_ids", c_bool)]


def callback(scope: int, start: Any, end: Any, needs_outputs: bool = False) -> Callback:
    result = Callback(address_of(start), address_of(end), 1.0, needs_inputs=scope == OPERATORS,
                      needs_outputs=needs_outputs)
    result.scopes[scope] = True
    return result


def measure_tensors(torch: Any) -> tuple[int, ...]:
    base = torch.empty(2000, dtype=torch.bfloat16, device="cpu")
    small, large = base.as_strided((5, 7, 9), (101, 11, 1), 13), base[:720].view(1, 2, 3, 4, 5, 6)
    storage = base.untyped_storage()._cdata
    rank = offset_of(small._cdata, TENSOR_WORDS, 3, 5, 7, 9)
    offset = offset_of(small._cdata, TENSOR_WORDS, 13, 5 * 7 * 9)
    if (words(small._cdata + rank + 6 * WORD, 3) != [101, 11, 1]
            or words(small._cdata + offset + 2 * WORD, 1)[0] & 0xffff != BFLOAT16
            or words(words(large._cdata + rank + WORD, 1)[0], 12)
            != [*large.shape, *large.stride()]):
        raise LookupError("its tensors are laid out in an unknown way")
    return (offset_of(small._cdata, TENSOR_WORDS, storage), rank, offset, offset + 2 * WORD,
            offset_of(storage, 6, base.data_ptr()))


def find_vector(address: int, count: int, values: int) -> int:
    """Where a std::vector of so many IValues stands."""
    found = words(address, count)
    return next(at * WORD for at in range(count - 2)
                if found[at] + values * VALUE_WORDS * WORD == found[at + 1] <= found[at + 2])


def measure_calls(torch: Any, native: Any) -> tuple[int, ...]:
    """Watches one aten::cat, whose inputs are a list and a number, and lie on the stack."""
    tensors = [torch.empty(1, device="cpu") for _ in range(3)]
    found: dict[str, int] = {}
    name_of = CFUNCTYPE(c_char_p, c_void_p)(("_ZNK2at14RecordFunction4nameEv", native))

    def start(result: int, call: int) -> int:
        c_size_t.from_address(result).value = 0
        if name_of(call) == b"aten::cat":
            near = words(call, CALL_WORDS)
            at = next(at for at in range(CALL_WORDS - 1)
                      if abs(near[at] - call) < 1 << 16 and near[at + 1] == 2)
            items, list_tag = words(near[at], VALUE_WORDS)
            vector = find_vector(items, 6, len(tensors))
            first, tensor_tag = words(words(items + vector, 1)[0], VALUE_WORDS)
            if first == tensors[0]._cdata:
                found.update(inputs=at * WORD, items=vector, tensor=tensor_tag & 0xffffffff,
                             list=list_tag & 0xffffffff)
        return result

    def end(call: int, context: int) -> None:
        if name_of(call) == b"aten::cat":
            outputs = found["inputs"] + find_vector(call + found["inputs"], 16, 1)
            found["thread"] = outputs + 3 * WORD

    functions = (CFUNCTYPE(c_void_p, c_void_p, c_void_p)(start),
                 CFUNCTYPE(None, c_void_p, c_void_p)(end))
    add = CFUNCTYPE(c_size_t, Callback)(
        ("_ZN2at22addThreadLocalCallbackENS_22RecordFunctionCallbackE", native))
    remove = CFUNCTYPE(None, c_size_t)(("_ZN2at14removeCallbackEm", native))
    handle = add(callback(OPERATORS, *functions, needs_outputs=True))
    try:
        torch.cat(tensors)
    finally:
        remove(handle)
    return (*(found[key] for key in ("inputs", "thread", "items", "tensor", "list")),
            address_of(name_of), address_of(native._ZN2at14RecordFunction15currentThreadIdEv))


tensor_type: Any = ()  # once tensors can be read


def follow_torch(torch: Any) -> None:
    global tensor_type
    if tensor_type:
        return
    hooks = [c_void_p.in_dll(process, f"clcapture_on_{name}")
             for name in ("tensor_made", "bytes_reused")]
    native = ctypes.CDLL(torch._C.__file__)
    if not hasattr(native, EMPTY):
        raise LookupError("it makes its tensors in an unknown way")
    library.clcapture_python_torch(pack(*measure_tensors(torch), *measure_calls(torch, native)))
    hooks[0].value = address_of(library.clcapture_python_tensor_made)
    hooks[1].value = address_of(library.clcapture_python_bytes_reused)
    add = native._ZN2at17addGlobalCallbackENS_22RecordFunctionCallbackE
    add(callback(OPERATORS, library.clcapture_python_operator_starts,
                 library.clcapture_python_operator_ends))
    add(callback(NODES, library.clcapture_python_node_starts, None))
    tensor_type = torch.Tensor


@functools.lru_cache(maxsize=None)
def encoded(name: str) -> bytes:
    """The capture library keeps the pointer."""
    return name.encode()


def enter(operation: bytes, names: Any, arguments: Any, keywords: dict[str, Any]) -> None:
    given = [(value._cdata, encoded(name))
             for name, value in (*zip(names, arguments), *keywords.items())
             if isinstance(value, tensor_type)]
    library.clcapture_python_enter(operation, c_size_t(len(given)),
                                   pack(*[tensor for tensor, _ in given]),
                                   (c_char_p * len(given))(*[name for _, name in given]))


def wrap_run(run: Callable[..., Any], operation: bytes) -> Callable[..., Any]:
    @functools.wraps(run)
    def wrapper(self: Any, /, *arguments: Any, **keywords: Any) -> Any:
        names = getattr(getattr(self, "fn", None), "arg_names", getattr(self, "arg_names", ()))
        enter(operation, names, arguments, keywords)
        try:
            return run(self, *arguments, **keywords)
        finally:
            library.clcapture_python_leave()
    return wrapper


def follow_triton(jit: Any) -> None:
    jit.JITFunction.run = wrap_run(jit.JITFunction.run, b"triton")


def follow_inductor(heuristics: Any) -> None:
    tuner = heuristics.CachingAutotuner
    tuner.run = wrap_run(tuner.run, b"torch.compile")


def follow_inductor_cache(utilities: Any) -> None:
    """Its generated files are not the app's own lines. Asking for their folder would make it."""
    note_library(os.environ.get("TORCHINDUCTOR_CACHE_DIR") or utilities.default_cache_dir(), "")


def follow_dynamo(eval_frame: Any) -> None:
    """It would try to compile these, since they are given tensors."""
    codes = [enter.__code__, wrap_run.__code__]
    for code in codes:
        eval_frame.skip_code(code)
        codes += [inner for inner in code.co_consts if isinstance(inner, type(code))]


FOLLOWERS: dict[str, Callable[[Any], None]] = {
    "torch": follow_torch,
    "triton.runtime.jit": follow_triton,
    "torch._inductor.runtime.triton_heuristics": follow_inductor,
    "torch._inductor.runtime.cache_dir_utils": follow_inductor_cache,
    "torch._dynamo.eval_frame": follow_dynamo,
}
