"""Every way of reading a launch's memory saves the same bytes, and only those that changed."""
# labels: sanitize
import harness

LAUNCHES = 240
CHUNK = 1 << 16


class Snapshots(harness.TestCase):
    def record(self, name, *options, kind=()):
        with open(self.dir / "final", "wb") as final:
            return self.capture(harness.app("snapshots/small_changes"), *kind, name=name,
                                options=options, stdout=final).path

    def test_device_finds_single_bits_swapped_words_and_swapped_chunks(self):
        on_host = self.record("host")
        for option in ("--device-diff", "--never-wait"):
            path = self.record(option[2:], option)
            result = self.json("cldiff", on_host, path)
            self.assertEqual((result["same"], result["compared"]), (True, LAUNCHES))
            final = (self.dir / "final").read_bytes()
            self.assertTrue(self.dump(path, LAUNCHES - 1, "data") == final)
            self.assertNotIn("whole buffers", self.command("clinspect", path).stdout)
            # Five launches in six make one new chunk; swapped chunks are stored already.
            size = (path / "process-0" / "chunks.pack").stat().st_size
            self.assertLess(size, (41 + LAUNCHES * 5 // 6 + 10) * CHUNK)
        self.assert_all_match(self.dir / "device-diff", count=LAUNCHES)

    def check_pointers(self, kind):
        path = self.record(kind, "--device-diff", kind=[kind])
        self.assertNotIn("whole buffers", self.command("clinspect", path).stdout)
        self.assertTrue(self.dump(path, LAUNCHES - 1, "data") == (self.dir / "final").read_bytes())
        self.assert_all_match(path, "--kernel", "0-11", count=12)

    def test_device_finds_them_in_svm(self):
        self.check_pointers("svm")


if not harness.SANITIZE:  # a sanitizer cannot follow this runtime's own allocator and scheduler
    class Intel(harness.TestCase):
        runtimes = ("intel",)
        record, check_pointers = Snapshots.record, Snapshots.check_pointers

        def test_device_finds_them_in_usm(self):
            self.check_pointers("usm")


if __name__ == "__main__":
    harness.main()
