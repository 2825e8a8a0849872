"""The main job, on the example solver: capture, look, replay one launch, and compare two runs."""
# labels: sanitize
import shutil

import numpy
import yaml

import harness

SIZE = 32
KERNEL = harness.ROOT / "examples/solver/jacobi.cl"


def plate_after(steps):
    plate = numpy.zeros((SIZE, SIZE), numpy.float32)
    plate[0] = 100
    for _ in range(steps):
        around = plate[1:-1, :-2] + plate[1:-1, 2:] + plate[:-2, 1:-1] + plate[2:, 1:-1]
        plate[1:-1, 1:-1] = around / 4
    return plate.tobytes()


class Solver(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        """The app, its kernel and its directory are gone, and the capture has moved."""
        space = cls.shared_workspace()
        home = space.dir / "home"
        home.mkdir()
        shutil.copy(harness.example("solver"), home)
        shutil.copy(KERNEL, home)
        cls.output = space.command("clcapture", "./solver", "--size", SIZE, "--kernel", "jacobi.cl",
                                   cwd=home).stdout
        cls.path = (home / "capture").rename(space.dir / "run1")
        shutil.rmtree(home)

    def solve(self, *arguments, options=()):
        return self.capture(harness.example("solver"), "--size", SIZE, *arguments,
                            options=options).path

    def test_the_app_prints_what_it_prints_alone(self):
        alone = self.command(harness.example("solver"), "--size", SIZE)
        self.assertEqual(self.output, alone.stdout)

    def test_summary_and_launches(self):
        summary = self.json("clinspect", self.path)
        self.assertTrue(summary["complete"])
        self.assertEqual(summary["processes"][0]["launches"], 100)
        self.assertEqual(summary["processes"][0]["calls"], len(self.calls(self.path)))
        launch = self.launches(self.path)[42]
        self.assertEqual((launch["id"], launch["kernel"], launch["global"], launch["local"]),
                         (42, "jacobi", [SIZE, SIZE], None))
        self.assertGreater(launch["duration_ns"], 0)
        self.command("clinspect", "verify", self.path)

    def test_saved_source_and_memory(self):
        source = self.command("clinspect", "source", self.path, "--kernel", 42).stdout
        self.assertEqual(source, KERNEL.read_text())
        self.assertEqual(self.dump(self.path, 42, "current", "pre"), plate_after(42))
        self.assertEqual(self.dump(self.path, 42, "next", "post"), plate_after(43))

    def test_every_launch_matches(self):
        self.assert_all_match(self.path, count=100)

    def test_one_launch_is_checked_then_timed(self):
        [launch] = self.assert_all_match(self.path, "--kernel", 42, "--profile", "--runs", 5,
                                         "--dump", "dump")
        profile = launch["profile"]
        self.assertEqual((launch["id"], profile["runs"]), (42, 5))
        self.assertTrue(0 < profile["min_ns"] <= profile["median_ns"] <= profile["max_ns"])
        self.assertEqual(profile["recorded_ns"], self.launches(self.path)[42]["duration_ns"])
        self.assertEqual((self.dir / "dump/launch42-arg1.bin").read_bytes(), plate_after(43))

    def test_a_wrong_input_differs(self):
        for steps, status, verdict in ((42, 0, "match"), (41, 1, "differs")):
            (self.dir / "plate.bin").write_bytes(plate_after(steps))
            [launch] = self.replay(self.path, "--kernel", 42, "--set-arg", "current=@plate.bin",
                                   status=status)
            self.assertEqual(launch["status"], verdict)

    def test_a_wrong_kernel_differs(self):
        (self.dir / "wrong.cl").write_text(KERNEL.read_text().replace("0.25f", "0.2499f"))
        [launch] = self.replay(self.path, "--kernel", 42, "--source", "wrong.cl", status=1)
        self.assertEqual(launch["status"], "differs")

    def test_two_equal_runs_are_the_same(self):
        result = self.json("cldiff", self.path, self.solve())
        self.assertEqual((result["same"], result["compared"]), (True, 100))

    def test_a_changed_run_differs_first_where_it_was_changed(self):
        result = self.json("cldiff", self.path, self.solve("--disturb", 42), status=1)
        first = result["first_difference"]
        self.assertEqual((first["id"], first["arg"], first["index"], first["count"]),
                         (42, 1, (SIZE // 2 - 1) * SIZE + SIZE // 2, 4))  # the four neighbours

    def test_memory_of_chosen_launches(self):
        path = self.solve(options=("--kernel", "7,jacobi#42"))
        self.assertEqual([launch["id"] for launch in self.assert_all_match(path)], [7, 42])
        self.assertEqual(len(self.launches(path)), 100)

    def test_no_memory(self):
        path = self.solve(options=("--memory", "none"))
        self.assertEqual([launch["replayable"] for launch in self.launches(path)], [False] * 100)
        self.assertIn("--memory", self.command("clreplay", path, status=2).stderr)

    def assert_all_refuse(self, path, *patterns, options=()):
        for command in (("clinspect", "launches"), ("clreplay",), ("cldiff", self.path)):
            result = self.command(*command, path, *options, status=2)
            self.assertEqual(result.stdout, "")
            for pattern in patterns:
                self.assertRegex(result.stderr, pattern)

    def test_a_missing_path(self):
        self.assert_all_refuse("nowhere", "nowhere", "not exist|[Nn]o such", "clcapture")

    def test_a_directory_that_is_no_capture(self):
        (self.dir / "photos").mkdir()
        self.assert_all_refuse("photos", "photos", "not a capture", "clcapture")

    def test_a_newer_format(self):
        manifest = shutil.copytree(self.path, self.dir / "future") / "manifest.yaml"
        content = yaml.safe_load(manifest.read_text())
        self.assertIn("format_version", content)
        manifest.write_text(yaml.safe_dump({**content, "format_version": 9999}))
        self.assert_all_refuse("future", "9999", "newer|[Uu]p(grade|date)")

    def test_a_selection_that_matches_nothing(self):
        self.assert_all_refuse(self.path, "jacoby", "jacobi|clinspect",
                               options=("--kernel", "jacoby"))

    def test_a_machine_with_no_platform(self):
        self.use_runtime()
        message = self.command("clreplay", self.path, status=2).stderr
        self.assertRegex(message, "no OpenCL platform")
        self.assertRegex(message, "[Ii]nstall")
        self.command("cldiff", self.path, self.path)
        self.command("clinspect", self.path)

    def test_an_app_that_never_called_opencl(self):
        self.assertIn("OpenCL", self.capture(harness.example("solver"), "--help").stderr)


if __name__ == "__main__":
    harness.main()
