"""A pack is spread over a file for each core once a ring has stored 16 MiB, and only then."""
# labels: sanitize
import os
import signal

import format_reader
import harness

LAST = 6
FILES = min(len(os.sched_getaffinity(0)), 16)


def files(path):
    return sorted((path / "process-0").glob("chunks.pack*"))


def version(path):
    [line] = [line for line in (path / "manifest.yaml").read_text().splitlines()
              if line.startswith("format_version:")]
    return int(line.split()[1])


class PackFiles(harness.TestCase):
    def flood(self, *options):
        with open(self.dir / "final", "wb") as final:
            return self.capture(harness.app("snapshots/flood"), options=options, stdout=final,
                                status=-signal.SIGKILL).path

    def assert_last_is_whole(self, path):
        self.command("clinspect", "verify", path)
        self.assertTrue(self.dump(path, LAST, "data") == (self.dir / "final").read_bytes())

    def test_a_killed_app_leaves_several_files(self):
        path = self.flood("--ring")
        self.assertEqual((len(files(path)), version(path)), (FILES, 2))
        self.assert_last_is_whole(path)
        self.assert_all_match(path, "--kernel", LAST, count=1)
        stream = format_reader.Stream(path / "process-0")
        [saved] = stream.records["outputs"][LAST]["versions"]
        self.assertTrue(stream.content(*saved["content"]) == (self.dir / "final").read_bytes())

        copy = self.dir / "copy"
        self.command("clinspect", "trim", path, "--kernel", LAST, "-o", copy)
        self.assertEqual((len(files(copy)), version(copy)), (1, 1))
        self.assert_last_is_whole(copy)

        files(path)[-1].unlink()
        result = self.command("clinspect", "verify", path, status=(1, 2))
        self.assertIn("chunks.pack", result.stderr)

    def test_a_capture_with_no_ring_has_one(self):
        path = self.flood()
        self.assertEqual((len(files(path)), version(path)), (1, 1))

    def test_max_size_counts_them_all(self):
        path = self.flood("--ring", "--max-size", "22M")
        self.assertEqual(len(files(path)), FILES)
        self.assertAlmostEqual(sum(file.stat().st_size for file in files(path)), 22 << 20,
                               delta=FILES << 16)
        self.assert_all_match(path, "--kernel", LAST - 1, count=1)


if __name__ == "__main__":
    harness.main()
