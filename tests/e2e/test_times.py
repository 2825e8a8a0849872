"""Times that are shown are the app's, and one that is not known is not shown as 0."""
import harness
import profiling

WAITS = harness.app("api/waits")


class Waiting(harness.TestCase):
    def stats(self, way, *options):
        return self.json("clinspect", "stats", self.capture(WAITS, way, options=options).path)

    def test_the_wait_for_a_kernel_counts_once_wherever_it_happened(self):
        for way, memory in (("read", "full"), ("map", "full"), ("finish", "full"),
                            ("events", "full"), ("read", "uploads"), ("map", "uploads"),
                            ("finish", "none"), ("events", "none")):
            with self.subTest(way=way, memory=memory):
                stats = self.stats(way, "--memory", memory)
                in_calls = sum(row["total_ns"] for row in stats["functions"]
                               if row["name"].startswith(("clEnqueue", "clFinish", "clWait")))
                self.assertGreater(stats["waiting_ns"], stats["device_busy_ns"] / 2)
                self.assertLessEqual(stats["waiting_ns"], in_calls)

    def test_what_our_own_threads_wait_is_not_the_apps(self):
        stats = self.stats("none", "--never-wait")
        self.assertLess(stats["waiting_ns"], stats["device_busy_ns"] / 2)


class Bursts(harness.TestCase):
    """A GPU is asked for times only once a burst of commands is over."""

    def timed(self, *argv, **options):
        path = self.capture(harness.app("order/burst"), *argv, **options,
                            env={"OPENCL_LAYERS": harness.app("faults/libas_gpu.so")}).path
        return [row.get("duration_ns") is not None for row in self.launches(path)]

    def test_a_wait_leaves_all_timed(self):
        self.assertEqual(self.timed(400, options=["--ring"]), [True] * 400)

    def test_an_app_that_never_waits_has_them_when_it_is_killed(self):
        timed = self.timed(3000, "die", options=["--memory", "none"], status=None)
        self.assertEqual(timed[:3000], [True] * 3000)


class ProfilingErrors(harness.TestCase):
    def test_no_time_is_not_zero(self):
        good = self.capture(harness.app("basic"), 2, name="good").path
        for zeros in (None, 1):
            with self.subTest(zeros=zeros):
                path = self.capture(harness.app("basic"), 2, env={
                    "OPENCL_LAYERS": harness.app("faults/libno_times.so"),
                    "ZERO_TIMES": zeros}).path
                self.assertEqual([row.get("duration_ns") for row in self.launches(path)],
                                 [None] * 2)
                kernel, = self.json("clinspect", "stats", path)["kernels"]
                self.assertEqual((kernel["total_ns"], kernel["min_ns"]), (None, None))
                for command in (("stats",), (), ("launches",)):
                    self.assertNotRegex(self.command("clinspect", *command, path).stdout,
                                        r"(?<![\d.])0 ns")
                self.assertEqual([event["ph"] for event in profiling.timeline(self, path)
                                  if event.get("name") == kernel["name"]], ["i"] * 2)
                for pair in ((good, path), (path, good)):
                    self.command("cldiff", *pair, "--max-slowdown", 2, status=2)


if __name__ == "__main__":
    harness.main()
