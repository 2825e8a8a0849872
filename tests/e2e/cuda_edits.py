"""Edits of CUDA launches, which only a GPU can tell from their originals."""
import json
import re

import numpy as np

from harness import BUILD, PYTHON, ROOT, TestCase, main

SCRIPT = ROOT / "tests" / "cuda" / "edited.py"
SOURCE = re.search('SOURCE = """(.*?)"""', SCRIPT.read_text(), re.S)[1]
COUNT = 8 << 20


class Edits(TestCase):
    runtimes = ()

    @classmethod
    def setUpClass(cls):
        cls.path = cls.shared_workspace().capture(
            PYTHON, SCRIPT, options=("--kernel", "axpy,square,vague")).path

    def one(self, kernel, *options, status=0):
        [row] = self.replay(self.path, "--kernel", kernel, *options, status=status)
        return row

    def edit(self, kernel, changes, *options, status=0):
        text = SOURCE
        for old, new in changes.items():
            self.assertIn(old, text)
            text = text.replace(old, new)
        (self.dir / "k.cu").write_text(text)
        return self.one(kernel, "--source", "k.cu", *options, status=status)

    def test_the_source_gives_names_and_types(self):
        shown = self.json("clinspect", "show", self.path, "--kernel", "axpy#0")["arguments"]
        self.assertEqual([(argument["name"], argument["type"]) for argument in shown],
                         [("x", "float*"), ("y", "float*"), ("a", "float"), ("n", "int")])

    def test_a_right_edit_passes_every_check(self):
        for kernel in "axpy#1", "square#1":
            row = self.edit(kernel, {"i < n": "n > i"}, "--check")
            self.assertEqual((row["checks"], row["findings"]),
                             (["outputs", "bounds", "junk", "perturbed"], []))

    def test_flushing_subnormals_is_no_fault(self):
        (self.dir / "k.cu").write_text(SOURCE)
        self.command("nvcc", "-arch=native", "-cubin", "k.cu", "-o", "k.cubin")
        self.assertIn("junk", self.one("vague", "--source", "k.cubin")["checks"])

    def test_skipped_work_differs(self):
        row = self.edit("square#1", {"i < n": "i < n - 1"}, status=1)
        self.assertIn("from junk", row["reason"])

    def test_a_remembered_answer_differs(self):
        for change in {"a * x[i]": "a * (i % 1000)"}, {"a * x[i]": "2 * x[i]"}:
            self.edit("axpy#1", change)
            self.assertIn("perturbed", self.edit("axpy#1", change, "--check", status=1)["reason"])

    def test_a_debug_buffer_and_another_size(self):
        self.edit("axpy#0", {"float a, int n": "float a, int n, float *seen, int from",
                             "y[i] += a * x[i];": "y[i] += a * x[i], seen[i % 4] = from + i % 4;"},
                  "--set-arg", "seen=float[4]", "--set-arg", "from=7", "--dump", "out")
        [file] = (self.dir / "out").glob("*-arg4.bin")
        self.assertEqual(list(np.fromfile(file, "f4")), [7, 8, 9, 10])
        self.one("axpy#0", "--set-arg", f"x=float[{2 * COUNT}]", "--set-arg",
                 f"y=float[{2 * COUNT}]", "--set-arg", f"n={2 * COUNT}", "--global", 2 * COUNT)

    def test_ranges_and_values(self):
        self.one("axpy#1", "--local", 1024)
        self.assertIn("1024", self.one("axpy#1", "--local", 2048, status=2)["reason"])
        [half] = self.one("axpy#1", "--global", COUNT // 2, status=1)["differences"]
        self.assertEqual(half["name"], "y")
        self.one("axpy#1", "--set-arg", "a=2")
        for setting in "a=3", "x=1":
            [changed] = self.one("axpy#1", "--set-arg", setting, status=1)["differences"]
            self.assertEqual(changed["name"], "y")

    def test_tuning(self):
        (self.dir / "space.yaml").write_text("parameters:\n  W: [32, 256, 1024]\nlocal: [W]\n")
        tune = self.one("square#1", "--tune", "space.yaml")["tune"]
        self.assertEqual(tune["tried"], 3)
        self.assertNotIn("--local 32", tune["winner"]["options"])

    def test_the_debugger(self):
        replay = (BUILD / "bin" / "clreplay", self.path, "--kernel", "axpy#0", "--in-process")
        steps = ("set breakpoint pending on", "break axpy", "run", "print n", "delete", "continue")
        shown = self.command("cuda-gdb", "-batch", *(f"--ex={step}" for step in steps), "--args",
                             *replay, "--add-options=-G").stdout
        self.assertRegex(shown, f"(?s)= {COUNT}\n.*axpy: match")

    def test_watching(self):
        (self.dir / "gain.h").write_text("#define GAIN a\n")
        (self.dir / "k.cu").write_text('#include "gain.h"\n' + SOURCE.replace("a * x", "GAIN * x"))
        with self.start("clreplay", self.path, "--kernel", "axpy#0", "--source", "k.cu", "--watch",
                        "--json") as watch:
            try:
                for gain, status in ("-a", "match"), ("a", "differs"):
                    self.assertEqual(json.loads(watch.stdout.readline())["launches"][0]["status"],
                                     status)
                    (self.dir / "gain.h").write_text(f"#define GAIN {gain}\n")
            finally:
                watch.kill()


if __name__ == "__main__":
    main()
