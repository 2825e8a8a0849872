"""clreplay's own options, statuses and exit codes."""
import json
import struct
import xml.etree.ElementTree as xml

import harness

SCENES = harness.app("replay/scenes")


def statuses(launches):
    return [launch["status"] for launch in launches]


def ramp(first):
    return struct.pack("<64i", *range(first, first + 64))


class Replay(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        shared = cls.shared_workspace()
        cls.acts = shared.capture(SCENES, "acts", 5, name="acts").path
        cls.unsteady = shared.capture(SCENES, "unsteady", name="unsteady").path

    def test_text_lists_each_launch_and_the_totals(self):
        out = self.command("clreplay", self.acts).stdout
        self.assertIn("launch 4 act: match\n5 launches: 5 match\n", out)
        self.assertEqual(self.command("clreplay", self.acts, "-q").stdout, "5 launches: 5 match\n")

    def test_a_difference_names_the_argument_and_spoils_no_other_launch(self):
        launches = self.replay(self.unsteady, status=1)
        self.assertEqual(statuses(launches), ["differs", "match", "match"])
        [difference] = launches[0]["differences"]
        self.assertEqual((difference["arg"], difference["type"]), (0, "int"))

    def test_a_difference_without_a_change_gets_a_hint(self):
        self.assertIn("--check", self.command("clreplay", self.unsteady, status=1).stderr)
        edited = self.command("clreplay", self.acts, "--set-arg", "number=100", status=1)
        self.assertEqual(edited.stderr, "")

    def test_a_crash_costs_one_launch(self):
        launches = self.replay(self.acts, "--set-arg", "crash=2", status=3)
        self.assertEqual(statuses(launches), ["match", "failed", "match", "match", "match"])
        self.assertRegex(launches[1]["reason"], "crashed with signal 11 .* running the kernel")

    def test_a_hang_costs_one_launch(self):
        launches = self.replay(self.acts, "--kernel", "0-1", "--set-arg", "hang=1",
                               "--timeout", "2", status=3)
        self.assertEqual(statuses(launches), ["failed", "match"])
        self.assertIn("timed out after 2 s", launches[0]["reason"])

    def test_in_process_crashes_where_a_debugger_sees_it(self):
        self.assert_all_match(self.acts, "--in-process", count=5)
        self.command("clreplay", self.acts, "--in-process", "--set-arg", "crash=1", status=-11)

    def test_nothing_compared_is_never_success(self):
        path = self.capture(SCENES, "speak", name="speaks").path
        for options in ((), ("--in-process",)):
            result = self.command("clreplay", path, "--json", *options)
            self.assertIn("speaking 7", result.stderr)
            self.assertNotIn("speaking", result.stdout)
        path = self.capture(SCENES, "mute").path
        self.assertIn("nothing was compared", self.command("clreplay", path, status=2).stderr)
        self.assertEqual(statuses(self.replay(path, status=2)), ["unchecked"])
        self.assertEqual(statuses(self.replay(path, "--allow-empty")), ["unchecked"])
        (self.dir / "rules.yaml").write_text("rules:\n  - {kernel: act, ignore: true}\n")
        launches = self.replay(self.acts, "--rules", "rules.yaml", status=2)
        self.assertEqual(set(statuses(launches)), {"unchecked"})

    def test_default_selection_is_what_was_saved(self):
        path = self.capture(SCENES, "acts", options=["--kernel", "1"]).path
        self.assertEqual([launch["id"] for launch in self.replay(path)], [1])
        self.assertIn("passed over 2 launches", self.command("clreplay", path).stderr)
        [launch] = self.replay(path, "--kernel", "0", status=2)
        self.assertEqual(launch["status"], "failed")
        self.assertIn("not saved", launch["reason"])

    def test_a_launch_that_could_not_be_saved_fails_the_default_selection(self):
        native = harness.app("arguments/native")
        launches = self.replay(self.capture(native).path, status=2)
        refused = [launch for launch in launches if launch["status"] != "match"]
        self.assertIn("native kernel", refused[0]["reason"])
        saved = [launch["id"] for launch in launches if launch not in refused]
        self.assert_all_match(self.capture(native, name="b", options=["--kernel", saved[0]]).path)

    def test_dump_holds_what_the_replay_computed(self):
        self.replay(self.acts, "--kernel", "1", "--set-arg", "number=100", "--dump", "d", status=1)
        self.assertEqual([file.name for file in (self.dir / "d").iterdir()], ["launch1-arg0.bin"])
        self.assertEqual((self.dir / "d" / "launch1-arg0.bin").read_bytes(), ramp(101))

    def test_shards_cover_the_selection_once(self):
        parts = [[launch["id"] for launch in self.replay(self.acts, "--shard", f"{i}/2")]
                 for i in (1, 2)]
        self.assertEqual(parts, [[0, 2, 4], [1, 3]])
        devices = ("--device", "0:0") * 2
        for command in (["clreplay"], ["clreplay", *devices], ["clreplay", "--tune"],
                        ["clinspect", "launches"], ["clinspect", "trim", "-o", "part"]):
            result = self.command(*command, self.acts, "--shard", "6/6", status=2)
            self.assertIn("shard is empty", result.stderr)
        self.assertFalse((self.dir / "part").exists())
        for options in ((), devices):
            self.assertEqual(self.replay(self.acts, "--shard=6/6", "--allow-empty", *options), [])
        self.command("clreplay", self.acts, "--shard", "6/6", "--allow-empty", "--kernel", 9,
                     status=2)

    def test_a_mistyped_name_in_a_list_fails_or_gets_a_warning(self):
        for status, *command in ([2, "clreplay"], [2, "cldiff", self.acts],
                                 [0, "clinspect", "launches"], [0, "clinspect", "stats"],
                                 [2, "clinspect", "trim", "-o", "part"],
                                 [2, "clinspect", "export", "--format", "csv", "-o", "tables"]):
            result = self.command(*command, self.acts, "--kernel", "1, acts", status=status)
            self.assertIn("no launch matches 'acts'. Did you mean 'act'", result.stderr)
        self.assertEqual(self.command("clreplay", self.acts, "--kernel", "1,act#2").stderr, "")

    def test_junit_has_a_case_for_each_launch(self):
        self.command("clreplay", self.unsteady, "--junit", "out.xml", status=1)
        cases = list(xml.parse(self.dir / "out.xml").iter("testcase"))
        self.assertEqual([case.find("failure") is not None for case in cases], [True, False, False])
        self.assertIn("argument 0", cases[0].find("failure").get("message"))

    def test_saved_replay_can_be_diffed_and_replayed(self):
        self.replay(self.acts, "-o", "same")
        self.command("cldiff", self.acts, "same")
        self.replay(self.acts, "-o", "other", "--set-arg", "number=3", "--set-arg", "crash=9",
                    status=1)
        self.command("clinspect", "verify", "other")
        self.assertEqual(self.dump(self.dir / "other", 0, 0), ramp(3))
        self.assertEqual(self.json("cldiff", self.acts, "other", status=1)
                         ["first_difference"]["id"], 0)
        self.assert_all_match(self.dir / "other", count=5)
        self.assertIn("not empty", self.command("clreplay", self.acts, "-o", "same",
                                                status=2).stderr)

    def test_saved_replay_survives_a_crash(self):
        self.replay(self.acts, "-o", "part", "--set-arg", "crash=2", status=3)
        self.assertEqual([row["id"] for row in self.launches(self.dir / "part")], [0, 2, 3, 4])
        for pair in ((self.acts, "part"), ("part", self.acts)):
            report = self.json("cldiff", *pair, status=2)
            self.assertEqual((report["same"], report["compared"]), (False, 4))
            self.assertIn("launch 1 failed: crashed", report["error"])

    def test_max_slowdown(self):
        self.assert_all_match(self.acts, "--max-slowdown", "1000000")
        recorded = min(self.launches(self.acts), key=lambda row: row["duration_ns"])
        spin = recorded["duration_ns"] + 100000  # 64 work-items cannot do that in twice the time
        [launch] = self.replay(self.acts, "--kernel", recorded["id"], "--set-arg", f"spin={spin}",
                               "--max-slowdown", "10%", status=1)
        self.assertEqual((launch["status"], launch["slower"]), ("match", True))

    def test_includes_come_from_the_capture_and_leave_nothing_behind(self):
        path = self.capture(harness.app("programs/includes")).path
        for name in ("here.h", "computed.h", "first/outer.h", "second/computed.h"):
            (self.dir / name).write_text("#error this is not the recorded file\n")
        temporary = self.dir / "temporary files"
        temporary.mkdir()
        self.assert_all_match(path, count=2, env={"TMPDIR": temporary})
        self.assertEqual(list(temporary.iterdir()), [])

    def test_devices(self):
        self.use_runtime("pocl", "intel")
        devices = self.json("clreplay", "--list-devices")["devices"]
        [pocl] = [device for device in devices if device["platform"].startswith("Portable")]
        [intel] = [device for device in devices if device is not pocl]
        for options, device in (((), pocl), (("--device", pocl["id"]), pocl),
                                (("--device", "intel", "-o", "elsewhere"), intel)):
            [launch] = self.assert_all_match(self.acts, "--kernel", 0, *options)
            self.assertEqual(launch["device"], device["name"])
        self.assertIn(intel["name"], self.command("clinspect", "elsewhere").stdout)

    def test_errors_name_the_cause_and_print_no_results(self):
        for arguments, message in (
                ((), "name the capture"),
                ((self.acts, "--kernel", "99"), "99"),
                ((self.acts, "--device", "abacus"), "no device matches 'abacus'; choose one of"),
                ((self.acts, "--stop-at", "1"), "--trace"),
                ((self.acts, "--trace", "--cold"), "cannot be used with --cold"),
                ((self.acts, "--tune", "--junit", "out.xml"), "cannot go with --tune"),
                ((self.acts, *("--device", "0:0") * 2, "--dump", "d"), "run once for each"),
                ((self.acts, "--in-process", "--timeout", "1"), "cannot be used"),
                ((self.acts, "--dump", "no/such/folder"), "no/such/folder")):
            with self.subTest(arguments):
                result = self.command("clreplay", *arguments, "--json", status=2)
                self.assertIn(message, result.stderr)
                report = json.loads(result.stdout)
                self.assertEqual((report["launches"], message in report["error"]), ([], True))
        self.use_runtime()
        for arguments in ((self.acts,), ("--list-devices",), (self.acts, "--trace")):
            self.assertIn("no OpenCL platform",
                          self.command("clreplay", *arguments, status=2).stderr)


if __name__ == "__main__":
    harness.main()
