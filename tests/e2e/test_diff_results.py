"""cldiff compares what the app got back, by the type and the rules of what wrote it."""
# labels: sanitize
import random
import xml.etree.ElementTree as xml

import numpy as np

import harness
import scripted
from scripted import floats

SOURCE = scripted.SOURCE + """
kernel void set(global float *to, global const float *from)
{
    to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void assign(global float *target, global const float *source)
{
    target[get_global_id(0)] = source[get_global_id(0)];
}

kernel void count(global int *to, int first, int value)
{
    to[first + get_global_id(0)] = value;
}

kernel void place(global particle *to, global const float *from)
{
    to[get_global_id(0)].position = from[get_global_id(0)];
    to[get_global_id(0)].id = to[get_global_id(0)].tag = 1;
}

kernel void paint(write_only image2d_t to, global const float *from)
{
    write_imagef(to, (int2)(get_global_id(0) % 8, get_global_id(0) / 8), from[get_global_id(0)]);
}

kernel void say(global const float *from, int step)
{
    printf("%d: %d is %.7f\\n", step, (int)get_global_id(0), from[get_global_id(0)]);
}
"""
RAMP = np.arange(1, 65, dtype=np.float32)
NEAR = RAMP * np.float32(1 + 1e-6)
START = "buffer in in.bin; buffer x zero.bin; buffer y zero.bin; buffer z zero.bin;"
SET = "launch set 64 x in;"
LOOSE = "- {kernel: set, rtol: 1e-5}"


def changed(index, value=-1):
    values = RAMP.copy()
    values[index] = value
    return values


class TestCase(scripted.TestCase):
    def steps(self, name, script, values=RAMP, options=(), **more):
        return self.record(name, START + script, source=SOURCE, options=["--force", *options],
                           zero=np.zeros(64, np.float32), one=floats(7), **{"in": values}, **more)

    def both(self, script, expected=RAMP, actual=NEAR, **options):
        self.steps("a", script, expected, **options)
        self.steps("b", script, actual, **options)

    def results(self, *options, keys=("read_back", "index", "count"), **captures):
        return [tuple(entry.get(key) for key in keys)
                for entry in self.differences(*options, **captures) if entry["kind"] == "read-back"]

    def writers(self, *options, **captures):
        return [tuple((writer["by"], writer.get("id")) for writer in pair) for pair in self.results(
            *options, keys=("expected_writer", "actual_writer"), **captures)]


