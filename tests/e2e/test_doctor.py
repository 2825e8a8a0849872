"""clinspect doctor, on a machine that is ready and on ones that are not."""
import os
import shutil

import harness


class Doctor(harness.TestCase):
    def checks(self, ready, **options):
        report = self.json("clinspect", "doctor", status=0 if ready else 2, **options)
        self.assertIs(report["ready"], ready)
        return {check["name"]: check for check in report["checks"]}

    def test_ready_whatever_the_users_settings(self):
        checks = self.checks(True, env={"TMPDIR": self.dir, "CLCAPTURE_MEMORY": "none"})
        for name in ("loader", "platforms", "layers", "capture", "replay"):
            self.assertEqual(checks[name]["status"], "ok", checks[name])
        self.assertIn("Portable Computing Language", checks["platforms"]["found"])
        self.assertEqual(os.listdir(self.dir), [])

    def test_no_platform(self):
        self.use_runtime()
        platforms = self.checks(False)["platforms"]
        self.assertEqual(platforms["found"], "the loader finds no OpenCL platform")
        self.assertIn("pocl-opencl-icd", platforms["remedy"])
        self.assertIn("not ready", self.command("clinspect", "doctor", status=2).stdout)

    def test_no_loader(self):
        (self.dir / "libOpenCL.so.1").write_text("not a library")
        checks = self.checks(False, env={"LD_LIBRARY_PATH": self.dir})
        self.assertIn("ocl-icd-libopencl1", checks["loader"]["remedy"])
        self.assertNotIn("capture", checks)

    def test_cuda_alone_is_enough(self):
        self.use_runtime()
        checks = self.checks(True, env={"LD_LIBRARY_PATH": harness.BUILD / "tests" / "cuda"})
        self.assertEqual(checks["cuda"]["found"], "cuda:0 Test GPU, sm_90, CUDA 13.0")
        self.assertEqual([checks[name]["status"] for name in ("cuda replay", "platforms")],
                         ["ok", "warning"])

    def test_toolkit_libraries_are_found_wherever_pip_puts_them(self):
        """They are of a version that only this driver asks for, so the machine's do not count."""
        self.command("cc", "-shared", "-xc", "-", "-o", "libcuda.so.1",
                     input="int cuDriverGetVersion(int *it) { *it = 99000; return 0; }")
        self.command("cc", "-shared", "-fPIC", "-xc", "-", "-o", "library", input="""
            int puts(const char *);
            __attribute__((constructor)) void loaded(void) { puts("ours"); }""")
        packages = "lib/python3.12/site-packages/nvidia"
        places = {"target/nvidia/cu99/lib": {"PYTHONPATH": self.dir / "target"},
                  f"home/.local/{packages}/cu99/lib": {"HOME": self.dir / "home"},
                  f"venv/{packages}/cuda_nvrtc/lib": {"PATH": self.dir / "venv/bin"},
                  "local/lib/python3.12/dist-packages/nvidia/cu99/lib":
                      {"PATH": self.dir / "local/bin"},
                  f"own/{packages}/cu99/lib": {}}
        for name in ("venv", "local", "own"):
            (self.dir / name / "bin").mkdir(parents=True)
        doctor = [shutil.copy(harness.BIN / "clinspect", self.dir / "own/bin"), "doctor", "--probe",
                  "cuda-toolkit"]
        for place, env in places.items():
            with self.subTest(place):
                env["LD_LIBRARY_PATH"] = self.dir
                self.assertNotIn("ours", self.command(*doctor, env=env, status=None).stdout)
                (self.dir / place).mkdir(parents=True)
                for name in ("nvrtc.so.99", "nvrtc-builtins.so.99.1", "cupti.so.99",
                             "nvperf_host.so"):
                    shutil.copy(self.dir / "library", self.dir / place / f"lib{name}")
                self.assertEqual(self.command(*doctor, env=env).stdout,
                                 "ours\n" * 4 + "NVRTC and CUPTI are there\n")

    def test_a_driver_with_no_gpu(self):
        self.command("cc", "-shared", "-xc", "-", "-o", "libcuda.so.1",
                     input="int cuInit(unsigned flags) { return 100; }")
        checks = self.checks(True, env={"LD_LIBRARY_PATH": self.dir})
        self.assertEqual(checks["cuda"]["status"], "warning")
        self.assertIn("CUDA_ERROR_NO_DEVICE", checks["cuda"]["found"])
        self.assertNotIn("cuda capture", checks)


if __name__ == "__main__":
    harness.main()
