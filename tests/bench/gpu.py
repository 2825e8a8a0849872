"""What capture adds to each launch on a GPU, until the launch is in the capture.

The programs time themselves once they are under way, up to a last wait, which returns only when
all is saved. Each function is one round, and yields (label, value, target).
"""
import pathlib
import sys

GPT2 = pathlib.Path(__file__).with_name("gpt2.py")


def both_apis(bench, name, count, targets, size=(), peer_count=0):
    def microseconds(run):
        return float(run.output) / 1e3
    cuda = [str(bench.build / "tests/cuda/cuda_bench_app"), name]
    for api, start, target in zip(("CUDA", "OpenCL"), (cuda, bench.workload(name)), targets):
        def argv(how, launches=count):
            return [*start, str(launches), how, *size]
        native = microseconds(bench.run(argv("steady")))
        added = microseconds(bench.captured(argv("steady"))) - native
        yield f"{api}: native us a launch", native, None
        yield f"{api}: added us, the floor", microseconds(bench.run(argv("floor"))) - native, None
        yield f"{api}: added us", added, target
    if bench.peer and peer_count:
        peer = microseconds(bench.under_peer(argv("steady", peer_count), "CaptureReplay")) - native
        yield "OpenCL: added us, the peer", peer, None
        yield "OpenCL: added time / peer's", added / peer, 1 / 5 if name == "small" else None


def gpu_small(bench):
    yield from both_apis(bench, "small", 10_000, (15, 25), peer_count=300)


def gpu_lookup(bench):
    yield from both_apis(bench, "lookup", 400, (300, 300), peer_count=3)


def gpu_large_lookup(bench):
    """One launch under the peer would write 8 GiB."""
    yield from both_apis(bench, "lookup", 100, (2000, 2000), size=["4096"])


def gpu_stencil(bench):
    yield from both_apis(bench, "stencil", 40, (2500, 2500), peer_count=3)


def gpt2(bench):
    """Needs PyTorch."""
    def times(run):
        return [float(word) for word in run.output.split()]
    argv = [sys.executable, str(GPT2)]
    native, profiled = times(bench.run([*argv, "--profiler"]))
    yield "native ms a step", native * 1e3, None
    yield "torch.profiler / native", profiled / native, None
    [none] = times(bench.captured(argv, "--memory", "none"))
    yield "--memory none / native", none / native, 1.2
    yield "its added time / torch.profiler's", (none - native) / (profiled - native), 1 / 3
    [python] = times(bench.captured(argv, "--memory", "none", "--python"))
    yield "with --python / without", python / none, None
    [one] = times(bench.captured(argv, "--kernel", "2000"))
    yield "one launch selected / native", one / native, 1.25
