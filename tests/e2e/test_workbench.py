"""clreplay as a workbench: measuring, editing, checking and tuning a launch."""
# labels: long
import csv
import json
import os
import pty
import re
import shlex
import statistics

import numpy

import harness
import scripted
from test_shell import read_terminal

SCALE, PROBE = 1, 2


class Workbench(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        shared = cls.shared_workspace()
        cls.path = shared.capture(harness.app("workbench/plain")).path
        cls.source = shared.command("clinspect", "source", cls.path, "--kernel", SCALE).stdout

    def one(self, launch, *options, status=0):
        [result] = self.replay(self.path, "--kernel", launch, *options, status=status)
        return result

    def text(self, launch, *options, status=0):
        result = self.command("clreplay", self.path, "--kernel", launch, *options, status=status)
        return result.stdout + result.stderr

    def write(self, name, text):
        (self.dir / name).write_bytes(text.encode())
        return name


class Measure(Workbench):
    def test_profile_summarises_its_runs(self):
        result = self.one(SCALE, "--profile", "--runs", 21)
        profile, times = result["profile"], result["profile"]["times_ns"]
        self.assertEqual((result["status"], profile["runs"], len(times)), ("match", 21, 21))
        self.assertEqual([profile["min_ns"], profile["median_ns"], profile["max_ns"]],
                         [min(times), statistics.median(times), max(times)])
        self.assertEqual(profile["interval_ns"], [sorted(times)[5], sorted(times)[15]])
        self.assertEqual(profile["recorded_ns"], self.launches(self.path)[SCALE]["duration_ns"])
        self.assertEqual((profile["bytes"], profile["writable_bytes"]), (512, 256))
        self.assertIsNone(profile["bytes_per_second"])
        self.assertEqual(profile["local"], [2])

    def test_a_terminal_gets_a_histogram(self):
        ours, theirs = pty.openpty()
        self.command("clreplay", self.path, "--kernel", SCALE, "--runs", 12, stdout=theirs)
        os.close(theirs)
        self.addCleanup(os.close, ours)
        self.assertIn("#" * 40, read_terminal(ours))
        self.assertNotIn("#", self.text(SCALE, "--runs", 12))

    def test_many_launches_get_a_table_by_kernel(self):
        report = self.json("clreplay", self.path, "--profile", "--budget", "10ms")
        totals = {row["kernel"]: row for row in report["kernels"]}
        self.assertEqual((totals["scale"]["launches"], totals["probe"]["launches"]), (2, 1))
        self.assertEqual(totals["probe"]["total_ns"],
                         report["launches"][PROBE]["profile"]["median_ns"])
        self.assertRegex(self.text("0-", "--runs", 1), r"\nscale +2 ")

    def test_cold_runs_leave_the_result_alone(self):
        result = self.one(SCALE, "--cold", "--runs", 1, "--check")
        self.assertEqual((result["profile"]["cold"], result["findings"]), (True, []))

    def test_a_counter_has_values_or_is_absent(self):
        listed = self.json("clreplay", "--list-counters")["counters"]
        self.assertEqual({row["kind"] for row in listed},
                         {"hardware", "software", "derived", "gpu"})
        counters = self.one(SCALE, "--counters", "all", "--runs", 3,
                            "--csv", "tables")["profile"]["counters"]
        for row in listed:
            counter = counters[row["name"]]
            if not row["available"]:
                self.assertEqual(counter, {"median": None, "absent": row["reason"]})
            elif row["name"] in ("task-clock", "cycles", "instructions"):
                # Each of the kernel's 256,000 rounds takes at least this much of any of them.
                self.assertEqual([value > 20000 for value in counter["values"]], [True] * 3)
        with open(self.dir / "tables" / "counter_collection.csv") as file:
            rows = list(csv.DictReader(file))
        self.assertEqual([(row["Counter_Name"], row["Kernel_Name"], row["Grid_Size"])
                          for row in rows],
                         [(name, "scale", "64") for name, counter in counters.items()
                          if counter["median"] is not None])
        self.assertIn("no counter 'speed'", self.text(SCALE, "--counters", "speed", status=2))

    def test_each_device_gets_a_row(self):
        self.use_runtime("pocl", "intel")
        options = ("--device", "Portable", "--device", "Intel(R) OpenCL", "--runs", 2)
        first, second = self.replay(self.path, "--kernel", SCALE, *options)
        self.assertNotEqual(first["device"], second["device"])
        self.assertEqual([(row["status"], row["profile"]["runs"]) for row in (first, second)],
                         [("match", 2)] * 2)
        rows = self.text(SCALE, *options, "--set-arg", "n=1", status=1).splitlines()
        self.assertEqual(len([row for row in rows if "differs" in row]), 2)


class Edit(Workbench):
    def test_an_unchanged_source_is_no_faster(self):
        saved = "\ufeff" + self.source.rstrip().replace("\n", "\r\n") + "\0"
        result = self.one(SCALE, "--source", self.write("k.cl", saved), "--runs", 200,
                          "-o", "edited")
        kept = self.command("clinspect", "source", "edited", "--kernel", SCALE).stdout
        self.assertTrue(kept.endswith("}"), kept[-9:])
        self.assertEqual(result["status"], "match")
        self.assertEqual(result["profile"]["original"]["runs"], 200)
        self.assertFalse(result["profile"]["speedup"]["significant"], result["profile"]["speedup"])

    def test_a_define_replaces_the_one_in_the_source(self):
        result = self.one(SCALE, "-D", "ROUNDS=400000", "--runs", 20)
        self.assertEqual(result["status"], "match")
        self.assertLess(result["profile"]["speedup"]["median"], 1)
        self.assertEqual(self.one(SCALE, "-D", "FAULT=1", status=1)["status"], "differs")

    def test_a_macro_that_the_source_lacks_is_an_error(self):
        space = self.write("space.yaml", "defines: {ROUNDS: 1, ROUND: 1}\nconstraints: 0\n")
        # Both runs end before they would compile anything new.
        for options in (("-D", "ROUNDS=1", "-D", "ROUND", "--local", "0"), ("--tune", space)):
            self.assertEqual(re.findall(r"never uses the macro (\w+)",
                                        self.text(SCALE, *options, status=2)), ["ROUND"])

    def test_headers_beside_the_source_win_however_they_are_included(self):
        path = self.capture(harness.app("programs/includes")).path
        (self.dir / "edit").mkdir()
        self.write("edit/k.cl", self.command("clinspect", "source", path, "--kernel", 0).stdout)
        self.write("edit/absolute.h", "#define ABSOLUTE 400001\r\n")
        self.write("edit/inner.h", '#include "here.h"\n#define INNER 310\n')
        self.replay(path, "--kernel", 0, "--source", "edit/k.cl", "--dump", "out", status=1)
        self.assertEqual(list(numpy.fromfile(self.dir / "out/launch0-arg0.bin", "i4")), [654332])

    def test_added_options_keep_the_recorded_ones(self):
        path = self.capture(harness.app("programs/includes")).path
        source = "kernel void answer(global int *out) {\n#ifdef ROOT\n*out = ADDED;\n#endif\n}"
        [launch] = self.replay(path, "--kernel", 0, "--source", self.write("k.cl", source),
                               "--add-options", "-DADDED=654321")
        self.assertEqual(launch["status"], "match")

    def test_a_compile_error_names_the_file_and_line(self):
        broken = self.write("my kernel.cl", self.source.replace("waste++", "wastes++"))
        self.assertIn("my kernel.cl:9:", self.text(SCALE, "--source", broken, status=2))

    def test_a_changed_signature_is_an_error(self):
        changed = self.write("k.cl", self.source.replace("float factor", "float factor, int more"))
        self.assertIn("signature changed", self.text(SCALE, "--source", changed, status=2))

    def test_arguments_and_ranges_reach_the_kernel(self):
        numbers = numpy.arange(64, dtype=">f4").reshape(8, 8).T
        numpy.save(self.dir / "in.npy", numbers)
        self.one(SCALE, "--set-arg", "in=@in.npy", "--set-arg", "0=1", "--set-arg", "factor=2",
                 "--global", 32, "--dump", "out", status=1)
        out = numpy.fromfile(self.dir / "out" / "launch1-arg0.bin", "f4")
        self.assertEqual(list(out), list(1 + 2 * numbers.flatten()[:32]) + [1] * 32)

    def test_errors_say_what_would_fit(self):
        numpy.save(self.dir / "short.npy", numpy.zeros(63, "f4"))
        numpy.save(self.dir / "ints.npy", numpy.zeros(64, "i4"))
        for option, value, message in [
            ("--set-arg", "size=1", "factor"),
            ("--set-arg", "n=3000000000", "2147483647"),
            ("--set-arg", "in=@short.npy", "holds 63 of float32, and the argument takes 64 of"),
            ("--set-arg", "in=@ints.npy", "holds 64 of int32"),
            ("--set-arg", "in=ints.npy", "write @ints.npy"),
            ("--local", "7", "may be 1, 2, 4, 8, 16, 32, 64"),
            ("--local", "2,2", "1 dimension"),
        ]:
            with self.subTest(value):
                self.assertIn(message, self.text(SCALE, option, value, status=2))

    def test_watch_runs_after_each_save(self):
        value = self.dir / "n.bin"
        value.write_bytes(numpy.int32(64).tobytes())
        statuses = []
        with self.start("timeout", harness.TIMEOUT, "clreplay", self.path, "--kernel", SCALE,
                        "--set-arg", "n=@n.bin", "--watch", "--json") as watcher:
            try:
                for saved in (b"?", numpy.int32(1).tobytes(), b""):
                    statuses.append(json.loads(watcher.stdout.readline())["launches"][0]["status"])
                    (self.dir / "new").write_bytes(saved)
                    (self.dir / "new").rename(value)
            finally:
                watcher.terminate()
        self.assertEqual(statuses, ["match", "failed", "differs"])


class Check(Workbench):
    def test_a_clean_kernel_gives_no_finding(self):
        self.assertEqual([row["findings"] for row in self.replay(self.path, "--check")], [[]] * 3)

    def test_each_fault_is_found(self):
        faults = [("out-of-bounds", "out", 264), ("out-of-bounds", "out", -4),
                  ("read-only", "in", 22), ("nan", "out", 20), ("inf", "out", 20),
                  ("unstable", "out", 20), ("out-of-bounds", "part", 258)]
        for fault, expected in enumerate(faults, 1):
            with self.subTest(expected):
                result = self.one(PROBE, "--check", "--set-arg", f"fault={fault}",
                                  "--runs", 200, status=1)
                self.assertEqual([(found["kind"], found["name"], found["offset"])
                                  for found in result["findings"]], [expected])

    def test_a_finding_fails_a_launch_that_matches(self):
        text = self.text(PROBE, "--check", "--set-arg", "fault=1", "--junit", "out.xml", status=1)
        self.assertIn("probe: match", text)
        self.assertIn("past the end of argument 0 (out), first at offset 264 (element 66)", text)
        self.assertIn('<failure message="out-of-bounds', (self.dir / "out.xml").read_text())

    def test_quiet_lists_only_launches_with_findings(self):
        self.assertEqual(self.command("clreplay", self.path, "--check", "-q").stdout,
                         "3 launches: 3 match\n")
        text = self.text(PROBE, "--check", "-q", "--set-arg", "fault=1", status=1)
        self.assertIn("past the end", text)
        self.assertTrue(text.endswith("1 launch: 1 match; 1 with findings\n"), text)

    def test_a_nan_that_came_in_is_no_finding(self):
        result = self.one(PROBE, "--check", "--set-arg", "in=nan", status=1)
        self.assertEqual((result["status"], result["findings"]), ("differs", []))


class Tune(Workbench):
    def test_only_a_right_candidate_wins(self):
        space = self.write("space.yaml", "defines: {FAULT: [0, 1, 2, 4]}\nlocal: [2]\n")
        rules = self.write("rules.yaml", "- ulp: 0\n")
        options = ("--tune", space, "--resume", "results", "--runs", 8, "--rules", rules)
        first = self.one(SCALE, *options, "--budget", "1ms", status=(0, 1))["tune"]
        self.assertEqual((first["candidates"], first["tried"]), (4, 1))
        tune = self.one(SCALE, *options, "--budget", 600)["tune"]
        self.assertEqual((tune["tried"], tune["resumed"]), (4, 1))
        self.assertEqual({row["options"].split()[1]: row["status"] for row in tune["results"]},
                         {"FAULT=0": "measured", "FAULT=1": "wrong", "FAULT=2": "crashed",
                          "FAULT=4": "build-failed"})
        self.assertEqual(tune["winner"]["options"], "-D FAULT=0 --local 2")
        self.assertEqual(tune["winner"]["original"]["runs"], 8)
        again = self.json(*shlex.split(tune["winner"]["command"]), "--runs", 1)
        self.assertEqual(again["launches"][0]["status"], "match")
        saved = (self.dir / "results").read_text().splitlines()
        self.write("results", "\ufeff" + "\r\n".join(line.rstrip() for line in saved))
        self.assertEqual(self.one(SCALE, *options)["tune"]["resumed"], 4)
        self.assertIn("another launch", self.text(0, *options, status=2))
        self.write(rules, "- rtol: 9\n")
        self.assertIn("or tolerance", self.text(SCALE, *options, status=2))

    def test_skipping_work_does_not_win_where_the_results_were_there_already(self):
        path = self.capture(harness.app("workbench/plain"), "twice").path
        space = self.write("space.yaml", "parameters: {G: [64, 2]}\nglobal: [G]\nlocal: [2]\n")
        repeat = (path, "--kernel", PROBE + 1)
        [launch] = self.replay(*repeat, "--tune", space, "--runs", 1, "--budget", 600)
        self.assertEqual([row["options"] for row in launch["tune"]["results"]
                          if row["status"] == "wrong"], ["--global 2 --local 2"])
        self.assertIn("from junk", self.replay(*repeat, "--global", 2, status=1)[0]["reason"])

    def test_a_candidate_that_hangs_is_reported(self):
        space = self.write("space.yaml", "defines: {FAULT: 3}\nlocal: [2]\n")
        tune = self.one(SCALE, "--tune", space, "--timeout", 1, "--runs", 1, status=1)["tune"]
        self.assertEqual((tune["results"][0]["status"], tune["winner"]), ("timed-out", None))

    def test_work_group_sizes_bring_their_local_memory(self):
        self.use_runtime("intel")
        tune = self.one(PROBE, "--tune", "--runs", 1, "--budget", 600)["tune"]
        self.assertEqual({row["options"] for row in tune["results"] if "median_ns" in row},
                         {"--local 1", "--local 2"} |
                         {f"--local {size} --set-arg 3={8 * size}" for size in (4, 8, 16, 32, 64)})


class Junk(scripted.TestCase):
    def test_skipping_the_part_that_has_settled_does_not_win(self):
        """The launch changes only out[0] and never writes out[4]. Junk in `index` crashes it."""
        source = "kernel void gather(global int *out, global int *index)" \
                 "{ out[get_global_id(0)] = index[index[get_global_id(0)]]; }"
        path = self.record("a", "buffer out out.bin; buffer index index.bin;"
                           "launch gather 4 out index", source=source,
                           out=numpy.int32([9, 1, 2, 3, 7]), index=numpy.int32([3, 2, 1, 0]))
        (self.dir / "space.yaml").write_text("Parameters: {G: [4, 1]}\nGLOBAL: [G]\nlocal: [1]\n")
        [launch] = self.replay(path, "--tune", "space.yaml", "--runs", 1, "--budget", 600)
        winner, loser = launch["tune"]["results"]
        self.assertEqual((winner["options"], winner["status"], loser["status"]),
                         ("--global 4 --local 1", "measured", "wrong"))
        self.assertIn("from junk there, they differ; argument 0 differs in 3 of 5", loser["reason"])


class Speed(scripted.TestCase):
    """The result settles long before 200 steps, so more steps only take longer."""

    def setUp(self):
        super().setUp()
        self.record("a", "buffer x x.bin; buffer f x.bin; launch advance 1 x f 200",
                    x=scripted.floats(1))

    def tune(self, steps, *options):
        (self.dir / "space.yaml").write_text(
            f"parameters: {{S: {steps}}}\narguments: {{steps: S}}\nlocal: [1]\n")
        return self.command("clreplay", "a", "--tune", "space.yaml", "--budget", 600, "--resume",
                            "results", *options).stdout

    def test_a_slow_candidate_is_dropped_and_a_slow_winner_is_called_so(self):
        self.assertRegex(self.tune([3_000_000], "--runs", 20), r"(?s)x, slower .*so keep that")
        self.tune([200], "--runs", 20)
        tune = json.loads(self.tune([200, 4_000_000], "--json"))["launches"][0]["tune"]
        self.assertEqual([(row["options"].split("=")[1], row["status"]) for row in tune["results"]],
                         [("200", "measured"), ("4000000", "dropped")])
        self.assertEqual(tune["winner"]["options"], tune["results"][0]["options"])

    def test_timing_ends_when_it_is_stable_or_at_a_limit(self):
        [launch] = self.replay("a", "--profile", "--budget", 600)
        self.assertTrue(launch["profile"]["stable"] or launch["profile"]["runs"] == 2000)
        [launch] = self.replay("a", "--profile", "--budget", "1ms", "--set-arg", "steps=5000000")
        self.assertEqual((launch["profile"]["runs"], launch["profile"]["stable"]), (1, False))


class Gemm(harness.TestCase):
    def test_the_example_space_fits_clblast(self):
        path = self.capture(harness.example("gemm"), 48).path
        space = harness.ROOT / "examples" / "gemm" / "space.yaml"
        [launch] = self.replay(path, "--tune", space, "--budget", "1ms", "--runs", 1,
                               "--timeout", harness.TIMEOUT)
        self.assertRegex(launch["kernel"], "^XgemmDirect")
        self.assertRegex(launch["tune"]["winner"]["options"], r"^-D WGD=.* --global .* --local ")
        self.assertGreater(launch["tune"]["candidates"], 100)


if __name__ == "__main__":
    harness.main()
