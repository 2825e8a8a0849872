"""Triton reads a kernel's source from its module."""
import triton
import triton.language as tl


@triton.jit
def double(x, size: tl.constexpr):
    items = x + tl.program_id(0) * size + tl.arange(0, size)
    tl.store(items, 2 * tl.load(items))
