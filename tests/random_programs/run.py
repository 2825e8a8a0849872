#!/usr/bin/env python3
"""Puts seeded random OpenCL programs through capture, replay and comparison.

In each memory mode a program's result must not change, every launch and read-back must match, and
two captures must be the same. With one change planted that alters the result, cldiff must not pass.
This needs a build and Python's standard library, and nothing else of the source tree but for
--runtime. Exit status: 0 if no seed failed, else 1.
"""
import argparse
import collections
import concurrent.futures
import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ALONE = "the program without capture"
KEPT = 3


class Seed:
    """All checks of one program. `faults` gets a (check, what happened) for each that fails."""

    def __init__(self, number, options, env, folder):
        self.number, self.options, self.env, self.folder = number, options, env, folder
        self.program = [options.build / "tests" / "apps" / "random_program", number]
        self.faults, self.status = [], 0
        self.counts = collections.Counter()

    def run(self, check, argv, allowed=(0,)):
        """What the command printed, or None after a fault."""
        with subprocess.Popen([str(arg) for arg in argv], cwd=self.folder, env=self.env, text=True,
                              errors="replace", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, start_new_session=True) as process:
            try:
                out, err = process.communicate(timeout=self.options.timeout)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                return self.faults.append((check, f"ran for over {self.options.timeout} s"))
        self.counts["commands"] += 1
        self.status = process.returncode
        if process.returncode in allowed and "unknown option" not in err:
            return out
        return self.faults.append((check, f"exit {process.returncode}: {(err + out)[:600]}"))

    def capture(self, name, mode, expected, *arguments):
        """Whether the capture was made. Without `expected`, returns what the program printed."""
        check = f"{mode}: capture"
        options = ["--keep-last", KEPT] if mode == "last" else ["--memory", mode]
        out = self.run(check, ["clcapture", "-o", name, *options, "--", *self.program, *arguments])
        if out and expected and out != expected:
            return self.faults.append((check, f"printed {out!r}, not {expected!r}"))
        return out

    def replay(self, check, *arguments):
        out = self.run(check, ["clreplay", "--json", *arguments], allowed=(0, 1, 2, 3))
        result, status = json.loads(out) if out else {}, self.status
        launches, transfers = result.get("launches", []), result.get("transfers", [])
        self.counts["launches replayed"] += len(launches)
        self.counts["read-backs checked"] += len(transfers)
        others = [item for item in launches + transfers if item["status"] != "match"]
        if others or status or not launches or ("--trace" in arguments and not transfers):
            self.faults.append((check, f"exit {status}: {json.dumps(others[:1] or result)[:600]}"))
        return launches

    def compare(self, mode, expected, same, planted):
        """A capture without bytes cannot tell junk from a result, so it may also give 2."""
        for options in ([], ["--results"]):
            check = " ".join([f"{mode}: cldiff", *options, expected])
            self.run(check + " same", ["cldiff", *options, expected, same],
                     allowed=(0, 2) if mode in ("none", "digests") else (0,))
            if planted:
                self.counts["planted comparisons"] += 1
                self.run(f"{check} planted", ["cldiff", *options, expected, planted],
                         allowed=(1, 2))

    def check_mode(self, mode, alone):
        first, second, planted = mode, f"{mode}2", f"{mode}-planted"
        if not (self.capture(first, mode, alone) and self.capture(second, mode, alone)):
            return
        changed = self.capture(planted, mode, None, "planted")
        if changed and changed.split()[0] == alone.split()[0]:
            self.faults.append((ALONE, "the planted change left its result as it was"))
        if mode == "last":
            self.run("last: verify", ["clinspect", "verify", first])
            self.replay("last: clreplay", first)
            self.run("last: cldiff planted", ["cldiff", first, planted], allowed=(1, 2))
            return
        self.compare(mode, first, second, changed and planted)
        if mode in ("none", "digests"):
            return
        listed = self.run(f"{mode}: launches", ["clinspect", "launches", first, "--json"]) or ""
        for check, options in (("clreplay", []), ("clreplay --trace", ["--trace"])):
            if len(self.replay(f"{mode}: {check}", first, *options)) != len(listed.splitlines()):
                self.faults.append((f"{mode}: {check}", "it passed over some launches"))
        if mode == "full":
            self.run("full: trim", ["clinspect", "trim", first, "--kernel", "*", "-o", "shared"])
            self.replay("full: clreplay of a trimmed copy", "shared")
        golden = f"{mode}-golden"
        self.run(f"{mode}: golden", ["clinspect", "trim", first, "--golden", "-o", golden])
        if self.status == 0:
            self.compare(mode, golden, second, changed and planted)

    def check(self):
        alone = self.run(ALONE, self.program)
        for mode in self.options.memory if alone else ():
            self.check_mode(mode, alone)
        return self


def environment(options, stack):
    env = dict(os.environ)
    if options.runtime:
        os.environ["CLC_BUILD_DIR"] = str(options.build)
        sys.path.insert(0, str(HERE.parent / "e2e"))
        import harness
        env = harness.Workspace(stack.callback, [options.runtime]).env
    if options.icd:
        env["OCL_ICD_VENDORS"] = str(options.icd.resolve())
    env["PATH"] = f"{options.build / 'bin'}{os.pathsep}{env.get('PATH', os.defpath)}"
    return env


def seed_range(text):
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=seed_range, help="N, or FIRST-LAST")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--build", type=lambda text: Path(text).resolve(),
                        default=str(HERE.parent.parent / "build"))
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--runtime", help="one of the tests' own, such as pocl or intel")
    where.add_argument("--icd", type=Path, help="a folder of .icd files (default: the system's)")
    parser.add_argument("--memory", type=lambda text: text.split(","), default="full,uploads,none",
                        help="modes of --memory, and 'last' for --keep-last")
    parser.add_argument("--timeout", type=int, default=120, help="seconds for each command")
    parser.add_argument("--keep", type=Path, help="copy each failing seed's captures to here")
    return parser.parse_args()


def check_seed(number, options, env):
    with tempfile.TemporaryDirectory(prefix="clc-random-") as folder:
        seed = Seed(number, options, env, folder).check()
        if seed.faults and options.keep:
            shutil.rmtree(options.keep / f"seed{number}", ignore_errors=True)
            shutil.copytree(folder, options.keep / f"seed{number}")
    return seed


def main():
    options = parse_options()
    again = ["--build", options.build, "--keep", "kept"]
    again += ["--runtime", options.runtime] if options.runtime else []
    again += ["--icd", options.icd] if options.icd else []
    counts, failing = collections.Counter(), collections.defaultdict(set)
    with contextlib.ExitStack() as stack:
        env = environment(options, stack)
        pool = stack.enter_context(concurrent.futures.ThreadPoolExecutor(options.jobs))
        for seed in pool.map(lambda number: check_seed(number, options, env), options.seeds):
            counts += seed.counts
            for check, what in seed.faults:
                failing[check].add(seed.number)
                print(f"seed {seed.number}: {check}: {' '.join(what.split())}")
            if seed.faults:
                print("  again:", shlex.join(map(str, [sys.argv[0], seed.number, *again])),
                      flush=True)
    for check, seeds in sorted(failing.items()):
        print(f"{len(seeds)} failed {check}: {' '.join(map(str, sorted(seeds)[:20]))}")
    totals = "".join(f", {count} {name}" for name, count in counts.items())
    print(f"{len(options.seeds)} seeds, {len(set().union(*failing.values()))} failing{totals}")
    return 1 if failing else 0


if __name__ == "__main__":
    sys.exit(main())
