"""How cldiff lines two runs up, names the cause, and refuses to call nothing "same"."""
# labels: sanitize
import random

import numpy as np

import harness
import scripted
from scripted import SOURCE, floats

START = "buffer x x.bin; buffer y x.bin; buffer f f.bin; buffer g g.bin; buffer out x.bin;"
STEP, OTHER, COPY = "launch advance 4 x f 1;", "launch advance 4 y g 1;", "launch copy 16 out x;"


class TestCase(scripted.TestCase):
    def run_steps(self, name, script, **options):
        return self.record(name, START + script, x=floats(9, 9, 9, 9), f=floats(1, 2, 3, 4),
                           g=floats(5, 6, 7, 8), one=floats(100), **options)


class Cause(TestCase):
    def test_culprit_and_heirs(self):
        self.run_steps("a", STEP * 3 + COPY + STEP)
        self.run_steps("b", STEP * 2 + "launch advance 3 x f 2;" + COPY + STEP)
        self.assertEqual(self.where(keys=("id", "arg", "culprit", "inputs")), [
            (2, 0, True, "equal"), (3, 0, False, "different"), (3, 1, False, "different"),
            (4, 0, False, "different")])
        self.assertEqual(self.differences()[0]["changes"], [
            {"what": "argument 2 (steps)", "expected": "1", "actual": "2"},
            {"what": "global size", "expected": "4", "actual": "3"}])
        text = self.command("cldiff", "a", "b", status=1).stdout
        self.assertIn("launch 2 (advance): culprit", text)
        self.assertIn("[0] expected 2.875, got 2.4375", text)
        self.assertNotIn("launch 4", text)
        self.assertIn("launch 4", self.command("cldiff", "a", "b", "--all", status=1).stdout)

    def test_junk_that_a_culprit_may_read_is_named(self):
        for name, junk in ("a", 1), ("b", 2):
            self.run_steps(name, f"junk {junk}; fresh in 4096; launch copy 8 out in")
        self.assertIn("nothing wrote differ in argument 1 (in), so",
                      self.command("cldiff", "a", "b", status=1).stdout)

    def test_the_host_gave_other_inputs(self):
        self.run_steps("a", STEP * 3)
        self.run_steps("b", STEP + "write f 8 one.bin;" + STEP * 2)
        report = self.json("cldiff", "a", "b", status=1)
        first = report["first_difference"]
        self.assertEqual((first["id"], first["arg"], first["index"]), (1, 0, 2))
        self.assertEqual((first["different_inputs"], report["first_culprit"]), ([1], None))

    def test_source_options_and_device(self):
        build = f"-D{'A' * 80} -D{{}} -DZ".format
        self.run_steps("a", STEP, build=build("OLD"))
        self.use_runtime("intel")
        self.run_steps("b", STEP, source=SOURCE.replace("0.5f", "0.25f"), build=build("NEW"))
        changes = {change["what"]: change for change in self.differences()[0]["changes"]}
        self.assertLessEqual({"source", "build options", "device", "driver", "platform"},
                             set(changes))
        self.assertEqual(changes["build options"]["actual"], build("NEW"))
        self.assertIn("options changed from '... -DOLD ...' to '... -DNEW ...'",
                      self.command("cldiff", "a", "b", status=1).stdout)
        (self.dir / "patch").write_text("--- a\n+++ b\n" + changes["source"]["diff"])
        (self.dir / "a").rename(self.dir / "golden")
        (self.dir / "a.cl").write_text(SOURCE)
        self.command("patch", "--fuzz=0", "a.cl", "patch")
        self.assertEqual((self.dir / "a.cl").read_text(), SOURCE.replace("0.5f", "0.25f"))


