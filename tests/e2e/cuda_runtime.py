"""Programs that nvcc builds on CUDA's runtime. They need a GPU, so `tests/run.sh gpu` runs them."""
from harness import ROOT, TestCase, main

SOURCES = ROOT / "tests" / "cuda"


class Runtime(TestCase):
    runtimes = ()

    def record(self, source, *options):
        self.command("nvcc", *options, SOURCES / source, "-o", "app")
        result = self.capture("./app")
        self.assertEqual(result.stdout, self.command("./app").stdout)
        return result.path

    def test_the_static_runtime(self):
        path = self.record("runtime.cu", "-arch=native")
        self.assertEqual([(row["kernel"], row["grid"]) for row in self.launches(path)],
                         [("saxpy<float>", [4096, 1, 1]), ("mirror", [64, 64, 1])])
        self.assertTrue(all(row["duration_ns"] for row in self.launches(path)))
        self.assert_all_match(path, count=2)
        self.command("cldiff", path, self.capture("./app", name="again").path)
        self.command("cldiff", path, self.capture("./app", 3, name="changed").path, status=1)

    def test_ptx_and_per_thread_streams(self):
        self.assert_all_match(self.record("runtime.cu", "--default-stream=per-thread"), count=2)


if __name__ == "__main__":
    main()
