"""CLBlast's own tests pass under capture, and every launch that they make matches."""
# labels: long
import re

import harness


class Clblast(harness.TestCase):
    """Each program checks its results against the reference BLAS, in every precision."""

    def check(self, routine, passes):
        self.env["POCL_EXTRA_BUILD_FLAGS"] = "-cl-opt-disable"  # compiling takes most of the time
        captured = self.capture(f"clblast_test_x{routine}", timeout=500)
        counts = {outcome: sum(map(int, re.findall(rf"(\d+) test\(s\) {outcome}", captured.stdout)))
                  for outcome in ("passed", "failed")}
        self.assertEqual(counts["failed"], 0)
        self.assertGreaterEqual(counts["passed"], passes)
        self.assertGreaterEqual(len(self.assert_all_match(captured.path, timeout=500)), passes)

    def test_axpy(self):
        self.check("axpy", 144)

    def test_dot(self):
        self.check("dot", 72)

    def test_gemv(self):
        self.check("gemv", 1080)

    def test_gemm(self):
        self.check("gemm", 3000)


if __name__ == "__main__":
    harness.main()