class LineUp(TestCase):
    def assert_findings(self, expected, actual, findings):
        self.run_steps("a", expected, options=["--force"])
        self.run_steps("b", actual, options=["--force"])
        self.assertEqual(self.where(keys=("kind", "id")), findings)
        opposite = {"added": "missing", "missing": "added", "memory": "memory"}
        self.assertEqual(self.where(expected="b", actual="a", keys=("kind", "id")),
                         [(opposite[kind], id) for kind, id in findings])

    def test_another_kernel_is_added(self):
        self.assert_findings(STEP * 20, STEP * 3 + COPY + STEP * 17, [("added", 3)])

    def test_the_same_kernel_is_removed(self):
        self.assert_findings(STEP * 5 + OTHER + STEP * 15, STEP * 20, [("missing", 5)])

    def test_one_of_many_repeats_is_wrong(self):
        repeat = "launch copy 16 out f;"
        self.assert_findings(repeat * 9, repeat * 4 + "launch copy 16 y g;" + repeat * 4,
                             [("memory", 4)] * 2)

    def test_interleaving_does_not_matter(self):
        generator = random.Random(1)
        steps = [STEP] * 15 + [OTHER] * 15 + ["launch copy 16 out f;"] * 5
        for name in "ab":
            generator.shuffle(steps)
            self.run_steps(name, "".join(steps))
        self.assertEqual(self.json("cldiff", "a", "b")["compared"], 35)

    def test_a_wrong_launch_among_interleaved_ones(self):
        self.run_steps("a", (STEP + OTHER) * 6)
        self.run_steps("b", OTHER * 6 + STEP * 4 + "launch advance 4 x f 2;" + STEP)
        self.assertEqual(self.where(keys=("id", "actual_id", "culprit")),
                         [(8, 10, True), (10, 11, False)])

    def test_selection_goes_by_the_expected_ids(self):
        self.run_steps("a", STEP * 4)
        self.run_steps("b", COPY + STEP * 3 + "launch advance 4 x f 2")
        self.assertEqual(self.json("cldiff", "a", "b", "--kernel", "1-2")["compared"], 2)
        self.assertEqual(self.where("--kernel", "advance#3", keys=("id", "actual_id")), [(3, 4)])

    def test_processes_pair_by_command(self):
        app = harness.app("basic")
        self.capture("sh", "-c", '"$0" 2 3 && "$0" 3 4', app, name="a")
        self.capture("sh", "-c", '"$0" 3 4 && "$0" 2 3', app, name="b")
        self.capture(app, 2, 3, name="c")
        self.assertEqual(self.json("cldiff", "a", "b")["compared"], 5)
        self.assertEqual(self.where(actual="c", keys=("kind", "process")), [("missing", 1)] * 3)
        self.command("clinspect", "trim", "a", "--process", 1, "--kernel", 2, "-o", "t")
        self.assertEqual([(row["process"], row["id"]) for row in self.launches("t")], [(1, 2)])
        self.assertEqual(self.json("cldiff", "t", "b")["compared"], 1)

    def test_workers_with_one_command_pair_by_their_work(self):
        self.run_steps("files", STEP)
        for job, step in (("1", STEP), ("2", OTHER)):
            (self.dir / job).write_text(f"program kernels.cl;{START}{step}".replace(";", "\n"))
        for name, first, second in (("a", 1, 2), ("b", 2, 1)):
            self.capture("sh", "-c", f'"$0" < {first} && "$0" < {second}',
                         harness.app("compare/script"), name=name)
        self.assertEqual(self.json("cldiff", "a", "b")["compared"], 2)


