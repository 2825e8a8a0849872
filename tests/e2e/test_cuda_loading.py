"""Capture gets in front of the driver however an app finds it, and stays out where none is."""
# labels: gpu
import shutil
from pathlib import Path

from cuda_case import APP, FOLDER, ON_GPU, CudaCase
from harness import PYTHON, app, main

PROBE = """
import ctypes, sys
try:
    driver = ctypes.CDLL(sys.argv[1])
    print(driver.cuInit(0), [hasattr(driver, name) for name in sys.argv[2:]])
except OSError as error:
    print(error)
"""
WHERE = """
import ctypes
ctypes.CDLL("libcuda.so.1")
print(next(line.split()[-1] for line in open("/proc/self/maps") if "/libcuda.so" in line))
"""
EARLY = """
int cuInit(unsigned), cuDriverGetVersion(int *);
static int (*volatile stored)(int *) = cuDriverGetVersion;
__attribute__((constructor)) static void early(void) { cuInit(0); }
int main(void) { int version; return stored(&version); }
"""
LATE = """
#include <dlfcn.h>
int main(void) { return ((int (*)(unsigned))dlsym(dlopen("libcuda.so.1", 1), "cuInit"))(0); }
"""
NEWER = """
#include <dlfcn.h>
#include <stdio.h>
typedef struct { char reserved[64]; } CUipcMemHandle;
int cuNewerSum(double *, float, int, CUipcMemHandle, double), cuNewerLaunch(void);
int cuGetProcAddress_v2(const char *, void **, int, long, void *);
int main(int count, char **words) {
    __typeof__(cuNewerSum) *function = cuNewerSum;
    CUipcMemHandle handle = {.reserved[63] = 100};
    double sum;
    if (*words[1] == 'd')
        function = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuNewerSum");
    if (*words[1] == 'p')
        cuGetProcAddress_v2("cuNewerSum", (void **)&function, 13000, 0, NULL);
    function(&sum, 0.5f, 20, handle, 3000);
    printf("%g %d\\n", sum, count > 2 ? cuNewerLaunch() : 0);
}
"""


