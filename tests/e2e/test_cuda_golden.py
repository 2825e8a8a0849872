"""Captures of runtime.cu and pool_app.c in tests/cuda, made on an NVIDIA H200, read as then."""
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

    def test_pools_of_three_runs(self):
        """They are network() of test_cuda_pools.py: in two layouts, and with another weight."""
        pools = GOLDEN.with_name("cuda-pool-h200")
        self.command("cldiff", pools / "first", pools / "moved")
        found = self.json("cldiff", pools / "first", pools / "changed", "--json", status=1)
        self.assertEqual([(row["id"], row["arg"]) for row in found["differences"][:2]],
                         [(2, 2), (3, "0+8")])
        self.assertEqual(self.dump(pools / "moved", 0, 0),
                         struct.pack("256f", *range(2, 514, 2)))
        self.assertEqual(self.dump(pools / "moved", 3, "0+8")[:8], struct.pack("2f", 6, 9))


if __name__ == "__main__":
    main()