class ReadBacks(TestCase):
    def test_the_wrong_bytes_are_read(self):
        self.steps("a", SET + "copy x 0 y 0 128; read y 0 128")
        self.steps("b", SET + "copy x 4 y 0 128; read y 0 128")
        [found] = self.differences()
        self.assertEqual((found["kind"], found["type"], found["count"], found["kernel"]),
                         ("read-back", "float", 32, "set"))
        self.assertEqual(found["samples"][0], {"index": 0, "expected": 1, "actual": 2})
        self.command("cldiff", "a", "b", "--junit", "out.xml", "--html", "out.html", "--png",
                     "out.png", status=1)
        [failure] = xml.parse(self.dir / "out.xml").iter("failure")
        self.assertIn("launch 0 (set)", failure.text)
        self.assertIn('"errors":0', (self.dir / "out.html").read_text())
        self.assertTrue((self.dir / "out.png").exists())

    def test_types_and_rules_follow_the_bytes(self):
        script = SET + """read x 0 256; copy x 8 y 100 40; copy y 96 z 0 48; read z 0 64
            sub s x 128 128; read s 4 8; rect x 4 1 8 3 32; crop x 4 1 8 3 32 y; read y 0 24
            map x 1 16 16; map x 3 0 256; map x 3 0 256 one.bin; read x 0 256
            image i 0x10b0 0x10de 8 8 zero.bin; launch paint 64 i in; rect i 1 2 3 4 0
            crop i 1 2 3 4 0 z; read z 0 48; svm p zero.bin; launch set 8 p+32 in; read p 36 16
            fresh q 96; launch place 2 q in; read q 20 60"""
        self.both(script)
        self.assertEqual(len(self.results()), 13)
        self.assertEqual(self.differences(*self.rules(
            "- {kernel: [set, paint, place], arg: [to, from], rtol: 1e-5}")), [])
        self.assertEqual(self.differences("--results", "--rtol", 1e-5), [])
        self.assertEqual(len(self.results("--results", "--rtol", 1e-8)), 13)
        self.command("cldiff", "a", "b", "--results", "--suggest-rules", "found.yaml")
        self.assertEqual(self.differences("--results", "--rules", "found.yaml"), [])

    def test_what_a_write_only_image_held_is_no_input(self):
        script = "image i 0x10b0 0x10de 8 8 zero.bin; launch paint 64 i in; launch paint 64 i in"
        arrays = {"in": RAMP, "zero": 0 * RAMP}
        self.record("a", START + script, SOURCE, **arrays)
        self.record("b", START + script, SOURCE.replace(", from[get_global_id(0)]);\n}\n\nkernel",
                                                        ", -1);\n}\n\nkernel"), **arrays)
        self.assertEqual(self.where(keys=("id", "inputs")), [(0, "equal"), (1, "equal")])

    def test_an_image_over_a_buffer_and_a_copy_into_shared_memory(self):
        self.use_runtime("intel")
        self.both("fresh m 1024; launch set 64 m in; view v 0x10b0 0x10de 16 2 m 128;"
                  "rect v 1 1 4 1 0; svm p zero.bin; fine s 64; launch set 64 p in;"
                  "copy p 128 s 0 64", actual=changed(35))
        self.assertEqual(self.results(keys=("index", "type", "id")),
                         [(2, "float", 0), (3, "float", 1)])

    def test_a_copy_between_the_kernels_of_a_command_buffer(self):
        self.use_runtime("pocl6")
        for name, factor in (("a", 2), ("b", 3)):
            self.capture(harness.app("order/command_buffer"), factor, name=name)
        self.assertEqual(self.results("--results", keys=("id", "type", "index")),
                         [(0, "int", 1), (2, "int", 1)])

    def test_a_range_counts_from_the_argument(self):
        self.both(SET + "copy x 64 y 8 64; read y 0 128", actual=changed(20))
        self.assertEqual(self.results(), [(0, 6, 1)])
        for indices, left in (("20", []), ("6", [(0, 6, 1)])):
            rule = f"- {{kernel: set, range: {indices}, ignore: true}}"
            self.assertEqual(self.results(*self.rules(rule)), left)

    def test_a_tolerance_for_floats_leaves_integers_beside_them_exact(self):
        for name, value in (("a", 5), ("b", 6)):
            self.steps(name, f"launch count 8 x 56 {value}; launch set 56 x in; read x 0 256")
        self.assertEqual(self.results("--results", "--atol", 1e-3, keys=("type", "index", "id")),
                         [("int", 56, 0)])

    def test_reading_an_ignored_buffer_by_mistake(self):
        work = SET + "launch advance 64 y in 2;"
        self.steps("a", work + "read x 0 256")
        self.steps("b", work + "read y 0 256")
        self.assertEqual(self.writers(*self.rules("- {kernel: advance, ignore: true}")),
                         [(("launch", 0), ("launch", 1))])

    def test_junk_counts_once_it_reaches_the_app(self):
        def pair(ending, wrote=(32, 32)):
            for name, junk, count in zip("ab", (0, 85), wrote):
                self.steps(name, f"junk {junk}; fresh f 256; launch count {count} f 0 7;{ending}")
            return self.results()
        self.assertEqual(pair("read f 0 128"), [])
        self.assertEqual(pair("read f 0 256"), [(0, 32, 32)])
        self.assertEqual(pair("map f 3 0 256"), [(0, 32, 32)])
        self.assertEqual(pair("map f 3 0 256 in.bin; read f 0 256"), [])
        self.assertEqual(pair("map f 3 0 256 in.bin", wrote=(32, 31)), [(0, 31, 1)])
        self.assertEqual(pair("fresh g 256; map g 3 0 256 in.bin; launch set 64 x g"), [])

    def test_a_rule_can_pass_over_junk_and_no_more(self):
        for name, junk, value in (("a", 17, 7), ("b", 85, 7), ("c", 99, 7), ("wrong", 85, 8)):
            self.steps(name, f"junk {junk}; fresh f 256; launch count 32 f 0 {value}; read f 0 256")
        self.assertIn("nothing wrote", self.differences()[0]["reason"])
        self.assertNotIn("reason", self.differences("--results", actual="wrong")[0])
        self.command("cldiff", "a", "b", "--suggest-rules", "found.yaml")
        self.assertEqual(self.differences("--rules", "found.yaml", actual="c"), [])
        self.assertEqual(self.results("--results", "--rules", "found.yaml", actual="wrong"),
                         [(0, 0, 32)])

    def test_a_map_that_only_gives_an_address(self):
        for name, junk in (("a", 17), ("b", 85)):
            self.steps(name, f"junk {junk}; pinned p 256; map p 1 0 256; fresh f 256;"
                       "launch count 2 f 0 1; launch count 2 f 60 1; map f 2 0 256 in.bin")
        self.assertEqual(self.differences(), [])

    def test_reading_through_a_map_for_writing(self):
        for name, offset in (("a", 0), ("b", 4)):
            self.steps(name, SET + f"copy x {offset} y 0 128; map y 2 0 128")
        self.assertEqual(self.results(), [(0, 0, 32)])

    def test_rows_that_land_elsewhere(self):
        self.steps("a", SET + "scatter x 0 8")
        for place, found in (("0 0", []), ("4 8", [(0, None, None)]), ("0 16", [(0, None, None)])):
            self.steps("b", SET + f"scatter x {place}")
            self.assertEqual(self.results(), found)

    def test_a_fill_of_shared_memory(self):
        for name, byte in (("a", 1), ("same", 1), ("b", 2)):
            self.steps(name, SET + f"fine p 64; fill p {byte} 64")
        self.assertEqual(self.differences(actual="same"), [])
        self.assertEqual(self.results(keys=("function",)), [("clEnqueueSVMMemFill",)])

    def test_stored_pointers(self):
        start = "svm p in.bin; svm q in.bin; svm r in.bin;"
        for name, shift, target in (("a", "", "q"), ("b", "svm pad one.bin;", "q"), ("c", "", "r")):
            self.steps(name, f"{shift}{start} point p 8 {target} 12; reach q; reach r;"
                             "launch set 1 p in; read p 0 32")
        self.assertEqual(self.differences(), [])
        self.assertEqual([found[0] for found in self.results("--results", actual="c")], [0])

    def test_random_transfers_against_a_model(self):
        """Exactly the read-backs that hold the changed element differ, and its writer is named."""
        generator = random.Random(5)
        for _ in range(4):
            model = {name: np.zeros(64, bool) for name in "xyz"}
            script, wanted, reads = SET, [], 0
            model["x"][20:44] = True
            for _ in range(60):
                source, target = generator.sample("xyz", 2)
                width, height, pitch = generator.randint(1, 6), generator.randint(1, 5), 8
                left, top, at = generator.randint(0, 2), generator.randint(0, 3), \
                    generator.randint(0, 40)
                box = f"{4 * left} {top} {4 * width} {height} {4 * pitch}"
                cut = model[source].reshape(8, 8)[top:top + height, left:left + width].ravel()
                action = generator.choice(["copy", "crop", "write", "rect", "read"])
                if action == "copy":
                    script += f"copy {source} {4 * at} {target} {4 * (top + 30)} {16 * width};"
                    model[target][top + 30:][:4 * width] = model[source][at:at + 4 * width]
                elif action == "crop":
                    script += f"crop {source} {box} {target};"
                    model[target][:cut.size] = cut
                elif action == "write":
                    script += f"write {target} {4 * at} one.bin;"
                    model[target][at] = False
                else:
                    script += f"rect {source} {box};" if action == "rect" else \
                        f"read {source} 0 256;"
                    seen = np.flatnonzero(cut if action == "rect" else model[source])
                    wanted += [(reads, seen[0], seen.size, 0)] if seen.size else []
                    reads += 1
            self.both(script, actual=np.concatenate([RAMP[:20], NEAR[20:44], RAMP[44:]]))
            self.assertEqual(self.results(keys=("read_back", "index", "count", "id")), wanted)
            self.assertEqual(self.differences(*self.rules(LOOSE)), [])

    def test_selection_narrows_the_question(self):
        self.steps("a", SET + "read x 0 256; launch count 4 y 0 1; read y 0 16")
        self.steps("b", "read z 0 4;" + SET + "read x 0 256; launch count 4 y 0 2; read y 0 16;"
                   "exit 3", status=3)
        self.assertEqual(self.differences("--kernel", "set"), [])
        self.assertEqual(self.results("--kernel", "count"), [(1, 0, 4)])

    def test_hashes_alone(self):
        script = SET + "read x 0 256; launch assign 64 y in; read y 0 256"
        self.both(script, options=["--kernel", "set"])
        self.assertEqual(self.results(keys=("by_hash",)), [(False,), (True,)])
        report = self.json("cldiff", "a", "b", "--rtol", 1e-5, status=2)
        self.assertEqual([error["read_back"] for error in report["errors"]], [1])
        self.assertEqual(self.differences("--rtol", 1e-5, "--kernel", "set"), [])


