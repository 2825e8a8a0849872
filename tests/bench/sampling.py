#!/usr/bin/python3
"""What sampling at 200 Hz costs, and how it attributes a known 70/30 split, for both methods.

usage: tests/bench/sampling.py [ROUNDS]

Each round runs the same fixed work plainly and under each method, from start to exit of the whole
command. The targets: at most 1.03 times as long, and a split that is right within 5 points.
"""
import statistics
import sys
import time
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
import harness  # noqa: E402
import profiling  # noqa: E402

BUSY = harness.app("profile/busy")
MILLISECONDS = 4000
METHODS = {"perf events": [], "timers": [harness.app("profile/no_perf")]}
CAPTURE = ["clcapture", "-q", "--force", "-o", "capture", "--sample", 200, "--"]


def seconds(space, *argv):
    start = time.perf_counter()
    space.command(*argv)
    return time.perf_counter() - start


def measure(space, rounds):
    work = [BUSY, "fixed", MILLISECONDS]
    ratios = {method: [] for method in METHODS}
    for _ in range(rounds):
        plain = seconds(space, *work)
        for method, wrapper in METHODS.items():
            ratios[method].append(seconds(space, *wrapper, *CAPTURE, *work) / plain)

    met = True
    for method, wrapper in METHODS.items():
        space.command(*wrapper, *CAPTURE, BUSY, "split", 2000)
        if f"with {method}" not in space.command("clinspect", "capture").stdout:
            print(f"{method}: not available here")
            met = False
            continue
        stacks = profiling.folded(space, "capture")
        large, small = (profiling.weight(stacks, name) for name in ("seventy", "thirty"))
        share, ratio = 100 * large / (large + small), statistics.median(ratios[method])
        print(f"{method}: {ratio:.3f} times as long ({min(ratios[method]):.3f} to "
              f"{max(ratios[method]):.3f} in {rounds} rounds); 70/30 seen as "
              f"{share:.1f}/{100 - share:.1f}")
        met = met and ratio <= 1.03 and abs(share - 70) <= 5
    return met


if __name__ == "__main__":
    with ExitStack() as cleanup:
        workspace = harness.Workspace(cleanup.callback, ())
        sys.exit(0 if measure(workspace, int(sys.argv[1]) if sys.argv[1:] else 5) else 1)
