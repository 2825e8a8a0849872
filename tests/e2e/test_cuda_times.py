"""The device time of a CUDA kernel's first launch leaves out what the driver did in the call."""
# labels: gpu
# gpu: alone
import harness
from cuda_case import FOLDER, ON_GPU, CudaCase

MS = 1_000_000


class FirstLaunch(CudaCase):
    def test_it_takes_as_long_as_the_kernel_ran(self):
        result = self.capture(FOLDER / "cuda_first_app", "first", options=["--memory", "none"])
        call, whole = map(int, result.stdout.split())
        [launch] = self.launches(result.path)
        if ON_GPU:
            self.assertGreater(call, MS / 5, "the driver had nothing to load")
            self.assertAlmostEqual(launch["duration_ns"], whole - call, delta=min(call, MS) / 2)
        else:
            # The test driver loads for 300 ms, and its device is a thread that may be late.
            self.assertIn(launch["duration_ns"], range(20 * MS, whole - 290 * MS))


if __name__ == "__main__":
    harness.main()
