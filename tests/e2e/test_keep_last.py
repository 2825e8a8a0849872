"""--keep-last keeps the end of a run, in bounded space, whatever becomes of the app."""
# labels: sanitize thread
import json
import os
import random
import signal

from cuda_case import ON_GPU
from harness import TestCase, app, main

RUN = app("long/run")
MIB = 1 << 20


def size_of(path):
    return sum(file.stat().st_size for file in path.rglob("*") if file.is_file())


class KeepLast(TestCase):
    def keep(self, last, *words, name="capture", options=()):
        return self.capture(RUN, *words, name=name,
                            options=("--keep-last", last, "--binaries", "none", *options)).path

    def assert_holds(self, path, ids):
        self.assertEqual([row["id"] for row in self.launches(path)], list(ids))
        self.command("clinspect", "verify", path)
        self.assert_all_match(path, count=len(ids))

    def test_the_last_launches_replay_with_memory_that_was_stored_long_ago(self):
        for options in (), ("--device-diff",), ("--never-wait",), ("--ring",):
            with self.subTest(options):
                path = self.keep(5, 200, options=("--force", *options))
                self.assert_holds(path, range(195, 200))
                if ON_GPU or options == ("--ring",):
                    # A ring's thread stores up to 16 MiB at once, unless the app waits for each.
                    self.assertLess(size_of(path), 20 * MIB)
                    path = self.keep(5, 200, "talk", options=("--force", *options))
                self.assertLess(size_of(path), 4 * MIB)

    def test_objects_that_come_and_go_leave_nothing_behind(self):
        short, long = (self.keep(3, count, "churn", name=f"run{count}") for count in (50, 600))
        self.assert_holds(long, range(597, 600))
        records = [(path / "process-0" / "records.bin").stat().st_size for path in (short, long)]
        self.assertLess(records[1], records[0] * 1.1)
        self.assertEqual(self.json("clinspect", long)["processes"][0]["builds"], 1)

    def test_sources_go_with_their_programs(self):
        path = self.keep(3, 300, "write")
        self.assert_holds(path, range(297, 300))
        self.assertLess(size_of(path / "process-0" / "programs"), 2 * MIB)

    def test_threads_with_a_context_each(self):
        path = self.keep(8, 100, "threads", "churn")
        self.assert_holds(path, range(292, 300))

    def test_calls_without_end_push_out_calls_and_no_launch(self):
        path = self.keep(2, 500, "poll")
        self.assert_holds(path, [498, 499])
        calls = self.json("clinspect", path)["processes"][0]["calls"]
        self.assertTrue(10_000 < calls < 300_000, calls)
        self.command("clinspect", "stats", path)

    def test_only_launches_that_are_saved_count(self):
        path = self.keep(2, 100, options=("--kernel", "10-14"))
        self.assertEqual([row["id"] for row in self.replay(path)], [13, 14])
        path = self.keep(2, 100, name="light", options=("--memory", "none"))
        self.assertEqual([row["id"] for row in self.launches(path)], [98, 99])

    def test_a_kill_at_any_moment_leaves_the_last_launches(self):
        chance = random.Random(1)
        for number in range(3):
            path = self.dir / f"killed{number}"
            with self.start("clcapture", "-o", path, "--keep-last", 4, "--binaries", "none",
                            RUN, 0, "talk") as process:
                for _ in range(chance.randrange(40, 100)):
                    process.stdout.readline()
                self.assertTrue(self.launches(path))
                os.killpg(process.pid, signal.SIGKILL)
                seen = int(("0 " + process.stdout.read()).split()[-1])
            ids = [row["id"] for row in self.launches(path)]
            self.assertGreaterEqual(ids[-1], seen)
            self.assertIn(len(ids), (4, 5))
            self.command("clinspect", "verify", path, status=(0, 1))
            self.assert_all_match(path, "--kernel", f"{ids[0]}-{ids[2]}", count=3)
            self.assertLess(size_of(path), 4 * MIB)

    def test_a_short_run_is_whole(self):
        path = self.keep(10, 3)
        self.assertIsNone(self.json("clinspect", path)["processes"][0]["kept"])
        self.command("cldiff", path, self.capture(RUN, 3, name="whole").path)


class Commands(TestCase):
    @classmethod
    def setUpClass(cls):
        place = cls.shared_workspace()
        options = ("--binaries", "none")
        cls.whole = place.capture(RUN, 20, name="whole", options=options).path
        cls.cut, cls.again, cls.longer, cls.other = (
            place.capture(RUN, *words, name=name, options=(*options, "--keep-last", 5)).path
            for name, words in (("cut", [20]), ("again", [20]), ("longer", [22]),
                                ("other", [20, "churn"])))

    def test_the_summary_says_what_is_left(self):
        self.assertRegex(self.command("clinspect", self.cut).stdout, "Kept +launches 15 to 19")
        kept = self.json("clinspect", self.cut)["processes"][0]["kept"]
        self.assertEqual(kept["first_launch"], 15)
        names = [call["function"] for call in self.calls(self.cut)]
        self.assertEqual(names[:4], ["clSetKernelArg"] * 3 + ["clEnqueueNDRangeKernel"])

    def test_a_comparison_passes_only_for_launches_that_were_asked_for_and_are_there(self):
        for pair in ((self.cut, self.again), (self.cut, self.whole), (self.whole, self.cut)):
            for options in (), ("--kernel", "advance"), ("--kernel", "14-19"), ("--kernel", "15-"):
                self.command("cldiff", *pair, *options, status=2)
            self.command("cldiff", *pair, "--results", status=2)
            self.assertEqual(self.json("cldiff", *pair, "--kernel", "15-19")["compared"], 5)
        self.command("cldiff", self.cut, self.longer, "--kernel", "15-18", status=2)
        first = self.json("cldiff", self.cut, self.other, status=1)["first_difference"]
        self.assertEqual((first["id"], first["culprit"]), (15, False))

    def test_what_needs_the_whole_run_says_so(self):
        for argv in (("clreplay", self.cut, "--trace"), ("clreplay", self.cut, "--kernel", 3),
                     ("clinspect", "trim", self.cut, "--golden", "-o", "golden")):
            self.assertIn("--keep-last", self.command(*argv, status=2).stderr)

    def test_a_trimmed_copy_is_no_whole_run_either(self):
        self.command("clinspect", "trim", self.cut, "-o", "copy")
        self.assert_all_match(self.dir / "copy", count=5)
        self.assertEqual(self.json("cldiff", "copy", self.whole)["compared"], 5)

    def test_reports_and_exports(self):
        path = self.capture(app("profile/markers"), options=("--keep-last", 1)).path
        for kind in "html", "perfetto", "csv":
            self.command("clinspect", "export", path, "--format", kind, "-o", f"out.{kind}")
        events = json.loads((self.dir / "out.perfetto").read_text())["traceEvents"]
        length_us = self.json("clinspect", path)["processes"][0]["duration_ns"] / 1000
        times = [event["ts"] for event in events if event["ph"] != "M"]
        self.assertLessEqual(max(times) - min(times), length_us + 1)

    def test_bad_options_are_refused_before_the_app_starts(self):
        for options in (("--keep-last", "0"), ("--keep-last", "1.5"), ("--stop-on", "zero"),
                        ("--keep-last", "5", "--memory", "uploads"),
                        ("--stop-on", "nan", "--memory", "none")):
            result = self.command("clcapture", *options, "echo", "ran", status=125)
            self.assertEqual(result.stdout, "")
            self.assertIn(options[0], result.stderr)


if __name__ == "__main__":
    main()
