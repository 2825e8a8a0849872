"""What capture costs an app. Each function is one round, and yields (label, value, target)."""
import re
import statistics

from runs import MIB


def further_launch(run, few, more):
    """The seconds and bytes that each launch adds, from two short runs."""
    first, second = run(few), run(more)
    return ((second.seconds - first.seconds) / (more - few),
            (second.bytes - first.bytes) / (more - few))


def calls(bench):
    count = 2_000_000
    for threads in (1, 2):
        argv = bench.workload("calls", count, "-", threads)
        native, ours = bench.run(argv), bench.captured(argv)
        added = ours.seconds - native.seconds
        yield f"{threads} thread(s): added ns a call", added / count * 1e9, 80
        yield f"{threads} thread(s): bytes a call", ours.bytes / count, 16
        if bench.peer:
            peer = bench.under_peer(argv, "CallLogging").seconds - native.seconds
            yield f"{threads} thread(s): peer's added ns a call", peer / count * 1e9, None
            yield f"{threads} thread(s): added time / peer's", added / peer, 1 / 20


def tiny(bench):
    argv = bench.workload("tiny", 50_000)
    native, ours = bench.run(argv), bench.captured(argv, "--memory", "none")
    yield "native us a launch", native.seconds / 50_000 * 1e6, None
    yield "time / native", ours.seconds / native.seconds, None
    timed = bench.run(bench.workload("tiny", 50_000, "time"))
    yield "the app timing its own launches / native", timed.seconds / native.seconds, None
    yield "time / that app's", ours.seconds / timed.seconds, 1.1


def start(bench):
    argv = bench.workload("tiny", 1)
    native, ours = bench.run(argv), bench.captured(argv)
    yield "native ms for one launch", native.seconds * 1e3, None
    yield "added ms", (ours.seconds - native.seconds) * 1e3, None


def against_peer(bench, name, count, few, more, time_target, bytes_target=None):
    argv = bench.workload(name, count)
    native, ours = bench.run(argv), bench.captured(argv)
    added = (ours.seconds - native.seconds) / count
    yield "added ms a launch", added * 1e3, None
    yield "KiB a launch", ours.bytes / count / 1024, None
    if bench.peer:
        own, _ = further_launch(lambda n: bench.run(bench.workload(name, n)), few, more)
        seconds, size = further_launch(
            lambda n: bench.under_peer(bench.workload(name, n), "CaptureReplay"), few, more)
        yield "added time / peer's", added / (seconds - own), time_target
        yield "bytes / peer's", ours.bytes / count / size, bytes_target
    if name == "stencil":
        plain = bench.run(bench.workload(name, count, "store")).seconds - native.seconds
        yield "added time / plain copy, hash, compress, write", added * count / plain, 1.5


def small(bench):
    yield from against_peer(bench, "small", 5000, 20, 420, 1 / 10)


def lookup(bench):
    yield from against_peer(bench, "lookup", 100, 1, 6, 1 / 10, 1 / 50)


def stencil(bench):
    yield from against_peer(bench, "stencil", 24, 1, 6, 1 / 3)


def sparse(bench):
    _, size = further_launch(lambda n: bench.captured(bench.workload("sparse", n)), 1, 21)
    yield "bytes a further launch / buffer", size / (256 * MIB), 0.01


def kernel_times(bench):
    def median(run):
        return statistics.median(map(int, run.output.split()))
    argv = bench.workload("heavy", 60)
    native, ours = bench.run(argv), bench.captured(argv, "--memory", "none")
    yield "app's kernel time, --memory none / native", median(ours) / median(native), 1.02


def real_program(bench, argv):
    native, none = bench.run(argv), bench.captured(argv, "--memory", "none")
    yield "--memory none / native", none.seconds / native.seconds, None
    yield "full / native", bench.captured(argv).seconds / native.seconds, None
    if bench.peer:
        yield "peer's call log / native", \
            bench.under_peer(argv, "CallLogging").seconds / native.seconds, None
    return native, none


def clblast(bench):
    argv = ["clblast_test_xaxpy", "-q"]
    native, _ = yield from real_program(bench, argv)
    if bench.peer:
        yield "peer's CaptureReplay / native", \
            bench.under_peer(argv, "CaptureReplay").seconds / native.seconds, None


def clpeak(bench):
    """The peer's memory capture would write tens of GB here, so it is left out."""
    def gflops(run):
        figures = re.findall(rb"float\d* +: ([\d.]+)", run.output)
        return statistics.geometric_mean(map(float, figures))
    native, none = yield from real_program(bench, ["clpeak", "--compute-sp", "--use-event-timer"])
    yield "app's kernel time, --memory none / native", gflops(native) / gflops(none), 1.02