class OlderCaptures(TestCase):
    def test_bytes_come_from_the_launch_that_wrote_them(self):
        old = harness.ROOT / "tests" / "golden" / "v1-sealed"
        self.capture(harness.app("basic"), 3, 5, 20000, name="b")
        self.assertEqual(self.results("--results", expected=old, keys=("by_hash", "type", "id")),
                         [(False, "int", 2)])
        loose = self.rules("- {atol: 1e9, integers: true}")
        self.assertEqual(self.differences(*loose, expected=old), [])

    def test_what_they_printed_is_unknown(self):
        old = harness.ROOT / "tests" / "golden" / "v1-sealed"
        source = """kernel void scale_add(global int *out, global const int *in, int factor)
            { size_t i = get_global_id(0); out[i] += in[i] * factor; if (!i) { %s } }"""
        script = "buffer o z.bin; buffer i r.bin;" + "launch scale_add 20000 o i 2;" * 3
        for extra, status in (("", 0), ('printf("new");', 2)):
            self.record("b", script + "map i 2 0 4; read o 0 80000", source % extra,
                        options=["--force"], z=np.zeros(20000, np.int32),
                        r=np.arange(20000, dtype=np.int32))
            for options in ((), ("--results",)):
                said = self.command("cldiff", old, "b", *options, status=status).stdout
                self.assertEqual("what kernels print" in said, bool(status))


