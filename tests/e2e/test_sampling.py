"""--sample, with whichever method this machine allows, and with timers where perf is denied.

The apps spend given amounts of processor time, so a loaded machine does not change the shares.
"""
import harness
import profiling

BUSY = harness.app("profile/busy")


class Sampling(harness.TestCase):
    wrapper = ()

    def sample(self, scene, milliseconds, name="capture"):
        self.command(*self.wrapper, "clcapture", "-o", name, "--sample", 250, "--", BUSY, scene,
                     milliseconds, timeout=120)
        return profiling.folded(self, name)

    def test_a_known_split_without_frame_pointers(self):
        stacks = self.sample("split", 800)
        large = profiling.weight(stacks, "main", "split", "seventy")
        small = profiling.weight(stacks, "main", "split", "thirty")
        self.assertAlmostEqual(100 * large / (large + small), 70, delta=5)
        self.assertGreater(profiling.weight(stacks, "seventy", "compute"), 0.8 * large)
        # So nothing else, such as the thread that unwinds, has a share worth speaking of.
        self.assertGreater(large + small, 0.95 * sum(amount for _, amount in stacks))
        self.assertNotRegex(str(stacks), "dwfl_|libdw")
        self.command("clinspect", "verify", "capture")

    def test_later_threads_and_child_processes(self):
        stacks = self.sample("family", 300)
        self.assertGreater(profiling.weight(stacks, "run_thread", "in_thread"), 0, stacks)
        self.assertGreater(profiling.weight(stacks, "family", "in_child"), 0, stacks)
        self.assertEqual(len(self.json("clinspect", "capture")["processes"]), 2)

    def test_nothing_is_sampled_while_paused(self):
        stacks = self.sample("paused", 200)
        self.assertGreater(profiling.weight(stacks, "seventy"), 0)
        self.assertEqual(profiling.weight(stacks, "while_paused"), 0)

    def test_the_app_keeps_its_signals_and_its_system_calls(self):
        self.assertGreater(profiling.weight(self.sample("signals", 200), "seventy"), 0)

    def test_fork_and_exit_amid_malloc_and_dlopen(self):
        self.assertGreater(profiling.weight(self.sample("hazards", 200), "churn"), 0)


class Timers(Sampling):
    wrapper = (harness.app("profile/no_perf"),)

    def test_the_capture_names_the_method(self):
        self.sample("split", 100)
        self.assertRegex(self.command("clinspect", "capture").stdout,
                         r"with timers \(perf_event_open: Operation not permitted\)")


class BesideTheDevice(harness.TestCase):
    def test_host_code_that_ran_while_the_device_idled(self):
        path = self.capture(BUSY, "device", 200, options=["--sample", 250]).path
        stats = self.json("clinspect", "stats", path)
        for table in ("host_paths", "idle_paths"):
            self.assertTrue(any("while_device_idles" in row["name"] for row in stats[table]), table)
        self.assertGreater(stats["waiting_ns"], 0)
        times = {row["name"]: row for row in stats["host_functions"]}
        stacks = [(row["name"].split(";"), row["total_ns"]) for row in stats["host_paths"]]
        for name in "compute", "while_device_idles", "main":
            self.assertEqual((times[name]["self_ns"], times[name]["total_ns"]),
                             (sum(ns for stack, ns in stacks if stack[-1] == name),
                              sum(ns for stack, ns in stacks if name in stack)))
        self.assertEqual(sum(row["self_ns"] for row in times.values()), stats["sampled_ns"])
        self.assertRegex(self.command("clinspect", "stats", path, "--top", 0).stdout,
                         r"(?s)compute \(busy.c:\d+\) < while_device_idles .*%  compute\n")
        self.assertGreaterEqual(stats["device_idle_ns"], 190e6)
        self.assertEqual(profiling.report(self, path)["stats"]["idle_paths"], stats["idle_paths"])
        samples = [event for event in profiling.timeline(self, path) if event["cat"] == "sample"]
        self.assertEqual(len(samples), sum(row["count"] for row in stats["host_paths"]))

    def test_helpers_are_numbered_after_the_processes_that_used_a_device(self):
        script = '"$0" split 60 && "$0" device 1 && "$0" split 61 && "$0" device 2'
        path = self.capture("sh", "-c", script, BUSY, options=["--sample", 250]).path
        processes = self.json("clinspect", path)["processes"]
        self.assertEqual([process["launches"] for process in processes[:4]], [5, 5, 0, 0])
        first, second = (self.calls(path, "--process", number)[0] for number in (0, 1))
        self.assertLess(first["start_ns"], second["start_ns"])
        self.command("clinspect", "verify", path)


if __name__ == "__main__":
    harness.main()
