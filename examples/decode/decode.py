"""A decoding loop in a CUDA graph, with a bug: it runs for longer than its cache has slots."""
import torch
import triton
import triton.language as tl

WIDTH, SLOTS, STEPS = 256, 499, 600
NO_SLOT = 1 << 30


@triton.jit  # type: ignore[misc]
def append(cache: tl.tensor, slots: tl.tensor, step: tl.tensor, state: tl.tensor,
           width: tl.constexpr) -> None:
    slot = tl.load(slots + tl.load(step))
    items = tl.arange(0, width)
    tl.store(cache + slot * width + items, tl.load(state + items))


def main() -> None:
    torch.manual_seed(0)
    state = torch.randn(WIDTH, device="cuda")
    cache = torch.zeros(SLOTS, WIDTH, device="cuda")
    slots = torch.full((STEPS,), NO_SLOT, device="cuda")
    slots[:SLOTS] = torch.randperm(SLOTS)
    step = torch.zeros(1, dtype=torch.int64, device="cuda")

    def decode() -> None:
        state.mul_(3).sin_()
        append[(1,)](cache, slots, step, state, WIDTH)
        step.add_(1)

    decode()  # compiles the kernel
    step.zero_()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        decode()
    for _ in range(STEPS):
        graph.replay()
    print(cache.sum().item())


if __name__ == "__main__":
    main()
