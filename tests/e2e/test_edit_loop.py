"""What an edit is held against, what it may add, and what clreplay says about it."""
import json

import numpy as np

import harness
import scripted

# `way` stands for an edit, so that the program is compiled once. 1 is a harmless one.
SOURCE = """#define I int i = get_global_id(0)
kernel void axpy(global float *y, global const float *x, global const int *at, float a, int way)
{
    I;
    y[i] = way == 2 ? y[i] + a * i : way == 3 ? y[i] + 2 * x[at[i]] : way == 4 ? a * x[at[i]]
                                                                             : y[i] + a * x[at[i]];
}
kernel void count(global int *n, int way)
{
    I;
    n[i] = i;
}
kernel void fussy(global float *y, global const float *x, int way)
{
    I;
    y[i] = x[x[1] == 1 ? i : 1 << 30];
}
kernel void flush(global void *memory, int way)
{
    I;
    global float *y = memory;
    float sum = y[i] + i;
    y[i] = !way && sum < FLT_MIN ? 0 : sum;
}
kernel void paint(write_only image2d_t picture, global float4 *colours)
{
    write_imagef(picture, (int2)(0, 0), colours[0]);
}
kernel void ramp(global float *out, global const float *x, int way)
{
    I;
    float v = way == 2 ? x[i] : way == 3 ? fmax(x[i], 0) : clamp(x[i], 0.0f, 15.0f);
    out[i] = way == 1 ? v * (1 / 3.0f) : v / 3;
}
kernel void gather(global int *out, global const int *x, global const int *at, int n, int k,
                   int way)
{
    I;
    if (i < n || way == 2)
        out[i] = x[way == 3 ? i : at[i]] + x[way == 4 ? i : at[i]] * (way == 5 ? 7 : k) + k;
}
kernel void rows(global int *out, global const int *ends, int pitch, int way)
{
    I;
    int row = way ? 15 - i : i, below = 0;
    for (int j = 0; j < 16 && !(way && ends[j] > row); j++)
        below += ends[j] <= row;
    out[row / 4 * pitch + row % 4] = below;
}
kernel void groups(global int *out, int size, int way)
{
    out[get_global_id(0)] = get_group_id(0) * (way ? get_local_size(0) : size);
}
kernel void square(global int *out, int n, int way)
{
    I;
    int sum = i;
    for (int k = 0; k < (way ? (n + 15) / 16 * 16 : n); k++)
        sum += k * n;
    out[i] = sum;
}
float churn(float x)
{
    for (int i = 0; i < 200000; i++) x = x * x * 1e-3f + 1;
    return x;
}
kernel void slow(global float *y)
{
    y[get_global_id(0)] = churn(y[get_global_id(0)]);
}
"""
OTHER = "kernel void count(global int *n, int way) { n[get_global_id(0)] = -1; }\n"
RAMP = np.arange(16, dtype="f4")


