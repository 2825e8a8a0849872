"""The launcher finishes the drain of a ring whose process has died."""
# labels: sanitize gpu
# gpu: alone
import os
import random
import signal
import struct
import subprocess
import time
from pathlib import Path

import format_reader
from cuda_case import FOLDER, CudaCase
from harness import main

APP = FOLDER / "cuda_death_app"
LAST, TROUBLED = 148, 150
KILLED = -signal.SIGKILL
DIGESTS = ("--memory", "digests")


def chunk_of(launch):
    return 0 if launch in (0, 1, 2, 20, 149) else launch % 3


def number_before(launch):
    return sum(chunk_of(earlier) == chunk_of(launch) for earlier in range(launch))


def memory_records(path):
    """Of each launch, without what differs between runs: ids and places in the pack."""
    def plain(value):
        if isinstance(value, dict):
            return {name: plain(item) for name, item in value.items() if name != "allocation"}
        if isinstance(value, list):
            return [plain(item) for item in value]
        return value[:2] if isinstance(value, tuple) else value

    records = format_reader.Stream(path / "process-0").records
    return {kind: sorted(plain(records.get(kind, [])), key=lambda record: record["id"])
            for kind in ("inputs", "digests", "outputs")}


class Deaths(CudaCase):
    def played(self, scene, *words, status=KILLED, options=()):
        self.runs = getattr(self, "runs", 0) + 1
        return self.capture(APP, scene, *words, name=f"run{self.runs}", status=status,
                            options=options)

    def number(self, path, launch, when, *options):
        self.command("clinspect", "dump", path, "--kernel", launch, "--arg", 0, f"--{when}",
                     "-o", "dump.bin", *options)
        return struct.unpack_from("f", (self.dir / "dump.bin").read_bytes())[0]

    def assert_saved(self, path, launch, *options):
        self.assertEqual([self.number(path, launch, when, *options) for when in ("pre", "post")],
                         [number_before(launch), number_before(launch) + 1])

    def test_every_way_to_die(self):
        for scene, status in (("killed", KILLED), ("aborts", -signal.SIGABRT), ("quits", 0),
                              ("replaced", 0), ("closes_all", 0), ("forks", 0)):
            with self.subTest(scene):
                self.assert_saved(self.played(scene, status=status).path, LAST)

    def test_the_records_are_those_that_the_app_would_have_written(self):
        for options in DIGESTS, ():
            paths = [self.played(scene, status=status, options=options).path
                     for scene, status in (("finishes", 0), ("killed", KILLED))]
            own, rescued = map(memory_records, paths)
            self.assertEqual(own, rescued)
            self.assertEqual(len(rescued["digests"]), LAST + 1 if options else 0)
            self.command("clinspect", "verify", paths[1])
        self.assertTrue(rescued["inputs"][LAST]["versions"][0]["unwritten"])
        self.assert_all_match(paths[1], count=LAST + 1)

    def test_without_the_launcher_they_are_lost(self):
        path = self.capture("env", "-u", "CLCAPTURE_LAUNCHER", APP, "killed", status=KILLED).path
        self.assert_saved(path, 11)
        self.assertIn("the app ended before", self.launches(path)[LAST]["reason"])

    def test_a_fault_that_nobody_noticed(self):
        path = self.played("faults", options=("--keep-last", 3)).path
        self.assertEqual([row["id"] for row in self.launches(path)], [148, 149, TROUBLED])
        self.assertEqual(self.number(path, TROUBLED, "pre"), number_before(TROUBLED))
        self.assert_all_match(path, "--kernel", 148, count=1)
        [(_, reason)] = self.outcomes(path, "--kernel", TROUBLED, status=3)
        self.assertIn("illegal", reason.lower())

    def test_a_hang(self):
        path = self.played("hangs").path
        self.assertRegex(self.command("clinspect", path).stdout, r"(In progress|Hang) +launch 150 ")
        self.assertEqual(self.number(path, TROUBLED, "pre"), number_before(TROUBLED))

    def test_children_that_die_before_the_app(self):
        path = self.capture("sh", "-c", '"$0" killed & "$0" quits; wait; "$0" aborts; true',
                            APP).path
        for process in range(3):
            self.assert_saved(path, LAST, "--process", process)

    def test_ranks_with_a_launcher_each(self):
        ranks = [self.start("clcapture", "-o", "job", APP, "killed",
                            env={"PMIX_NAMESPACE": "job", "PMIX_RANK": rank}) for rank in range(3)]
        for rank in ranks:
            rank.communicate()
        for process in range(3):
            self.assert_saved("job", LAST, "--process", process)

    def test_kills_at_any_moment(self):
        moments = random.Random(19)
        for seed in range(200 if os.environ.get("CLC_THOROUGH") else 9):
            options = ((), ("--keep-last", 5), DIGESTS)[seed % 3]
            result = self.played("any_moment", moments.randrange(100, 30000), options=options)
            with self.subTest(seed=seed, options=options):
                self.assertNotIn("warning", result.stderr)
                rows = self.launches(result.path)
                whole = [row["id"] for row in rows if "changed_memory" in row]
                self.assertEqual(whole, list(range(whole[0], whole[-1] + 1)))
                self.assertGreaterEqual(whole[-1] + 1, int(result.stdout))
                if options != DIGESTS:
                    self.assert_all_match(result.path, "--kernel", f"{whole[0]}-{whole[-1]}",
                                          count=len(whole))

    def test_stop_on_keeps_the_launches_that_it_could_not_check(self):
        path = self.played("killed", options=("--keep-last", 2, "--stop-on", "nan")).path
        self.assertIn("before --stop-on had checked", self.command("clinspect", path).stdout)
        self.assert_saved(path, 21)

    def test_max_size_holds(self):
        path = self.played("killed", options=("--max-size", "90K")).path
        self.assertIn("--max-size", self.launches(path)[LAST]["reason"])

    def test_a_ring_that_the_app_overwrote_is_left_alone(self):
        result = self.played("scribbles", status=0)
        self.assertIn("process 0 may lack its last launches", result.stderr)
        self.assert_saved(result.path, 11)

    def test_the_launcher_lets_go_of_rings_that_have_ended(self):
        with self.start("clcapture", "-o", "capture", "sh", "-c", '"$0" quits; "$0" many_contexts',
                        APP, stdin=subprocess.PIPE) as launcher:
            def rings():
                files = Path(f"/proc/{launcher.pid}/fd").iterdir()
                return [file for file in files if "clcapture-ring" in os.path.realpath(file)]

            self.assertEqual(launcher.stdout.readline(), "ready\n")
            time.sleep(0.2)
            deadline = time.monotonic() + 30
            while rings() and time.monotonic() < deadline:
                time.sleep(0.1)
            self.assertEqual(rings(), [])
            launcher.communicate("\n")


if __name__ == "__main__":
    main()
