"""A capture of tests/cuda/runtime.cu, made on an NVIDIA H200, reads as it did then."""
import struct

from harness import ROOT, TestCase, main

GOLDEN = ROOT / "tests" / "golden" / "cuda-h200"


class Golden(TestCase):
    runtimes = ()

    def test_its_launches_and_memory(self):
        self.command("clinspect", "verify", GOLDEN)
        self.assertEqual(
            [(row["symbol"], row["grid"], row["shared_memory"], row["replayable"])
             for row in self.launches(GOLDEN)],
            [("_Z5saxpyIfEviT_PKS0_PS0_", [4096, 1, 1], 0, True),
             ("_Z6mirrorPf", [64, 64, 1], 1024, True)])
        doubled = [2 * (i % 1000) for i in range(512)]
        self.assertEqual(self.dump(GOLDEN, 0, 3)[:2048], struct.pack("512f", *doubled))
        self.assertEqual(self.dump(GOLDEN, 1, 0)[:1024], struct.pack("256f", *doubled[255::-1]))
        self.command("cldiff", GOLDEN, GOLDEN)


if __name__ == "__main__":
    main()