class Loading(CudaCase):
    def driver(self):
        return Path(self.command(PYTHON, "-c", WHERE).stdout.strip())

    def functions(self, *argv, **options):
        """Those that an app calls, which must print what it prints without us."""
        result = self.capture(*argv, options=("--force",), **options)
        self.assertEqual(result.stdout, self.command(*argv, **options).stdout)
        return [call["function"] for call in self.calls(result.path)]

    def test_a_library_that_starts_before_the_c_library(self):
        """As Valgrind's does. The environment, with our options, cannot be read yet."""
        self.command("cc", "-shared", "-Wl,-z,initfirst", "-xc", "/dev/null", "-o", "first.so")
        path = self.capture(APP, "plain", name="chosen", options=("--kernel", "1"),
                            env={"LD_PRELOAD": self.dir / "first.so"}).path
        self.assertEqual([row["replayable"] for row in self.launches(path)], [False, True, False])

    def test_dlopen_finds_just_what_the_driver_has(self):
        for name in ("libcuda.so.1", self.driver()):
            self.assertEqual(self.functions(PYTHON, "-c", PROBE, name, "cuGetErrorName",
                                            "cuNoSuchThing", "cuCheckpointProcessLock"), ["cuInit"])

    def test_a_driver_that_only_an_rpath_leads_to(self):
        driver = self.driver()
        (self.dir / "early.c").write_text(EARLY)
        link = (driver, f"-Wl,--disable-new-dtags,-rpath,{driver.parent}")
        if not ON_GPU:
            del self.env["LD_LIBRARY_PATH"]
        for options in (("-Wl,-z,lazy",), ("-Wl,-z,now,-z,relro", "-fno-plt"),
                        ("-no-pie", "-fno-pic"), ("-pg",)):
            with self.subTest(options):
                self.command("cc", *options, "early.c", *link, "-o", "early")
                self.assertEqual(self.functions("sh", "-c", "./early"),
                                 ["cuInit", "cuDriverGetVersion"])
        self.command("cc", "-shared", "-fPIC", "early.c", *link, "-o", "early.so")
        self.assertEqual(
            self.functions(PYTHON, "-c", "import ctypes; ctypes.CDLL('./early.so').main()"),
            ["cuInit", "cuDriverGetVersion"])

    def test_a_driver_that_a_profiled_program_loads_unseen_is_named(self):
        for options in ((), ("-pg", "-rdynamic")):
            self.command("cc", *options, "-xc", "-", "-o", "late", input=LATE)
            result = self.capture("./late", options=("--force",))
            self.assertEqual("built with -pg" in result.stderr, bool(options), result.stderr)
            self.assertEqual(self.json("clinspect", result.path)["complete"], not options)

    def test_the_app_keeps_the_driver_that_it_chose(self):
        (self.dir / "own").mkdir()
        shutil.copy(FOLDER / "libcuda.so.1", self.dir / "own")
        result = self.capture("env", "LD_LIBRARY_PATH=own", PYTHON, "-c", WHERE)
        self.assertEqual(result.stdout, f"{self.dir}/own/libcuda.so.1\n")
        result = self.capture("env", "LD_LIBRARY_PATH=own", APP, "plain", name="own.run")
        self.assertEqual(len(self.launches(result.path)), 3)

    def test_functions_of_a_later_driver_pass_and_are_named(self):
        self.env["LD_LIBRARY_PATH"] = str(FOLDER)
        (self.dir / "newer.c").write_text(NEWER)
        self.command("cc", "newer.c", FOLDER / "libcuda.so.1", "-o", "newer")
        for way in ("linked", "dlsym", "proc"):
            result = self.capture("./newer", way, name=way)
            self.assertEqual(result.stdout, "3120.5 0\n")
            summary = self.command("clinspect", result.path).stdout
            self.assertIn("calls of cuNewerSum were not recorded", summary)
            self.assertNotIn("cuNewerLaunch", summary)
        result = self.capture("./newer", "linked", "launch")
        self.assertEqual(result.stdout, "3120.5 600\n")
        self.assertIn("the work of cuNewerLaunch is not listed",
                      self.command("clinspect", result.path, status=None).stdout)

    def test_without_a_driver_nothing_changes(self):
        (self.dir / "libcuda.so.1").write_text("This hides any real driver.\n")
        self.env["LD_LIBRARY_PATH"] = str(self.dir)
        for name in ("libcuda.so.1", "libcuda.so.0"):
            alone = self.command(PYTHON, "-c", PROBE, name).stdout
            self.assertIn(name, alone)
            self.assertEqual(self.capture(PYTHON, "-c", PROBE, name, name=name[-1]).stdout, alone)

    def test_an_old_driver_is_left_alone_and_named(self):
        self.command("cc", "-shared", "-xc", "-", "-o", "libcuda.so.1",
                     input="int cuInit(unsigned flags) { return 7; }")
        result = self.capture(PYTHON, "-c", PROBE, "./libcuda.so.1", "cuMemAlloc_v2")
        self.assertEqual(result.stdout, "7 [False]\n")
        self.assertIn("older than CUDA 12.4", result.stderr)

    def test_a_capture_inside_a_capture(self):
        self.capture("clcapture", "-o", "inner", APP, "plain")
        self.assert_all_match(self.dir / "inner", count=3)

    def test_opencl_beside_it(self):
        if ON_GPU:  # each loader reads one of these
            self.env["OCL_ICD_VENDORS"] = self.env["OCL_ICD_FILENAMES"] = "libnvidia-opencl.so.1"
        else:
            self.use_runtime("pocl")
        self.assert_all_match(self.capture(app("arguments/aliases")).path)

    def test_replay_without_a_driver_says_so(self):
        path = self.scene("plain")
        (self.dir / "libcuda.so.1").write_text("This hides any real driver.\n")
        result = self.command("clreplay", path, env={"LD_LIBRARY_PATH": self.dir}, status=2)
        self.assertIn("NVIDIA's driver", result.stdout + result.stderr)


if __name__ == "__main__":
    main()
