"""Sources, edits and counters of CUDA launches, with the real NVRTC. The test driver runs a
kernel's twin whatever its code, so only a GPU shows that an edit changes the result."""
# labels: gpu
import shutil

from cuda_case import FOLDER, ON_GPU, SCALE, CudaCase
from harness import ROOT, main

EDIT = """namespace demo {
__global__ void scale(float *x, float by) { x[blockIdx.x * blockDim.x + threadIdx.x] *= %s; }
}
"""


class Compiled(CudaCase):
    app = FOLDER / "cuda_compiled_app"

    def setUp(self):
        super().setUp()
        nvrtc = "/usr/local/cuda/lib64" if ON_GPU else ROOT / ".deps" / "nvrtc" / "lib"
        self.env["LD_LIBRARY_PATH"] = f"{self.env.get('LD_LIBRARY_PATH', FOLDER.parent)}:{nvrtc}"
        self.path = self.compile()

    def compile(self, *options, name="capture"):
        (self.dir / "include").mkdir()
        (self.dir / "include" / "found.h").write_text("#define STEP 1\n")
        path = self.scene("compiled", name=name, options=options)
        shutil.rmtree(self.dir / "include")
        return path

    def source_of(self, path, name):
        with open(self.dir / name, "wb") as file:
            self.command("clinspect", "source", path, "--kernel", 0, stdout=file)
        return (self.dir / name).read_bytes()

    def edited(self, text, *options, name="k.cu", status=0):
        (self.dir / name).write_text(text)
        [row] = self.replay(self.path, "--kernel", 0, "--source", name, *options, status=status)
        return row

    def test_the_source_is_saved_with_its_headers_and_options(self):
        source = self.json("clinspect", "source", self.path, "--kernel", 0)
        self.assertIn("x[INDEX] *= by * GAIN", source["source"])
        self.assertEqual([header["name"] for header in source["includes"]], ["given.h", "found.h"])
        self.assertEqual(self.edited(source["source"])["status"], "match")
        self.assert_all_match(self.path, "--add-options=--fmad=false", count=2)
        self.command("clinspect", "trim", self.path, "--kernel", 1, "-o", "alone")
        self.assert_all_match("alone", "-D", "STEP=(3-2)", count=1)
        self.assertEqual([row[0] for row in self.outcomes("alone", "-D", "STEP=2", status=+ON_GPU)],
                         ["differs" if ON_GPU else "match"])

    def test_an_edit_is_compiled_and_can_be_saved(self):
        self.assertEqual(self.edited(EDIT % "by", "-o", "saved")["status"], "match")
        self.assertEqual(self.command("clinspect", "source", "saved").stdout, EDIT % "by")
        self.assert_all_match("saved", count=1)
        self.assertEqual(self.edited(EDIT % "-by", status=+ON_GPU)["status"],
                         "differs" if ON_GPU else "match")

    def test_mistakes_are_named(self):
        self.assertRegex(self.edited(EDIT % "bye", status=2)["reason"],
                         r'k\.cu\(2\): error: .*"bye"')
        self.assertIn(f"k.cu has no kernel '{SCALE}'",
                      self.edited("__global__ void other() {}\n", status=2)["reason"])
        self.assertIn("never uses the macro GAINS",
                      self.command("clreplay", self.path, "-D", "GAINS=1", status=2).stderr)

    def test_ptx_and_cubins(self):
        plain = self.capture(CudaCase.app, "plain", name="plain").path
        ptx = self.command("clinspect", "source", plain, "--kernel", 0)
        self.assertIn("this is its PTX", ptx.stderr)
        self.assertEqual(self.edited(ptx.stdout, name="k.ptx")["status"], "match")
        self.assertIn("cannot change PTX", self.edited(ptx.stdout, "--add-options=-G", name="k.ptx",
                                                       status=2)["reason"])
        cubin = self.source_of(self.compile("--memory", "none", name="bare"), "k.cubin")
        self.assertEqual(cubin[:4], b"\x7fELF")
        self.assert_all_match(self.path, "--kernel", 0, "--source", "k.cubin", "-o", "saved")
        self.assertEqual(self.source_of("saved", "again.cubin"), cubin)
        self.assert_all_match("saved", count=1)

    def replaced(self, words, text, *app, status=0):
        (self.dir / words.split("=")[1]).write_text(text)
        return self.capture(*app, name="replaced", status=status,
                            options=["--force", "--replace", words])

    def test_an_edit_goes_back_into_the_app(self):
        (self.dir / "include").mkdir()
        (self.dir / "include" / "found.h").write_text("#define STEP 1\n")
        text = "// clcapture: local 32\n#include <found.h>\n" + EDIT % "by * GAIN + STEP"
        result = self.replaced(f"{SCALE}=k.cu", text, self.app, "compiled")
        self.assertEqual(result.stdout, f"sum {(3 if ON_GPU else 2) * sum(range(256)) + 256}\n")
        self.assertEqual([row["grid"][0] for row in self.launches("replaced")], [8, 4])
        self.assertEqual(self.source_of("replaced", "again.cu").decode(), text)
        self.assert_all_match("replaced", count=2)
        for text, why in [
            (EDIT % "bye", '"bye"'),
            (EDIT.replace("float by", "double by") % "by", "argument 1 has another size"),
            (EDIT.replace("float *x", "double *x") % "by", "double*, not the app's float*"),
        ][:3 if ON_GPU else 1]:
            self.assertIn(why, self.replaced(f"{SCALE}=k.cu", text, self.app, "compiled",
                                             status=125).stderr)

    def test_a_namesake_in_another_module_is_left_alone(self):
        app, line = (CudaCase.app, "namesakes"), "// clcapture: local 32\n"
        path = self.capture(*app, name="both").path
        ptx = self.command("clinspect", "source", path, "--kernel", 1).stdout
        for words, text, status, blocks in [(f"{SCALE}=k.ptx", line + ptx, 0, [64, 32]),
                                            (f"{SCALE}=k.cu", line + EDIT % "by", 125, [32, 64])]:
            self.replaced(words, text, *app, status=status)
            self.assertEqual([row["local"][0] for row in self.launches("replaced")], blocks)

    def test_a_graph_never_runs_the_apps_own_kernel_in_silence(self):
        app = FOLDER / "cuda_graph_app"
        self.replaced(f"{SCALE}=k.cu", "// clcapture: local 32\n" + EDIT % "by", app, "captured")
        self.assertEqual({row["local"][0] for row in self.launches("replaced")}, {32})
        self.command("clinspect", "export", "replaced", "--kernel", 0, "--format", "c", "-o", "out")
        self.assertNotIn(bytes(self.dir), (self.dir / "out" / "module.cubin").read_bytes())
        self.assertIn("not in a graph's node",
                      self.replaced(f"{SCALE}=k.cu", EDIT % "by", app, "built", status=125).stderr)

    def test_a_replaced_kernel_shares_the_variables(self):
        original = self.capture(CudaCase.app, "variable", name="original")
        ptx = self.command("clinspect", "source", "original", "--kernel", 0).stdout
        constant = (ptx[:ptx.rindex(".visible")].replace(".global .align", ".const .align")
                    .replace("ld.global.f32 y, [amount]", "ld.const.f32 y, [amount]"))
        for kernel, text in ("count", ptx), ("offset", ptx), ("offset", constant):
            self.assertEqual(self.replaced(f"{kernel}=k.ptx", text, CudaCase.app,
                                           "variable").stdout, original.stdout)
            self.assert_all_match("replaced", "--kernel", kernel)
        # The module's other kernel, and the upload to the variable, take their turns too.
        self.assertEqual(len(self.calls("replaced", "--function", "cuStreamWaitEvent")), 4)

    def test_counters_and_cold_caches(self):
        [row] = self.replay(self.path, "--kernel", 0, "--counters", "--cold", "--runs", 2)
        counters = row["profile"]["counters"]
        self.assertNotIn("cycles", counters)
        self.assertIsNotNone(counters["registers"]["median"])
        if ON_GPU:
            self.assertGreaterEqual(counters["dram-read"]["median"], 1024)
            self.assertIn("too short", row["profile"]["limit"])
        else:
            self.assertIn("CUPTI", counters["dram-read"]["absent"])


if __name__ == "__main__":
    main()
