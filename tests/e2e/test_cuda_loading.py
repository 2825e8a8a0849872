"""How the stand-in for libcuda.so.1 gets into an app, and stays out where there is no driver."""
# labels: gpu
import os
from pathlib import Path

from cuda_case import APP, CudaCase
from harness import PYTHON, app, main

PROBE = """
import ctypes
try:
    driver = ctypes.CDLL("libcuda.so.1")
    print(driver.cuInit(0), hasattr(driver, "cuGetErrorName"), hasattr(driver, "cuNoSuchThing"))
except OSError as error:
    print(error)
"""


class Loading(CudaCase):
    def test_dlopen_finds_all_that_the_driver_has(self):
        result = self.capture(PYTHON, "-c", PROBE)
        self.assertEqual(result.stdout, "0 True False\n")
        self.assertEqual([call["function"] for call in self.calls(result.path)], ["cuInit"])

    def test_without_a_driver_nothing_changes(self):
        (self.dir / "libcuda.so.1").write_text("This hides any real driver.\n")
        self.env["LD_LIBRARY_PATH"] = str(self.dir)
        alone = self.command(PYTHON, "-c", PROBE).stdout
        self.assertIn("libcuda.so.1", alone)
        self.assertEqual(self.capture(PYTHON, "-c", PROBE).stdout, alone)
        self.assertFalse(list(Path(self.env["XDG_CACHE_HOME"]).glob("clcapture*")))

    def test_a_child_that_outlives_the_launcher_loads_it(self):
        saved = self.capture("env", "-0").stdout
        env = dict(entry.split("=", 1) for entry in saved.split("\0") if entry)
        self.assertIn("clcapture-cuda", env["LD_LIBRARY_PATH"])
        self.assertEqual(self.command(APP, "plain", env=env).stdout, "sum 163200\n")

    def test_a_capture_inside_a_capture(self):
        self.capture("clcapture", "-o", "inner", APP, "plain")
        self.assert_all_match(self.dir / "inner", count=3)

    def test_a_folder_that_others_can_write_is_not_used(self):
        first = self.capture("printenv", "LD_LIBRARY_PATH", options=("--api", "cuda")).stdout
        os.chmod(first.split(":")[0], 0o777)
        result = self.capture("printenv", "LD_LIBRARY_PATH", options=("--api", "cuda"),
                              env={"HOME": self.dir})
        self.assertTrue(result.stdout.startswith(f"{self.dir}/.cache/"), result.stdout)

    def test_opencl_beside_it(self):
        self.use_runtime("pocl")
        self.assert_all_match(self.capture(app("arguments/aliases")).path)

    def test_replay_without_a_driver_says_so(self):
        path = self.scene("plain")
        (self.dir / "libcuda.so.1").write_text("This hides any real driver.\n")
        result = self.command("clreplay", path, env={"LD_LIBRARY_PATH": self.dir}, status=2)
        self.assertIn("NVIDIA's driver", result.stdout + result.stderr)


if __name__ == "__main__":
    main()
