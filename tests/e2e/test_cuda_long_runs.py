"""The ways to capture a long run, where arrays share a pool."""
# labels: sanitize gpu
import signal

from cuda_case import FOLDER, CudaCase
from harness import main

DIGESTS = ("--memory", "digests")


def network(stale=0, weight=1, a=0, b=4096, c=65024, labels="float32"):
    """The sum at `c` overwrites stale bytes, and lies across two chunks."""
    named = " ".join(f"label {place} {labels}" for place in (a, b, c)) if labels else ""
    return (f"put 0 40000 {stale} 0.37 put {a} 256 1 1 put {b} 256 {weight} 0 {named} "
            f"scale {a} 2 add {a} {b} {c} scale {c} 3")


class LongRuns(CudaCase):
    def run_of(self, steps, *options):
        self.runs = getattr(self, "runs", 0) + 1
        return self.capture(FOLDER / "cuda_pool_app", *steps.split(), name=f"run{self.runs}",
                            options=options)

    def first_difference(self, expected, actual):
        paths = [self.run_of(steps, *DIGESTS).path for steps in (expected, actual)]
        return self.json("cldiff", *paths, status=(0, 1))["first_difference"]

    def test_stale_bytes_beside_labelled_arrays_are_no_difference(self):
        self.assertIsNone(self.first_difference(network(), network(5, a=70004, b=516, c=30000)))

    def test_the_first_launch_that_reads_a_changed_weight_is_named(self):
        for labels, c in ("float32", 65024), (None, 131000):
            first = self.first_difference(*(network(0, weight, c=c, labels=labels)
                                            for weight in (1, 3)))
            self.assertEqual((first["id"], first["arg"]), (1, 2 if labels else None))

    def assert_no_culprit(self, expected, actual, why):
        paths = [self.run_of(steps, *DIGESTS).path for steps in (expected, actual)]
        self.assertIn(why, self.command("cldiff", *paths, status=2).stdout)

    def test_stale_bytes_and_layouts_without_labels_are_never_a_difference(self):
        for other in dict(stale=5), dict(a=70004, b=516, c=30000):
            self.assert_no_culprit(network(labels=None), network(labels=None, **other), "stale")
        steps = "put 0 9000 0 1 put {0} 256 1 1 apply {0} {1}"
        self.assert_no_culprit(steps.format(512, 1), steps.format(4096, 2), "stale")

    def test_nor_is_the_junk_in_a_new_array_that_is_written_in_part(self):
        steps = ("put 0 9000 {} 1 put 0 256 1 0 label 0 float32 new 4096 float64 add 0 0 4096")
        self.assert_no_culprit(steps.format(0), steps.format(5), "stale")

    def test_nor_is_an_address_that_a_kernel_stores(self):
        steps = "put 0 9000 0 0 {} store 64 4096"
        for label in "", "label 0 int64":
            self.assert_no_culprit(steps.format(label), steps.format(label), "stores addresses")

    def test_a_launch_that_differs_outweighs_a_read_back_that_may(self):
        steps = "put 0 256 1 1 scale 0 {} get 0"
        paths = [self.run_of(steps.format(by), *DIGESTS).path for by in (2, 3)]
        self.assertIn("perhaps harmlessly", self.command("cldiff", *paths, status=1).stdout)
        self.command("cldiff", "--results", *paths, status=2)

    def test_no_argument_is_blamed_for_the_rest_of_its_pool(self):
        first = self.first_difference(*(network(0, by, c=131000, labels=None) for by in (1, 3)))
        self.assertEqual((first["culprit"], first["different_inputs"]), (False, []))

    def test_a_write_beside_a_label_is_seen(self):
        steps = "put 0 256 1 0 put 512 128 {} 0 label 0 float16 scale 0 2"
        self.assert_no_culprit(steps.format(1), steps.format(2), "launch 0")

    def test_stale_bytes_that_stay_and_junk_pointers_are_no_difference(self):
        steps = "put 0 9000 {} 1 put 512 256 1 1 through {} 512"
        self.assertIsNone(self.first_difference(steps.format(0, 0), steps.format(7, 1 << 30)))

    def test_the_last_launches_replay(self):
        steps = "put 0 65536 0.1 0.37 " + "through 0 70000 " * 300
        path = self.run_of(steps, "--keep-last", 4).path
        self.assertEqual([row["id"] for row in self.assert_all_match(path)], [296, 297, 298, 299])
        self.command("clinspect", "verify", path)
        self.assertLess((path / "process-0" / "chunks.pack").stat().st_size, 3 << 20)

    def test_modules_go_once_they_are_unloaded(self):
        path = self.capture(FOLDER / "cuda_ring_app", "reloads", options=("--keep-last", 2)).path
        self.assert_all_match(path, count=2)
        self.assertLess(self.json("clinspect", path)["processes"][0]["builds"], 5)

    def test_a_fault_is_kept_although_launches_were_queued_behind_it(self):
        for memory in "full", "none":
            path = self.capture(FOLDER / "cuda_fault_app", "late", name=memory,
                                options=("--keep-last", 2, "--memory", memory),
                                status=-signal.SIGABRT).path
            self.assertEqual(self.json("clinspect", path)["fault"]["id"], 5)
            self.assertIn(self.launches(path)[0]["id"], (3, 4))
        outcomes = self.outcomes("full", "--kernel", "4,5", status=3)
        self.assertEqual([status for status, _ in outcomes], ["match", "failed"])

    def test_copies_of_digests_compare_as_their_originals_do(self):
        path = self.run_of(network(), *DIGESTS).path
        same, other = (self.run_of(network(5, weight), *DIGESTS).path for weight in (1, 3))
        for name, options in ("trimmed", ()), ("golden", ("--golden",)):
            self.command("clinspect", "trim", path, *options, "-o", name)
            self.command("cldiff", name, same)
            first = self.json("cldiff", name, other, status=1)["first_difference"]
            self.assertEqual(first["id"], 1)

    def test_a_parameter_gives_its_type(self):
        result = self.run_of("put 0 256 0 0 scale 0 inf", "--stop-on", "nan")
        self.assertIn("launch 0 (demo::scale) made a NaN", result.stderr)

    def test_the_first_nan_is_kept_although_stale_ones_lie_in_the_pool(self):
        steps = ("put 0 9000 nan 0 put 1024 256 1e30 0 label 1024 float32 "
                 + "scale 1024 100 " * 6 + "scale 1024 0 " + "through 0 1024 " * 50)
        for on, last in ("inf", 4), ("nan", 6):
            result = self.run_of(steps, "--keep-last", 2, "--stop-on", on)
            self.assertRegex(result.stderr, f"launch {last} .* made an? (?i:{on}) in argument 0")
            self.assertEqual([row["id"] for row in self.assert_all_match(result.path)],
                             [last - 1, last])

    def test_it_says_that_a_nan_which_was_given_may_hide_one(self):
        steps = "put 0 256 nan 0 label 0 float32 label 4096 float32 add 0 0 4096"
        self.assertIn("cannot tell whether it made one",
                      self.run_of(steps, "--stop-on", "nan").stderr)

    def test_it_says_at_once_that_it_has_no_types(self):
        result = self.run_of("put 0 256 1 1 through 0 0 through 0 0", "--stop-on", "nan")
        self.assertEqual(result.stderr.count("--stop-on cannot check all that launch 0"), 1)


if __name__ == "__main__":
    main()
