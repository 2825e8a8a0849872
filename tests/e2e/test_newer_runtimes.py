"""Loaders and drivers that are newer than the headers that we are built with."""
import harness

SOURCES = harness.ROOT / "tests" / "newer"
NEWEST = harness.ROOT / ".deps" / "pocl7" / "lib"


class FutureLoader(harness.TestCase):
    def build(self, version, *options):
        (self.dir / "versions").write_text(
            "OPENCL_1.0 {global: clGetPlatformIDs; local: *;};\n"
            "OPENCL_3.1 {global: clGetKernelSuggestedLocalWorkSize;};\n"
            f"{version} {{global: clFutureFunction; clUnusedFunction;}};\n")
        self.command("cc", "-shared", "-fPIC", "-DCL_TARGET_OPENCL_VERSION=300", "-o",
                     "libOpenCL.so.1", "-Wl,-soname,libOpenCL.so.1,--version-script=versions",
                     SOURCES / "loader.c", "-ldl")
        self.command("cc", "-o", "app", SOURCES / "app.c", "./libOpenCL.so.1", *options)

    def check(self, *command, env=None):
        for layers in (None, 1):
            with self.subTest(layers=layers):
                result = self.capture(*command, options=["-q"],
                                      env={"TAKES_LAYERS": layers, **(env or {})})
                self.assertEqual((result.stdout, result.stderr), ("16 77\n", ""))
                calls = self.calls(result.path)
                self.assertEqual([call["function"] for call in calls],
                                 ["clGetPlatformIDs", "clGetKernelSuggestedLocalWorkSize"])
                self.assertEqual(calls[1]["args"]["suggested_local_work_size"], [16])
                summary = self.command("clinspect", result.path).stdout
                self.assertIn("clFutureFunction", summary)
                self.assertNotIn("clUnusedFunction", summary)

    def test_any_version_in_the_apps_run_path(self):
        self.build("OPENCL_WHATEVER", f"-Wl,-z,now,-rpath,{self.dir}")
        self.check("./app")
        self.check("env", "./app")

    def test_any_version_on_the_library_path_of_a_script(self):
        self.build("OPENCL_WHATEVER", "-Wl,-z,now")
        self.check("sh", "-c", "exec ./app", env={"LD_LIBRARY_PATH": self.dir})

    def test_a_later_version_that_the_launcher_cannot_see(self):
        self.build("OPENCL_4.2", f"-Wl,-z,lazy,-rpath,{self.dir}")
        self.check("sh", "-c", "exec ./app")

    def test_the_layer_alone_names_what_was_found_by_dlsym(self):
        self.build("OPENCL_4.0")
        script = ("import ctypes; cl = ctypes.CDLL('./libOpenCL.so.1');"
                  "print(cl.clFutureFunction(*map(ctypes.c_long, range(1, 9))))")
        result = self.capture(harness.PYTHON, "-c", script, env={"TAKES_LAYERS": 1})
        self.assertEqual(result.stdout, "77\n")
        self.assertIn("clFutureFunction", self.command("clinspect", result.path).stdout)


class NewestPocl(harness.TestCase):
    runtimes = ("pocl7",)

    def test_both_devices_under_the_newest_loader(self):
        self.env["LD_LIBRARY_PATH"] = NEWEST
        for device in ("cpu", "cpu-minimal"):
            with self.subTest(device):
                self.env["POCL_DEVICES"] = device
                path = self.capture(harness.app("basic"), 3, name=device).path
                self.assertRegex(self.command("clinspect", path).stdout, device + "-")
                self.assert_all_match(path, count=3)
                self.command("clreplay", path, "--trace")


class LevelZero(harness.TestCase):
    def record(self, level):
        folder = harness.BUILD / "tests" / "level_zero"
        return self.capture(folder / "level_zero_app", env={
            "ZE_ENABLE_ALT_DRIVERS": folder / "liblevel_zero_driver.so", "NEWER": level,
            "LD_LIBRARY_PATH": NEWEST}).path

    def test_newer_launches_are_listed_and_timed(self):
        path = self.record(1)
        self.assertEqual([(row["global"], row["local"], row["duration_ns"])
                          for row in self.launches(path)],
                         [([24, 4], [8, 4], 3000), ([80, 2], [16, 2], 5000),
                          ([56, 8], [8, 4], 14000)])
        self.assertIs(self.json("clinspect", path)["complete"], True)

    def test_a_command_that_is_not_known_makes_the_capture_incomplete(self):
        path = self.record(2)
        self.assertIs(self.json("clinspect", path)["complete"], False)
        self.assertIn("zeCommandListAppendHostFunction", self.command("clinspect", path).stdout)


class OpenMP(harness.TestCase):
    def test_data_operations_of_6_0(self):
        self.command("clang-19", harness.ROOT / "tests/profile/traced_runtime.c", "-o", "runtime")
        moves = ["alloc", "to_device", "memset", "from_device"]
        for kind, last in ((7, ["between_devices"]), (9, []), (42, [])):
            with self.subTest(kind):
                path = self.capture("./runtime", harness.LIB / "libclcapture.so", kind).path
                self.assertEqual([call["function"].removeprefix("omp_data_")
                                  for call in self.calls(path, "--function", "omp_data*")],
                                 moves + last)
                self.assertEqual(self.json("clinspect", path)["complete"], bool(last))


if __name__ == "__main__":
    harness.main()