class Threads(TestCase):
    WORK = SET + "launch advance 64 y in 2; launch advance 64 z in 3;"

    def reads(self, name, plan, values=RAMP):
        self.steps(name, self.WORK + "".join(
            f"thread {step[0]}; read {step[1]} 0 256;" for step in plan.split()), values)

    def test_interleaving_and_sharing_out(self):
        self.reads("a", "1x 2y 1z 2x")
        for plan in ("2y 2x 1x 1z", "1y 2x 2z 1x", "1x 1y 2z 3x"):
            self.reads("b", plan, NEAR)
            self.assertEqual(self.differences("--rtol", 1e-5), [], plan)

    def test_a_thread_keeps_its_order(self):
        for expected, actual in (("0x 0y", "0y 0x"), ("1x 1y 2x 2y", "1y 1x 2y 2x"),
                                 ("1x 1y 2z 2z", "2z 1y 2z 1x")):
            self.reads("a", expected)
            self.reads("b", actual)
            self.assertEqual(len(self.results()), 4 if "2y" in actual else 2, actual)


class Printed(TestCase):
    def test_lines_under_the_rules(self):
        self.both("launch say 64 in 0; launch say 2 x 1")
        self.assertEqual(self.results("--results", keys=("function", "kernel")),
                         [("printf", "say")])
        self.assertEqual(self.differences("--rtol", 1e-5), [])
        self.assertEqual(self.differences(*self.rules("- {kernel: say, ignore: true}")), [])
        self.steps("b", "launch say 64 in 0; launch say 1 x 1")
        self.assertEqual(self.results("--rtol", 1, keys=("id", "expected", "actual")),
                         [(1, "1: 1 is 0.0000000", None)])
        self.command("clinspect", "trim", "a", "--golden", "--kernel", 0, "-o", "golden")
        self.assertEqual(self.differences(expected="golden", actual="a"), [])
        self.assertEqual(self.results(expected="golden", keys=("id",)), [(1,)])


