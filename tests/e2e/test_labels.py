"""Labels that an app gives through markers.h."""
# labels: sanitize
import harness
import numpy as np

APP = harness.app("profile/labels")
# ASan keeps the recorded addresses for itself, and a difference after a relocation has a caveat.
DIFFERS = (1, 2) if harness.SANITIZE else 1


class Labels(harness.TestCase):
    def run_steps(self, steps, name="capture"):
        return self.capture(APP, *steps.split(), name=name)

    def labels(self, launch):
        arguments = self.json("clinspect", "show", "capture", "--kernel", launch)["arguments"]
        return {one["index"]: one["label"] for one in arguments if "label" in one}

    def names(self, launch):
        return {index: label["name"] for index, label in self.labels(launch).items()}

    def test_arguments_and_inner_pointers_get_theirs(self):
        self.run_steps("label 0 x float32 4,8 - label 1280 y bfloat16 3,4 2,-64 launch 0 1280")
        unmarked = {"fresh": False, "incidental": False}
        self.assertEqual(self.labels(0), {
            0: {"name": "x", "type": "float32", "shape": [4, 8], "strides": [32, 4], "offset": 0,
                **unmarked},
            "1+8": {"name": "y", "type": "bfloat16", "shape": [3, 4], "strides": [2, -64],
                    "offset": 1280, **unmarked}})
        self.assertIn('"x" float32[4,8]',
                      self.command("clinspect", "show", "capture", "--kernel", 0).stdout)
        self.assert_all_match("capture")

    def test_when_a_label_ends(self):
        self.run_steps("label 0 x float32 32 - label 128 y float32 32 - launch 64 128 "
                       "label 252 z int32 8 - launch 0 128 "
                       "label 8 - - - - launch 0 252 "
                       "renew launch 0 252")
        self.assertEqual([self.names(launch) for launch in range(4)],
                         [{0: "x", "1+8": "y"}, {0: "x"}, {"1+8": "z"}, {}])

    def test_a_new_array_is_fresh_until_something_has_it(self):
        self.run_steps("new 0 x float32 32 - new 128 y float32 32 - fill 128 "
                       "label 0 view float32 4,8 - launch 0 128 launch 0 128")
        self.assertEqual([[label["fresh"] for label in self.labels(launch).values()]
                          for launch in range(2)], [[True, False], [False, False]])

    def test_a_label_limits_no_comparison(self):
        steps = "label 0 x float32 1 - launch 0 "
        self.run_steps(steps + "128")
        self.run_steps(steps + "132", name="other")
        self.command("cldiff", "capture", "other", status=1)

    def test_one_that_passes_its_allocation_is_cut(self):
        self.run_steps("label 4000 x float32 8,8 - label 8 y float32 8 -4 launch 4000 8")
        self.assertEqual({index: label["shape"] for index, label in self.labels(0).items()},
                         {0: [24]})

    def test_a_bad_label_is_named_once_and_ends_the_old_one(self):
        result = self.run_steps("label 0 x float32 8 - label 0 y float 8 - "
                                f"label 64 z int8 {'1,' * 17} - label 64 w int8 -1 - launch 0 64")
        self.assertEqual(result.stderr.count("is ignored"), 1)
        self.assertIn("the label 'y' of type 'float'", result.stderr)
        self.assertEqual(self.labels(0), {})

    def test_files_hold_a_view_in_its_own_order(self):
        self.run_steps("label 0 x float32 2,3 4,16 launch 0 128")
        launch = ("capture", "--kernel", 0)
        self.command("clinspect", "dump", *launch, "--arg", 0, "--post", "-o", "x.npy")
        self.assertEqual(np.load(self.dir / "x.npy").tolist(), [[0, 4, 8], [33, 5, 9]])
        self.command("clinspect", "check", *launch, "--result", "x=x.npy")
        self.assertEqual(self.json("clinspect", "show", *launch)["arguments"][0]["elements"], 6)
        np.save(self.dir / "x.npy", -np.arange(6, dtype=np.float32).reshape(2, 3))
        for value, expected in (("@x.npy", [0, 33, 2, 3, -1, -4, 6, 7, -2, -5]),
                                ("7", [7, 33, 2, 3, 7, 7, 6, 7, 7, 7])):
            self.command("clreplay", *launch, "--set-arg", f"x={value}", "--dump", value,
                         status=DIFFERS)
            self.assertEqual(np.fromfile(self.dir / value / "launch0-arg0.bin", "f4").tolist(),
                             expected)

    def test_a_reversed_view_is_dumped_whole(self):
        self.run_steps("label 64 x float32 2,3 -32,-4 launch 64 128")
        for name in "x.npy", "x.npz":
            self.command("clinspect", "dump", "capture", "--kernel=0", "--arg=0", "--pre",
                         "-o", name)
        with np.load(self.dir / "x.npz") as arrays:
            for array in np.load(self.dir / "x.npy"), arrays["x.pre"]:
                self.assertEqual(array.tolist(), [[16, 15, 14], [8, 7, 6]])

    def test_its_name_stands_for_the_argument(self):
        self.run_steps("label 0 sums float32 4 - label 128 terms float32 4 - launch 0 128")
        edit = ("clreplay", "capture", "--set-arg", "terms=32.5")
        self.command(*edit, status=DIFFERS)
        (self.dir / "rules.yaml").write_text("rules: [{arg: [sums, terms], atol: 3}]")
        self.command(*edit, "--rules", "rules.yaml")

    def test_copies_keep_labels(self):
        self.run_steps("label 0 x float32 4,8 - launch 0 128")
        before = self.labels(0)
        (self.dir / "capture").rename(self.dir / "whole")
        self.command("clinspect", "trim", "whole", "--golden", "-o", "capture")
        self.assertEqual(self.labels(0), before)


if __name__ == "__main__":
    harness.main()
