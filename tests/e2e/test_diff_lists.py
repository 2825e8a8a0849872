"""Lists that atomics build: in any order, and up to a count."""
# labels: sanitize
import numpy as np

import harness
import scripted

SOURCE = """
typedef struct { char kind; int id; float score; } hit;
kernel void find(global hit *hits, global int *sizes, global const float *scores, int stride)
{
    for (int i = 0; i < 101; i++) {
        int id = i * stride % 101;
        if (scores[id] > 0) {
            int place = atomic_inc(&sizes[1]);
            hits[place].kind = 1;
            hits[place].id = id / 2;
            hits[place].score = scores[id];
        }
    }
}
kernel void look(global float2 *points) {}
"""
SCRIPT = ("buffer hits junk.bin; buffer sizes z.bin; buffer s s.bin;"
          "launch find 1 hits sizes s {}; read sizes 0 8; read hits 0 1212")
RULE = "- {arg: hits, unordered: true, count: 'sizes[1]'%s}\n- {arg: scores, ignore: true}"
SCORES = np.where(np.arange(101) % 3, np.linspace(1, 2, 101), 0).astype(np.float32)


def can_be_paired(expected, actual, atol):
    partners = {}

    def place(item, tried):
        for other in np.flatnonzero((np.abs(actual - expected[item]) <= atol).all(axis=1)):
            if other not in tried:
                tried.add(other)
                if other not in partners or place(partners[other], tried):
                    partners[other] = item
                    return True
        return False
    return all(place(item, set()) for item in range(len(expected)))


class Lists(scripted.TestCase):
    def find(self, name, stride, scores=SCORES, options=()):
        self.record(name, SCRIPT.format(stride), SOURCE, options=options,
                    junk=np.full(1212, stride, np.uint8), z=np.int32([0, 0]), s=scores)

    def status(self, actual, rules, *options):
        return self.command("cldiff", "a", actual, *self.rules(rules), *options,
                            status=(0, 1, 2)).returncode

    def test_in_cldiff(self):
        self.find("a", 1)
        self.find("b", 7)
        self.find("rounded", 7, np.nextafter(SCORES, 2 * SCORES))
        self.find("wrong", 7, np.where(np.arange(101) == 50, 9, SCORES).astype(np.float32))
        self.find("short", 7, np.where(np.arange(101) == 100, 0, SCORES).astype(np.float32))
        for options in ((), ("--results",)):
            for actual, rules, status in [
                    ("b", RULE % "", 0), ("b", "- {arg: hits, unordered: true}", 1),
                    ("b", "- {arg: hits, count: 'sizes[1]'}", 1), ("rounded", RULE % "", 1),
                    ("rounded", RULE % ", ulp: 1", 0), ("wrong", RULE % ", ulp: 1", 1),
                    ("short", RULE % "" + "\n- {arg: sizes, ignore: true}", 1),
                    ("b", "- {arg: hits, count: 'sizes[2]'}", 2),
                    ("b", "- {arg: hits, count: n}", 2)]:
                with self.subTest(actual=actual, rules=rules, options=options):
                    self.assertEqual(self.status(actual, rules, *options), status)
        found = self.differences(*self.rules(RULE % ""), actual="wrong")[0]
        self.assertEqual([(s["member"], s["actual"]) for s in found["samples"]], [("score", 9)])
        self.find("uploads", 7, options=["--memory", "uploads"])
        self.assertEqual(self.status("uploads", RULE % "", "--results"), 0)

    def test_in_clreplay(self):
        self.find("a", 1)
        edit = ("clreplay", "a", "--set-arg", "stride=7")
        self.command(*edit, status=1)
        self.assertNotIn("matches nothing", self.command(*edit, *self.rules(RULE % "")).stderr)
        self.command("clreplay", "a", "--set-arg", "stride=0", *self.rules(RULE % ""), status=1)

    def test_in_a_trace(self):
        """The second runtime finds the hits in another order."""
        source = "#ifdef cl_intel_subgroups\n#define stride 7\n#else\n#define stride 1\n#endif\n"
        self.record("a", SCRIPT.format(0), source + SOURCE.replace("int stride", "int unused"),
                    junk=np.zeros(1212, np.uint8), z=np.int32([0, 0]), s=SCORES)
        self.use_runtime("intel")
        trace = ("clreplay", "a", "--trace", "--device", "0:0")
        self.command(*trace, status=1)
        self.command(*trace, *self.rules(RULE % ""))
        self.command(*trace, *self.rules("- {arg: hits, count: 'sizes[1]'}"), status=1)

    def test_a_pairing_is_found_whenever_there_is_one(self):
        rng = np.random.default_rng(1)
        lists = rng.integers(0, 5, (60, 12, 2)).astype(np.float32)
        moved = np.array([rng.permutation(points) for points in lists])
        moved += rng.choice(np.float32([-2, -1, 0, 1, 2]), moved.shape, p=[.02, .3, .36, .3, .02])
        script = "".join(f"buffer m{i} m{i}.bin; launch look 1 m{i};" for i in range(len(lists)))
        for name, arrays in (("a", lists), ("b", moved)):
            self.record(name, script, SOURCE, **{f"m{i}": a for i, a in enumerate(arrays)})
        wanted = [(i,) for i, pair in enumerate(zip(lists, moved)) if not can_be_paired(*pair, 1)]
        self.assertTrue(5 < len(wanted) < 55, wanted)
        self.assertEqual(self.where(*self.rules("- {unordered: true, atol: 1}"), keys=("id",)),
                         wanted)


if __name__ == "__main__":
    harness.main()