class Endings(TestCase):
    def test_a_run_must_end_as_it_did(self):
        self.steps("a", SET)
        self.steps("failed", SET + "exit 9", status=9)
        self.steps("killed", SET + "raise 15", status=(143, -15))
        for actual, ending in (("failed", "exited with 9"), ("killed", "killed by SIGTERM")):
            for options in ((), ("--results",)):
                self.assertEqual(self.where(*options, actual=actual, keys=("kind", "actual")),
                                 [("ending", ending)])
        self.assertEqual(self.differences(expected="failed", actual="failed"), [])
        self.assertIn("cut short", self.command("cldiff", "killed", "killed", status=2).stdout)

    def test_a_child_that_dies(self):
        self.steps("files", SET)
        for name, ending in (("a", ""), ("b", "raise 15")):
            self.capture("sh", "-c", '"$0"; true', harness.app("compare/script"), name=name,
                         input=f"program kernels.cl;{START}{SET}{ending}\n".replace(";", "\n"))
        self.assertEqual(self.where(keys=("kind",)), [("ending",)])

    def test_two_captures_that_a_limit_cut_short(self):
        noise = np.frombuffer(random.Random(4).randbytes(4 << 20), np.uint8)
        self.both(SET + "buffer big big.bin; launch copy 1 y big;" + SET, actual=RAMP, big=noise,
                  options=["--max-size", "2M"])
        self.assertFalse(self.json("cldiff", "a", "b", status=2)["same"])
        self.assertEqual(self.differences("--kernel", 0), [])

    def test_a_failure_leaves_no_green_report(self):
        self.steps("a", SET)
        for failure in (("absent",), ("a", "--rules", "absent"), ("a", "--nonsense")):
            self.command("cldiff", "--junit", "out.xml", "a", "a")
            self.command("cldiff", "--junit", "out.xml", "a", *failure, status=2)
            self.assertEqual(xml.parse(self.dir / "out.xml").getroot().get("errors"), "1")
        self.command("cldiff", "--html", "out.html", "a", "a")
        self.command("cldiff", "--html", "out.html", "a", "a", "--rules", "absent", status=2)
        self.assertIn("absent", (self.dir / "out.html").read_text())