class Loop(scripted.TestCase):
    @classmethod
    def setUpClass(cls):
        space = cls.shared_workspace()
        (space.dir / "other.cl").write_text(OTHER)
        cls.path = scripted.TestCase.record(
            space, "a", """buffer y zeros.bin; buffer x ramp.bin; buffer at order.bin
            buffer n zeros.bin; buffer z zeros.bin; image picture 4277 4306 2 2 zeros.bin
            launch axpy 16 y x at 1073741824 0; launch count 16 n 0; launch fussy 16 y x 0
            launch flush 16 z 0; launch paint 1 picture x; launch slow 16 y
            program other.cl; launch count 16 n 0
            program kernels.cl; launch ramp 16 z x 0
            buffer m order.bin; launch gather 16 n m at 16 7 0; launch rows 16 n at 4 0
            launch groups 16/4 n 4 0; launch square 16 n 16 0""",
            source=SOURCE, zeros=np.zeros(16, "f4"), ramp=RAMP, order=np.arange(16, dtype="i4"))

    def one(self, kernel, *options, status=0):
        [row] = self.replay(self.path, "--kernel", kernel, *options, status=status)
        return row

    def way(self, kernel, way, *options, status=0):
        return self.one(kernel, "--set-arg", f"way={way}", *options, status=status)

    def text(self, *options, status=0):
        return self.command("clreplay", self.path, *options, status=status).stdout

    def dumped(self, index, dtype="f4"):
        return list(np.fromfile(self.dir / "out" / f"launch0-arg{index}.bin", dtype))

    def test_the_checks_that_ran_are_named(self):
        self.assertEqual(self.way(0, 1)["checks"], ["outputs", "bounds", "junk"])
        self.assertEqual(self.way(0, 1, "--check")["checks"],
                         ["outputs", "bounds", "junk", "perturbed"])
        self.assertNotIn("checks", self.one(0))

    def test_a_remembered_buffer_value_or_zero_differs(self):
        for way in 2, 3, 4:
            with self.subTest(way):
                self.way(0, way)
                self.assertIn("perturbed floats", self.way(0, way, "--check", status=1)["reason"])

    def test_a_remembered_index_or_count_differs(self):
        for way, name in (2, "n"), (3, "at"), (4, "at"), (5, "k"):
            with self.subTest(way):
                self.way("gather", way)
                self.assertRegex(self.way("gather", way, "--check", status=1)["reason"],
                                 rf"other integers in argument . \({name}\)")
        self.assertIn("perturbed", self.way("gather", 1, "--check")["checks"])

    def test_an_edit_may_rely_on_an_order_and_on_a_pitch(self):
        self.assertIn("perturbed", self.way("rows", 1, "--check")["checks"])

    def test_an_edit_is_not_wrong_for_relying_on_the_size_of_a_group(self):
        row = self.way("groups", 1, "--check", status=2)
        self.assertEqual(row["status"], "unchecked")
        self.assertRegex(row["reason"], r"\(size\) .* work-groups")
        self.way("groups", 1, "--check", "--set-arg", "size=4")

    def test_nor_for_tiles_that_rely_on_the_global_size(self):
        self.assertIn("global size", self.way("square", 1, "--check", status=2)["reason"])
        self.way("square", 1, "--check", "--set-arg", "n=16")

    def test_a_dropped_clamp_differs_and_other_rounding_does_not(self):
        self.way("ramp", 1, "--check", "--rtol", 1e-6)
        for way in 2, 3:
            self.way("ramp", way)
            self.way("ramp", way, "--check", status=1)

    def test_an_original_that_needs_its_floats_is_not_passed(self):
        row = self.way("fussy", 1, "--check", status=2)
        self.assertEqual(row["status"], "unchecked")
        self.assertIn("crashes or hangs on perturbed floats", row["reason"])

    def test_flushing_subnormal_junk_is_no_fault(self):
        self.assertIn("junk", self.way("flush", 1)["checks"])

    def test_an_input_that_was_given_is_no_difference(self):
        self.assertEqual([found["name"] for found in
                          self.one(0, "--set-arg", "x=1", status=1)["differences"]], ["y"])
        self.assertEqual([found["name"] for found in
                          self.one(0, "--set-arg", "y=1", status=1)["differences"]], ["y"])

    def test_a_debug_buffer(self):
        (self.dir / "k.cl").write_text(SOURCE.replace(
            "int way)\n{\n    I;", "int way, global int *seen /* , */, int from, local int *room)\n"
            "{\n    I;\n    seen[i] = from + i;", 1))
        edit = ["--source", "k.cl", "--set-arg", "from=7", "--set-arg", "room=64", "--set-arg"]
        self.assertIn("5 seen, int[16]: 7, 8, 9,",
                      self.text("--kernel", 0, *edit, "seen=int[16]", "--dump", "out"))
        self.assertEqual(self.dumped(5, "i4"), list(range(7, 23)))
        np.save(self.dir / "seen.npy", np.zeros(20, "i4"))
        self.assertIn("perturbed", self.one(0, *edit, "5=@seen.npy", "--check")["checks"])
        self.assertIn("4 bytes past the end of argument 5, first at offset 60 (element 15)",
                      self.one(0, *edit, "seen=int[15]", status=1)["reason"])
        self.assertIn("give int[COUNT]", self.one(0, *edit, "seen=0", status=2)["reason"])
        self.assertIn("not all before it", self.one(0, *edit, "from=1", status=2)["reason"])
        self.assertIn("with --set-arg", self.one(0, *edit[:2], status=2)["reason"])
        self.command("clreplay", self.path, "--kernel", 0, *edit, "seen=int[16]", "-o", "saved",
                     status=2)

    def test_buffers_of_another_size(self):
        np.save(self.dir / "x.npy", np.arange(32, dtype="f4"))
        np.save(self.dir / "at.npy", np.arange(32, dtype="i4"))
        self.one(0, "--global", 32, "--set-arg", "y=float[32]", "--set-arg", "x=@x.npy",
                 "--set-arg", "at=@at.npy", "--dump", "out")
        self.assertEqual(self.dumped(0), list(range(0, 64, 2)))
        self.assertIn("32 of float32", self.one(0, "--set-arg", "x=@x.npy", status=2)["reason"])
        self.assertEqual(self.one(0, "--set-arg", "y=float[8]", status=1)["status"], "differs")
        self.one("paint", "--set-arg", "picture=float[64]", status=2)

    def test_an_array_of_the_wrong_shape_is_refused(self):
        for name, shape, words in (("picture", (2, 2, 4), None), ("picture", (16,), None),
                                   ("picture", (1, 4, 4), None), ("picture", (2, 8), "(2, 8)"),
                                   ("colours", (4, 4), None), ("colours", (8, 2), "last axis")):
            np.save(self.dir / "in.npy", np.zeros(shape, "u1" if name == "picture" else "f4"))
            row = self.one("paint", "--set-arg", f"{name}=@in.npy", status=2 if words else (0, 1))
            self.assertIn(words or "", row.get("reason") or "")

    def test_a_source_is_for_its_own_program(self):
        (self.dir / "k.cl").write_text(OTHER.replace("-1", "-2"))
        self.assertEqual([row["status"] for row in self.replay(self.path, "--source", "k.cl",
                                                               status=1)],
                         ["match"] * 6 + ["differs"] + ["match"] * 5)

    def test_watch_follows_headers(self):
        (self.dir / "k.cl").write_text('#include "a.h"\n' + OTHER.replace("-1", "VALUE"))
        (self.dir / "a.h").write_text('#include "b.h"\n')
        (self.dir / "b.h").write_text("#define VALUE -1\n")
        with self.start("timeout", harness.TIMEOUT, "clreplay", self.path, "--kernel", 6,
                        "--source", "k.cl", "--watch", "--json") as watcher:
            try:
                for status in "match", "differs":
                    report = json.loads(watcher.stdout.readline())
                    self.assertEqual(report["launches"][0]["status"], status)
                    (self.dir / "b.h").write_text("#define VALUE -2\n")
            finally:
                watcher.terminate()

    def test_samples_find_the_hot_function_and_line(self):
        hot = self.one("slow", "--counters", "--runs", 2, "--budget", 0.5)["profile"]["hot"]
        line = SOURCE.split("200000")[0].count("\n") + 1
        self.assertEqual((hot["functions"][0]["name"], hot["lines"][0]["name"]),
                         ("slow", f"source:{line}"))

    def test_a_time_far_from_the_recorded_one_is_explained(self):
        def note(path, *options, env=None):
            [row] = self.replay(path, "--kernel", 1, "--runs", 1, *options, env=env)
            return row["profile"]["recorded_note"]
        late = {"LD_PRELOAD": harness.app("workbench/libclock.so"), "FAULT_CLOCK": "late"}
        self.assertIn("busier", note(self.path, env=late))
        self.assertIn("without --cold", note(self.path, "--cold", "-o", "slow", env=late))
        self.assertIn("first launch", note("slow"))
        self.assertIsNone(note("slow", env=late))


if __name__ == "__main__":
    harness.main()
