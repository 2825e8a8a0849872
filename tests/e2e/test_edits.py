"""A changed launch passes only if it is right, and clreplay's figures and files tell the truth."""
import json
import time
import xml.etree.ElementTree as ElementTree

import numpy as np

import harness
import scripted

# `fault` stands for an edit, so that the program is compiled once. 1 is a harmless one.
SOURCE = """
#define I int i = get_global_id(0)
bool skips(int fault, int i)
{
    return fault == 2 || (fault == 3 && i == 15) || (fault == 4 && i / 4 == 2);
}
kernel void square(global float *out, global float *in, int fault)
{
    I;
    if (fault == 5)
        out[i] = fmax(out[i], in[i] * in[i]);
    else if (fault == 8)
        out[i] = fmin(out[i], in[i] * in[i]);
    else if (fault == 9)
        out[i] = in[i] * in[i] + (fault - 9) * out[i];
    else if (fault == 6)
        out[i + (i == 15)] = out[i] = in[i] * in[i];
    else if (!skips(fault, i) && !(fault == 7 && in[i] == 0))
        out[i] = in[i] * in[i];
}
kernel void third(global float *x, int fault)
{
    I;
    if (!skips(fault, i))
        x[i] = fault ? x[i] * (1 / 3.0f) : x[i] / 3;
}
kernel void tally(global int *both, int fault)
{
    I;
    atomic_inc(&both[16]);
    if (!skips(fault, i))
        both[i] = 0x42424242;
}
kernel void relax(global int *least, global float *most, int fault)
{
    I;
    if (!skips(fault, i))
        least[i] = min(least[i], 0);
    if (!skips(fault - 10, i))
        most[i] = fmax(most[i], -5);
}
kernel void follow(global int *out, global int *index, int fault)
{
    I;
    if (!skips(fault, i))
        out[i] = index[index[0] == 5 || index[0] < 0 ? i : 1 << 30];
}
kernel void fussy(global int *out, global int *index, int fault)
{
    I;
    out[i] = index[index[0] == 5 ? i : 1 << 30];
}
kernel void reach(global ulong *table, int fault)
{
    I;
    if (!skips(fault, i))
        ((global int *)table[0])[i] = i;
}
kernel void paint(write_only image2d_t picture, int fault)
{
    I;
    if (!skips(fault, i))
        write_imagef(picture, (int2)(i % 4, i / 4), (float4)(i / 16.0f));
}
typedef struct { int state; float value; } cell;
kernel void refresh(global cell *cells, global int *part, int fault)
{
    I;
    part[i] = i;
    if (cells[i].state == 5 && !skips(fault, i))
        cells[i].value = i;
    if (fault == 6)
        part[16] = 1;
}
kernel void vague(global void *cells, global int *part, int fault)
{
    refresh(cells, part, fault);
}
kernel void lift(global int *x, int fault)
{
    I;
    if (!skips(fault, i))
        x[i] = abs(x[i]);
}
kernel void idle(global int *out, int fault)
{
}
"""
SCRIPT = """buffer out zeros.bin; buffer in ramp.bin; buffer x threes.bin; buffer both tally.bin
buffer least zeros.bin; buffer most ramp.bin; buffer index fives.bin; buffer taken zeros.bin
svm table zeros.bin; svm far zeros.bin; point table 0 far 0; image picture 4277 4306 4 4 zeros.bin
buffer cells fives.bin; buffer whole tally.bin; sub part whole 0 64
""" + """launch square 16 out in 0; launch third 16 x 0; launch tally 16 both 0
launch relax 16 least most 0; launch follow 16 taken index 0; launch fussy 16 taken index 0
reach far; launch reach 16 table 0; launch paint 16 picture 0; launch idle 16 out 0
launch refresh 8 cells part 0; launch lift 16 least 0; launch vague 8 cells part 0
""" * 2


