"""Drivers that are named by their files: Debian's PoCL against conda-forge's."""
# labels: long
import re
import shlex

import harness

APP = harness.app("api/two_drivers")
OLD = "/etc/OpenCL/vendors/pocl.icd"
PREFIX = harness.ROOT / ".deps" / "pocl7"
NEW = PREFIX / "etc/OpenCL/vendors/pocl.icd"
BOTH = ("--device", OLD, "--device", NEW)


class Drivers(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.path = cls.shared_workspace().capture(
            APP, "steady", "wrong", "crashes", "slower", "faster", "wrong").path

    def kernels(self, *options, status):
        # With so many rounds, the interval leaves out a few that a busy machine has delayed.
        report = self.json("clreplay", self.path, "--runs", 25, *options, status=status)
        return {row["kernel"]: row for row in report["kernels"]}

    def test_each_kind_of_change_has_its_row(self):
        rows = self.kernels(*BOTH, status=3)
        self.assertEqual({name: row["result"] for name, row in rows.items()},
                         {"steady": "same", "wrong": "broken", "crashes": "fails",
                          "slower": "same", "faster": "same"})
        self.assertEqual([rows[name]["time"] for name in ("slower", "faster", "crashes")],
                         ["slower", "faster", "unknown"])
        self.assertEqual((rows["wrong"]["affected"], rows["wrong"]["first"]["id"]), (2, 1))
        self.assertIn("Segmentation fault", rows["crashes"]["remark"])

    def test_results_are_held_against_each_other(self):
        wrong = ("--kernel", 1, "--runs", 1)
        for first, second, result in ((NEW, OLD, "fixed"), (NEW, harness.DRIVERS["pocl7"], "same")):
            rows = self.kernels(*wrong, "--device", first, "--device", second, status=1)
            self.assertEqual(rows["wrong"]["result"], result)
        (self.dir / "edit.cl").write_text(
            "kernel void wrong(global int *o) { *o = __clang_major__; }")
        rows = self.kernels(*wrong, *BOTH, "--source", "edit.cl", status=1)
        self.assertEqual((rows["wrong"]["result"], rows["wrong"]["time"]), ("changed", "unknown"))

    def test_time_fails_a_run_only_when_asked(self):
        self.kernels(*BOTH, "--kernel", "slower", "--max-slowdown", 2, status=1)
        self.kernels(*BOTH, "--kernel", "slower", "--max-slowdown", 2, "--runs", 2, status=2)
        self.kernels(*BOTH, "--kernel", "faster", "--max-slowdown", 2, status=0)

    def test_one_driver_alone_in_every_mode(self):
        self.use_runtime("pocl", "pocl6")
        self.env["OCL_ICD_FILENAMES"] = harness.DRIVERS["pocl6"]
        device, = self.json("clreplay", "--list-devices", "--device", NEW)["devices"]
        self.assertNotIn("debian", device["driver"])
        for options in (("--trace", "--stop-at", 1), ("--kernel", 1, "--in-process"),
                        ("--kernel", 1, "--profile", "--runs", 2, "-o", "again")):
            self.command("clreplay", self.path, "--device", NEW, *options, status=1)
        self.assertIn(device["name"], self.command("clinspect", "again").stdout)
        tuned = self.command("clreplay", self.path, "--device", NEW, "--kernel", 1, "--budget", 1,
                             "--tune", status=(1, 2))
        self.assertIn("differ", tuned.stdout + tuned.stderr)

    def test_files_as_people_save_them(self):
        library = harness.DRIVERS["pocl7"]
        (self.dir / "libmine.so").symlink_to(library)
        (self.dir / "a b.ICD").write_bytes(f"\ufeff\r\n {library} \r\n\r\n".encode())
        for name in ("a b.ICD", "libmine.so"):
            self.assertEqual(len(self.json("clreplay", "--list-devices", "--device",
                                           name)["devices"]), 1)

    def test_bad_files_are_named(self):
        for name, text in (("empty.icd", "\n"), ("two.icd", "a\nb"), ("gone.icd", "libgone.so")):
            (self.dir / name).write_text(text)
        for name, cause in (("empty.icd", "one line"), ("two.icd", "one line"),
                            ("gone.icd", "libgone.so"), ("none.icd", "No such file"),
                            ("libm.so.6", "not an OpenCL driver"),
                            ("libOpenCL.so.1", "not an OpenCL driver")):
            error = self.command("clreplay", self.path, "--device", name, "--device", OLD,
                                 status=2).stderr
            self.assertIn(cause, error)
            self.assertIn(name, error)
        self.assertIn("process of its own", self.command(
            "clreplay", self.path, *BOTH, "--in-process", status=2).stderr)

    def test_the_manuals_commands(self):
        (self.dir / "new").symlink_to(PREFIX)
        page = (harness.ROOT / "docs/guide/drivers.md").read_text()
        commands = re.findall(r"^    (cl.*)", page.replace("solver", f"{APP} steady"), re.M)
        *_, last = [self.command(*shlex.split(command)) for command in commands]
        self.assertEqual(len(commands), 3)
        self.assertRegex(last.stdout, r"before .*debian.*\nafter .*\n.*\nsteady +1 +same")


if __name__ == "__main__":
    harness.main()
