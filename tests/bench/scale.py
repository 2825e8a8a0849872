"""How cost grows with a capture's size. Each function is one round, as in overhead.py."""
import json
import statistics

from runs import MIB


def growth(bench):
    """The CPU time that ten times the job takes, over that of the job, each less that of none."""
    def capture(name, count):
        return bench.captured(bench.workload(name, count)).cpu

    def stats(name, count):
        bench.captured(bench.workload(name, count), keep="first")
        return bench.run([bench.tool("clinspect"), "stats", bench.kept("first")]).cpu

    def replay(name, count):
        bench.captured(bench.workload(name, count), "--memory", "uploads", keep="first")
        return bench.run([bench.tool("clreplay"), "-q", bench.kept("first")]).cpu

    for cost, name, count in ((capture, "threads", 30), (capture, "svm", 2000),
                              (capture, "queues", 500), (stats, "threads", 30),
                              (replay, "buffers", 3000)):
        least, once, tenfold = (cost(name, size) for size in (1, count, 10 * count))
        label = f"{cost.__name__}, {10 * count} {name}"
        yield f"{label}: CPU seconds", tenfold, None
        yield f"{label} / {count}", (tenfold - least) / max(once - least, 1e-3), 15


def memory(bench):
    for name, count in (("small", 10_000), ("small", 100_000), ("gated", 1000), ("gated", 10_000)):
        argv = bench.workload(name, count)
        added = bench.captured(argv).rss - bench.run(argv).rss
        yield f"added MiB, {count} {name} launches", added / MIB, 256
    argv = bench.workload("gated", 100_000, "-", 0)
    native = bench.run(argv).rss
    floor = bench.run(bench.workload("gated", 100_000, "floor", 0)).rss
    yield "added MiB, 100000 gated launches on 256 bytes", \
        (bench.captured(argv).rss - native) / MIB, 256
    yield "  by the driver's events alone", (floor - native) / MIB, None


def opening(bench):
    seconds = []
    for count in (1000, 1_000_000):
        last = str(count - 1)
        bench.captured(bench.workload("tiny", count), "--kernel", last, keep="first")
        replay = [bench.tool("clreplay"), bench.kept("first"), "--kernel", last]
        seconds.append(statistics.median(bench.run(replay).seconds for _ in range(5)))
    yield "replaying the last of 1,000,000 / of 1,000", seconds[1] / seconds[0], 2


def streaming(bench):
    for count in (10_000, 100_000):
        for name in ("first", "second"):
            bench.captured(bench.workload("tiny", count), keep=name)
        first = bench.kept("first")
        commands = [[bench.tool("clinspect"), *words, first]
                    for words in ([], ["calls"], ["launches"], ["stats"], ["verify"])]
        largest = max(bench.run(argv).rss for argv in commands)
        yield f"clinspect MiB, {count} launches", largest / MIB, 256
        cldiff = bench.run([bench.tool("cldiff"), first, bench.kept("second")])
        yield f"cldiff MiB, {count} launches", cldiff.rss / MIB, 256


def tracing(bench):
    """Where a value came from, beside one reading of every chunk."""
    for count in (10_000, 100_000):
        bench.captured([str(bench.build / "tests/bench/poisoned"), str(count)], keep="first")
        inspect, first = bench.tool("clinspect"), bench.kept("first")
        verify = bench.run([inspect, "verify", first]).cpu
        history = ["history", "--kernel", str(count - 1), "--arg", "in"]
        for name, words in (("nans", ["nans"]), ("history", history),
                            ("history --index", [*history, "--index", "5"])):
            run = bench.run([inspect, *words, first, "--json"], statuses=(0, 1))
            if name == "nans" and json.loads(run.output)["first"]["id"] != count // 2:
                raise AssertionError(run.output)
            yield f"{name}, {count} launches: CPU seconds", run.cpu, None
            yield f"{name}, {count} launches: of verify's", run.cpu / verify, None
            yield f"{name}, {count} launches: MiB", run.rss / MIB, 256


def profile(bench):
    for mib in (1, 10):
        argv = bench.workload("heavy", 40 // mib + 5, "-", mib)
        bench.captured(argv, "--kernel", "3", keep="first")
        in_app = statistics.median(map(int, bench.run(argv).output.split()))
        replay = bench.run([bench.tool("clreplay"), bench.kept("first"), "--profile", "--json"])
        median = json.loads(replay.output)["launches"][0]["profile"]["median_ns"]
        again = statistics.median(map(int, bench.run(argv).output.split()))
        yield f"size {mib}: distance of a second native run", abs(again / in_app - 1), None
        yield f"size {mib}: kernel ms in the app", in_app / 1e6, None
        yield f"size {mib}: distance of --profile from that", abs(median / in_app - 1), 0.05


def queues(bench):
    """A timed trace beside its app, whose queues overlap. Each first run is a warm-up."""
    def in_app(count):
        return statistics.median(map(int, bench.run([program, count, "6"]).output.split()[1:]))

    program = str(bench.build / "tests/bench/overlap")
    bench.captured([program, "4", "1"], "--memory", "uploads", keep="first")
    overlapped = in_app("4")
    replay = bench.run([bench.tool("clreplay"), bench.kept("first"), "--trace", "--profile",
                        "--json"])
    timed = json.loads(replay.output)["trace"]["profile"]
    if not timed["read_the_same"]:
        raise AssertionError(replay.output)
    yield "device ms in the app, on 4 queues", overlapped / 1e6, None
    yield "the app on 1 queue / on 4", in_app("1") / overlapped, None
    yield "--trace --profile / the app", timed["median_ns"] / overlapped, 1.2