class Refactoring(TestCase):
    def test_the_manual_s_fusion(self):
        for name in ("before", "fused", "broken"):
            self.capture(harness.example("pipeline"), *[name] * (name != "before"), name=name)
        self.command("clinspect", "trim", "before", "--golden", "--kernel", 0, "-o", "golden")
        self.assertIn("--results", self.command("cldiff", "before", "fused", status=2).stderr)
        for expected in ("before", "golden"):
            options = {"expected": expected, "keys": ("index", "count", "id", "actual_id")}
            self.assertEqual(self.results("--results", "--rtol", 1e-5, actual="fused", **options),
                             [])
            self.assertEqual(self.results("--results", "--rtol", 1e-5, actual="broken", **options),
                             [(1022, 2, 1, 0)])

    def test_the_launch_that_wrote_the_element_is_named(self):
        self.steps("a", "launch count 64 x 0 1; read x 0 256")
        self.steps("b", "fresh spare 64; fresh w 256; launch count 16 w 0 1;"
                   "launch count 16 w 16 2; launch count 32 w 32 1; read w 0 256")
        self.assertEqual(self.writers("--results"), [(("launch", 0), ("launch", 1))])
        self.steps("b", "launch count 64 x 0 1; write x 8 one.bin; read x 0 256")
        self.assertEqual(self.writers("--results"), [(("launch", 0), ("upload", None))])

    def test_rules_may_name_the_old_kernel_or_the_new(self):
        self.steps("a", SET + "read x 0 256")
        self.steps("b", "launch assign 64 y in; read y 0 256", NEAR)
        for rule in (LOOSE, "- {kernel: assign, rtol: 1e-5}"):
            self.assertEqual(self.differences("--results", *self.rules(rule)), [])

    def test_the_new_kernel_gives_the_type_that_the_old_one_lacks(self):
        blind = SOURCE + "kernel void blind(global void *to, global float *from)" \
            "{ ((global float *)to)[get_global_id(0)] = from[get_global_id(0)]; }"
        self.steps("b", SET + "read x 0 256", NEAR)
        self.record("a", START + "launch blind 64 x in; read x 0 256", blind, **{"in": RAMP})
        self.assertEqual(self.results("--results", "--rtol", 1e-5), [])
        self.assertEqual(self.results("--results", "--rtol", 1e-8, keys=("count",)), [(64,)])

    def test_a_mapping_of_the_app_s_own_bytes_may_come_and_go(self):
        self.steps("a", "map in 3 0 4; map z 3 0 8;" + SET + "read x 0 256")
        self.steps("b", "map z 3 0 4;" + SET + "read x 0 256")
        self.assertEqual(self.results("--results"), [])
        self.steps("b", "map in 3 0 8; map z 3 0 8;" + SET + "read x 0 256")
        self.assertEqual(self.writers("--results"), [(("upload", None), ("upload", None))])
        for name, offset in (("a", 0), ("b", 4)):
            self.steps(name, f"copy in {offset} y 0 8; map y 3 0 8")
        self.assertEqual(self.writers("--results"), [(("copy", None), ("copy", None))])

    def test_a_dropped_launch_is_named(self):
        step = "launch set 64 y x; launch assign 64 z y;"
        halve = "launch advance 64 x in 1;"
        self.steps("a", (step + halve) * 3)
        self.steps("b", step + halve + step + step + halve)
        self.assertEqual(self.where(keys=("kind", "id"))[:2], [("missing", 5), ("memory", 6)])

    def test_junk_past_the_data_gets_a_range(self):
        for name, junk, first in (("a", 1e30, 1), ("b", -5, 1), ("c", 1e-40, 1), ("wrong", -5, 2)):
            self.steps(name, SET + "read x 0 256", floats(first, *RAMP[1:40], *[junk] * 24))
        self.command("cldiff", "a", "b", "--suggest-rules", "found.yaml")
        self.assertEqual(self.differences("--rules", "found.yaml", actual="c"), [])
        self.assertEqual(self.results("--rules", "found.yaml", actual="wrong"), [(0, 0, 1)])

    def test_renamed_and_optional_kernels(self):
        self.steps("a", SET + "launch count 1 z 0 1; read x 0 256")
        self.steps("b", "launch assign 64 x in; read x 0 256")
        renamed = "- {kernel: set, renamed: assign}\n"
        self.assertEqual(self.where(*self.rules(renamed), keys=("kind", "id")), [("missing", 1)])
        self.assertEqual(
            self.differences(*self.rules(renamed + "- {kernel: count, optional: true}")), [])

    def test_memory_that_the_app_reads_without_a_call(self):
        for memory in ("fine p 256", "lend p zero.bin"):
            self.both(f"{memory}; launch set 64 p in", actual=changed(9))
            self.assertEqual(self.results("--results"), [(0, 9, 1)])
        for name, junk in (("a", 17), ("b", 85)):
            self.steps(name, f"junk {junk}; fine p 256; launch count 8 p 4 0")
        self.assertEqual(self.results("--results"), [])
        self.steps("b", "junk 85; fine p 256; launch count 7 p 4 0")
        self.assertEqual(self.results("--results"), [(0, 11, 1)])

    def test_shared_memory_that_is_overwritten_after_a_wait(self):
        for name, count in (("a", 64), ("b", 63)):
            self.steps(name, f"fine p 256; fill p 0 256; launch set {count} p in; read in 0 4;"
                             "launch count 8 p 4 0; launch set 64 p in")
        self.assertEqual([found[1] for found in self.results("--results")], [63, 63])

    def test_a_command_writes_what_shared_memory_held_as_junk(self):
        for name, junk in (("a", 85), ("b", 17)):
            self.steps(name, f"junk {junk}; fine p 256; fill p 85 256; launch set 64 x p;"
                             "read x 0 256")
        self.command("clinspect", "trim", "a", "--golden", "-o", "golden")
        self.command("cldiff", "golden", "b")

    def test_pointers_in_shared_memory(self):
        for name in "ab":
            self.capture(harness.app("svm/linked"), name=name)
        self.assertEqual(self.differences("--results"), [])

    def test_memory_that_capture_cannot_see(self):
        self.use_runtime("intel")
        self.steps("a", SET + "read x 0 256; heap p 256; launch set 64 p in")
        for options in ((), ("--results",)):
            self.assertEqual(len(self.json("cldiff", "a", "a", *options, status=2)["errors"]), 1)
        self.assertEqual(self.differences("--kernel", 0, actual="a"), [])

    def test_nothing_was_read_back(self):
        self.steps("a", SET)
        self.steps("b", SET + "read x 0 4")
        self.replay("b", "-o", "replayed")
        self.assertEqual(self.differences(expected="b", actual="replayed"), [])
        for *pair, words in (("a", "a", "read nothing back"), ("b", "replayed", "does not hold")):
            self.assertIn(words, self.command("cldiff", "--results", *pair, status=2).stderr)


