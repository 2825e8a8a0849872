"""The demo runs to its end on the build under test. cuda_examples.py checks its part for a GPU."""
import harness


class Demo(harness.TestCase):
    def test_demo(self):
        result = self.command(harness.ROOT / "examples/demo.sh",
                              env={"CLC_BUILD_DIR": harness.BUILD, "CUDA_VISIBLE_DEVICES": ""})
        _, capture, replay, edit, diff, nans, end = result.stdout.split("\n# ")
        self.assertRegex(capture, r"jacobi +100 ")
        self.assertIn("launch 42 jacobi: match", replay)
        self.assertRegex(edit, r"(?s)launch 42 jacobi: match.*speed-up +\d")
        self.assertRegex(diff, r"First cause: an upload .* launch 42 ")
        self.assertIn("Inf made by launch 92 (jacobi)", nans)
        self.assertIn("With an NVIDIA GPU", end)
        edited, original = (harness.BUILD / "demo" / name for name in ("wide.cl", "jacobi.cl"))
        self.assertNotEqual(edited.read_text(), original.read_text())


if __name__ == "__main__":
    harness.main()
