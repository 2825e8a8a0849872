"""Runs a program natively, under clcapture or under the peer, and reports ratios."""
import collections
import contextlib
import os
import pathlib
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

Run = collections.namedtuple("Run", "seconds bytes rss output cpu")
MIB = 1 << 20


def size_of(path):
    return sum(file.stat().st_size for file in pathlib.Path(path).rglob("*") if file.is_file())


def take_turns(count, commands):
    """Starts them all, and gives each a line in turn, which it answers with a number. Returns the
    numbers of each turn by name, after one turn to warm up."""
    def ask(child):
        child.stdin.write(b"\n")
        return float(child.stdout.readline() or sys.exit(f"{child.args} failed"))
    with contextlib.ExitStack() as stack:
        children = {name: stack.enter_context(subprocess.Popen(argv, 0, stdin=subprocess.PIPE,
                                                               stdout=subprocess.PIPE))
                    for name, argv in commands.items()}
        return [{name: ask(child) for name, child in children.items()}
                for _ in range(count + 1)][1:]


class Bench:
    def __init__(self, options):
        self.build = pathlib.Path(options.build).resolve()
        self.peer = options.peer and os.path.abspath(options.peer)
        self.loader = options.loader
        self.rounds = [True] if options.short else [False] + [True] * options.rounds
        self.scratch = pathlib.Path(tempfile.mkdtemp(prefix="clc-bench-"))

    def close(self):
        shutil.rmtree(self.scratch)

    def tool(self, name):
        return str(self.build / "bin" / name)

    def workload(self, *arguments):
        return [str(self.build / "tests/bench/workload"), *map(str, arguments)]

    def run(self, argv, env=None, keep=None, statuses=(0,)):
        """Times a command until it has ended. What it wrote is deleted unless `keep` names it."""
        folder = self.scratch / (keep or "run")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            child = subprocess.Popen(argv, cwd=folder, env={**os.environ, **(env or {})},
                                     stdout=output, stderr=errors)
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
            child.returncode = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -1
            if child.returncode not in statuses:
                errors.seek(0)
                sys.exit(f"{argv} failed:\n{errors.read().decode(errors='replace')}")
            output.seek(0)
            result = Run(seconds, size_of(folder), usage.ru_maxrss * 1024, output.read(MIB),
                         usage.ru_utime + usage.ru_stime)
        if not keep:
            shutil.rmtree(folder)
        return result

    def captured(self, argv, *options, keep=None):
        return self.run([self.tool("clcapture"), "-q", *options, "--", *argv], keep=keep)

    def kept(self, name):
        return str(self.scratch / name / "capture")

    def under_peer(self, argv, control):
        return self.run(argv, {"LD_PRELOAD": self.peer, "CLI_OpenCLFileName": self.loader,
                               "CLI_DumpDir": str(self.scratch / "run"), "CLI_LogToFile": "1",
                               f"CLI_{control}": "1"})

    def repeat(self, one_round):
        """Prints the median and range of each figure that `one_round` yields, after a warm-up."""
        figures = collections.defaultdict(list)
        for counts in self.rounds:
            for label, value, target in one_round():
                if counts:
                    figures[label, target].append(value)
        for (label, target), values in figures.items():
            median = statistics.median(values)
            verdict = "" if target is None else \
                f"  target {target:.3g}: {'holds' if median <= target else 'MISSED'}"
            print(f"  {label:<52} {median:9.4g}  ({min(values):.4g} to {max(values):.4g}){verdict}",
                  flush=True)
