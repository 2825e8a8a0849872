"""Kernels that fault or hang on a real GPU, in a program that nvcc builds."""
import json
import signal

from cuda_case import built
from harness import BUILD, ROOT, TestCase, main

SOURCE = ROOT / "tests" / "cuda" / "faults.cu"


class Faults(TestCase):
    runtimes = ()

    def setUp(self):
        super().setUp()
        (self.dir / "app").symlink_to(built("faults", "-arch=native", "-lineinfo"))

    def blame(self, how, *options, name="capture", kind="fault", status=-signal.SIGABRT):
        result = self.command("clcapture", "-o", name, *options, "./app", how, status=status)
        self.assertIn("launch 50 (guilty)", result.stderr)
        fault = json.loads(self.command("clinspect", name, "--json").stdout)["fault"]
        self.assertEqual((fault["id"], fault["kernel"], fault["kind"], len(fault["suspects"])),
                         (50, "guilty", kind, 1))
        return fault["text"]

    def check(self, how, words):
        self.assertIn(words, self.blame(how, "--memory", "none", name="unsaved"))
        self.assertIn(words, self.blame(how))
        self.replay("capture", "--kernel", 50, status=3)
        self.assert_all_match("capture", "--kernel", 49, count=1)

    def test_an_illegal_access(self):
        self.check("access", "illegal memory access")
        self.command("clreplay", "capture", "--kernel", 50, "--reduce", "--budget", 15, "-o", "bug")
        self.replay("bug", status=3)

    def test_a_trap(self):
        self.check("trap", "trap")

    def test_an_assertion(self):
        self.check("assert", "assertion")

    def test_the_sanitizer_shows_the_line(self):
        self.blame("access", "--kernel", 50)
        line = SOURCE.read_text().split("// the line")[0].count("\n") + 1
        result = self.command("compute-sanitizer", "--error-exitcode", 9, BUILD / "bin/clreplay",
                              "capture", "--kernel", 50, "--in-process", status=9)
        self.assertIn(f"faults.cu:{line}", result.stdout)

    def test_a_hang(self):
        for name, mode in ("unsaved", "none"), ("capture", "full"):
            self.blame("hang", "--timeout", 10, "--memory", mode, name=name, kind="hang",
                       status=-signal.SIGTERM)
        rows = self.replay("capture", "--kernel", "49-50", "--timeout", 2, status=3)
        self.assertIn("timed out", rows[1]["reason"])
        self.assertEqual(self.command("./app", "none").stdout, "done\n")


if __name__ == "__main__":
    main()
