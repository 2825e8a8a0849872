"""clcapture --python, on PyOpenCL. cuda_labels.py has PyTorch, Triton and CuPy."""
import json
import shutil

import harness
from python_case import SCRIPTS, place, shapes

ARRAYS, BARE = SCRIPTS / "arrays.py", SCRIPTS / "bare.py"


class Arrays(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.work = cls.shared_workspace()
        cls.labelled = cls.work.capture(harness.PYTHON, ARRAYS, options=["--python"])
        cls.rows = cls.work.launches(cls.labelled.path)

    def test_lines_and_shapes(self):
        whole = "float32[4, 6]"
        self.assertEqual(
            [(row["place"], shapes(self, self.labelled.path, row)) for row in self.rows],
            [(place(ARRAYS, "root"), [whole, whole]),
             (place(ARRAYS, "views"), ["float32[2, 12]", "float32[6, 4]"]),
             (place(ARRAYS, "part"), [whole, whole]),
             (place(ARRAYS, "vectors"), ["float32[6, 4]", whole]),
             (place(ARRAYS, "sum"), [whole] * 3)])
        self.assertEqual([row.get("operator") for row in self.rows],
                         [None] * 4 + ["pyopencl.__add__"])

    def test_the_stack_is_shown(self):
        text = self.command("clinspect", "show", self.labelled.path, "--kernel", 0).stdout
        self.assertRegex(text, rf"größe \({place(ARRAYS, 'root')}\)\s+"
                               rf"<module> \({place(ARRAYS, 'caller')}\)")
        self.assertNotIn("_clcapture", text)

    def test_the_app_makes_the_same_calls_and_results(self):
        runs = [self.capture(harness.PYTHON, ARRAYS, name=name, options=options)
                for name, options in (("warm", []), ("plain", []), ("python", ["--python"]))][1:]
        self.assertEqual(*([call["function"] for call in self.calls(run.path)] for run in runs))
        self.assertEqual(*(run.stdout for run in runs))
        self.command("cldiff", "plain", "python")

    def test_every_command_names_the_line(self):
        path, line = self.labelled.path, place(ARRAYS, "root")
        changed = self.dir / ARRAYS.name
        changed.write_text(ARRAYS.read_text().replace("= sqrt(", "= 2 * sqrt("))
        self.capture(harness.PYTHON, changed, options=["--python"])
        for command in (["clinspect", "launches", path], ["clinspect", "stats", path],
                        ["clreplay", path, "--kernel", 0],
                        ["cldiff", path, "capture"], ["clinspect", "nans", path]):
            for form in ([], ["--json"]):
                with self.subTest(command=command, form=form):
                    self.assertIn(line, self.command(*command, *form, status=(0, 1)).stdout)
        for form in ("html", "perfetto", "folded"):
            with self.subTest(form=form):
                self.command("clinspect", "export", path, "--format", form, "-o", form)
                self.assertIn("größe" if form == "folded" else line, (self.dir / form).read_text())

    def test_a_golden_has_no_folders(self):
        self.command("clinspect", "trim", self.labelled.path, "--golden", "-o", "golden")
        self.assertEqual(self.launches("golden")[0]["place"], place(ARRAYS, "root"))
        self.assertNotIn("Called from",
                         self.command("clinspect", "show", "golden", "--kernel", 0).stdout)


class Interpreter(harness.TestCase):
    def run_python(self, *argv, **options):
        shutil.rmtree(self.dir / "capture", ignore_errors=True)
        return self.capture(*argv, options=["--python", "--memory", "none"], **options)

    def assert_followed(self):
        self.assertEqual([row["place"] for row in self.launches("capture")],
                         [place(BARE, "launch")])

    def test_any_way_to_start_it(self):
        self.command(harness.PYTHON, "-m", "venv", "--without-pip", "venv")
        child = "import subprocess, sys; subprocess.run([sys.executable, *sys.argv[1:]])"
        for argv in ([harness.PYTHON, "-I", "-X", "dev"], ["venv/bin/python"],
                     ["env", "PYTHONPATH=nowhere", harness.PYTHON], [harness.PYTHON, "-c", child]):
            with self.subTest(argv=argv):
                self.assertEqual(self.run_python(*argv, BARE).stdout, "0 0\n")
                self.assert_followed()

    def test_an_interpreter_that_cannot_be_followed_is_reported(self):
        self.assertIn("without -S", self.run_python(harness.PYTHON, "-S", BARE).stderr)
        self.assertNotIn("without -S", self.run_python(harness.PYTHON, BARE).stderr)

    def test_a_command_is_the_apps_own_code(self):
        self.run_python(harness.PYTHON, "-c", BARE.read_text())
        self.assertEqual(self.launches("capture")[0]["place"],
                         place(BARE, "launch").replace(BARE.name, "<string>"))

    def test_the_app_keeps_its_sitecustomize_path_and_status(self):
        (self.dir / "sitecustomize.py").write_text("runs = globals().get('runs', 0) + 1")
        script = ("import json, os, sys, sitecustomize as own; "
                  "print(json.dumps([own.runs, own.__file__, sys.path, os.environ['PYTHONPATH'], "
                  "sys.dont_write_bytecode])); sys.exit(7)")
        env = {"PYTHONPATH": self.dir, "PYTHONDONTWRITEBYTECODE": None}
        alone = self.command(harness.PYTHON, "-c", script, env=env, status=7)
        self.assertEqual(json.loads(alone.stdout)[0], 1)
        self.assertEqual(self.run_python(harness.PYTHON, "-c", script, env=env, status=7).stdout,
                         alone.stdout)

    def test_the_app_may_import_a_sitecustomize_later(self):
        (self.dir / "sitecustomize.py").write_text("print('own')")
        script = ("import sys; sys.modules.pop('sitecustomize', None); sys.path.insert(0, '.'); "
                  "import sitecustomize")
        self.assertEqual(self.run_python(harness.PYTHON, "-c", script).stdout, "own\n")

    def test_a_broken_sitecustomize_is_reported_as_usual(self):
        (self.dir / "sitecustomize.py").write_text("1 / 0")
        result = self.run_python(harness.PYTHON, BARE, env={"PYTHONPATH": self.dir})
        self.assertRegex(result.stderr, "Error in sitecustomize.*\nZeroDivisionError")
        self.assert_followed()

    def test_a_framework_that_cannot_be_followed_still_runs(self):
        (self.dir / "torch.py").write_text("answer = 42")
        script = "import torch; print(torch.answer, type(torch.__loader__).__name__)"
        result = self.run_python(harness.PYTHON, "-c", script)
        self.assertEqual(result.stdout, "42 SourceFileLoader\n")
        self.assertIn("--python cannot follow torch", result.stderr)

    def test_arrays_that_are_labelled_at_the_launch(self):
        result = self.run_python(harness.PYTHON, SCRIPTS / "imitation/app.py", status=5)
        self.assertEqual(result.stdout, "")
        self.assertEqual([shapes(self, "capture", row) for row in self.launches("capture")],
                         [["float32[24]"], ["float32[4, 6]"], ["float32[4, 6]"], [], []])

    def test_other_programs_are_left_alone(self):
        self.run_python(harness.app("basic"), 1)
        self.assertNotIn("place", self.launches("capture")[0])


if __name__ == "__main__":
    harness.main()