class Edits(scripted.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.path = scripted.TestCase.record(
            cls.shared_workspace(), "a", SCRIPT, source=SOURCE, zeros=np.zeros(16, "i4"),
            ramp=np.arange(16, dtype="f4"), threes=9 * 2**np.arange(16, dtype="f4"),
            tally=np.zeros(17, "i4"), fives=np.full(16, 5, "i4"))

    def edit(self, kernel, fault, *options, status):
        """Of the second launch, which finds the results of the first."""
        [launch] = self.replay(self.path, "--kernel", f"{kernel}#1", "--set-arg", f"fault={fault}",
                               *options, status=status)
        return launch

    def test_right_edits_match(self):
        """`third` works in place, and its edit rounds junk otherwise. Junk crashes `follow`."""
        for kernel in ("square", "third", "tally", "relax", "follow", "reach", "paint", "refresh",
                       "lift"):
            with self.subTest(kernel):
                self.assertEqual(self.edit(kernel, 1, status=0)["status"], "match")

    def test_skipped_work_differs_although_the_results_were_there(self):
        for kernel, fault, count in [
            ("square", 2, 16), ("square", 3, 1), ("square", 4, 4), ("square", 5, 16),
            ("square", 7, 1), ("tally", 3, 1), ("relax", 3, 1), ("follow", 4, 4), ("reach", 3, 1),
            ("paint", 3, 4), ("square", 8, 16), ("square", 9, 16), ("relax", 14, 4),
            ("refresh", 2, 8), ("lift", 3, 1),
        ]:
            with self.subTest(kernel=kernel, fault=fault):
                launch = self.edit(kernel, fault, status=1)
                self.assertIn("from junk", launch["reason"])
                self.assertEqual(launch["differences"][0]["count"], count)

    def test_skipped_work_differs_in_memory_of_no_known_type(self):
        self.edit("vague", 1, status=0)
        self.edit("vague", 2, status=1)

    def test_a_write_past_the_end_differs(self):
        self.assertIn("4 bytes past the end", self.edit("square", 6, status=1)["reason"])
        self.assertIn("past the end of argument 1", self.edit("refresh", 6, status=1)["reason"])

    def test_what_cannot_be_checked_does_not_pass(self):
        for kernel, why in (("fussy", "any junk in argument 1"), ("idle", "writes nothing")):
            launch = self.edit(kernel, 1, "--junit", "out.xml", "--allow-empty", status=2)
            self.assertEqual(launch["status"], "unchecked")
            self.assertIn(why, launch["reason"])
            self.assertIsNotNone(ElementTree.parse(self.dir / "out.xml").find(".//error"))

    def test_in_process_is_checked_too(self):
        self.edit("square", 3, "--in-process", status=1)

    def test_a_wrong_edit_has_no_speed_up(self):
        self.assertIsNone(self.edit("square", 2, "--runs", 9, status=1)["profile"]["speedup"])
        text = self.command("clreplay", self.path, "--kernel", "square", "--set-arg", "fault=2",
                            "--runs", 9, status=1).stdout
        self.assertNotRegex(text, r"faster|\dx")

    def test_a_difference_is_run_again(self):
        self.assertIs(self.edit("third", 2, status=1)["differs_from_itself"], False)

    def test_the_median_is_saved(self):
        [launch] = self.replay(self.path, "--kernel", 0, "--runs", 21, "-o", "b", "--bytes", 128)
        profile = launch["profile"]
        self.assertEqual(self.launches("b")[0]["duration_ns"], profile["median_ns"])
        self.assertAlmostEqual(profile["bytes_per_second"] * profile["median_ns"] / 1e9, 128)

    def test_a_broken_clock_is_an_error(self):
        for fault, after, options in [
            ("start", 0, ["--profile"]), ("end", 8, ["--runs", 5000]), ("end", 0, ["--tune"]),
            ("still", 0, ["--max-slowdown", 2]),
        ]:
            with self.subTest(fault):
                env = {"LD_PRELOAD": harness.app("workbench/libclock.so"), "FAULT_CLOCK": fault,
                       "FAULT_CLOCK_AFTER": after}
                result = self.command("clreplay", self.path, "--kernel", 0, *options, status=2,
                                      env=env)
                self.assertIn("cannot be timed", result.stdout + result.stderr)

    def test_every_failure_is_in_the_json_and_the_junit_file(self):
        (self.dir / "space.yaml").write_text("defines: [")
        for options, why in [
            (["nowhere"], "nowhere"), ([self.path, "--bogus"], "--bogus"),
            ([self.path, "--kernel", "square,sqare"], "sqare"),
            ([self.path, "--source", "missing.cl"], "missing.cl"),
            ([self.path, "--tune", "space.yaml"], "--tune"),
        ]:
            with self.subTest(why):
                self.command("clreplay", self.path, "--kernel", 0, "--junit", "out.xml")
                report = self.json("clreplay", *options, "--junit=out.xml", status=2)
                self.assertIn(why, report["error"])
                error = ElementTree.parse(self.dir / "out.xml").find(".//error")
                self.assertIn(why, error.get("message"))
        self.assertIn("space.yaml:", self.json("clreplay", self.path, "--tune", "space.yaml",
                                               status=2)["error"])

    def test_a_killed_run_leaves_no_green_report(self):
        command = ("clreplay", self.path, "--kernel", 0, "--junit", "out.xml")
        self.command(*command)
        with self.start(*command, "--runs", 1000000) as process:
            end = time.monotonic() + harness.TIMEOUT
            while "<error" not in (self.dir / "out.xml").read_text() and time.monotonic() < end:
                time.sleep(0.01)
            process.kill()
        self.assertEqual(ElementTree.parse(self.dir / "out.xml").getroot().get("errors"), "1")

    def test_no_output_replaces_an_input(self):
        for name, options in [
            ("k", ["--source", "k", "--junit", "k"]), ("r", ["--rules", "r", "--junit", "r", "-x"]),
            ("v", ["--set-arg", "out=@v", "--junit", "./v"]),
            ("s", ["--tune", "s", "--resume", "s"]), ("notes", ["--tune", "--resume", "notes"]),
            ("d/counter_collection.csv", ["--counters", "default", "--runs", 1, "--csv", "d"]),
        ]:
            with self.subTest(name):
                (self.dir / name).parent.mkdir(exist_ok=True)
                (self.dir / name).write_text("local: [1]\n")
                self.command("clreplay", self.path, "--kernel", 0, *options, status=2)
                self.assertEqual((self.dir / name).read_text(), "local: [1]\n")

    def test_a_long_build_log_is_cut(self):
        (self.dir / "k.cl").write_text("#warning careful\n" * 300 + "#error stop here\n" * 9)
        result = self.command("clreplay", self.path, "--kernel", 0, "--source", "k.cl", "--json",
                              status=2)
        ours = result.stderr[result.stderr.index("does not build"):]
        self.assertIn("stop here", ours)
        self.assertLess(ours.count("\n"), 25)
        self.assertGreater(json.loads(result.stdout)["launches"][0]["build_log"].count("\n"), 300)


class Values(scripted.TestCase):
    SOURCE = """
    typedef struct { float x; int id; float2 at; } P;
    typedef struct opaque Q;
    kernel void k(global P *p, global float3 *v, global uint *u, int n, global Q *q) { u[0] = n; }
    """
    P = np.dtype([("x", "f4"), ("id", "i4"), ("at", "f4", 2)])

    @classmethod
    def setUpClass(cls):
        cls.path = scripted.TestCase.record(
            cls.shared_workspace(), "a", "buffer p z.bin; buffer v z.bin; buffer u z.bin;"
            "launch k 1 p v u 77 v", source=cls.SOURCE, z=np.zeros(8, "i4"))

    def given(self, setting, index, dtype):
        out = self.dir / f"out{len(list(self.dir.iterdir()))}"
        self.command("clreplay", self.path, "--set-arg", setting, "--dump", out, status=(0, 1))
        return np.fromfile(out / f"launch0-arg{index}.bin", dtype)

    def refusal(self, setting):
        return self.replay(self.path, "--set-arg", setting, status=2)[0]["reason"]

    def test_numbers_as_people_write_them(self):
        for text, value in {"n=1e3": 1000, "n=0x10": 16, "n=1_000": 1000, "n=+5": 5, "n=5u": 5,
                            "n=1.0f": 1, " n = -2.5E1 ": -25, "n=True": 1, "n=0b101": 5}.items():
            self.assertEqual(self.given(text, 2, "i4")[0], value, text)
        for text in ("1.5", "1e-3", "1e10", "1 2", "", "nan", "_1", "0b"):
            self.assertIn("does not fit int", self.refusal(f"n={text}"))

    def test_zero_fits_a_pointer_of_a_binary_program(self):
        (self.dir / "app.py").write_text(
            "import pyopencl as cl\n"
            "context = cl.create_some_context(False)\n"
            "text = 'kernel void k(global int *out, global int *none) { *out = none ? 1 : 2; }'\n"
            "binaries = cl.Program(context, text).build(cache_dir=False).binaries\n"
            "program = cl.Program(context, context.devices, binaries).build()\n"
            "queue = cl.CommandQueue(context)\n"
            "program.k(queue, (1,), None, cl.Buffer(context, 1, 4), None).wait()")
        path = self.capture(harness.PYTHON, "app.py").path
        self.assert_all_match(path, "--set-arg", "1=0")
        self.replay(path, "--set-arg", "1=5", status=2)

    def test_fields_go_by_name(self):
        lanes = [(("x", "s0"), "<f4"), (("y", "s1"), "<f4")]
        for dtype in (np.dtype([("id", ">i4"), ("at", "<f4", 2), ("x", ">f4")]),
                      np.dtype([("id", "u4"), ("at", lanes), ("x", "f4")], align=True)):
            np.save(self.dir / "p.npy", np.array([(7, (1, 2), 0.5), (8, (3, 4), 1.5)], dtype))
            self.assertEqual(self.given("p=@p.npy", 0, "u1").tobytes(),
                             np.array([(0.5, 7, (1, 2)), (1.5, 8, (3, 4))], self.P).tobytes())

    def test_rows_of_three_fill_a_float3(self):
        np.save(self.dir / "v.npy", np.asfortranarray(np.arange(6, dtype=">f4").reshape(2, 3)))
        self.assertEqual(list(self.given("v=@v.npy", 1, "f4")), [0, 1, 2, 0, 3, 4, 5, 0])

    def test_an_array_that_does_not_fit_is_refused(self):
        fields = self.P.descr
        for name, array, why in [
            ("p", np.zeros(8, "f4"), "structured dtype"), ("p", np.zeros(3, self.P), "3 records"),
            ("p", np.zeros(2, fields[:2] + [("to", "f4", 2)]), "no field 'at'"),
            ("p", np.zeros(2, [("x", "i4")] + fields[1:]), "'x' is 1 of int32"),
            ("p", np.zeros(2, fields + [("more", "i4")]), "'more' is no member"),
            ("u", np.zeros(2, self.P), "2 records"), ("u", np.full(8, -1, "i4"), "do not fit uint"),
            ("v", np.zeros((4, 2), "f4"), "last axis"), ("q", np.zeros(8, "f4"), "not known"),
            ("u", np.zeros(4, "u8"), "4 of uint64"), ("u", np.array(["a"] * 8), "'<U1'"),
        ]:
            np.save(self.dir / "in.npy", array)
            self.assertIn(why, self.refusal(f"{name}=@in.npy"))


if __name__ == "__main__":
    harness.main()
