"""clinspect's summary, launches, source and verify."""
# labels: sanitize
import json
import re
import shlex
import shutil

import harness
import synthetic


class RealRun(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.path = cls.shared_workspace().capture(harness.app("basic"), 5, name="my run").path

    def test_summary_counts_what_the_listings_hold(self):
        summary = self.json("clinspect", self.path)
        process, = summary["processes"]
        self.assertTrue(summary["complete"])
        self.assertEqual((process["launches"], process["saved_launches"]), (5, 5))
        self.assertEqual(process["calls"], len(self.calls(self.path)))
        launches = self.launches(self.path)
        kernel, = summary["kernels"]
        self.assertEqual(kernel["total_ns"], sum(launch["duration_ns"] for launch in launches))
        self.assertEqual(launches[kernel["look_at"]["id"]]["duration_ns"], kernel["max_ns"])

    def test_the_suggested_commands_run(self):
        suggestions = self.command("clinspect", self.path).stdout.split("Try next\n")[1]
        self.assertIn("clreplay", suggestions)
        for line in suggestions.splitlines():
            self.command(*shlex.split(line, comments=True))

    def test_launches(self):
        expected = {"process": 0, "id": 3, "kernel": "scale_add", "global": [64], "local": [1],
                    "replayable": True}
        launch, = self.launches(self.path, "--kernel", "scale_add#3")
        self.assertEqual({key: launch[key] for key in expected}, expected)

    def test_source_is_the_apps_text(self):
        text = self.command("clinspect", "source", self.path, "--kernel", "scale_add").stdout
        self.assertIn("kernel void scale_add", text)
        source = self.json("clinspect", "source", self.path, "--kernel", 2)
        self.assertEqual(source["source"], text)
        self.assertEqual((self.path / source["file"]).read_text(), text)

    def test_verify_names_whichever_file_is_damaged(self):
        self.assertTrue(self.json("clinspect", "verify", self.path)["ok"])
        files = [file for file in self.path.glob("*/**/*") if file.is_file()]
        self.assertGreaterEqual(len(files), 4)
        for file in files:
            for place in 0, 0.5, 0.999:
                with self.subTest(file=file.name, place=place):
                    copy = self.dir / "copy"
                    shutil.rmtree(copy, ignore_errors=True)
                    shutil.copytree(self.path, copy)
                    data = bytearray(file.read_bytes())
                    data[int(len(data) * place)] ^= 0x40
                    (copy / file.relative_to(self.path)).write_bytes(data)
                    result = self.command("clinspect", "verify", copy, "--json", status=2)
                    self.assertFalse(json.loads(result.stdout)["ok"])
                    self.assertIn(file.name, result.stderr)


class Selection(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.path = synthetic.write(self, 14, processes=2)

    def ids(self, *options):
        return [(row["process"], row["id"]) for row in self.launches(self.path, *options)]

    def error(self, *argv):
        return self.command("clinspect", *argv, self.path, status=2).stderr

    def test_conditions_combine(self):
        self.assertEqual(self.ids("--kernel", "3,13-"), [(0, 3), (0, 13), (1, 3), (1, 13)])
        self.assertEqual(self.ids("--process", 1, "--range", "pl*"), [(1, 5), (1, 11)])
        self.assertEqual(self.ids("--process=0", "--distinct"), [(0, i) for i in range(6)])

    def test_shards_hold_every_launch_once(self):
        shards = [self.ids("--shard", f"{part}/5") for part in range(1, 6)]
        self.assertEqual(sorted(sum(shards, [])), self.ids())
        self.assertEqual([len(shard) for shard in shards], [6, 6, 6, 5, 5])

    def test_an_empty_selection_says_what_would_fit(self):
        self.assertIn("Did you mean 'plain'?", self.error("launches", "--kernel", "plian#1"))
        self.assertIn("from 0 to 13", self.error("launches", "--kernel", "99"))
        self.assertIn("Did you mean 'plain'?", self.error("stats", "--range", "plan"))
        self.assertIn("--process 1  pid 101", self.error("launches", "--process", "2"))
        self.assertIn("--process 1 --kernel 3", self.error("source", "--kernel", "3"))

    def test_a_binary_has_no_source_and_both_commands_say_how_to_get_it(self):
        self.assertIn("PYOPENCL_NO_CACHE", self.error("source", "--kernel=5", "--process=0"))
        self.assertIn("PYOPENCL_NO_CACHE", self.command("clinspect", self.path).stdout)

    def test_show_demangles_the_kernel(self):
        show = "clinspect", "show", self.path, "--process=0", "--kernel=4"
        self.assertIn(f": {synthetic.NAMES[4]}#0\n", self.command(*show).stdout)
        shown = self.json(*show, "--short-names")
        self.assertEqual((shown["kernel"], shown["name"]), (synthetic.MANGLED, "gemm"))

    def test_no_control_character_reaches_the_terminal(self):
        for command in [], ["launches"], ["stats"]:
            text = self.command("clinspect", *command, self.path).stdout
            self.assertIn("a\\nnewline \\x1b[31m", text)
            self.assertNotIn("\033", text)


class Programs(harness.TestCase):
    def test_show_has_the_options_of_each_linked_program(self):
        show = "clinspect", "show", self.capture(harness.app("programs/link")).path, "--kernel=0"
        self.assertEqual([(part["origin"], part["options"])
                          for part in self.json(*show)["build"]["linked"]],
                         [("source", ""), ("link", "-create-library"), ("source", "-DDIGIT=2"),
                          ("source", "-D DIGIT=3")])
        self.assertEqual(re.findall("  Options +(.*)", self.command(*show).stdout),
                         ["none", "none", "-create-library", "-DDIGIT=2", "-D DIGIT=3"])

    def test_each_header_is_listed_once(self):
        path = self.capture(harness.app("programs/includes")).path
        notes = self.command("clinspect", "source", path, "--kernel=0").stderr
        shown = self.command("clinspect", "show", path, "--kernel=0").stdout
        # Two files have the name here.h, and outer.h and term.h are reached twice.
        for text in notes, shown:
            self.assertEqual([text.count(name) for name in ("here.h", "outer.h", "term.h")],
                             [2, 1, 1], text)

    def test_the_summary_has_the_first_error_of_a_failed_build(self):
        path = self.capture(harness.app("programs/builds")).path
        build = self.json("clinspect", path)["processes"][0]["first_failed_build"]
        call, = self.calls(path, "--failed")
        self.assertEqual(build["call"], call["id"])
        self.assertRegex(build["error"], "^error: .*expected expression$")
        self.assertIn(build["error"], build["log"].splitlines())
        self.assertIn(f"1 build, in call {call['id']}; --json has its whole log\n"
                      f"            {build['error']}\n", self.command("clinspect", path).stdout)


class UnusualRuns(harness.TestCase):
    def test_what_was_in_progress_when_the_app_died(self):
        path = synthetic.write(self, 6, died=True)
        summary = self.json("clinspect", path)
        self.assertFalse(summary["complete"])
        self.assertEqual(summary["processes"][0]["in_progress"], {
            "launches": [{"id": 5, "kernel": "plain", "last_id": 5, "replayable": False}],
            "calls": [{"id": 6, "function": "clFinish", "thread": 7}]})
        text = self.command("clinspect", path).stdout
        for words in "SIGSEGV", "launch 5 (plain) had not finished", "--kernel 5":
            self.assertIn(words, text)
        self.assertIsNone(self.launches(path)[5]["duration_ns"])
        self.command("clinspect", "verify", path)

    def test_an_app_that_never_called_opencl(self):
        path = synthetic.write(self, 0, processes=0)
        self.assertIn("never called OpenCL", self.command("clinspect", path).stdout)
        self.assertEqual(self.json("clinspect", path)["processes"], [])
        self.assertIn("never called", self.command("clinspect", "stats", path, status=2).stderr)


if __name__ == "__main__":
    harness.main()
