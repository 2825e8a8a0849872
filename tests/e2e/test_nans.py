"""clinspect nans and history, and what else says where a value came from."""
import json
import os

import numpy as np

import harness
import scripted

APPS = harness.ROOT / "tests" / "apps" / "nans"
PIXEL = 41 * 128 + 77
SOURCE = """
typedef struct { int id; float mass; } body;
typedef struct __attribute__((packed)) { char tag; float x; } odd;
#define I get_global_id(0)
kernel void root(global float *out, global const float *in, global float *other)
{
    out[I] = sqrt(in[I]);
}
kernel void masked(global float *out, global const float *in)
{
    out[I] = isnan(in[I]) ? 0 : sqrt(in[I]);
}
kernel void frame(global float *out, global const float *stack, global const float *dark, int n)
{
    out[I] = sqrt(stack[n * get_global_size(0) + I] - dark[I]);
}
kernel void pick(global float *out, global const float *table, global const int *row)
{
    out[I] = table[row[I]];
}
kernel void follow(global float *out, global const float *next)
{
    out[I] = next[as_int(next[I]) == -1 ? I : (long)as_int(next[I]) << 12];
}
kernel void invert(global float *x) { x[I] = 1 / x[I]; }
kernel void cancel(global float *out, global const float *in) { out[I] = in[I] - in[I]; }
kernel void hidden(global void *x) { ((global float *)x)[I] = sqrt(((global float *)x)[I]); }
kernel void weigh(global body *bodies) { bodies[I].mass = sqrt(bodies[I].mass); }
kernel void look(global odd *odds, global half *halves, global double *doubles) {}
"""
PROBING = """
import numpy, pyopencl as cl, pyopencl.array as array
queue = cl.CommandQueue(cl.create_some_context(False))
program = cl.Program(queue.context, "kernel void probe(global float *x) { *x = exp(*x); }"
                                    "kernel void work(global float *x) { *x = 1 / *x; }").build()
for kernel, value in (program.probe, 1000), (program.work, 0):
    x = array.to_device(queue, numpy.float32([value]))
    kernel(queue, (1,), (1,), x.data)
    x.get()
    del x
"""
PARTIAL = """
import numpy, pyopencl as cl, pyopencl.array as array
queue = cl.CommandQueue(cl.create_some_context(False))
root = cl.Program(queue.context, "kernel void root(global float *x)"
                  "{ x[get_global_id(0)] = sqrt(x[get_global_id(0)]); }").build().root
for negative in 20, 8:
    values = numpy.float32(numpy.arange(24) != negative) - 0.5
    buffer = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    first_rows = array.Array(queue, (2, 6), numpy.float32, data=buffer)
    root(queue, (24,), (1,), first_rows.data)
queue.finish()
"""
POOLED = """
import sys, numpy, pyopencl as cl, pyopencl.array as array, pyopencl.clmath, pyopencl.tools as tools
queue = cl.CommandQueue(cl.create_some_context(False))
pool = tools.MemoryPool(tools.ImmediateAllocator(queue))
stale = [array.to_device(queue, numpy.full(134, numpy.nan, numpy.float32), pool) for _ in range(2)]
del stale
values = numpy.ones(128, numpy.float32)
values[9] = float(sys.argv[1])
cl.clmath.sqrt(array.to_device(queue, values, pool)).get()
"""
MASKING = """
import numpy, pyopencl as cl, pyopencl.array as array
queue = cl.CommandQueue(cl.create_some_context(False))
mask = cl.Program(queue.context, "typedef struct { float value; long stale; } fill;"
                  "kernel void mask(global float *x, fill f) { x[3] = f.value; }").build().mask
x = array.to_device(queue, numpy.ones(8, numpy.float32))
mask(queue, (1,), (1,), x.data, numpy.uint64([0x7ffdff800000, 0]))
x.get()
"""
SHARING = """
import numpy, pyopencl as cl
queue = cl.CommandQueue(cl.create_some_context(False))
twice = cl.Program(queue.context,
                   "kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }").build().twice
x = cl.fsvm_empty(queue.context, 16, numpy.float32)
x[:] = 3
twice(queue, (16,), (1,), cl.SVM(x)).wait()
x[2] = numpy.nan
twice(queue, (16,), (1,), cl.SVM(x)).wait()
"""


