"""clcapture --python on PyTorch, Triton and CuPy. They need a GPU: `tests/run.sh gpu` runs this."""
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import harness
from harness import main
from python_case import place, shapes

sys.path.insert(0, str(harness.BUILD / "python"))
import clcapture  # noqa: E402

SCRIPT = harness.ROOT / "tests" / "cuda" / "labelled.py"


class Frameworks(harness.TestCase):
    runtimes = ()

    def follow(self, workload, memory="none"):
        """Captures it with and without --python, which must run the same kernels."""
        def record(name, *options):
            return self.capture(harness.PYTHON, SCRIPT, workload, name=name, options=options,
                                env={"TORCHINDUCTOR_CACHE_DIR": self.dir / f"{name}-cache"})
        with ThreadPoolExecutor() as pool:
            plain = pool.submit(record, "plain", "--memory", "none")
            labelled = record("capture", "--python", "--memory", memory)
        self.assertNotIn("cannot follow", labelled.stderr)
        self.assertEqual(labelled.stdout, plain.result().stdout)
        self.rows = self.launches("capture")
        self.assertEqual(*([(row["symbol"], row["global"], row["local"]) for row in rows]
                           for rows in (self.rows, self.launches("plain"))))
        self.assertEqual({row["place"].split(":")[0] for row in self.rows}, {SCRIPT.name})

    def find(self, operator, comment):
        rows = [row for row in self.rows
                if (row.get("operator"), row["place"]) == (operator, place(SCRIPT, comment))]
        self.assertTrue(rows, {(row.get("operator"), row["place"]) for row in self.rows})
        return rows[-1]

    def assert_shapes(self, operator, comment, *expected):
        found = shapes(self, "capture", self.find(operator, comment))
        self.assertEqual(set(found), set(expected))

    def test_training(self):
        self.follow("train", memory="full")
        self.assert_shapes("aten::sqrt", "sqrt", "bfloat16[64, 512]")
        self.assert_shapes("aten::div in SqrtBackward0", "sqrt", "bfloat16[64, 512]")
        self.assert_shapes("aten::mul", "view", "bfloat16[256, 64]")
        self.find("aten::mm in AddmmBackward0", "layer")
        for operator in ("aten::_fused_adamw_", "aten::_foreach_sqrt"):
            self.assertIn("float32[384, 128]", shapes(self, "capture", self.find(operator, "step")))

        import torch
        self.enterContext(mock.patch.dict(os.environ, self.env))
        launch = clcapture.open(self.dir / "capture").launch(self.find("aten::sqrt", "sqrt")["id"])
        self.assertEqual(launch.inputs["2+8"].torch().dtype, torch.bfloat16)
        launch.check(torch.sqrt, "2+8", torch="cuda")
        self.assertRaises(clcapture.Mismatch, launch.check, torch.exp, "2+8", torch="cuda")
        result = launch.run({"2+8": torch.full((64, 512), 9, dtype=torch.bfloat16, device="cuda")})
        self.assertEqual((result.status, set(result.outputs["2+0"].flat)), ("differs", {3}))

    def test_the_first_nan_among_masks_and_stale_ones(self):
        script = SCRIPT.with_name("root_of_negative.py")
        stale = "full", "upload", "ints", "computed"
        with ThreadPoolExecutor() as pool:
            runs = list(pool.map(lambda way: self.capture(harness.PYTHON, script, way, name=way,
                                                          options=["--python"]), stale))
        for run in runs:
            first = self.json("clinspect", "nans", run.path, status=1)["first"]
            self.assertEqual([first[key] for key in ("operator", "place", "coordinates", "origin")],
                             ["aten::sqrt", place(script, "the root"), [5, 77], "made"], run.path)

    def test_stale_bytes_that_a_kernel_carries_along_are_no_difference(self):
        with ThreadPoolExecutor() as pool:
            paths = list(pool.map(lambda seed: self.capture(
                harness.PYTHON, SCRIPT, "topk", seed, name=seed, options=["--python"]).path, "12"))
        self.assertIn("only in a workspace", self.command("cldiff", *paths, status=2).stdout)
        self.command("cldiff", "--results", *paths)

    def test_the_fast_path_of_inference(self):
        self.follow("fast_path")
        self.find("aten::_addmm_activation", "inference")

    def test_triton(self):
        self.follow("triton")
        self.assert_shapes("triton", "triton", "float32[16, 256]")
        launch = clcapture.open(self.dir / "capture").launch(self.find("triton", "triton")["id"])
        self.assertIn("x", launch.inputs)

    def test_torch_compile(self):
        self.follow("compile")
        self.assert_shapes("torch.compile", "compiled", "float32[32, 48]")
        self.find("torch.compile in CompiledFunctionBackward", "compiled")

    def test_a_graph_and_the_profiler(self):
        self.follow("graph")
        self.assert_shapes("aten::sqrt", "captured", "float32[8, 16]")
        self.assertIn("graph", self.find("aten::sqrt", "captured"))

    def test_cupy(self):
        self.follow("cupy")
        self.assert_shapes("cupy.sqrt", "ufunc", "float32[4, 6]")
        self.find("cupy.inv", "inverse")


if __name__ == "__main__":
    main()
