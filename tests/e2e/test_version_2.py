"""Captures of each kind that is new in format version 2 open whole, and replay.

tests/release/record_version_2.py made them. Once they are released, never make them again.
"""
import struct

import harness
from cuda_case import FOLDER, ramp

GOLDEN = harness.ROOT / "tests" / "golden" / "v2"


class Version2(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.env["LD_LIBRARY_PATH"] = str(FOLDER)

    def open(self, name, ids):
        path = GOLDEN / name
        self.command("clinspect", "verify", path)
        self.assertEqual([row["id"] for row in self.launches(path)], list(ids))
        return path

    def test_labels(self):
        path = self.open("labelled", [0])
        arguments = self.json("clinspect", "show", path, "--kernel", 0)["arguments"]
        self.assertEqual(
            [[one["label"][key] for key in ("name", "type", "shape", "strides")]
             for one in arguments if "label" in one],
            [["x", "float32", [4, 8], [32, 4]], ["y", "bfloat16", [3, 4], [2, -64]]])
        self.assert_all_match(path, count=1)

    def test_digests(self):
        """A run of today has the digests of then."""
        path, changed = (self.open(name, range(3)) for name in ("digests", "digests-changed"))
        words = self.json("clinspect", path)["processes"][0]["command"]
        fresh = self.capture(FOLDER / words[0], *words[1:], options=("--memory", "digests")).path
        self.assertEqual(self.json("cldiff", path, fresh)["compared"], 3)
        first = self.json("cldiff", changed, fresh, status=1)["first_difference"]
        self.assertEqual((first["id"], first["arg"]), (1, 2))
        self.assertEqual(self.json("clinspect", "nans", changed, status=1)["first"]["id"], 1)

    def test_windows_and_logs_that_nobody_sealed(self):
        for name, ids in (("window", range(297, 300)), ("window-unsealed", range(297, 300)),
                          ("unsealed", range(3))):
            path = self.open(name, ids)
            self.assertEqual((path / "process-0" / "live.log").exists(), "unsealed" in name)
            self.assertEqual(self.calls(path)[-1]["function"], "clEnqueueReadBuffer")
            self.assertEqual(self.dump(path, ids[-1], "out"),
                             struct.pack("64i", *(i * ids.stop for i in range(64))))
            self.assert_all_match(path, count=3)

    def test_a_stop(self):
        path = self.open("stopped", range(6))
        self.assertRegex(self.command("clinspect", path).stdout, "launch 4 .*made an Inf")
        self.assert_all_match(path, "--kernel", "0-4", count=5)

    def test_graphs(self):
        opened, whole = (self.open(name, range(6)) for name in ("graph", "graph-whole"))
        self.assertEqual([(row["graph_run"], row["whole"]) for row in self.launches(whole)],
                         [(1 + i // 2, i // 2 != 1) for i in range(6)])
        self.assertEqual(self.dump(opened, 0, 0), ramp(2))
        self.assert_all_match(opened, count=6)
        self.assert_all_match(whole, count=1)

    def test_textures(self):
        self.assert_all_match(self.open("textures", range(4)), count=4)

    def test_a_fault(self):
        self.command("clinspect", "verify", GOLDEN / "fault")
        self.assertEqual(self.json("clinspect", GOLDEN / "fault")["fault"]["id"], 5)
        replayed = self.replay(GOLDEN / "fault", "--kernel", "4,5", status=3)
        self.assertEqual([row["status"] for row in replayed], ["match", "failed"])

    def test_a_pack_of_several_files(self):
        path = self.open("packs", [0])
        self.assertGreater((path / "process-0" / "chunks.pack-1").stat().st_size, 1000)
        self.assertEqual(memoryview(self.dump(path, 0, 0, "pre")).cast("f")[::1 << 14].tolist(),
                         list(range(1, 273)))
        self.assert_all_match(path, count=1)


if __name__ == "__main__":
    harness.main()
