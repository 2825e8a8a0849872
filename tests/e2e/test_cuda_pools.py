"""Arrays that share one allocation are compared, shown and shared as arrays."""
# labels: sanitize gpu
import json
import random
import shutil
import struct

import numpy

from cuda_case import FOLDER, ON_GPU, CudaCase
from harness import main

SIZE = 1024


def network(weight=1, a=0, b=4096, c=8192, d=12288, stale=0):
    """The weights at `c` are in the pool from the start, and launch 2 is the first to read them."""
    return (f"put 0 20000 {stale} 0.37 put {a} 256 1 1 put {b} 256 2 1 put {c} 256 {weight} 0 "
            f"scale {a} 2 add {a} {b} {d} add {d} {c} {b} through {c} {b} get {b}")


class PoolCase(CudaCase):
    def run_of(self, steps, *options):
        self.runs = getattr(self, "runs", 0) + 1
        return self.capture(FOLDER / "cuda_pool_app", *steps.split(), name=f"run{self.runs}",
                            options=options).path

    def diff(self, expected, actual, *options, status):
        paths = [self.run_of(run) if isinstance(run, str) else run for run in (expected, actual)]
        return self.json("cldiff", *paths, "--json", *options, status=status)

    def rules(self, text):
        (self.dir / "rules.yaml").write_text(f"rules:\n  - {text}\n")
        return "--rules", "rules.yaml"


