"""Programs that we did not write run as they do without capture, and their launches match."""
# labels: long
import harness


class RealPrograms(harness.TestCase):
    def check_same_output(self, *program):
        captured = self.capture(*program)
        self.assertEqual(captured.stdout, self.command(*program).stdout)
        return captured

    def test_clinfo(self):
        self.use_runtime("pocl", "intel")
        self.env["POCL_MEMORY_LIMIT"] = "1"  # else it reports what is free at the moment
        captured = self.capture("clinfo")
        # With two platforms, it reads past an array to decide on one more blank line.
        self.assertEqual(*(run.stdout.replace("\n\n\n", "\n\n")
                           for run in (captured, self.command("clinfo"))))
        self.assertIn("Portable Computing Language", captured.stdout)
        functions = [call["function"] for call in self.calls(captured.path)]
        self.assertGreater(functions.count("clGetDeviceInfo"), 100)

    def test_clpeak(self):
        captured = self.capture("clpeak", "--kernel-latency", env={"POCL_MEMORY_LIMIT": "1"})
        self.assertRegex(captured.stdout, r"Kernel launch latency : \d")
        self.assertGreater(len(self.assert_all_match(captured.path)), 1000)

    def test_clfft(self):
        captured = self.check_same_output(harness.app("libraries/fft"))
        self.assertEqual(captured.stdout, "peak at 5: 128.0\npeak at 251: 128.0\n")
        self.assert_all_match(captured.path, count=2)

    def test_pyopencl_from_source_and_from_its_cache(self):
        script = harness.ROOT / "tests/apps/libraries/reduce_and_scan.py"
        captured = self.check_same_output(harness.PYTHON, script)
        kernels = " ".join(launch["kernel"] for launch in self.assert_all_match(captured.path))
        self.assertIn("reduce_kernel", kernels)
        self.assertIn("scan", kernels)

        warm = self.capture(harness.PYTHON, script, name="warm")
        self.assertIn("__kernel",
                      self.command("clinspect", "source", warm.path, "--kernel=0").stdout)

        cached = self.capture("env", "-u", "PYOPENCL_NO_CACHE", harness.PYTHON, script,
                              name="cached")
        self.assert_all_match(cached.path)
        self.assertIn("kernel cache off", self.command("clinspect", cached.path).stdout)


if __name__ == "__main__":
    harness.main()
