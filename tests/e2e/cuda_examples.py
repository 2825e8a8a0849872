"""The CUDA and PyTorch examples, on a real GPU."""
import shlex
from concurrent.futures import ThreadPoolExecutor

from harness import BUILD, PYTHON, ROOT, TestCase, example, main

EXAMPLES = ROOT / "examples"


class Examples(TestCase):
    runtimes = ()

    def three_runs(self, argv, change):
        """Two equal runs and a changed one. Gives the first, and how the last differs from it."""
        with ThreadPoolExecutor() as pool:
            first, again, changed = pool.map(
                lambda name, more: self.capture(*argv, *more, name=name).path,
                ("first", "again", "changed"), ((), (), change))
        self.command("cldiff", first, again)
        self.command("clinspect", "trim", first, "--golden", "-o", "golden")
        self.command("cldiff", "golden", again)
        self.command("cldiff", "golden", changed, status=1)
        self.assert_all_match("golden")
        return first, self.json("cldiff", first, changed, "--json", status=1)["differences"]

    def test_cuda(self):
        self.command("nvcc", "-arch=native", EXAMPLES / "cuda" / "heat.cu", "-o", "heat")
        path, found = self.three_runs(["./heat"], ["0.21"])
        self.assertEqual([found[0][key] for key in ("id", "arg", "type", "culprit")],
                         [1, 1, "float", True])
        self.assertEqual(len(self.dump(path, 0, "0+8")), 128 * 128 * 4)

    def test_demo(self):
        """A build from another machine has that machine's path of the solver's kernel."""
        self.use_runtime("pocl")
        solver = self.dir / "examples/solver/solver"
        solver.parent.mkdir(parents=True)
        command = shlex.join([str(example("solver")), f"--kernel={EXAMPLES / 'solver/jacobi.cl'}"])
        solver.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        solver.chmod(0o755)
        for folder in ("bin", "examples/rod"):
            (self.dir / folder).symlink_to(BUILD / folder)
        shown = self.command(EXAMPLES / "demo.sh", env={"CLC_BUILD_DIR": self.dir}).stdout
        self.assertIn("launch 42 diffuse: match", shown)
        self.assertRegex(shown, r"Inf made by launch \d+ \(diffuse\)")

    def test_pytorch(self):
        path, found = self.three_runs([PYTHON, EXAMPLES / "pytorch" / "train.py"],
                                      ["--nudge", "0.5"])
        # The weight lies in the pool from the start. It is first read to be made a bfloat16.
        rows = self.launches(path)
        norm = next(row["id"] for row in rows if "layer_norm" in row["kernel"])
        self.assertGreater(found[0]["id"], norm)
        self.assertIn("bfloat16_copy", found[0]["kernel"])
        self.assertEqual((found[0]["inputs"], found[0]["arg"]), ("different", "2+0"))
        reduced = self.json("clreplay", path, "--kernel", found[0]["id"], "--reduce", "-o", "small",
                            "--budget", 20, "--json")
        self.assertFalse(reduced["may_hold_other_arrays"])
        self.assertLessEqual(reduced["after"]["data_bytes"], 4 * 64 * 4)
        self.assert_all_match("small", count=1)


if __name__ == "__main__":
    main()
