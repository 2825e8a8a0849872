"""Each way to launch a kernel, and what a kernel may use, in programs that nvcc builds. They need a
GPU, so `tests/run.sh gpu` runs them."""
from cuda_case import built
from harness import BUILD, ROOT, TestCase, main


class Case(TestCase):
    runtimes = ()

    def record(self, *argv, **options):
        result = self.capture(*argv, **options)
        self.assertEqual(result.stdout, self.command(*argv).stdout)
        return result.path


class Launches(Case):
    """Clusters, dependent launches and tensor maps need sm_90."""

    def replayed(self, case, count):
        path = self.record(built("launches"), case)
        self.assert_all_match(path, count=count)
        return path

    def test_clusters(self):
        self.replayed("clusters", 2)

    def test_attributes_of_a_function(self):
        path = self.replayed("attributes", 1)
        self.assertEqual(self.launches(path)[0]["cluster"], [2, 1, 1])

    def test_dependent_launches(self):
        self.replayed("dependent", 3)

    def test_a_cooperative_launch(self):
        self.replayed("cooperative", 1)

    def test_dynamic_shared_memory(self):
        self.replayed("shared", 1)

    def test_packed_arguments(self):
        self.replayed("packed", 1)

    def test_threads_and_their_streams(self):
        self.replayed("threads", 12)

    def test_tensor_maps(self):
        self.replayed("tensor_maps", 2)

    def test_a_larger_stack(self):
        self.replayed("stack", 1)

    def test_a_larger_heap(self):
        self.replayed("heap", 1)

    def test_memory_that_an_earlier_kernel_allocated_is_named(self):
        path = self.record(built("launches"), "kept_heap")
        row, = self.replay(path, "--kernel", 1, status=2)
        self.assertRegex(row["reason"], "heap|not saved")

    def test_types(self):
        shown = self.json("clinspect", "show", self.replayed("types", 1), "--kernel", 0)
        self.assertEqual([argument["type"] for argument in shown["arguments"]],
                         ["half*", "bfloat16*", "float8_e4m3fn*", "float4*", "ulong"])

    def test_printing(self):
        path = self.replayed("printing", 3)
        self.assertIn("item 2 is 4.0", self.command("clreplay", path, "--kernel", 2).stdout)
        self.command("cldiff", path, self.record(built("launches"), "printing", name="again"))

    def test_ranges_and_call_paths(self):
        path = self.record(built("launches"), "ranges", options=("--range", "step", "--call-paths"))
        self.assertEqual([row["id"] for row in self.replay(path)], [1])
        self.assertRegex(self.command("clinspect", "show", path, "--kernel", 1).stdout,
                         r"launches\.cu:\d+")


class Textures(Case):
    def test_every_kind(self):
        path = self.record(built("textures"))
        self.assert_all_match(path, count=12)
        self.command("cldiff", path, self.record(built("textures"), name="again"))
        self.command("cldiff", path, self.record(built("textures"), 1, name="changed"), status=1)

    def test_a_compressed_array_is_marked(self):
        row, = self.replay(self.record(built("textures"), "compressed"), "--kernel", 0, status=2)
        self.assertIn("compressed", row["reason"])


class Variables(Case):
    def check(self, *options):
        app = built("variables", *options)
        path = self.record(app)
        self.assert_all_match(path, count=6)
        self.assert_all_match(path, "--kernel", 1, "--profile", "--runs", 2, count=1)
        self.assert_all_match(path, "--kernel", 5, count=1)
        self.command("cldiff", path, self.record(app, 11, name="changed"), status=1)

    def test_in_a_cubin(self):
        self.check()

    def test_in_ptx_that_zstd_packs(self):
        self.check("-gencode=arch=compute_75,code=compute_75")

    def test_in_linked_code_that_lz4_packs(self):
        self.check("-arch=native", "-rdc=true", "-Xfatbin=-compress-all", "--compress-mode=speed")


class OtherGpus(Case):
    """The test driver stands for the GPU that recorded."""

    def recorded(self, code):
        header = (ROOT / "tests" / "cuda" / "kernels.h").resolve()
        self.command("cc", "-xc", "-", "-o", "print", "-include", header, "-include", "stdio.h",
                     input="int main(void) { fputs(plain_ptx, stdout); }")
        (self.dir / "plain.ptx").write_text(self.command("./print").stdout)
        self.command("nvcc", "-fatbin", f"-gencode=arch=compute_75,code={code}", "--no-compress",
                     "plain.ptx", "-o", "plain.fatbin")
        folder = BUILD / "tests" / "cuda"
        return self.capture(folder / "cuda_module_app", "plain.fatbin",
                            env={"LD_LIBRARY_PATH": folder}).path

    def test_ptx_runs(self):
        self.assert_all_match(self.recorded("[sm_75,compute_75]"), count=1)

    def test_an_older_cubin_says_why_it_does_not(self):
        row, = self.replay(self.recorded("sm_75"), status=2)
        self.assertIn("has code only for sm_75", row["reason"])


if __name__ == "__main__":
    main()
