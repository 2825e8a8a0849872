"""Capture, replay and cldiff cost what changed, and capture's memory has a bound."""
import re
import struct

import harness

CHUNK = 1 << 16
TAIL = 12
WIDE = harness.app("snapshots/wide_changes")
LAYER = {"OPENCL_LAYERS": harness.app("api/libuser_layer.so")}
# What each launch of wide_changes changes. All but the first and last touch the short last chunk.
CHANGED = [range(0), [600], range(600, 300, -1), range(600, 0, -2), [600, 593, 586], range(0)]


def sizes(result, verb):
    return [int(size) for size in re.findall(rf"layer {verb} (\d+)", result.stderr)]


def bytes_in(chunks):
    return sum(TAIL if chunk == 600 else CHUNK for chunk in chunks)


class Traffic(harness.TestCase):
    """A layer below the command counts what it asks of the driver."""

    @classmethod
    def setUpClass(cls):
        cls.on_host = cls.shared_workspace().capture(WIDE).path

    def test_device_diff_moves_only_digests_and_changed_chunks(self):
        final = bytearray(bytes_in(range(601)))
        for launch, chunks in enumerate(CHANGED):
            for chunk in chunks:
                struct.pack_into("<I", final, chunk * CHUNK + 4,
                                 launch * (1000 if launch % 2 else 10000) + chunk)
        for arguments in ((), ("hidden",)):
            with self.subTest(arguments):
                result = self.capture(WIDE, *arguments, options=["--device-diff"], env=LAYER)
                digests = (1 + len(CHANGED)) * 601 * 16
                self.assertEqual(sum(sizes(result, "read")),
                                 digests + len(final) + sum(map(bytes_in, CHANGED)))
                self.assertEqual(len(sizes(result, "mapped")), 1, "only the pinned memory")
                self.assertTrue(self.dump(result.path, len(CHANGED) - 1, "data") == final)
                self.assertEqual(self.json("cldiff", self.on_host, result.path)["compared"],
                                 len(CHANGED))

    def test_replay_builds_each_program_once_and_uploads_what_differs(self):
        result = self.command("clreplay", self.on_host, env=LAYER)
        self.assertEqual(result.stderr.count("layer saw clBuildProgram"), 2)
        self.assertEqual(sum(sizes(result, "wrote")), bytes_in(range(601)))
        result = self.command("clreplay", self.on_host, "--kernel", "3,5", env=LAYER)
        self.assertEqual(sum(sizes(result, "wrote")), bytes_in(range(601)) + bytes_in(CHANGED[4]))

    def test_cldiff_reads_no_chunk_of_equal_captures(self):
        path = self.capture(WIDE).path
        pack = path / "process-0" / "chunks.pack"
        pack.write_bytes(pack.read_bytes()[:8].ljust(pack.stat().st_size, b"\xff"))
        for pair in ((self.on_host, path), (path, self.on_host)):
            report = self.json("cldiff", *pair)
            self.assertEqual((report["same"], report["compared"]), (True, len(CHANGED)))


class Memory(harness.TestCase):
    def test_queued_launches_do_not_each_hold_a_copy(self):
        """A copy for each launch would take 192 MiB or more."""
        for way, count, kib in (("in-order", 1500, 128), ("out-of-order", 24, 8192),
                                ("queues", 24, 8192), ("hidden", 400, 512)):
            with self.subTest(way):
                result = self.capture(harness.app("snapshots/queued"), way, count, kib, name=way)
                self.assertLess(int(result.stdout), 100)
                self.assert_all_match(result.path, "--kernel", f"1,{count}", count=2)


if __name__ == "__main__":
    harness.main()