class Comparing(PoolCase):
    def test_stale_bytes_and_another_layout_are_no_difference(self):
        first = self.run_of(network())
        self.diff(first, network(stale=5), status=0)
        self.diff(first, network(a=70000, b=512, c=30000, d=2048, stale=9), status=0)

    def test_junk_in_a_functor_does_not_decide_which_launches_are_paired(self):
        steps = "put 0 9000 {} 1 put 0 256 1 0 put 4096 256 5 0 apply 0 {} apply 4096 {}"
        self.diff(steps.format(0, 1, 2), steps.format(7, 2, 1), status=0)

    def test_the_first_launch_that_reads_a_changed_weight_is_named(self):
        for other in network(3), network(3, a=70000, b=512, c=30000, d=2048, stale=9):
            found = self.diff(network(), other, status=1)["differences"]
            self.assertEqual([(row["id"], row["arg"]) for row in found[:2]], [(2, 2), (3, "0+8")])
            self.assertEqual(found[0]["different_inputs"], [1])
            self.assertEqual((found[2]["kind"], found[2]["actual_writer"]["arg"]),
                             ("read-back", "0+8"))

    def test_a_changed_value_is_the_culprit_although_the_pool_differs(self):
        steps = "put 0 9000 {} 1 put 512 256 1 1 scale 512 {}"
        row = self.diff(steps.format(0, 2), steps.format(7, 3), status=1)["differences"][0]
        self.assertTrue(row["culprit"])
        self.assertEqual([change["what"] for change in row["changes"]], ["argument 1"])

    def test_a_launch_that_writes_in_one_run_only_differs(self):
        for factors in (1, 2), (2, 1):
            self.diff(*(f"put 0 256 1 1 scale 0 {factor}" for factor in factors), status=1)

    def test_zeros_elsewhere_in_the_pool_excuse_nothing(self):
        steps = "put 0 9000 0 0 put {0} 256 1 1 scale {0} {1}"
        self.diff(steps.format(1024, 0), steps.format(8192, 1), status=1)

    def test_a_stale_pointer_into_an_output_misleads_nothing(self):
        steps = "put 0 9000 {} 1 put 4096 256 1 1 through {} 4096"
        for junk in 4096, 4400:
            self.diff(steps.format(0, junk), steps.format(5, 20000), status=0)

    def test_an_address_that_a_kernel_stores_is_equal_in_each_layout(self):
        steps = "put 0 9000 0 0 put {1} 256 1 1 store {0} {1} follow {0}"
        self.diff(steps.format(64, 4096), steps.format(70000, 9216), status=0)
        self.diff(steps.format(70000, 4096), steps.format(512, 9216), status=0)

    def test_a_table_of_pointers_is_followed_in_each_layout(self):
        steps = "put {0} 256 {1} 1 point 64 {0} follow 64"
        self.diff(steps.format(4096, 1), steps.format(9216, 1), status=0)
        row = self.diff(steps.format(4096, 1), steps.format(9216, 2), status=1)["differences"][0]
        self.assertFalse(row["culprit"])

    def test_a_tolerance_for_floats_does_not_reach_their_neighbours(self):
        rules = "--atol", 0.1
        steps = "put 1024 256 {} 1 point 0 2048 weigh 1024 0 {} get 1024 get 2048"
        first = self.run_of(steps.format(1, 7))
        self.diff(first, steps.format(1.01, 7), *rules, status=0)
        self.diff(first, steps.format(1, 8), *rules, "--kernel", 0, status=1)
        self.diff(first, steps.format(1, 8), *rules, "--results", status=1)

    def test_nor_does_a_label_that_only_one_run_has(self):
        steps = "put 0 128 1 0 put 512 128 {} 0 {} through 4096 0"
        for labels in ("label 0 float16", ""), ("", "label 0 float16"):
            self.diff(steps.format(1, labels[0]), steps.format(1.001, labels[1]), "--atol", 1e9,
                      status=1)

    def test_nor_what_lies_between_the_elements_of_a_label(self):
        steps = "put 0 256 1 0 put {} 1 1.001 0 evens 0 through 4096 0"
        first = self.run_of(steps.format(4096))
        self.diff(first, steps.format(8), "--atol", 0.1, status=0)
        row = self.diff(first, steps.format(12), "--atol", 0.1, status=1)["differences"][0]
        self.assertEqual((row["type"], row["index"]), ("byte", 12))

    def test_what_an_output_held_before_is_no_input(self):
        steps = "put 0 9000 {} 1 put 0 256 1 0 put 1024 256 {} 0 add 0 1024 4096"
        row = self.diff(steps.format(0, 1), steps.format(5, 2), status=1)["differences"][0]
        self.assertEqual(row["different_inputs"], [1])

    def test_an_input_that_was_written_in_pieces_makes_no_culprit(self):
        steps = "put 0 128 1 0 put 512 128 {} 0 put 2048 256 1 0 add 0 2048 4096"
        row = self.diff(steps.format(1), steps.format(2), status=1)["differences"][0]
        self.assertFalse(row["culprit"])

    def test_labels_and_rules_give_types_to_inner_pointers(self):
        steps = "put 4096 256 {} 1 {} through 0 4096 get 4096"
        label = "label 4096 float32"
        self.diff(steps.format(1, label), steps.format(1.001, label), "--atol", 0.01, status=0)
        row = self.diff(steps.format(1, label), steps.format(2, label), status=1)["differences"][0]
        self.assertEqual((row["arg"], row["type"], row["elements"]), ("0+8", "float", 256))
        plain = self.run_of(steps.format(1, "")), self.run_of(steps.format(1.001, ""))
        self.diff(*plain, "--atol", 0.01, status=1)
        self.diff(*plain, *self.rules("{arg: 0+8, type: float, atol: 0.01}"), status=0)

    def test_random_programs_differ_where_a_model_says(self):
        for seed in range(2 if ON_GPU else 20):
            rng = random.Random(seed)
            program = [(rng.choice(("scale", "add", "through", "follow")), rng.sample(range(5), 3))
                       for _ in range(8)]
            changed = rng.randrange(5)
            texts, outputs = zip(*(self.model(program, rng, change) for change in (None, changed)))
            wanted = [i for i in range(len(program)) if outputs[0][i] != outputs[1][i]]
            report = self.diff(*texts, status=1 if wanted else 0)
            self.assertEqual(sorted({row["id"] for row in report["differences"]}), wanted, seed)

    def test_so_do_their_digests_whatever_the_junk_and_the_layout(self):
        for seed in range(2 if ON_GPU else 10):
            rng = random.Random(seed)
            program = [(rng.choice(("scale", "add", "through")), rng.sample(range(5), 3))
                       for _ in range(8)]
            texts, outputs = zip(*(self.model(program, rng, change, "float32")
                                   for change in (None, None, rng.randrange(5))))
            wanted = [i for i in range(len(program)) if outputs[0][i] != outputs[2][i]]
            first, again, changed = (self.run_of(text, "--memory", "digests") for text in texts)
            self.diff(first, again, status=0)
            report = self.diff(first, changed, status=1 if wanted else 0)
            self.assertEqual(sorted({row["id"] for row in report["differences"]}), wanted, seed)

    @staticmethod
    def model(program, rng, changed, label=None):
        """Lays five arrays out at random. Gives the steps, and each launch's first output."""
        places = [SIZE * slot for slot in rng.sample(range(1, 130), 5)]
        values = [1 + i + 0.5 * (i == changed) for i in range(5)]
        steps = [f"put 0 40000 {rng.random()} 0.731"]
        steps += [f"put {place} 256 {value} 1" for place, value in zip(places, values)]
        steps += [f"label {place} {label}" for place in places if label]
        outputs = []
        for kernel, (a, b, c) in program:
            values[a] = {"scale": 2 * values[a], "add": values[b] + values[c]}.get(kernel,
                                                                                    values[a] + 1)
            outputs.append(values[a])
            junk = rng.choice(places) + rng.choice((0, 0, 200))
            steps.append({"scale": f"scale {places[a]} 2",
                          "add": f"add {places[b]} {places[c]} {places[a]}",
                          "through": f"through {junk} {places[a]}",
                          "follow": f"point 0 {places[a]} follow 0"}[kernel])
        return " ".join(steps), outputs


