"""NaNs and history in a pool, where dead arrays lie beside and under live ones."""
# labels: sanitize gpu
import numpy

from cuda_case import FOLDER, CudaCase
from harness import main

A, B, C, D = 0, 4096, 8192, 12288
AT = 5 * 16 + 13
# A + B is a NaN at [5,13] and finite elsewhere.
INPUTS = (f"label {A} float32 label {B} float32 put {A} 256 1 1 put {B} 256 2 1 "
          f"put {A + 4 * AT} 1 inf 0 put {B + 4 * AT} 1 -inf 0 ")


class Pool(CudaCase):
    def run_of(self, steps, *options):
        return self.capture(FOLDER / "cuda_pool_app", *steps.split(), options=options).path

    def made(self, path, *options):
        return [(each["id"], each["arg"], each["index"], each["origin"], each["idle"])
                for each in self.json("clinspect", "nans", path, *options, status=1)["origins"]
                if each["value"] == "nan"]

    def test_stale_nans_under_and_beside_a_new_array(self):
        path = self.run_of(f"put 0 8000 nan 0 {INPUTS} new {C} float32 add {A} {B} {C} get {C}")
        self.assertEqual(self.made(path), [(0, 2, AT, "made", False)])
        text = self.command("clinspect", "nans", path, status=1).stdout
        self.assertIn("arg2[5,13]", text)
        findings = self.replay(path, "--check", status=1)[0]["findings"]
        self.assertEqual([(each["kind"], each["index"]) for each in findings], [("nan", AT)])

    def test_stale_nans_alone_are_none(self):
        path = self.run_of(f"put 0 8000 nan 0 put {A} 256 1 1 label {A} float32 new {C} float32 "
                           f"add {A} {A} {C} get {C}")
        self.assertEqual(self.json("clinspect", "nans", path)["launches_with_junk"], 1)

    def test_a_made_nan_with_the_bits_of_the_stale_one_that_it_replaces(self):
        stale = (f"label {A} float32 label {B} float32 put {A} 256 inf 0 put {B} 256 -inf 0 "
                 f"new {C} float32 add {A} {B} {C} ")
        path = self.run_of(f"{stale}{INPUTS} new {C} float32 add {A} {B} {C} "
                           f"new {D} float32 add {C} {C} {D}")
        self.assertEqual(self.made(path), [(0, 2, 0, "made", True), (1, 2, AT, "made", False)])

    def test_with_no_labels_a_dead_neighbour_is_no_source(self):
        path = self.run_of(f"put {A} 256 1 1 put {A + 4 * AT} 1 inf 0 put {B} 256 nan 0 "
                           f"scale {A} 0 scale {B} 1")
        self.assertEqual([origin[:4] for origin in self.made(path, "--type=float")],
                         [(0, 0, AT, "made"), (1, 0, 0, "upload")])

    def test_an_array_of_nans_that_replaces_another_passes_them_on(self):
        path = self.run_of(f"label {A} float32 label {B} float32 put {A} 256 inf 0 "
                           f"put {B} 256 -inf 0 new {C} float32 add {A} {B} {C} "
                           f"new {D} float32 add {C} {C} {D} new {D} float32 add {C} {C} {D} "
                           f"new {A} float32 add {D} {D} {A}")
        self.assertEqual(self.made(path), [(0, 2, 0, "made", False)])

    def test_an_infinity_that_leads_to_no_nan_gives_way_to_one(self):
        path = self.run_of(f"label {A} float32 put {A} 256 3e38 0 new {C} float32 add {A} {A} {C} "
                           f"scale {C} -1 {INPUTS} new {D} float32 add {A} {B} {D} get {D}")
        origins = self.json("clinspect", "nans", path, "--kernel=0-1", status=1)["origins"]
        self.assertEqual([(each["id"], each["idle"]) for each in origins], [(0, False)])
        self.assertEqual(self.json("clinspect", "nans", path, status=1)["first"]["id"], 2)

    def test_pointers_of_no_type_are_not_checked(self):
        path = self.run_of(f"put 0 8000 nan 0 through {A} {B}")
        self.assertGreater(self.json("clinspect", "nans", path, status=2)["unchecked"], 0)
        first = self.json("clinspect", "nans", path, "--type", "0+8=float", status=1)["first"]
        self.assertEqual((first["arg"], first["origin"]), ("0+8", "upload"))

    def test_check_names_a_pointer_inside_an_argument(self):
        path = self.run_of(f"put {B} 256 -1 0 through {A} {B}")
        self.assertEqual(self.replay(path, "--check")[0]["findings"], [])
        # The low half of this float plus 1 is a NaN as a bfloat16.
        path = self.run_of(f"put {B} 256 1.0077972412109375 0 through {A} {B}")
        findings = self.replay(path, "--check", "--type=0+8=bfloat16", status=1)[0]["findings"]
        self.assertEqual((findings[0]["arg"], findings[0]["index"]), ("0+8", 0))

    def test_history_of_fills_and_copies_by_rows(self):
        path = self.run_of(f"put {C} 256 9 0 scale {C} 2 new {C} float32 put {A} 256 1 1 "
                           f"words {C} 0x40000000 rows {C} 0x40400000 box {A} {C} "
                           f"scale {C} 10 scale {C} 1")

        def history(index):
            return [(row["by"], row["new"]) for row in self.json_lines(
                "clinspect", "history", path, "--kernel=2", "--arg=0", "--index", index)]

        self.assertEqual(history("1,0")[:3], [("launch", 30), ("fill", 3), ("fill", 2)])
        self.assertEqual(history("1,2"), [("launch", 170), ("copy", 17), ("fill", 3), ("fill", 2)])
        self.assertEqual(history("15,15"), [("launch", 20), ("fill", 2)])
        self.command("clinspect", "dump", path, "--kernel=1", "-o", "all.npz")
        with numpy.load(self.dir / "all.npz") as arrays:
            self.assertEqual((arrays["0.pre"].shape, arrays["0.post"][1, 2], arrays["1"]),
                             ((16, 16), 170, 10))


if __name__ == "__main__":
    main()
