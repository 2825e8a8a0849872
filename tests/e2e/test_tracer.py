"""Tracer plug-ins."""
# labels: sanitize thread
import harness

EXAMPLE = harness.BUILD / "examples" / "tracer" / "libtracer.so"
KERNEL, READ = "2", "8"


class Log(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        space = cls.shared_workspace()
        cls.captured = space.capture(harness.app("basic"), 3, 2, 16, options=[
            "--tracer", harness.app("api/libtracer_log.so"), "--tracer", EXAMPLE])
        cls.lines = [line.split() for line in cls.captured.stdout.splitlines()]
        cls.recorded = space.calls(cls.captured.path)

    def starting(self, *words):
        return [line[len(words):] for line in self.lines if tuple(line[:len(words)]) == words]

    def test_a_tracer_sees_the_recorded_calls_and_its_own_are_not_among_them(self):
        expected = [[call["function"], str(call["id"])] for call in self.recorded]
        self.assertEqual(self.starting("before", "outer"), expected)
        self.assertEqual(self.starting("after", "outer"), expected)
        self.assertNotIn("CL_DEVICE_VENDOR_ID", str(self.recorded))

    def test_tracers_nest_and_one_can_destroy_itself(self):
        calls = [line[:2] for line in self.lines if line and line[0] != "command"]
        first = calls.index(["before", "inner"]) - 1
        self.assertEqual(calls[first:first + 5], [["before", "outer"], ["before", "inner"],
                                                  ["after", "inner"], ["destroyed", "inner"],
                                                  ["after", "outer"]])
        self.assertEqual([line[0] for line in self.starting("before", "inner")],
                         ["clEnqueueNDRangeKernel"])

    def test_commands_are_switched_by_kind_and_device(self):
        def ids(function):
            return [str(call["id"]) for call in self.recorded if call["function"] == function]

        launches = self.launches(self.captured.path)
        self.assertCountEqual(self.starting("command", "outer"), [
            [KERNEL, call, str(launch["id"]), str(launch["duration_ns"])]
            for call, launch in zip(ids("clEnqueueNDRangeKernel"), launches)])
        self.assertEqual(len(launches), 3)
        self.assertCountEqual([line[:3] for line in self.starting("command", "device")],
                              [[READ, call, "-1"] for call in ids("clEnqueueReadBuffer")])

    def test_a_flush_delivers_what_has_finished(self):
        last_flush = len(self.lines) - self.lines[::-1].index(["flushed"])
        self.assertEqual([line for line in self.lines[last_flush:] if "command" in line], [])

    def test_the_example(self):
        self.assertIn("largest buffer: 64 bytes", self.captured.stderr)
        self.assertIn("kernels: 3, ", self.captured.stderr)


class Stress(harness.TestCase):
    def test_tracers_come_and_go_while_threads_are_in_calls(self):
        plugin = harness.app("api/libtracer_churn.so")
        captured = self.capture(harness.app("api/busy"), plugin,
                                options=["--memory", "none", "--tracer", plugin])
        self.assertEqual(captured.stdout, "300 destroyed, commands\n")

    def test_a_library_that_is_no_tracer_is_reported_and_the_app_runs_on(self):
        captured = self.capture(harness.app("basic"), 1,
                                options=["--tracer", harness.app("api/libuser_layer.so")])
        self.assertRegex(captured.stderr, "a tracer did not start: .*clcapture_tracer_init")
        self.assertEqual(len(self.launches(captured.path)), 1)


if __name__ == "__main__":
    harness.main()