class Looking(PoolCase):
    def test_an_inner_pointer_is_shown_to_the_end_of_its_label_or_allocation(self):
        path = self.run_of("put 4096 256 1 1 through 0 4096 label 4096 float32 through 0 4096")
        plain, labelled = (self.json("clinspect", "show", path, "--kernel", launch, "--json")
                           ["arguments"] for launch in (0, 1))
        self.assertEqual([row["index"] for row in plain], [0, "0+0", "0+8"])
        self.assertEqual((plain[2]["size"], labelled[2]["size"]), ((256 << 10) - 4096, SIZE))
        self.assertEqual((plain[1]["changed"], labelled[2]["post"]["max"]), (0, 258))
        self.assertEqual(self.dump(path, 0, "0+8")[:8], struct.pack("2f", 2, 3))
        self.command("clinspect", "dump", path, "--kernel", 1, "--arg", "0+8", "--post",
                     "-o", "x.npy")
        self.assertEqual(numpy.load(self.dir / "x.npy")[1, 0], 19)
        self.assertIn("0+0, 0+8", self.command("clinspect", "dump", path, "--kernel", 0, "--arg",
                                               "0+4", "--pre", "-o", "x", status=2).stderr)

    def test_the_figures_of_an_array_leave_out_its_neighbours(self):
        path = self.run_of("put 0 9000 nan 0 put 1024 256 1 1 put 4096 256 1 0 add 1024 4096 8192")
        rows = self.json("clinspect", "show", path, "--kernel", 0, "--type", "*=float", "--json")
        self.assertEqual([(row["post"]["nan"], row["post"]["max"]) for row in rows["arguments"]],
                         [(0, 256), (0, 1), (0, 257)])

    def test_small_floats_go_to_numpy_as_floats_and_come_back(self):
        path = self.run_of("put 0 256 1.5 0 label 0 bfloat16 through 0 0")
        dump = "clinspect", "dump", path, "--kernel", 0, "--arg", "0+8", "--pre", "-o", "x.npy"
        for name, pair in ("float8_e4m3fn", [-2, 1.875]), ("e5m2", [-2, 1.75]):
            self.command(*dump, "--type", name)
            self.assertEqual(numpy.load(self.dir / "x.npy")[2:4].tolist(), pair)
        self.command(*dump)
        array = numpy.load(self.dir / "x.npy")
        self.assertEqual((array.dtype, array.shape, array[0, :2].tolist()),
                         ("float32", (16, 16), [0, 1.5]))
        self.assert_all_match(path, "--set-arg", "0+8=@x.npy")
        array[0, 1] = 3
        numpy.save(self.dir / "x.npy", array)
        result = self.command("clreplay", path, "--set-arg", "0+8=@x.npy", "--json", status=1)
        self.assertEqual(json.loads(result.stdout)["launches"][0]["status"], "differs")

    def test_an_array_without_a_label_takes_a_file_of_its_own_size(self):
        path = self.run_of("put 0 256 1 0 put 1024 256 2 0 add 0 1024 4096")
        numpy.save(self.dir / "x.npy", numpy.full(256, 5, "f4"))
        for i, (value, total) in enumerate((("@x.npy", 7), ("0", 2))):
            self.command("clreplay", path, "--set-arg", f"0={value}", "-o", f"out{i}", status=1)
            self.assertEqual(self.dump(f"out{i}", 0, 2)[:SIZE], struct.pack("f", total) * 256)


