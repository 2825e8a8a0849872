"""clreplay --reduce: the result is small, fails as the launch did, and exports."""
# labels: long
import json
import re
import signal
import struct
import time

import harness

COUNT, POISONED = 4096, 2717


class Reduce(harness.TestCase):
    def record(self, kernel, *options, status=0):
        self.capture(harness.app("reduce/faulty"), kernel, options=options, status=status)

    def reduce(self, *options):
        return self.json("clreplay", "capture", "--kernel", 0, "--reduce", "-o", "bug", *options)

    def source(self):
        return self.command("clinspect", "source", "bug", "--kernel", 0).stdout

    def kept(self, arg="in"):
        data = self.dump("bug", 0, arg, "pre")
        return [i for i, (value,) in enumerate(struct.iter_unpack("I", data)) if value]

    def assert_poison_alone(self, result):
        self.assertEqual(self.kept(), [POISONED - 1, POISONED])
        self.assertEqual(result["after"]["work_items"], 16)
        self.assertEqual(result["before"]["work_items"], COUNT)
        self.assertFalse(result["out_of_budget"])

    def test_a_crash(self):
        self.record("crashes", status=-signal.SIGSEGV)
        result = self.reduce()
        self.assertEqual(result["failure"], "crash")
        self.assert_poison_alone(result)
        self.assertEqual(self.kept("other"), [])
        self.assertEqual(re.findall(r"kernel void (\w+)", self.source()), ["crashes"])
        for gone in ("unused_helper", "unused_type", "UNUSED_MACRO", "a remark", "#if"):
            self.assertNotIn(gone, self.source())
        self.command("clreplay", "bug", status=3)
        self.command("clinspect", "verify", "bug")
        self.command("clinspect", "export", "bug", "--format", "c", "--kernel", 0, "-o", "c")
        self.command("cmake", "-S", "c", "-B", "c/build")
        self.command("cmake", "--build", "c/build")
        program, = (path for path in (self.dir / "c/build").iterdir()
                    if path.is_file() and path.stat().st_mode & 0o100)
        self.command(program, cwd=self.dir / "c", status=-signal.SIGSEGV)

    def test_a_nan_keeps_its_cause_where_zeros_would_make_others(self):
        self.record("divides", "--memory", "uploads")
        result = self.reduce("--check")
        self.assertEqual(result["failure"], "finding")
        self.assertIn("NaN", result["reason"])
        self.assertEqual(result["after"]["work_items"], 16)
        checked = self.command("clreplay", "bug", "--check", status=1).stdout
        self.assertRegex(checked, rf"NaN.*element {POISONED}\b")
        self.assertIn("match", checked)

    def test_devices_that_disagree(self):
        self.record("disagrees")
        self.use_runtime("pocl", "intel")
        result = self.reduce("--device", "Portable", "--device", "OpenCL", "--budget", 200)
        self.assertEqual(result["failure"], "disagreement")
        self.assert_poison_alone(result)
        self.command("clreplay", "bug", "--device", "Portable")
        self.command("clreplay", "bug", "--device", "OpenCL", status=1)
        refusal = self.command("clreplay", "capture", "--kernel", 0, "--reduce", "-o", "other",
                               "--device", "OpenCL", status=2)
        self.assertIn("--device twice", refusal.stderr)

    def test_a_launch_that_works_keeps_its_outputs(self):
        """The second launch finds its results already there, and so changes nothing."""
        self.record("works")
        result = self.json("clreplay", "capture", "--kernel", 1, "--reduce", "-o", "bug",
                           "--budget", 200)
        self.assertIsNone(result["failure"])
        self.assert_all_match("bug", count=1)
        outputs = [self.dump(path, 1, "out")[:8] for path in ("capture", "bug")]
        self.assertEqual(outputs, [struct.pack("2f", 2002, 2004)] * 2)
        self.assertEqual(self.dump("bug", 1, "in", "pre").strip(b"\0"),
                         struct.pack("2f", 1001, 1002).strip(b"\0"))
        self.assertEqual(self.dump("bug", 1, "other", "pre"), bytes(4 * COUNT))

    def test_the_best_so_far_is_left(self):
        self.record("crashes", status=-signal.SIGSEGV)
        result = self.reduce("--budget", "1ms")
        self.assertEqual((result["out_of_budget"], result["trials"]), (True, 0))
        self.command("clreplay", "bug", status=3)
        with self.start("clreplay", "capture", "--kernel", 0, "--reduce", "-o", "cut") as process:
            while process.poll() is None and not (self.dir / "cut").exists():
                time.sleep(0.01)
            process.terminate()
        self.command("clreplay", "cut", status=3)
        self.assertEqual(list(self.dir.glob("**/*.tmp*")), [])

    def test_a_hang_needs_no_time_limit(self):
        self.record("hangs", "--timeout", 3, status=None)
        result = self.reduce("--budget", 3)
        self.assertEqual((result["failure"], result["out_of_budget"]), ("timeout", True))
        self.assertIn("after 1 s", result["reason"])
        self.command("clreplay", "bug", "--timeout", 0.3, status=3)

    def test_refusals(self):
        self.record("works")
        for options, words in [(["--kernel", 0], "-o DIR"), (["-o", "bug"], "--kernel"),
                               (["--kernel", 0, "-o", "capture"], "capture"),
                               (["--kernel", 0, "-o", "bug", "-D", "X"], "save it with -o")]:
            result = self.command("clreplay", "capture", "--reduce", *options, status=2)
            self.assertIn(words, result.stderr)
        self.assertFalse((self.dir / "bug").exists())

    def test_one_of_viennacl_s_kernels(self):
        self.command("c++", "-w", harness.ROOT / "tests/apps/reduce/viennacl.cpp", "-lOpenCL")
        self.capture("./a.out", status=-signal.SIGSEGV)
        launch = self.launches("capture")[-1]
        whole = self.command("clinspect", "source", "capture", "--kernel", launch["id"]).stdout
        self.assertGreaterEqual(whole.count("__kernel"), 19)
        result = json.loads(self.command("clreplay", "capture", "--kernel", launch["id"],
                                         "--reduce", "-o", "bug", "--json").stdout)
        source = self.command("clinspect", "source", "bug", "--kernel", launch["id"]).stdout
        self.assertEqual(re.findall(r"__kernel void (\w+)", source), [launch["kernel"]])
        self.assertLess(result["after"]["data_bytes"], result["before"]["data_bytes"] / 100)
        self.command("clreplay", "bug", status=3)


if __name__ == "__main__":
    harness.main()
