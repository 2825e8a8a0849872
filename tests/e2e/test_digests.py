"""--memory digests finds the first launch where two runs part, and saves no bytes."""
# labels: sanitize
import numpy as np

import scripted
from format_reader import CHUNK, Stream
from harness import main

ITEMS = 40_000  # two chunks and a part of a third
DIGESTS = ("--memory", "digests")


def steps(wrong=None, count=6):
    launches = "".join(f"launch advance 64 x force {1 + (i == wrong)};" for i in range(count))
    return f"buffer x x.bin; buffer force force.bin; {launches} read x 0 256"


def mix(x):
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)


def sum_of_chunks(data):
    """As docs/format.md has it."""
    total = 0
    for offset in range(0, len(data), CHUNK):
        chunk = data[offset:offset + CHUNK]
        words = np.frombuffer(chunk + bytes(-len(chunk) % 8), np.uint64)
        keys = np.arange(len(words), dtype=np.uint64) * np.uint64(0xA4093822299F31D1)
        digest = mix(words ^ (keys + np.uint64(0x243F6A8885A308D3))).sum()
        total += int(digest) * (int(mix(np.array([offset], np.uint64))[0]) | 1)
    return total % 2 ** 64


class Digests(scripted.TestCase):
    def digest(self, name, script, *options, **arrays):
        arrays = {"x": np.arange(ITEMS, dtype="f4"), "force": np.ones(64, "f4"), **arrays}
        return self.record(name, script, options=(*DIGESTS, *options), **arrays)

    def test_every_way_to_read_memory_gives_the_same_digests(self):
        self.digest("a", steps())
        for way in "--ring", "--never-wait", "--device-diff":
            self.digest("b", steps(), "--force", way)
            self.assertEqual(self.json("cldiff", "a", "b")["compared"], 6)
        self.assertEqual((self.dir / "a" / "process-0" / "chunks.pack").stat().st_size, 8)

    def test_digests_and_counts_are_what_the_format_says(self):
        x = np.arange(ITEMS + 1, dtype=np.float32)
        x[[20_000, 20_001, ITEMS]], x[[3, 39_000]] = np.nan, -np.inf
        for way in (), ("--ring",):
            path = self.digest("a", steps(count=1), "--force", *way, x=x)
            array = Stream(path / "process-0").records["digests"][0]["arrays"][0]
            self.assertEqual(array["before"], sum_of_chunks(x.tobytes()))
            self.assertEqual([array[f"{kind}{i}"] for kind in ("nans", "infs") for i in range(3)],
                             [3, 3, 20_000, 2, 2, 3])

    def test_the_first_launch_that_differs_is_named(self):
        self.digest("a", steps(), "--ring")
        self.digest("b", steps(wrong=3))
        first = self.json("cldiff", "a", "b", status=1)["first_difference"]
        self.assertEqual((first["id"], first["name"], first["culprit"]), (3, "x", True))
        self.command("cldiff", "a", "b", "--rtol", "1", status=(1, 2))
        self.command("cldiff", "a", "b", "--kernel", "0-2")

    def test_a_different_input_is_no_culprit(self):
        self.digest("a", steps())
        self.digest("b", steps(), force=np.full(64, 2, np.float32))
        first = self.json("cldiff", "a", "b", status=1)["first_difference"]
        self.assertEqual((first["id"], first["culprit"]), (0, False))
        self.assertEqual(first["different_inputs"], [1])

    def test_bytes_that_nothing_wrote_are_no_difference(self):
        script = ("junk {}; fresh out 4096; buffer in x.bin; "
                  "launch copy {} out in; launch copy 128 out in")
        self.digest("a", script.format(1, 64))
        self.digest("b", script.format(2, 64))
        self.command("cldiff", "a", "b")
        self.digest("zeros", script.format(0, 64), x=np.zeros(64, np.float32))
        self.digest("over", script.format(3, 64), x=np.zeros(64, np.float32))
        self.command("cldiff", "zeros", "over")
        self.digest("c", script.format(2, 68))
        self.assertEqual(self.json("cldiff", "a", "c", status=1)["first_difference"]["id"], 0)

    def test_an_address_that_a_kernel_stores_is_no_culprit(self):
        source = """struct node { global float *next; float value; };
            kernel void link(global struct node *node, global float *x) { node->next = x; }
            kernel void bump(global struct node *node, int by) { node->value += by; }"""
        script = "svm node node.bin; svm x x.bin; launch link 1 node x; launch bump 1 node "
        for name, start, by in ("a", "", 1), ("b", "svm shift x.bin;", 1), ("c", "", 2):
            self.record(name, f"{start}{script}{by}", source, "-cl-std=CL2.0", DIGESTS,
                        node=np.zeros(4, "f4"), x=np.ones(4, "f4"))
        self.assertIn("stores addresses", self.command("cldiff", "a", "b", status=2).stdout)
        self.assertEqual(self.json("cldiff", "a", "c", status=1)["first_difference"]["id"], 1)

    def test_what_needs_bytes_says_so(self):
        path = self.digest("a", steps())
        self.record("full", steps())
        for argv in (("clreplay", path), ("clreplay", path, "--trace"), ("cldiff", "a", "full"),
                     ("cldiff", "full", "a")):
            result = self.command(*argv, status=(2, 3))
            self.assertIn("--memory digests", result.stdout + result.stderr)
        self.command("cldiff", "a", "full", "--results")
        self.command("clinspect", "dump", path, "--kernel", 0, "--arg", 0, "-o", "x.npy", status=2)
        self.command("clinspect", "show", path, "--kernel", 0)
        self.command("clinspect", "verify", path)

    def test_a_golden_of_digests(self):
        self.command("clinspect", "trim", self.digest("a", steps()), "--golden", "-o", "golden")
        self.command("cldiff", "golden", self.digest("b", steps()))
        self.assertEqual(self.json("cldiff", "golden", self.digest("c", steps(wrong=2)),
                                   status=1)["first_difference"]["id"], 2)


if __name__ == "__main__":
    main()