class Sharing(PoolCase):
    SECRET = struct.pack("f", 1234.5)

    def assert_reduced(self, steps, launch, arg, most):
        path = self.run_of(steps)
        small = self.dir / f"small{self.runs}"
        result = self.command("clreplay", path, "--kernel", launch, "--reduce", "-o", small,
                              "--json", "--budget", 0.001)
        self.assertNotIn("other tensors", result.stderr)
        self.assertLessEqual(json.loads(result.stdout)["after"]["data_bytes"], most)
        self.assertIn(self.SECRET, self.dump(path, launch, arg, "pre"))
        for when in "pre", "post":
            self.assertNotIn(self.SECRET, self.dump(small, launch, arg, when))
        self.assert_all_match(small, count=1)

    def test_reduce_leaves_no_other_array(self):
        steps = "put 0 9000 1234.5 0 put 0 256 0.1 1 put 2048 256 0.3 1 add 0 2048 4096"
        self.assert_reduced(steps, 0, 0, 2 * SIZE)

    def test_nor_one_that_a_stale_pointer_leads_to(self):
        self.assert_reduced("put 0 256 1234.5 0 put 1024 256 0.1 1 through 0 1024", 0, "0+0", SIZE)

    def test_nor_where_the_pool_was_uploaded_in_one_piece(self):
        self.assert_reduced("put 0 9000 0.1 1 put 1100 9 1234.5 0 point 0 64 follow 0",
                            0, 0, SIZE + 8)

    def reveals(self, path, *options):
        """Whether an export of launch 1, which has whole allocations, holds the secret."""
        self.command("clinspect", "export", path, "--kernel", 1, "--format", "c", *options, "-o",
                     "exported")
        found = any(self.SECRET in file.read_bytes() for file in self.dir.glob("exported/*"))
        shutil.rmtree(self.dir / "exported")
        return found

    def test_no_copy_holds_another_array(self):
        steps = ("put 0 9000 1234.5 0 put 0 256 0.1 1 put 1024 256 1234.5 0 put 2048 256 0.3 1 "
                 "{} scale 0 2 add 0 2048 4096")
        labels = "label 0 float32 label 2048 float32 put 4096 256 1234.5 0 new 4096 float32"
        for path in self.run_of(steps.format("")), self.run_of(steps.format(labels)):
            for i, argv in enumerate((("clinspect", "trim", path), ("clreplay", path),
                                      ("clinspect", "trim", path, "--kernel", 1),
                                      ("clinspect", "trim", path, "--golden"))):
                copy = f"{path}-{i}"
                self.command(*argv, "-o", copy)
                self.assertFalse(self.reveals(copy, "--verbatim"))
                self.assert_all_match(copy)
                self.command("cldiff", copy, path, "--kernel", 1)
            self.assertEqual([self.reveals(path), self.reveals(path, "--verbatim")], [False, True])

    def test_nor_the_allocation_that_ends_where_an_argument_begins(self):
        path = self.run_of("put 0 256 1234.5 0 move 1024 put 0 256 1 1 scale 0 2 scale 0 3")
        self.assertEqual([self.reveals(path), self.reveals(path, "--verbatim")], [False, True])
        for name, options in ("copy", ("--kernel", 1)), ("golden", ("--golden",)):
            self.command("clinspect", "trim", path, *options, "-o", name)
            self.assertFalse(self.reveals(name, "--verbatim"))
            self.assert_all_match(name)
            self.command("cldiff", name, path)

    def test_nor_where_the_launches_before_were_not_saved(self):
        path = self.run_of("put 0 256 0.1 1 put 1024 256 1234.5 0 put 2048 256 0.3 1 "
                           "put 3072 256 1234.5 0 scale 0 2 add 0 2048 4096", "--kernel", 1)
        self.command("clinspect", "trim", path, "--kernel", 1, "-o", "copy")
        self.assertFalse(self.reveals("copy", "--verbatim"))
        self.assert_all_match("copy", count=1)

    def test_nor_where_only_hashes_tell_what_changed(self):
        path = self.run_of("put 0 9000 0.1 0.37 put 0 256 1 1 add 0 0 4096", "--memory", "uploads")
        for name, options in ("copy", ()), ("whole", ("--verbatim",)):
            self.command("clinspect", "trim", path, *options, "-o", name)
            size = (self.dir / name / "process-0" / "chunks.pack").stat().st_size
            self.assertEqual(size > 6000, bool(options), size)

    def test_an_update_in_place_stays_whole_where_its_writer_is_gone(self):
        path = self.run_of("put 0 256 1 1 put 1024 256 2 1 " + "add 0 1024 1024 " * 9,
                           "--keep-last", 1)
        said = self.command("clinspect", "trim", path, "-o", "copy").stderr
        self.assertIn("2.00 KiB stay that may belong", said)
        self.assert_all_match("copy", count=1)

    def test_what_a_launch_leaves_of_a_new_array_is_counted_and_can_be_removed(self):
        steps = "put 0 9000 1234.5 0 put 0 256 0.1 1 label 0 float32 new 4096 float32 "
        said = self.command("clinspect", "trim", self.run_of(steps + "add 0 0 4096"), "-o", "all")
        self.assertNotIn("may belong", said.stderr)
        said = self.command("clinspect", "trim", self.run_of(steps + "through 4096 0"), "-o", "no")
        self.assertIn("1.00 KiB stay that may belong", said.stderr)
        self.assert_reduced(steps + "through 4096 0", 0, "0+0", SIZE)

    def test_nor_what_an_output_held_that_one_launch_leaves_to_the_next(self):
        path = self.run_of("put 0 9000 1234.5 0 put 0 256 0.1 1 label 0 float32 new 4096 float32 "
                           "through 4096 0 add 0 0 4096")
        for i, options in enumerate((("--kernel", 0), ("--kernel", 1), ("--golden",))):
            self.command("clinspect", "trim", path, *options, "-o", f"copy{i}")
            self.assert_all_match(f"copy{i}")
            self.command("cldiff", f"copy{i}", path)
        for copy, launch, arg in ("copy0", 0, "0+0"), ("copy1", 1, 2), ("copy2", 1, 2):
            self.assertIn(self.SECRET, self.dump(path, launch, arg, "pre"))
            self.assertNotIn(self.SECRET, self.dump(copy, launch, arg, "pre"))

    def test_a_copy_that_lacks_what_a_launch_reads_says_so(self):
        for i, steps in enumerate(("put 0 128 1 0 put 512 128 2 0 add 0 0 4096",
                                   "put 0 9000 1 1 through 40000 4096")):
            path = self.run_of(steps)
            for golden in (), ("--golden",):
                self.command("clinspect", "trim", path, *golden, "-o", f"{i}{len(golden)}")
                [(status, reason)] = self.outcomes(f"{i}{len(golden)}", status=2)
                self.assertEqual(status, "failed")
                self.assertIn("--verbatim", reason)

    def test_a_golden_serves_other_layouts(self):
        first, moved = self.run_of(network()), dict(a=70000, b=512, c=30000, d=2048, stale=9)
        stderr = self.command("clinspect", "trim", first, "--golden", "-o", "golden").stderr
        self.assertNotIn("OpenCL", stderr)
        golden = self.dir / "golden"
        self.assert_all_match(golden, count=4)
        self.diff(golden, network(**moved), status=0)
        self.diff(golden, network(**moved), "--results", status=0)
        found = self.diff(golden, network(3, **moved), status=1)["differences"]
        self.assertEqual(found[0]["id"], 2)
        for weight, changed in (1, False), (3, True):
            again = self.run_of(network(weight, stale=0.5))
            self.assertEqual(self.json("clinspect", "trim", again, "--golden", "--update", "-o",
                                       golden, "--json")["changed"], changed)
        self.assertRegex((golden / "results.txt").read_text(), r"through 0\+8  byte\[102\d\]")


if __name__ == "__main__":
    main()
