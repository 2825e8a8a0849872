"""Level Zero, through the real loader and its tracing layer, on the driver in tests/level_zero."""
# labels: sanitize
import re
from pathlib import Path

import format_reader
import harness
import profiling

FOLDER = harness.BUILD / "tests" / "level_zero"
APP = FOLDER / "level_zero_app"
DRIVER = {"ZE_ENABLE_ALT_DRIVERS": FOLDER / "liblevel_zero_driver.so"}
GROUPS = list(range(1, 71)) + [100, 200, 100, 200]


class Recorded(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        space = cls.shared_workspace()
        cls.captured = space.capture(APP, env=DRIVER)
        cls.path = cls.captured.path
        cls.recorded = space.calls(cls.path)

    def first(self, function):
        return next(call for call in self.recorded if call["function"] == function)

    def test_the_app_runs_as_it_does_alone(self):
        self.assertEqual(self.captured.stdout, self.command(APP, env=DRIVER).stdout)
        self.command("clinspect", "verify", self.path)

    def test_keep_last_drops_the_objects_that_are_gone(self):
        path = self.capture(APP, env={**DRIVER, "CHURN": 3000}, options=("--keep-last", 2)).path
        self.assertEqual([row["id"] for row in self.launches(path)], [3072, 3073])
        stream = format_reader.Stream(path / "process-0")
        self.assertLess(sum(map(len, stream.pack.values())), 4 << 20)
        self.assertEqual([len(stream.records[kind]) for kind in ("build", "kernel", "queue")],
                         [1, 1, 1])
        self.command("clinspect", "verify", path)

    def test_calls_have_the_apps_arguments_and_not_ours(self):
        self.assertEqual([call["function"] for call in self.recorded[:3]],
                         ["zeInit", "zeDriverGet", "zeDeviceGet"])
        self.assertEqual(self.first("zeInit")["args"], {"flags": "ZE_INIT_FLAG_GPU_ONLY"})
        self.assertEqual(self.first("zeDeviceGet")["args"]["phDevices"],
                         [self.first("zeModuleCreate")["args"]["hDevice"]])
        self.assertEqual(self.first("zeModuleBuildLogGetString")["args"]["pBuildLog"],
                         "all is well")
        self.assertEqual(self.first("zeKernelCreate")["args"]["desc"]["pKernelName"], "stencil")
        pools = [call["args"]["desc"]["flags"] for call in self.recorded
                 if call["function"] == "zeEventPoolCreate"]
        self.assertEqual(pools, ["ZE_EVENT_POOL_FLAG_HOST_VISIBLE"])
        self.assertIsNone(self.first("zeCommandListAppendMemoryCopy")["args"]["hSignalEvent"])
        self.assertEqual(self.first("zeCommandListAppendLaunchKernel")["status"],
                         "ZE_RESULT_ERROR_INVALID_NULL_POINTER")

    def test_each_run_of_a_launch_is_listed_with_its_device_time(self):
        self.assertEqual(
            [[launch[key] for key in ("id", "kernel", "global", "local", "duration_ns")]
             for launch in self.launches(self.path)],
            [[number, "stencil", [8 * groups, 8], [8, 4], 2000 * groups]
             for number, groups in enumerate(GROUPS)])

    def test_a_launch_has_its_module_and_the_arguments_that_it_was_appended_with(self):
        shown = self.json("clinspect", "show", self.path, "--kernel", 72)
        pointer, value, local = shown["arguments"]
        self.assertEqual((pointer["kind"], pointer["offset"], pointer["size"]), ("pointer", 16, 48))
        self.assertEqual((value["bytes"], local["kind"], local["size"]), ("64000000", "local", 128))
        self.assertEqual([shown["build"][key] for key in ("origin", "options", "log")],
                         ["il", "-ze-opt-level=2", "all is well"])

    def test_copies_have_their_direction(self):
        self.command("clinspect", "export", self.path, "--format", "csv", "-o", "tables")
        copies = (self.dir / "tables" / "memory_copy_trace.csv").read_text()
        self.assertEqual((copies.count("HOST_TO_DEVICE"), copies.count("DEVICE_TO_HOST")), (1, 2))

    def test_statistics_and_every_export_show_it(self):
        stats = self.json("clinspect", "stats", self.path)
        self.assertEqual([(row["name"], row["total_ns"]) for row in stats["kernels"]],
                         [("stencil", 2000 * sum(GROUPS))])
        self.assertEqual(sum(row["count"] for row in stats["functions"]), len(self.recorded))
        self.assertEqual(stats["waste"], [])
        self.assertEqual(profiling.weight(profiling.folded(self, self.path), "device", "stencil"),
                         2000 * sum(GROUPS))
        names = [event["name"] for event in profiling.timeline(self, self.path)]
        self.assertEqual((names.count("stencil"), names.count("zeInit")), (len(GROUPS), 1))
        self.assertEqual(len(profiling.table(self, self.path, "level_zero_api")),
                         len(self.recorded))
        self.assertEqual(len(profiling.report(self, self.path)["launches"]), len(GROUPS))

    def test_a_launch_says_why_it_is_not_replayed(self):
        self.assertFalse(any(launch["replayable"] for launch in self.launches(self.path)))
        launch, = self.replay(self.path, "--kernel", 0, status=2)
        self.assertEqual(launch["status"], "failed")
        self.assertIn("Level Zero", launch["reason"])

    def test_cldiff_compares_only_times(self):
        error = self.command("cldiff", self.path, self.path, status=2).stderr
        self.assertRegex(error, "Level Zero launches is never saved.*--times-only")
        report = self.json("cldiff", self.path, self.path, "--max-slowdown", 1, "--times-only")
        self.assertEqual(report["timed"], len(GROUPS))


class WaysIn(harness.TestCase):
    def test_a_driver_that_waits_for_another_threads_call(self):
        path = self.capture(APP, env={**DRIVER, "DRIVER_WAITS": 1}, timeout=60).path
        self.assertEqual([launch["duration_ns"] for launch in self.launches(path)],
                         [2000 * groups for groups in GROUPS])
        self.assertGreater(len({call["thread"] for call in self.calls(path)}), len(GROUPS))

    def test_api_can_leave_it_out(self):
        captured = self.capture(APP, env=DRIVER, options=["--api", "opencl"])
        self.assertIn("through the device", captured.stdout)
        self.command("clinspect", "calls", captured.path, status=2)

    def test_without_the_tracing_layer_the_user_is_told(self):
        captured = self.capture("env", "-u", "ZE_ENABLE_TRACING_LAYER", APP, env=DRIVER)
        self.assertIn("through the device", captured.stdout)
        self.assertIn("Level Zero is not recorded", captured.stderr)

    def test_a_tracer_sees_its_calls_and_commands(self):
        tracer = harness.BUILD / "examples" / "tracer" / "libtracer.so"
        captured = self.capture(APP, env=DRIVER, options=["--tracer", tracer])
        self.assertIn("slowest call: ze", captured.stderr)
        self.assertIn(f"kernels: {len(GROUPS)}, {sum(GROUPS) * 0.002:.3f} ms", captured.stderr)

    def test_a_plug_in_with_a_renamed_copy_of_the_loader(self):
        def rename(source, target):
            data = Path(source).read_bytes().replace(b"libze_loader.so.1", b"libze_copied.so.1")
            (self.dir / target).write_bytes(data)

        linked = self.command("ldd", APP).stdout
        rename(re.search(r"libze_loader.so.1 => (\S+)", linked).group(1), "libze_copied.so.1")
        rename(FOLDER / "liblevel_zero_module.so", "module.so")
        captured = self.capture(FOLDER / "level_zero_dlopen", self.dir / "module.so",
                                env={**DRIVER, "LD_LIBRARY_PATH": self.dir})
        self.assertEqual(len(self.launches(captured.path)), len(GROUPS))

    def test_an_app_that_opens_the_loader_itself(self):
        captured = self.capture(FOLDER / "level_zero_dlopen", env=DRIVER)
        self.assertEqual([call["function"] for call in self.calls(captured.path)],
                         ["zeInit", "zeDriverGet"])


if __name__ == "__main__":
    harness.main()