def values(count=256, **at):
    array = np.arange(1, count + 1, dtype=np.float32)
    for index, value in at.items():
        array[int(index[1:])] = value
    return array


def brief(origin):
    return origin and tuple(origin[key] for key in ("id", "arg", "index", "value", "origin"))


class Pipeline(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        space = cls.shared_workspace()
        space.command(harness.PYTHON, APPS / "tomography.py", "clean")
        cls.clean, cls.pixel, cls.upload = (
            space.capture(harness.PYTHON, APPS / "tomography.py", way, name=way).path
            for way in ("clean", "pixel", "upload"))

    def test_a_clean_run(self):
        found = self.json("clinspect", "nans", self.clean)
        self.assertEqual((found["first"], found["unchecked"], found["launches"]), (None, 0, 24))

    def test_one_bad_pixel_with_a_warm_cache(self):
        found = self.json("clinspect", "nans", self.pixel, status=1)
        self.assertEqual([brief(each) for each in found["origins"]],
                         [(16, 0, PIXEL, "nan", "made")])
        self.assertEqual((found["first"]["kernel"], found["unchecked"]), ("absorb", 0))
        text = self.command("clinspect", "nans", self.pixel, status=1).stdout
        self.assertIn("out[41,77] = nan", text)
        self.assertIn("y[41,77] = -0.01, written by launch 15 (correct)", text)
        replay, trace = (line.split("#")[0].split() for line in text.splitlines()[-2:])
        self.assertIn("introduced NaN", self.command(*replay, status=1).stdout)
        self.assertRegex(self.command(*trace).stdout, r"-0.01 +launch 15 \(correct\)")
        self.assertEqual(self.replay(self.pixel, "--kernel=17", "--check")[0]["findings"], [])

    def test_show_says_what_wrote_each_input(self):
        shown = self.json("clinspect", "show", self.pixel, "--kernel=17")["arguments"]
        self.assertEqual([(each["writer"]["by"], each["writer"]["id"]) for each in shown],
                         [("launch", 14), ("launch", 16)])
        self.assertRegex(self.command("clinspect", "show", self.pixel, "--kernel=15").stdout,
                         r"y +nothing\n +1 +raw +an upload in call")

    def test_the_summary_mentions_it(self):
        self.assertEqual(self.json("clinspect", self.pixel)["nans"]["first"]["id"], 16)
        self.assertRegex(self.command("clinspect", self.pixel).stdout,
                         r"NaN made by launch 16 \(absorb\)(?s:.*)clinspect nans ")

    def test_an_uploaded_nan(self):
        found = self.json("clinspect", "nans", self.upload, status=1)
        self.assertEqual([brief(each) for each in found["origins"]],
                         [(15, 1, PIXEL, "nan", "upload")])
        calls = {call["id"]: call["function"] for call in self.calls(self.upload)}
        self.assertEqual(calls[found["first"]["writer"]["id"]], "clEnqueueWriteBuffer")

    def test_a_whole_launch_as_npz(self):
        self.command("clinspect", "dump", self.pixel, "--kernel=15", "-o", "launch.npz")
        with np.load(self.dir / "launch.npz") as arrays:
            self.assertEqual(list(arrays), [f"{name}.{when}" for name in ("y", "raw", "dark")
                                            for when in ("pre", "post")] + ["gain"])
            self.assertEqual((arrays["gain"].shape, arrays["raw.pre"][PIXEL]), ((), 9))
            np.testing.assert_array_equal(
                arrays["y.post"], (arrays["raw.pre"] - arrays["dark.pre"]) / arrays["gain"])
            self.assertIsNone(arrays.zip.testzip())

    def test_differences_have_coordinates(self):
        first = self.json("cldiff", self.clean, self.pixel, status=1)["differences"][0]
        self.assertEqual((first["id"], first["coordinates"]), (15, [41, 77]))
        self.assertIn("element [41,77]",
                      self.command("cldiff", self.clean, self.pixel, status=1).stdout)


class Causes(scripted.TestCase):
    def test_the_upload_behind_a_copy_is_the_first_cause(self):
        """A culprit comes later, and must not take its place."""
        for name, value, source in ("a", 4, SOURCE), ("b", 9, SOURCE.replace("1 / x", "2 / x")):
            self.record(name, "buffer x x.bin; fresh y 1024; buffer z z.bin; buffer w z.bin; "
                        "copy x 0 y 0 1024; launch cancel 256 z y; launch invert 256 w", source,
                        x=values(_7=value), z=values())
        writer = self.differences()[0]["input_writers"][0]
        self.assertEqual((writer["arg"], writer["index"], writer["actual"]["name"],
                          writer["actual"]["source"]["by"]),
                         (1, 7, "clEnqueueCopyBuffer", "upload"))
        cause, step = self.command("cldiff", "a", "b", status=1).stdout.splitlines()[-3:-1]
        self.assertRegex(cause, r"^First cause: a copy .* an upload in call .* to launch 0")
        self.assertRegex(self.command(*step.split(": ")[1].split()).stdout, r" 9 +a copy in call")


class Origins(scripted.TestCase):
    def origins(self, script, *options, status=1, **arrays):
        self.path = self.record("run", script, SOURCE, **arrays) if script else self.path
        self.found = self.json("clinspect", "nans", self.path, *options, status=status)
        return [brief(each) for each in self.found["origins"]]

    def findings(self, launch, status):
        return [(each["kind"], each["arg"], each["index"], each["count"]) for each in self.replay(
            self.path, "--kernel", launch, "--check", status=status)[0]["findings"]]

    def test_junk_is_no_origin_and_cancels_none(self):
        script = "buffer x x.bin; junk -1; fresh out 1024; fresh other 1024; "
        self.assertEqual(self.origins(script + "launch root 128 out x other", status=0, x=values()),
                         [])
        self.assertEqual(self.found["launches_with_junk"], 1)
        self.assertEqual(self.origins(script + "launch root 128 out x other", x=values(_7=-1)),
                         [(0, 0, 7, "nan", "made")])
        self.assertEqual(self.findings(0, 1), [("nan", 0, 7, 1)])

    def test_junk_that_is_read(self):
        self.assertEqual(self.origins("junk -1; fresh x 1024; buffer out x.bin; "
                                      "launch cancel 256 out x", x=values()),
                         [(0, 1, 0, "nan", "junk")])

    def test_an_output_that_held_uploaded_nans(self):
        for poison in (np.nan, -np.nan):
            self.origins("buffer x x.bin; buffer out out.bin; launch root 256 out x x",
                         x=values(_9=-1), out=np.full(256, poison, np.float32))
            self.assertEqual(brief(self.found["first"]), (0, 0, 9, "nan", "made"))

    def test_one_that_is_made_beside_harmless_ones(self):
        buffers = "buffer x x.bin; buffer y y.bin; buffer z z.bin; fresh out 1024; "
        self.origins(buffers + "launch masked 256 out x; launch masked 256 out y",
                     x=values(_3=np.nan), y=values(_3=np.nan, _9=-1), z=values())
        self.assertEqual(brief(self.found["first"]), (1, 0, 9, "nan", "made"))
        self.origins(buffers + "launch frame 256 out x y 0; launch frame 256 out x z 0",
                     x=values(512, _300=np.nan), y=values(), z=values(_9=99))
        self.assertEqual(brief(self.found["first"]), (1, 0, 9, "nan", "made"))

    def test_one_that_is_made_among_those_that_are_spread(self):
        for out in "ab":
            self.assertEqual(
                self.origins("buffer x x.bin; buffer y y.bin; fresh a 8192; fresh b 8192; "
                             f"launch root 2048 a x x; launch root 2048 {out} y y",
                             x=values(2048, _3=np.nan),
                             y=values(2048, _3=np.nan, _700=np.nan, _1500=-1))[-1],
                (1, 0, 1500, "nan", "made"))

    def test_a_spread_that_is_not_certain_says_so_and_a_check_settles_it(self):
        script = "buffer x x.bin; buffer y y.bin; buffer out out.bin; launch frame 256 out x y %d"
        for frame, x, out, doubt, made in (
                (0, values(512, _3=np.nan), values(), None, []),
                (1, values(512, _300=np.nan), values(), 0, []),
                (0, values(512, _3=np.nan, _9=-9), values(), 0, [9]),
                (0, values(512, _9=-9), values(_9=-np.nan), None, [9])):
            self.origins(script % frame, x=x, y=values(), out=out)
            self.assertEqual(self.found["first"].get("first_uncertain_spread"), doubt)
            self.assertEqual(self.findings(0, len(made)), [("nan", 0, index, 1) for index in made])

    def test_a_check_says_so_where_they_are_integers_in_disguise(self):
        self.origins("buffer x x.bin; fresh out 1024; launch follow 256 out x",
                     x=np.int32([-1] + [0] * 255))
        [row] = self.replay(self.path, "--check")
        self.assertEqual((row["status"], row["nans_unchecked"]), ("match", True))

    def test_one_that_a_kernel_reads_only_later_is_spread(self):
        buffers = "buffer x x.bin; buffer y y.bin; buffer z z.bin; fresh out 1024; "
        rows = np.arange(256, dtype=np.int32)
        for script, y in (("launch frame 256 out x y 0; launch frame 256 out x y 1", values()),
                          ("launch pick 256 out x y; launch pick 256 out x z", rows)):
            self.assertEqual(self.origins(buffers + script, x=values(512, _300=np.nan), y=y,
                                          z=rows + 256), [(0, 1, 300, "nan", "upload")])

    def test_a_launch_that_repeats_itself_does_not_make_them_harmless(self):
        self.assertEqual(
            self.origins("buffer x x.bin; buffer y y.bin; fresh a 1024; fresh b 1024;" +
                         "launch frame 256 a x y 1;" * 2 + "launch frame 256 b x y 1",
                         x=values(512, _300=np.nan), y=values()), [(0, 1, 300, "nan", "upload")])

    def test_a_nan_is_followed_through_copies(self):
        self.assertEqual(
            self.origins("buffer x x.bin; fresh a 1024; fresh b 1024; fresh c 1024; "
                         "launch root 256 a x x; copy a 0 b 512 512; copy x 512 b 0 512; "
                         "copy b 0 x 0 1024; launch cancel 256 c x", x=values(_3=-1)),
            [(0, 0, 3, "nan", "made")])
        self.assertEqual(self.found["first"]["spread_by"], 1)

    def test_an_infinity_that_becomes_a_nan_comes_first(self):
        script = "buffer x x.bin; fresh out 1024; launch invert 256 x; launch cancel 256 out x"
        self.assertEqual(self.origins(script, x=values(_5=0)),
                         [(0, 0, 5, "inf", "made"), (1, 0, 5, "nan", "made")])
        self.assertEqual(self.found["first"]["value"], "inf")
        self.assertEqual(self.found["first"]["inputs"][0]["value"], 0)

    def test_an_uploaded_infinity_that_does_no_harm_does_not(self):
        self.origins("buffer x x.bin; fresh out 1024; buffer y y.bin; launch root 256 out x x; "
                     "launch root 256 out y y", x=values(_5=np.inf), y=values(_6=-1))
        self.assertEqual(brief(self.found["first"]), (1, 0, 6, "nan", "made"))

    def test_memory_with_no_type_is_not_checked(self):
        self.assertEqual(self.origins("buffer x x.bin; launch hidden 256 x", status=2,
                                      x=values(_4=-1)), [])
        self.assertEqual(self.found["unchecked"], 1)
        show = "clinspect", "show", self.path, "--kernel=0"
        self.assertIsNone(self.json(*show)["arguments"][0]["post"]["nan"])
        self.assertIn("not checked", self.command(*show).stdout)
        rules = self.rules("rules: [{kernel: hidden, arg: x, type: float}]")
        for given in (rules, ("--type", "float"), ("--type", "x=float32"),
                      ("--type", "hid*:0=float")):
            self.assertEqual(self.origins(None, *given), [(0, 0, 4, "nan", "made")])
            shown = self.json("clinspect", "show", self.path, "--kernel=0", *given)
            self.assertEqual(shown["arguments"][0]["post"]["nan"], 1)
            self.assertIn("introduced NaN",
                          self.command("clreplay", self.path, "--check", *given, status=1).stdout)
        self.assertIn("not checked", self.command("clreplay", self.path, "--check").stdout)
        self.assertIn("y=float names no argument", self.command(
            "clinspect", "nans", self.path, "--type", "y=float", status=2).stderr)
        for bad in ("x=floot", "=float", "x="):
            self.assertIn("--type", self.command("clinspect", "nans", self.path, "--type", bad,
                                                 status=2).stderr)

    def test_memory_that_was_not_saved_is_not_checked(self):
        for options in (["--memory", "none"], ["--memory", "uploads"], ["--kernel", "0"]):
            path = self.record("run", "buffer x x.bin; launch invert 256 x; launch invert 256 x",
                               SOURCE, options=options, x=values())
            self.assertGreater(self.json("clinspect", "nans", path, status=2)["unchecked"], 0)

    def test_digests_give_the_same_answers(self):
        cases = [
            "buffer x x.bin; junk -1; fresh a 1024; fresh b 1024; launch root 4 a x b; "
            "launch root 256 a x b; copy a 0 b 0 1024; launch cancel 256 x b",
            "buffer y y.bin; fresh a 1024; launch invert 4 y; launch cancel 256 a y",
            "buffer x x.bin; fresh a 1024; launch invert 256 x; launch cancel 256 a x"]
        arrays = {"x": values(_7=-1, _200=0), "y": values(_9=np.nan)}
        for script in cases:
            expected = self.origins(script, **arrays)
            for way in ([], ["--ring"]):
                self.path = self.record("run", script, SOURCE, options=["--memory=digests", *way])
                self.assertEqual(self.origins(None), expected, (script, way))
        only_junk = cases[0].replace("root 256", "root 5").split("; copy")[0]
        for way in ([], ["--ring"]):
            self.path = self.record("run", only_junk, SOURCE, options=["--memory=digests", *way])
            self.assertEqual(self.origins(None, status=0), [])

    def test_a_nan_that_is_older_than_the_kept_launches_is_no_upload(self):
        script = "buffer x x.bin; buffer y x.bin; launch root 256 y x x;" + \
            "launch cancel 256 x y;" * 40
        for first, status, origins in (1, 2, []), (-1, 1, ["unchecked"]):
            self.path = self.record("run", script, SOURCE, options=["--keep-last=3"],
                                    x=values(_0=first))
            self.assertEqual(sorted({each[-1] for each in self.origins(None, status=status)}),
                             origins)

    def test_a_chunk_is_read_once_however_many_launches_have_it(self):
        table = np.random.default_rng(0).random(1 << 19, np.float32)
        path = self.record("run", "buffer x x.bin; buffer table table.bin;" +
                           "launch root 256 x x table; launch invert 1 table;" * 15, SOURCE,
                           x=values(), table=table)
        for words in ["nans"], ["history", "--kernel=29", "--arg=0"]:
            counts = self.command("sh", "-c", 'clinspect "$@" >/dev/null && cat /proc/$$/io', "sh",
                                  *words, path).stdout
            self.assertLess(int(counts.split()[1]), 3 * table.nbytes)

    def test_structs_halves_and_doubles(self):
        bodies = np.array([(-1, 4)] * 8, [("id", "<i4"), ("mass", "<f4")])
        bodies["mass"][6] = -1
        self.assertEqual(self.origins("buffer b b.bin; launch weigh 8 b", b=bodies),
                         [(0, 0, 13, "nan", "made")])
        self.assertIn("bodies[6].mass = nan",
                      self.command("clinspect", "nans", self.path, status=1).stdout)
        odds = np.zeros(14000, [("tag", "i1"), ("x", "<f4")])
        halves, doubles = np.full(40001, 65504, np.float16), np.full(9, 1.7e308)
        odds["x"][13107] = halves[40000] = np.nan  # the first ends in the second chunk
        doubles[8] = -np.inf
        self.assertEqual(
            self.origins("buffer o o.bin; buffer h h.bin; buffer d d.bin; launch look 1 o h d",
                         o=odds, h=halves, d=doubles),
            [(0, 0, 26215, "nan", "upload"), (0, 1, 40000, "nan", "upload"),
             (0, 2, 8, "inf", "upload")])


class Probing(harness.TestCase):
    def test_an_infinity_in_a_buffer_that_is_dropped_is_not_first(self):
        """OpenMM starts like this: it overflows on purpose, to measure the device."""
        (self.dir / "app.py").write_text(PROBING)
        path = self.capture(harness.PYTHON, "app.py").path
        found = self.json("clinspect", "nans", path, status=1)
        self.assertEqual([(each["id"], each["idle"]) for each in found["origins"]],
                         [(0, True), (1, False)])
        self.assertEqual(found["first"]["id"], 1)

    def test_a_mask_whose_value_lies_over_a_stale_address_is_a_constant(self):
        (self.dir / "app.py").write_text(MASKING)
        path = self.capture(harness.PYTHON, "app.py").path
        self.assertTrue(self.json("clinspect", "nans", path, status=1)["first"]["constant"])


class Labels(harness.TestCase):
    def test_a_label_does_not_limit_what_is_checked(self):
        (self.dir / "app.py").write_text(PARTIAL)
        path = self.capture(harness.PYTHON, "app.py", options=["--python"]).path
        firsts = [self.json("clinspect", "nans", path, "--kernel", launch, status=1)["first"]
                  for launch in range(2)]
        self.assertEqual([(each["index"], each["coordinates"]) for each in firsts],
                         [(20, [20]), (8, [1, 2])])

    def test_stale_nans_in_a_pool_of_buffers(self):
        (self.dir / "app.py").write_text(POOLED)
        for value, status, origins in (4, 0, []), (-4, 1, [(0, 0, 9, "nan", "made")]):
            path = self.capture(harness.PYTHON, "app.py", value, name=f"run{status}",
                                options=["--python"]).path
            found = self.json("clinspect", "nans", path, status=status)
            self.assertEqual([brief(each) for each in found["origins"]], origins)
        self.assertNotIn("operator", found["first"])


class History(scripted.TestCase):
    def history(self, path, launch, arg, *options):
        return self.json_lines("clinspect", "history", path, "--kernel", launch, "--arg", arg,
                               *options)

    def test_random_changes_against_a_host_model(self):
        for seed in range(int(os.environ.get("CLC_SEEDS", 2))):
            run = self.capture(harness.PYTHON, APPS / "changes.py", seed)
            steps = [json.loads(line) for line in run.stdout.splitlines()]
            for buffer in range(3):
                own = [step for step in steps if step["buffer"] == buffer]
                pairs = list(zip([None, *own], own))[::-1]
                keys = "by", "min", "max", "nan"
                self.assertEqual(
                    [[row[key] for key in keys] for row in self.history(run.path, "look", buffer)],
                    [[new[key] for key in keys] for old, new in pairs
                     if not old or old["hash"] != new["hash"]], seed)
                for index in own[0]["values"]:
                    changes = [(new["by"], old and str(old["values"][index]),
                                str(new["values"][index])) for old, new in pairs]
                    self.assertEqual(
                        [(row["by"], None if row["old"] is None else str(float(row["old"])),
                          str(float(row["new"])))
                         for row in self.history(run.path, "look", buffer, "--index", index)],
                        [change for change in changes if change[1] != change[2]], (seed, index))

    def test_the_host_writes_to_shared_memory_with_no_call(self):
        (self.dir / "app.py").write_text(SHARING)
        path = self.capture(harness.PYTHON, "app.py").path
        self.assertEqual([row["by"] for row in self.history(path, 1, "x", "--index=2")],
                         ["host", "launch", "host"])
        self.assertEqual([row["by"] for row in self.history(path, 1, "x", "--index=9")],
                         ["launch", "host"])
        first = self.json("clinspect", "nans", path, status=1)["first"]
        self.assertEqual((brief(first), first["writer"]["by"]),
                         ((1, 0, 2, "nan", "upload"), "host"))

    def test_a_launch_that_was_not_saved_may_have_written(self):
        path = self.record("run", "buffer x x.bin; launch invert 256 x; launch invert 256 x",
                           SOURCE, options=["--kernel=1"], x=values())
        self.assertEqual([(row["by"], row["certain"], row["new"])
                          for row in self.history(path, 1, 0, "--index=1")],
                         [("launch", False, 0.5), ("upload", True, None)])
        for index in ("256", "-1", "1,2,3", "x", ""):
            self.assertRegex(self.command("clinspect", "history", path, "--kernel=1", "--arg=0",
                                          "--index", index, status=2).stderr, "no (index|element)")


if __name__ == "__main__":
    harness.main()