class NothingToCompare(TestCase):
    def assert_trouble(self, words, *arguments):
        result = self.command("cldiff", *arguments, status=2)
        self.assertIn(words, result.stderr)
        self.assertNotIn("same:", result.stdout)

    def test_each_cause_is_named(self):
        self.run_steps("a", STEP * 2)
        self.run_steps("other", COPY)
        self.run_steps("light", STEP * 2, options=["--memory", "none"])
        self.run_steps("first", STEP * 2, options=["--kernel", "0"])
        self.run_steps("second", STEP * 2, options=["--kernel", "1"])
        self.assert_trouble("share no launch", "a", "other")
        self.assert_trouble("light has no saved memory", "a", "light")
        self.assert_trouble("light has no saved memory", "light", "light")
        self.assert_trouble("the same --kernel", "first", "second")
        self.assert_trouble("nope", "a", "a", "--kernel", "nope")
        self.assert_trouble("ignore every argument", "a", "a", *self.rules("- ignore: true"))
        self.assert_trouble("absent", "a", "absent")
        report = self.json("cldiff", "second", "a")
        self.assertEqual((report["compared"], report["skipped"]), (1, 1))
        report = self.json("cldiff", "a", "second", status=2)
        self.assertEqual([error["id"] for error in report["errors"]], [0])
        self.command("cldiff", "a", "second", "--kernel", 1)
        self.assert_trouble("typo", "a", "a", "--kernel", "0,typo")

    def test_memory_lost_to_a_limit_is_not_the_same(self):
        noise = np.frombuffer(random.Random(4).randbytes(4 << 20), np.uint8)
        script = STEP + "buffer big big.bin; launch copy 1 out big;" + STEP
        self.run_steps("a", script, big=noise)
        self.run_steps("b", script, options=["--max-size", "2M"])
        report = self.json("cldiff", "a", "b", status=2)
        self.assertEqual((report["same"], report["differences"]), (False, []))
        self.assertEqual(report["errors"][-1]["id"], 2)

    def test_only_differing_chunks_are_read(self):
        """Damage to a chunk goes unnoticed exactly where that chunk is not needed."""
        data = np.frombuffer(random.Random(2).randbytes(3 << 16), np.uint8).copy()
        script = "buffer x x.bin; launch copy 1 x x"
        self.record("a", script, x=data)
        self.record("b", script, x=data)
        data[-1] ^= 1
        self.record("c", script, x=data)

        def damage(chunk):
            mark = data[chunk << 16:][:64].tobytes()
            [pack] = [f for f in (self.dir / "a").rglob("*")
                      if f.is_file() and mark in f.read_bytes()]
            pack.write_bytes(pack.read_bytes().replace(mark, bytes(64)))
        damage(0)
        self.assertEqual(self.where(actual="c", keys=("index",))[0], (data.size - 1,))
        damage(2)
        self.assertEqual(self.differences(), [])
        self.assertIn("damaged", self.command("cldiff", "a", "c", status=2).stdout)

    def test_hashes_alone(self):
        uploads = ["--memory", "uploads"]
        self.run_steps("a", STEP * 3, options=uploads)
        self.run_steps("b", STEP * 3)
        self.run_steps("c", STEP * 2 + "launch advance 4 x f 2", options=uploads)
        self.assertEqual(self.differences(), [])
        self.assertEqual(self.where(actual="c", keys=("id", "by_hash", "culprit")),
                         [(2, True, True)])
        self.assertEqual(self.where("--rtol", 9, actual="c", keys=("tolerance_applied",)),
                         [(False,)])


class Trim(TestCase):
    def test_a_golden_holds_only_what_it_needs(self):
        noise = np.frombuffer(random.Random(3).randbytes(1 << 20), np.uint8)
        self.run_steps("a", "buffer big big.bin; launch copy 1 out big;" + STEP * 4, big=noise)
        self.command("clinspect", "trim", "a", "--kernel", "2,4", "-o", "golden")
        golden = self.dir / "golden"
        self.assertLess(sum(f.stat().st_size for f in golden.rglob("*") if f.is_file()), 100_000)
        self.assertEqual(self.launches("golden"), [self.launches("a")[id] for id in (2, 4)])
        self.command("clinspect", "verify", "golden")
        self.assertTrue(self.json("clinspect", "golden")["complete"])
        self.assert_all_match("golden", count=2)

        self.run_steps("b", STEP * 3 + "launch advance 4 x f 2")
        self.run_steps("short", STEP * 3)
        for pair in (("golden", "a"), ("a", "golden", "--kernel", "2,4"), ("golden", "golden")):
            self.assertEqual(self.json("cldiff", *pair)["compared"], 2)
        self.command("cldiff", "a", "golden", status=2)
        self.assertEqual(self.where(expected="golden", keys=("id", "actual_id")), [(4, 3)])
        self.assertEqual(self.where(expected="golden", actual="short", keys=("kind", "id")),
                         [("missing", 4)])

    def test_distinct_launches_and_refusals(self):
        self.run_steps("a", STEP * 3 + COPY + "launch advance 2 x f 1;" + COPY)
        self.command("clinspect", "trim", "a", "--distinct", "-o", "golden")
        self.assertEqual([row["id"] for row in self.launches("golden")], [0, 3, 4])
        before = sorted(self.dir.iterdir())
        for options in (("-o", "a"), ("--kernel", 99, "-o", "new"), ()):
            self.command("clinspect", "trim", "a", *options, status=2)
        self.assertEqual(sorted(self.dir.iterdir()), before)
        self.command("clinspect", "verify", "a")

    def test_program_scope_state_is_kept(self):
        self.use_runtime("intel")
        source = "global int total; kernel void add(global int *out) { *out = ++total; }"
        self.run_steps("a", "launch add 1 out;" * 4, source=source, build="-cl-std=CL2.0")
        self.command("clinspect", "trim", "a", "--kernel", 2, "-o", "golden")
        self.assert_all_match("golden", "--kernel", 2, count=1)


if __name__ == "__main__":
    harness.main()