class Goldens(TestCase):
    STEP = "launch advance 64 x in 1;"

    def test_a_launch_after_the_last_shows_in_the_read_backs(self):
        self.steps("a", self.STEP * 3 + "read x 0 256")
        self.steps("b", self.STEP * 4 + "read x 0 256")
        for options in (("--golden", "--kernel", 0), ("--kernel", 2)):
            golden = f"golden{len(options)}"
            self.command("clinspect", "trim", "a", *options, "-o", golden)
            self.assertEqual(self.differences(expected=golden, actual="a"), [])
            self.assertEqual(self.where(expected=golden, keys=("kind", "id", "actual_id", "type")),
                             [("read-back", 2, 3, "float")])
        self.command("clinspect", "trim", "a", "--kernel", 0, "-o", "first")
        self.assertEqual(self.differences(expected="first", actual="a"), [])
        self.assertEqual(self.where(expected="first", keys=("kind",)), [("read-back",)])
        self.command("cldiff", "first", "b", "--rtol", 1e-5, status=2)
        self.steps("near", self.STEP * 3 + "read x 0 256", NEAR)
        self.assertEqual(self.differences("--rtol", 1e-5, expected="first", actual="near"), [])

    def test_a_trimmed_capture_s_hashes_do_not_count_padding(self):
        for name, junk in (("a", 17), ("b", 85)):
            self.steps(name, f"junk {junk}; fresh p 96;{SET} launch place 2 p in; read p 0 96")
        for launch in (0, 1):
            self.command("clinspect", "trim", "a", "--kernel", launch, "-o", f"t{launch}")
            self.assertEqual(self.differences(expected=f"t{launch}"), [])

    def test_a_later_launch_shows_in_shared_memory(self):
        for name, count in (("a", 2), ("b", 3)):
            self.steps(name, "lend p zero.bin;" + "launch advance 64 p in 1;" * count)
        self.command("clinspect", "trim", "a", "--golden", "--distinct", "-o", "golden")
        self.assertEqual(self.differences(expected="golden", actual="a"), [])
        self.assertEqual(self.results(expected="golden"), [(0, 0, 64)])

    def test_an_inserted_launch_leaves_the_later_ones_alone(self):
        other = "launch advance 64 y in 1;"
        self.steps("a", self.STEP * 6)
        self.steps("b", self.STEP * 2 + other + self.STEP * 4)
        self.command("clinspect", "trim", "a", "--golden", "--kernel", "1,3,5", "-o", "some")
        self.command("clinspect", "trim", "a", "--golden", "-o", "all")
        self.assertEqual(self.differences(expected="some"), [])
        self.assertEqual(self.differences("--kernel", "1,4,6", expected="b", actual="some"), [])
        errors = self.json("cldiff", "b", "some", status=2)["errors"]
        self.assertEqual([error["id"] for error in errors], [0, 2, 3, 5])
        self.assertEqual(self.where(expected="all", keys=("kind", "id")), [("added", 2)])

    def test_a_wrong_launch_is_not_taken_for_an_inserted_one(self):
        self.steps("a", SET * 4)
        self.steps("b", SET * 2 + "launch set 64 y z;" + SET)
        self.command("clinspect", "trim", "a", "--golden", "--kernel", 2, "-o", "golden")
        self.assertEqual(self.where(expected="golden", keys=("id", "actual_id"))[0], (2, 2))


