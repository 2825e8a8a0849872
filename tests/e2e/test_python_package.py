"""The Python package, as it lies in the build. test_install.py installs it."""
import gc
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import harness
import numpy as np
from cuda_case import FOLDER
from numpy.testing import assert_array_equal
from python_case import SCRIPTS

sys.path.insert(0, str(harness.BUILD / "python"))
import clcapture  # noqa: E402
from clcapture import _small_floats  # noqa: E402

RAMP = np.arange(8, dtype=np.float32)


class Package(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, self.env))


class Kinds(Package):
    @classmethod
    def setUpClass(cls):
        cls.path = cls.shared_workspace().capture(harness.PYTHON, SCRIPTS / "kinds.py").path
        cls.kinds = clcapture.open(cls.path)

    def test_finding_launches(self):
        self.assertEqual([(one.id, one.kernel) for one in self.kinds.launches("axpy*,3")],
                         [(0, "axpy"), (1, "axpy"), (3, "weigh")])
        self.assertEqual(self.kinds.launch("axpy#1").id, 1)
        self.assertTrue(self.kinds.complete)
        for which in (5, -1, "axpy", "nothing"):
            self.assertRaises(KeyError, self.kinds.launch, which)
        self.assertRaises(clcapture.Error, self.kinds.launch, 0, process=1)
        self.assertRaisesRegex(clcapture.Error, "nowhere", clcapture.open, self.dir / "nowhere")

    def test_arrays_and_values(self):
        launch = self.kinds.launch(0)
        self.assertEqual((launch.global_size, launch.local_size, launch.changed, launch.api),
                         ((8,), (1,), ("y",), "opencl"))
        self.assertEqual(list(launch.inputs), ["y", "x", "alpha"])
        self.assertEqual((type(launch.inputs["alpha"]), launch.inputs[2]), (np.float32, 0.5))
        self.assertEqual((launch.inputs["x"].dtype, launch.inputs["x"].type), ("f4", "float32"))
        assert_array_equal(launch.outputs[0], 1 + RAMP / 2)
        self.assertIs(type(launch.inputs["x"] + 1), np.ndarray)
        self.assertIn("kernel void axpy", launch.source)
        self.assertRaisesRegex(KeyError, "it has .'y', 'x', 'alpha'.", lambda: launch.inputs["z"])

    def test_structs_images_vectors_and_bytes(self):
        launch = self.kinds.launch("weigh")
        assert_array_equal(launch.inputs["picture"], np.arange(24).reshape(2, 3, 4))
        assert_array_equal(launch.outputs["bodies"]["mass"], [13, 17, 21])
        self.assertEqual(launch.outputs["bodies"]["cell"].shape, (3, 2))
        self.assertEqual((launch.inputs["raw"].type, bytes(launch.inputs["raw"])),
                         ("byte", b"\1\0\2\0"))
        assert_array_equal(self.kinds.launch("split").inputs["shift"], [10, 20])
        result = launch.run(picture=-launch.inputs["picture"], bodies=launch.inputs["bodies"],
                            raw=np.int32(5))
        assert_array_equal(result.outputs["bodies"]["mass"], [-13, -17, -21])

    def test_threads_share_a_capture_until_it_is_closed(self):
        with clcapture.open(self.path) as capture, ThreadPoolExecutor(4) as pool:
            launches = list(capture.launches("axpy")) * 100
            self.assertEqual(list(pool.map(lambda one: one.outputs["y"][2], launches)),
                             [2, 8] * 100)
        self.assertRaisesRegex(clcapture.Error, "closed", lambda: launches[0].inputs["x"])

    def test_run(self):
        launch = self.kinds.launch(0)
        self.enterContext(mock.patch.object(tempfile, "tempdir", str(self.dir)))
        self.assertEqual(launch.run().status, "match")
        result = launch.run({0: 100}, x=RAMP[::-1].astype(np.float64), alpha=2)
        self.assertEqual(result.status, "differs")
        assert_array_equal(result.outputs["y"], 100 + 2 * RAMP[::-1])
        self.assertEqual(launch.run("--atol", "0.1", alpha=0.501).status, "match")
        del result
        gc.collect()
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_run_refuses_what_does_not_fit(self):
        axpy, split, weigh = map(self.kinds.launch, (0, 2, 3))
        self.assertRaisesRegex(ValueError, r"\(x\) is float32\[8\]", axpy.run, x=RAMP[:7])
        self.assertRaisesRegex(TypeError, "takes float32", axpy.run, alpha="2")
        self.assertRaisesRegex(ValueError, "cannot hold", split.run, whole=[0.5, 1])
        self.assertRaisesRegex(ValueError, "cannot hold", split.run, high=256)
        self.assertRaisesRegex(TypeError, "not known", weigh.run, raw=1.0)
        self.assertRaisesRegex(ValueError, "cannot take", weigh.run, picture=np.zeros((3, 2, 4)))
        self.assertRaisesRegex(clcapture.Error, "--colour", axpy.run, "--colour")

    def test_a_crash_is_a_result(self):
        result = self.kinds.launch("crash").run(index=1 << 44)
        self.assertEqual(result.status, "failed")
        self.assertRaises(clcapture.Error, lambda: result.outputs["x"])

    def test_check(self):
        axpy, split = self.kinds.launch(0), self.kinds.launch("split")

        def in_place(y, x, alpha, unrelated=1):
            y += alpha * x

        axpy.check(in_place)
        axpy.check(lambda x, y, alpha: y + alpha * x)
        axpy.check(lambda a, b: a + b / 2, "y", 1)
        axpy.check(lambda x: {"y": 1.001 + x / 2}, atol=0.01)
        split.check(lambda whole: (whole % 256 + 10, whole // 256 + 20))
        with self.assertRaisesRegex(clcapture.Mismatch, "1 of 8 elements differs, first at"):
            axpy.check(lambda x: 1 + np.minimum(x, 6) / 2)
        self.assertRaises(clcapture.Mismatch, axpy.check, lambda: None)
        self.assertRaisesRegex(TypeError, "'low', 'high'", split.check, lambda whole: whole)

    def test_check_needs_every_output_that_no_rule_ignores(self):
        split, rules = self.kinds.launch("split"), self.dir / "rules.yaml"
        self.assertRaisesRegex(clcapture.Mismatch, "high", split.check, lambda: {"low": [12, 13]})
        rules.write_text("rules: [{arg: high, ignore: true}]")
        split.check(lambda: {"low": [12, 13]}, rules=rules)
        rules.write_text("rules: [{arg: '*', ignore: true}]")
        self.assertRaisesRegex(clcapture.Error, "nothing was compared", split.check, lambda: None,
                               rules=rules)

    def test_check_from_the_shell(self):
        command = ("clinspect", "check", self.path, "--kernel", 0, "--result", "y=y.npy")
        np.save(self.dir / "y.npy", 1 + RAMP / 2)
        self.assertEqual(self.json(*command)["status"], "match")
        np.save(self.dir / "y.npy", RAMP)
        self.assertEqual(self.json(*command, status=1)["differences"][0]["count"], 7)
        np.save(self.dir / "y.npy", RAMP[:3])
        self.assertIn("--result y", self.command(*command, status=2).stderr)

    def test_the_manual(self):
        page = (harness.ROOT / "docs/python.md").read_text()
        (self.dir / "run1").symlink_to(self.path)
        (self.dir / "faster.cl").write_text(self.kinds.launch(0).source)
        for block in re.findall(r"```python\n(import clcapture.*?)```", page, re.S):
            self.command(harness.PYTHON, "-c", block.replace("42", "0"),
                         env={"PYTHONPATH": harness.BUILD / "python"})


class Labelled(Package):
    def first_launch(self, app, steps):
        return clcapture.open(self.capture(app, *steps.split()).path).launch(0)

    def test_strided_arrays(self):
        steps = "label 0 x float32 2,3 4,16 label 512 y float32 2,3 0,8 launch 0 512"
        launch = self.first_launch(harness.app("profile/labels"), steps)
        assert_array_equal(launch.outputs["x"], [[0, 4, 8], [129, 5, 9]])
        assert_array_equal(launch.inputs["1+8"], [[128, 130, 132]] * 2)
        result = launch.run({"1+8": [[7, 8, 9]] * 2}, x=[[1, 2, 3], [4, 5, 6]])
        assert_array_equal(result.outputs["x"], [[1, 2, 3], [8, 5, 6]])
        self.assertRaisesRegex(ValueError, "share memory", launch.run, {"1+8": np.eye(2, 3)})

    def test_a_reversed_view(self):
        launch = self.first_launch(harness.app("profile/labels"),
                                   "label 520 z float32 3 -4 launch 0 520")
        assert_array_equal(launch.inputs["z"], [130, 129, 128])
        self.assertEqual(launch.run(z=[130, 129, 128]).status, "match")
        self.assertRaisesRegex(ValueError, "reversed view", launch.run, z=[1, 2, 3])

    def test_bfloat16_in_a_cuda_pool(self):
        self.env["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH"] = str(FOLDER)
        steps = "put 0 256 1 0 put 1024 256 2 0 label 0 bfloat16 add 0 1024 2048"
        launch = self.first_launch(FOLDER / "cuda_pool_app", steps)
        [array] = [array for array in launch.inputs.values() if array.shape == (16, 16)]
        self.assertEqual((array.type, array[0].type, array.dtype), ("bfloat16", "bfloat16", "f4"))
        assert_array_equal(array[0, :4], [0, 1, 0, 1])
        launch.check(lambda: np.full(256, 3, np.float32))
        self.assertRaises(clcapture.Mismatch, launch.check, lambda: np.full(255, 3, np.float32))

    def test_small_floats_keep_their_bits_and_round_to_even(self):
        for name, count, largest in (("bfloat16", 1 << 16, 3.3895314e38),
                                     ("float8_e5m2", 256, 57344), ("float8_e4m3fn", 256, 448)):
            bits = np.arange(count)
            values = _small_floats.widen(name, bits)
            assert_array_equal(_small_floats.narrow(name, values), bits)
            finite = values[:np.isfinite(values).argmin()].astype(np.float64)
            self.assertEqual(finite[-1], np.float32(largest))
            below = np.arange(len(finite) - 1)
            assert_array_equal(_small_floats.narrow(name, (finite[1:] + finite[:-1]) / 2),
                               below + below % 2)
        assert_array_equal(_small_floats.widen("bfloat16", np.arange(1 << 16)).view(np.uint32),
                           np.arange(1 << 16) << 16)


class Fixture(harness.TestCase):
    def pytest(self, *options, factor, status):
        return self.command(
            harness.PYTHON, "-m", "pytest", "-q", "-p", "no:cacheprovider", *options, status=status,
            env={"PYTHONPATH": harness.BUILD / "python", "FACTOR": factor}).stdout

    def test_record_and_compare(self):
        (self.dir / "test_app.py").write_text(
            "import os, pytest\n"
            "@pytest.mark.parametrize('count', [2], ids=['a/b'])\n"
            "def test_basic(clcapture_golden, count):\n"
            f"    run = clcapture_golden({str(harness.app('basic'))!r}, str(count),"
            " os.environ['FACTOR'])\n"
            "    assert len(list(run.launches())) == count\n")
        self.assertIn("record it with --update-goldens", self.pytest(factor=2, status=1))
        self.pytest("--update-goldens", factor=2, status=0)
        self.assertTrue((self.dir / "goldens/test_app/test_basic[a%2Fb]/results.txt").exists())
        self.pytest(factor=2, status=0)
        self.assertRegex(self.pytest(factor=3, status=1), r"Mismatch: launch 0 \(scale_add\)")


if __name__ == "__main__":
    harness.main()
