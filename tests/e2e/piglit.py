#!/usr/bin/python3
"""Runs piglit's OpenCL tests with and without capture, replays what they launch, and counts.

Exits with 0 if no test changed its result, 99% of the launches match, and none differs without a
reason. `tests/install.sh piglit` unpacks the tests.
"""
import argparse
import collections
import concurrent.futures
import contextlib
import json
import re
import sys
import zlib

import harness

PIGLIT = harness.ROOT / ".deps" / "piglit"
TIMEOUT = 120

# `native` and `captured` are pairs of exit status and piglit's own result lines.
Outcome = collections.namedtuple("Outcome", "name native captured launches")


def find_tests():
    """Maps each test's name to its command, shuffled so that a part of a run is a fair sample."""
    tester = PIGLIT / "bin" / "cl-program-tester"
    if not tester.exists():
        raise FileNotFoundError(f"{tester} is missing: run tests/install.sh piglit")
    tests = {path.name: [path] for path in (PIGLIT / "bin").iterdir() if path != tester}
    del tests["cl-interop-egl_khr_cl_event2"]  # needs a display
    for folder in (PIGLIT / "tests/cl/program", PIGLIT / "generated_tests/cl"):
        for path in folder.rglob("*"):
            if path.suffix in (".cl", ".program_test") and "[config]" in path.read_text("latin1"):
                tests[str(path.relative_to(folder))] = [tester, path]
    return dict(sorted(tests.items(), key=lambda test: zlib.crc32(test[0].encode())))


def verdict(space, *command):
    try:
        result = space.command(*command, status=None, timeout=TIMEOUT)
    except AssertionError:
        return "timeout", []
    return result.returncode, re.findall(r"^PIGLIT: (.*)", result.stdout, re.MULTILINE)


def replay(space):
    """The verdict on every launch in the capture. One that the replay leaves out has failed."""
    listed = space.command("clinspect", "launches", "capture", "--json", status=None).stdout
    if not listed:
        return []
    result = space.command("clreplay", "capture", "--kernel", "0-", "--json", status=None)
    launches = json.loads(result.stdout)["launches"] if result.stdout else []
    missing = {"status": "left out", "reason": result.stderr.strip()}
    return launches + [missing] * (len(listed.splitlines()) - len(launches))


def run_test(name, command, runtime):
    with contextlib.ExitStack() as cleanup:
        space = harness.Workspace(cleanup.callback, [runtime])
        libraries = [str(PIGLIT / "lib"), space.env.get("LD_LIBRARY_PATH")]
        space.env["LD_LIBRARY_PATH"] = ":".join(filter(None, libraries))
        space.env["PIGLIT_SOURCE_DIR"] = PIGLIT
        space.env["POCL_CACHE_DIR"] = space.dir / "cache"  # all of them would take gigabytes
        native = verdict(space, *command)
        captured = verdict(space, "clcapture", "-q", "--", *command)
        return Outcome(name, native, captured, replay(space))


def describe(outcome):
    """Prints whatever is wrong or does not match."""
    if outcome.native != outcome.captured:
        print(f"{outcome.name}: changed from {outcome.native} to {outcome.captured}", flush=True)
    others = collections.Counter((launch["status"], launch.get("reason", ""))
                                 for launch in outcome.launches if launch["status"] != "match")
    for (status, reason), count in others.items():
        print(f"{outcome.name}: {count} {status}: {reason}", flush=True)


def figures(outcomes):
    launches = [launch for outcome in outcomes for launch in outcome.launches]
    return {
        "tests": len(outcomes),
        "passed": sum('{"result": "pass" }' in outcome.native[1] for outcome in outcomes),
        "changed": sum(outcome.native != outcome.captured for outcome in outcomes),
        "launches": len(launches),
        "match": sum(launch["status"] == "match" for launch in launches),
        "unexplained": sum(launch["status"] != "match" and not launch.get("reason")
                           for launch in launches),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only tests whose names match it")
    parser.add_argument("--runtime", choices=sorted(harness.DRIVERS), default="pocl")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    tests = {name: command for name, command in find_tests().items()
             if re.search(options.pattern, name)}
    outcomes = []
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        for outcome in pool.map(lambda name: run_test(name, tests[name], options.runtime), tests):
            describe(outcome)
            outcomes.append(outcome)
            if len(outcomes) % 10 == 0:
                print(f"of {len(tests)}, so far:", json.dumps(figures(outcomes)), file=sys.stderr)
    totals = figures(outcomes)
    print(json.dumps(totals))
    enough = totals["match"] >= 0.99 * totals["launches"] > 0
    return 0 if enough and not totals["changed"] and not totals["unexplained"] else 1


if __name__ == "__main__":
    sys.exit(main())
