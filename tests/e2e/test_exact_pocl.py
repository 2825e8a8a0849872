"""Exact replay on PoCL."""
# labels: long
import shutil

import harness
from exact_cases import OnAnyRuntime
from replay_case import ReplayCase


class Pocl(OnAnyRuntime, ReplayCase):
    runtimes = ("pocl",)
    other = "intel"

    def test_buffer_above_4_gib(self):
        self.record("memory/huge")
        self.assert_all_match(self.path, count=1)
        self.assertEqual(self.dump(self.path, 0, "out"), self.claims[0, 0])

    def test_binary_of_a_large_program_is_saved_only_on_request(self):
        self.record("programs/many_kernels")
        [result] = self.replay(self.path, "--binary", status=2)
        self.assertIn("--binaries all", result["reason"])
        shutil.rmtree(self.path)
        self.record("programs/many_kernels", options=["--binaries=all"])
        self.assert_exact("--binary")

    def test_built_in_kernel(self):
        self.use_runtime("pocl6")
        self.check("programs/built_in")
        self.use_runtime("intel")
        [result] = self.replay(self.path, status=2)
        self.assertIn("does not have the built-in kernels pocl.add.i8", result["reason"])

    def test_memory_that_another_api_writes(self):
        layer = {"OPENCL_LAYERS": harness.app("api/libuser_layer.so")}
        for memory in ("full", "uploads"):
            with self.subTest(memory):
                self.check("hidden/gl_sharing", env=layer, options=["--memory", memory])
                self.replay(self.path, "--trace")
                shutil.rmtree(self.path)

    def test_contexts_devices_sub_devices_and_platforms(self):
        self.use_runtime("pocl", "intel")
        self.env["POCL_DEVICES"] = "basic pthread"
        self.check("order/devices")
        self.assertEqual(len(self.claims), 20)


if __name__ == "__main__":
    harness.main()
