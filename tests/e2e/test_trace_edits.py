"""--trace with changed launches, and its timed runs on the app's queues."""
# labels: sanitize
import array

import harness

PIPELINE = harness.app("replay/pipeline")
UPLOADS = ["--memory", "uploads"]


def statuses(results):
    return [result["status"] for result in results]


class Case(harness.TestCase):
    def trace(self, path, *options, **run_options):
        return self.json("clreplay", path, "--trace", *options, **run_options)

    def ints(self, name):
        return list(array.array("i", (self.dir / name).read_bytes()))


class Edits(Case):
    def test_each_kind_of_edit_reaches_the_last_read_back(self):
        path = self.capture(PIPELINE, "plain").path
        text = self.command("clinspect", "source", path, "--kernel", 0).stdout
        (self.dir / "k.cl").write_text(text.replace("* GAIN", "* 6"))
        for options, expected in ((["-D", "GAIN=4"], [2 * i for i in range(64)]),
                                  (["--source", "k.cl"], [3 * i for i in range(64)]),
                                  (["--set-arg", "add=8"], [i + 4 for i in range(64)]),
                                  (["--global", 3], [0, 1, 2] + [0] * 61)):
            with self.subTest(options[0]):
                dump = options[0].strip("-")
                result = self.trace(path, "--kernel", "first", *options, "--dump", dump,
                                    "--runs", 1, status=1)
                self.assertEqual(statuses(result["launches"]), ["differs", "differs", "match"])
                self.assertEqual([launch.get("inputs_differed") for launch in result["launches"]],
                                 [None, True, None])
                self.assertEqual(statuses(result["transfers"]), ["match", "differs"])
                self.assertEqual(result["trace"]["edits"], {"launches": 1})
                self.assertTrue(result["trace"]["profile"]["read_the_same"])
                self.assertEqual(self.ints(f"{dump}/launch1-arg0.bin"), expected)

    def test_a_change_may_fade_out_or_be_none(self):
        path = self.capture(PIPELINE, "plain").path
        result = self.trace(path, "--kernel", 0, "--set-arg", "add=1", status=1)
        self.assertEqual(statuses(result["transfers"]), ["match", "match"])
        text = self.command("clreplay", path, "--trace", "--kernel", 0, "--add-options=-w").stdout
        self.assertRegex(text, r"with 1 launch changed, the last read-back \(call \d+\): match")

    def test_a_changed_input_stays_and_is_no_difference(self):
        path = self.capture(PIPELINE, "plain").path
        result = self.trace(path, "--kernel", 0, "--set-arg", "in=10", "--runs", 1, status=1)
        self.assertEqual([[difference["name"] for difference in launch["differences"]]
                          for launch in result["launches"]], [["out"], ["out", "in"], ["out"]])
        self.assertEqual(statuses(result["transfers"]), ["differs", "differs"])
        self.assertTrue(result["trace"]["profile"]["read_the_same"])

    def test_recorded_bytes_do_not_replace_changed_ones(self):
        for scene, options, poked in (("looks", [], False), ("looks", UPLOADS, False),
                                      ("pokes", [], True), ("shared", [], True)):
            with self.subTest(scene=scene, options=options):
                name = scene + "".join(options)
                path = self.capture(PIPELINE, scene, name=name, options=options).path
                result = self.trace(path, "--kernel", 0, "-D", "GAIN=4000000", "--dump", name + "d",
                                    "--runs", 1, status=1)
                expected = [501 if poked and i == 1 else 2000000 * i for i in range(64)]
                self.assertEqual(self.ints(f"{name}d/launch1-arg0.bin"), expected)
                self.assertEqual(result["transfers"][-1]["status"], "differs")
                self.assertEqual("host_wrote_call" in result["trace"]["edits"], poked)
                self.assertEqual("host_read_call" in result["trace"]["edits"], scene != "pokes")
                self.assertTrue(result["trace"]["profile"]["read_the_same"])

    def test_setting_a_slice_keeps_what_changed_between_its_items(self):
        path = self.capture(PIPELINE, "slices").path
        self.trace(path, "--kernel", "first", "--set-arg", "in=10", "--dump", "d", status=1)
        self.assertEqual(self.ints("d/launch1-arg0.bin"), [20, 40] * 32)

    def test_a_changed_launch_with_no_saved_outputs_does_not_pass(self):
        path = self.capture(PIPELINE, "plain", options=[*UPLOADS, "--kernel", "1"]).path
        result = self.trace(path, "--kernel", 0, "--set-arg", "add=1", "--stop-at", 0, status=2)
        self.assertEqual(statuses(result["launches"]), ["unchecked"])

    def test_it_says_where_the_host_stands_between(self):
        path = self.capture(PIPELINE, "relays").path
        result = self.trace(path, "--kernel", 0, "-D", "GAIN=4", status=1)
        changed, last = result["transfers"]
        self.assertEqual(result["trace"]["edits"]["host_read_call"], changed["call"])
        self.assertIn(f"what changed in call {changed['call']}", last["reason"])
        run = self.command("clreplay", path, "--trace", "--kernel", 0, "-D", "GAIN=4", status=1)
        self.assertIn("later uploads and arguments are the recorded ones", run.stderr)

    def test_a_changed_input_that_the_host_may_have_replaced_does_not_pass(self):
        path = self.capture(PIPELINE, "pokes_input").path
        (self.dir / "in.bin").write_bytes(array.array("i", [0, 1 - 2**31, *range(2, 64)]))
        run = self.command("clreplay", path, "--trace", "--kernel", 0, "--set-arg", "in=@in.bin",
                           status=2)
        self.assertIn("may hide some of the change", run.stderr)

    def test_an_edit_that_cannot_run_ends_the_trace(self):
        path = self.capture(PIPELINE, "plain").path
        for options, reason in ((["-D", "GAIN=)"], "build"),
                                (["--local", 4096 * 4096], "work-group"),
                                (["--set-arg", "nope=1"], "nope")):
            with self.subTest(options[0]):
                result = self.trace(path, "--kernel", 0, *options, status=2)
                [launch] = result["launches"]
                self.assertIn(reason, launch["reason"])
                self.assertEqual(result["transfers"], [])
        run = self.command("clreplay", path, "--trace", "--kernel", 2, "--stop-at", 1, "--global",
                           1, status=2)
        self.assertIn("nothing was changed", run.stderr)


class Variables(Case):
    runtimes = ("intel",)

    def test_a_program_with_variables_is_changed_whole(self):
        path = self.capture(harness.app("hidden/globals")).path
        self.trace(path, "--add-options=-w")
        last = self.trace(path, "--kernel", "next", "--add-options=-w", status=2)["launches"][-1]
        self.assertIn("select all of that program's kernels", last["reason"])


class Queues(Case):
    def test_timed_runs_keep_every_kind_of_wait(self):
        for arguments in ([1], [2], [1, "callback"]):
            with self.subTest(arguments):
                path = self.capture(harness.app("replay/handovers"), *arguments,
                                    name="-".join(map(str, arguments))).path
                profile = self.trace(path, "--runs", 3)["trace"]["profile"]
                self.assertGreater(profile["queues"], 1)
                self.assertTrue(profile["read_the_same"])


class IntelQueues(Queues):
    runtimes = ("intel",)


class Timed(Case):
    def test_a_timed_run_that_reads_other_bytes_is_noticed(self):
        path = self.capture(harness.app("replay/scenes"), "unsteady").path
        run = self.command("clreplay", path, "--trace", "--runs", 1, status=1)
        self.assertIn("a timed run read back other bytes", run.stderr)


if __name__ == "__main__":
    harness.main()
