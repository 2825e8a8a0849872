#!/usr/bin/env python3
"""usage: table.py [NAME...]

Captures workloads of real libraries on a GPU, replays every launch, and prints the table of
docs/cuda.md. It fails unless each prints its own result under capture, has as many launches as
CUPTI counts, and replays 99% of the kernels that change memory.
"""
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "e2e"))
from harness import PYTHON, ROOT, Workspace  # noqa: E402

FRAMEWORKS = PYTHON, HERE / "frameworks.py"
COMPILED = PYTHON, HERE / "compiled.py"
OPENMM = ROOT / ".deps" / "openmm"  # tests/install.sh openmm
# A workload prints a line "result ...".
WORKLOADS = {
    "transformer": ("PyTorch: two training steps of a transformer layer, bf16",
                    *FRAMEWORKS, "transformer"),
    "convolution": ("PyTorch: the same of a convolutional net", *FRAMEWORKS, "convolution"),
    "expandable": ("That, with expandable segments", "env",
                   "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True", *FRAMEWORKS, "convolution"),
    "triton": ("A Triton kernel", *FRAMEWORKS, "triton"),
    "cupy": ("CuPy with cuBLAS, cuFFT, cuSOLVER and cuRAND", *FRAMEWORKS, "cupy"),
    "compile": ("`torch.compile`: five training steps", *COMPILED, "default"),
    "overhead": ('That, with `mode="reduce-overhead"`', *COMPILED, "reduce-overhead"),
    "jax": ("JAX: five training steps", *COMPILED, "jax"),
    "openmm": ("OpenMM, from C++: ten steps with PME", "./openmm",
               OPENMM / "lib" / "plugins" / "libOpenMMCUDA.so"),
}
# What runs first. A compiler tunes by the clock, until its cache is warm.
PREPARATIONS = {
    "compile": WORKLOADS["compile"][1:],
    "overhead": WORKLOADS["overhead"][1:],
    "openmm": ("c++", HERE / "openmm.cpp", "-I", OPENMM / "include", "-L", OPENMM / "lib",
               "-lOpenMM", f"-Wl,-rpath,{OPENMM / 'lib'}", "-o", "openmm"),
}
TITLES = ("Workload", "Launches", "CUPTI's count", "Kernels that change memory", "Match",
          "Differ from themselves", "Others", "Kernels that change nothing")
RANKS = MATCH, VARIES, OTHER = range(3)


def result_of(run):
    return re.findall("^result .*", run.stdout, re.MULTILINE)


def rank_of(replay):
    return MATCH if replay["status"] == "match" else \
        VARIES if replay.get("differs_from_itself") else OTHER


def measure(name, counter):
    """A kernel stands as its worst launch does. Gives the row, and what is wrong."""
    title, *argv = WORKLOADS[name]
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        space = Workspace(stack.callback, ())
        space.command(*PREPARATIONS.get(name, ["true"]))
        alone = pool.submit(space.command, *argv, env={"CUDA_INJECTION64_PATH": str(counter)})
        captured = space.capture(*argv)
        launches, replays = space.launches(captured.path), space.replay(captured.path, status=None)
        alone = alone.result()
    counted = sum(map(int, re.findall(r"CUPTI counted (\d+)", alone.stderr)))
    by_id = {(replay["process"], replay["id"]): replay for replay in replays}
    ranks, changing, faults = {}, set(), []
    for launch in launches:
        replay = by_id.get((launch["process"], launch["id"]), {"status": "not replayed"})
        ranks[launch["symbol"]] = max(ranks.get(launch["symbol"], MATCH), rank_of(replay))
        if launch.get("changed_memory", True):
            changing.add(launch["symbol"])
        if rank_of(replay) == OTHER:
            print(f"{name}: launch {launch['id']} ({launch['kernel'][:80]}): {replay['status']}: "
                  f"{replay.get('reason') or launch.get('reason')}", file=sys.stderr)
            if replay["status"] != "failed" and launch.get("changed_memory", True):
                faults.append(f"launch {launch['id']} neither matches nor says why")
    counts = [sum(ranks[symbol] == rank for symbol in changing) for rank in RANKS]
    if not result_of(alone) or result_of(alone) != result_of(captured):
        faults.append(f"it printed {result_of(captured)}, and {result_of(alone)} without capture")
    if counted != len(launches):
        faults.append(f"it has {len(launches)} launches, and CUPTI counted {counted}")
    for profiled in re.findall(r"^kernels (\d+)", captured.stdout, re.MULTILINE):
        if int(profiled) != counted:
            faults.append(f"torch.profiler saw {profiled} of its {counted} kernels under capture")
    row = title, len(launches), counted, len(changing), *counts, len(ranks) - len(changing)
    return row, [f"{name}: {fault}" for fault in faults]


def main(names):
    with ExitStack() as stack, ThreadPoolExecutor(5) as pool:
        space = Workspace(stack.callback, ())
        counter = space.dir / "count_kernels.so"
        space.command("nvcc", "-shared", "-Xcompiler", "-fPIC", HERE / "count_kernels.cu",
                      "-lcupti", "-o", counter)
        print("| " + " | ".join(TITLES) + " |\n" + "|---" * len(TITLES) + "|")
        faults, changing, others = [], 0, 0
        for row, own in pool.map(lambda name: measure(name, counter), names):
            print("| " + " | ".join(f"{cell:,}" if isinstance(cell, int) else cell for cell in row)
                  + " |", flush=True)
            faults, changing, others = faults + own, changing + row[3], others + row[6]
    if 100 * others > changing:
        faults.append(f"{others} of {changing} kernels do not replay")
    return "\n".join(faults) or None


if __name__ == "__main__":
    known = set(sys.argv[1:]) <= set(WORKLOADS)
    sys.exit(main(sys.argv[1:] or list(WORKLOADS)) if known else __doc__ + " ".join(WORKLOADS))
