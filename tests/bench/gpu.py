"""What capture adds to each launch on a GPU, until the launch is in the capture.

The programs time themselves once they are under way, up to a last wait, which returns only when
all is saved. Each function is one round, and yields (label, value, target).
"""
import concurrent.futures
import os
import pathlib
import statistics
import sys
import time

from runs import MIB, take_turns

GPT2 = pathlib.Path(__file__).with_name("gpt2.py")


def plain_write(bench, size):
    """The microseconds that writing so many bytes takes, to a growing file for each core."""
    piece, count = os.urandom(MIB), 32
    cores = min(len(os.sched_getaffinity(0)), 16)

    def fill(number):
        with open(bench.scratch / f"plain-{number}", "wb", buffering=0) as file:
            for _ in range(count):
                file.write(piece)
    start = time.perf_counter()
    with concurrent.futures.ThreadPoolExecutor(cores) as pool:
        list(pool.map(fill, range(cores)))
    seconds = time.perf_counter() - start
    for file in bench.scratch.glob("plain-*"):
        file.unlink()
    return seconds * 1e6 * size / (cores * count * len(piece))


def both_apis(bench, name, count, targets, size=(), peer_count=0, table=0):
    def microseconds(run):
        return float(run.output) / 1e3
    cuda = [str(bench.build / "tests/cuda/cuda_bench_app"), name]
    for api, start, target in zip(("CUDA", "OpenCL"), (cuda, bench.workload(name)), targets):
        def argv(how, launches=count):
            return [*start, str(launches), how, *size]
        native = microseconds(bench.run(argv("steady")))
        ours = bench.captured(argv("steady"))
        added = microseconds(ours) - native
        yield f"{api}: native us a launch", native, None
        yield f"{api}: added us, the floor", microseconds(bench.run(argv("floor"))) - native, None
        yield f"{api}: added us", added, target
    stored = (ours.bytes - table) / (count + count // 10 + 2)
    yield "KiB a launch", stored / 1024, None
    yield "us to write that on all cores", plain_write(bench, stored), None
    if bench.peer and peer_count:
        peer = microseconds(bench.under_peer(argv("steady", peer_count), "CaptureReplay")) - native
        yield "OpenCL: added us, the peer", peer, None
        yield "OpenCL: added time / peer's", added / peer, 1 / 5 if name == "small" else None


def gpu_small(bench):
    yield from both_apis(bench, "small", 10_000, (15, 25), peer_count=300)


def gpu_lookup(bench):
    yield from both_apis(bench, "lookup", 400, (300, 300), peer_count=3, table=64 * MIB)


def gpu_large_lookup(bench):
    """One launch under the peer would write 8 GiB."""
    yield from both_apis(bench, "lookup", 100, (2000, 2000), size=["4096"], table=64 * MIB)


def gpu_stencil(bench):
    yield from both_apis(bench, "stencil", 40, (2500, 2500), peer_count=3)


def gpt2(bench):
    """Needs PyTorch. A host's speed drifts, so the processes take turns, and a figure is the median
    over the turns."""
    def captured(name, *options):
        return [bench.tool("clcapture"), "-q", "-o", str(bench.scratch / name), "--force", *options,
                "--", *argv]

    def ratio(name, base="native"):
        return statistics.median(turn[name] / turn[base] for turn in turns)
    argv = [sys.executable, str(GPT2)]
    floor = ["env", f"LD_PRELOAD={bench.build}/tests/bench/libtimed_cuda.so", *argv, "--floor"]
    turns = take_turns(6, {"native": argv, "profiler": [*argv, "--profiler"], "floor": floor,
                           "none": captured("none", "--memory", "none"),
                           "python": captured("python", "--memory", "none", "--python"),
                           "one": captured("one", "--kernel", "2000"),
                           "digests": captured("digests", "--memory", "digests")})
    yield "native ms a step", statistics.median(turn["native"] for turn in turns) * 1e3, None
    yield "torch.profiler / native", ratio("profiler"), None
    yield "the floor / native", ratio("floor"), None
    yield "--memory none / native", ratio("none"), 1.2
    yield "its added time / torch.profiler's", (ratio("none") - 1) / (ratio("profiler") - 1), 1 / 3
    yield "with --python / without", ratio("python", "none"), None
    yield "one launch selected / native", ratio("one"), 1.25
    yield "--memory digests / native", ratio("digests"), 4
