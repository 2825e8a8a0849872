"""Exact replay on Intel's CPU runtime, which has what PoCL 3.1 lacks."""
# labels: long
import yaml

import harness
from exact_cases import OnAnyRuntime
from replay_case import ReplayCase


class Intel(OnAnyRuntime, ReplayCase):
    runtimes = ("intel",)
    other = "pocl"

    def test_unified_shared_memory(self):
        self.check("svm/usm")
        self.assert_exact("--relocate")

    def test_system_pointer_is_marked(self):
        self.record("svm/system")
        self.assert_marked(0, "pointer")
        self.assert_exact("--kernel", 1)

    def test_spirv_with_specialization_constants(self):
        self.check("programs/spirv")

    def test_program_scope_variables(self):
        self.check("hidden/globals")
        self.assert_exact("--kernel", 3, "--profile", "--runs", 2)

    def test_pipes(self):
        self.check("hidden/pipes")
        self.assert_exact("--kernel", 2)

    def test_device_side_enqueue(self):
        self.check("hidden/device_enqueue")

    def test_unknown_extension_function_is_passed_through_and_named(self):
        self.check("order/unknown_extension")
        [process] = yaml.safe_load((self.path / "manifest.yaml").read_text())["processes"]
        self.assertEqual(process["unknown_functions"],
                         ["clGetKernelMaxConcurrentWorkGroupCountINTEL"])


if __name__ == "__main__":
    harness.main()