class Time(harness.TestCase):
    def test_a_few_short_launches_that_are_much_slower(self):
        """The test driver's kernels take 2, 4, 6... microseconds, times the slowdown."""
        folder = harness.BUILD / "tests" / "level_zero"
        for slowdown in (1, 19):
            self.capture(folder / "level_zero_app", name=f"x{slowdown}", env={
                "ZE_ENABLE_ALT_DRIVERS": folder / "liblevel_zero_driver.so",
                "DRIVER_SLOWDOWN": slowdown})
        for launches, limit, status in (("0-5", 1.2, 1), ("0-5", 15, 1), ("0-5", 19, 0),
                                        ("3-6", 1.2, 1), ("0", 1.2, 0)):
            self.command("cldiff", "x1", "x19", "--times-only", "--max-slowdown", limit,
                         "--kernel", launches, status=status)


class SourceDiff(TestCase):
    def test_edits_far_apart_and_at_random(self):
        generator = random.Random(6)
        lines = [f"// {generator.randrange(50)}\n" for _ in range(9000)]
        self.record("a", START + SET, source="".join(lines) + SOURCE, **{"in": RAMP}, zero=RAMP)
        (self.dir / "a.cl").write_text("".join(lines) + SOURCE)
        for _ in range(20):
            at = generator.randrange(len(lines))
            lines[at:at + generator.randrange(3)] = ["// new\n"] * generator.randrange(3)
        edited = "".join(lines) + SOURCE.replace("= from[get_global_id(0)];", "= 0;", 1)
        self.record("b", START + SET, source=edited)
        [change] = self.differences()[0]["changes"]
        (self.dir / "patch").write_text("--- a\n+++ b\n" + change["diff"])
        self.command("patch", "--fuzz=0", "a.cl", "patch")
        self.assertEqual((self.dir / "a.cl").read_text(), edited)


if __name__ == "__main__":
    harness.main()
