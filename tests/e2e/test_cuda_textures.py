"""Textures and surfaces are saved, and replayed under their recorded numbers."""
# labels: sanitize gpu
import struct

from cuda_case import FOLDER, CudaCase
from harness import main

APP = FOLDER / "cuda_texture_app"


class Textures(CudaCase):
    def record(self, spare, number, name="capture"):
        result = self.capture(APP, spare, number, name=name)
        self.assertEqual(result.stdout, f"{2 * 129 + number + 1} 0.5\n")
        return result.path

    def test_each_launch_replays_alone(self):
        path = self.record(2, 1)
        self.assert_all_match(path, count=4)
        self.assert_all_match(path, "--kernel", 2, "--profile", "--runs", 2, count=1)
        self.command("clinspect", "trim", path, "--kernel", 2, "-o", "trimmed")
        self.assert_all_match(self.dir / "trimmed", count=1)

    def test_a_changed_array_is_an_input_that_differs(self):
        path = self.record(0, 1)
        self.command("cldiff", path, self.record(0, 1, "again"))
        report = self.command("cldiff", path, self.record(0, 5, "changed"), status=1).stdout
        self.assertIn("argument texture-3 (float)", report)
        self.assertNotIn("culprit,", report)
        before, after = (struct.unpack("128f", self.dump(path, 1, "surface-4", when))[1]
                         for when in ("pre", "post"))
        self.assertEqual((before, after), (1, 2))

    def test_calls_show_structs_with_the_member_of_a_union_that_counts(self):
        first, *_, last = [call["args"] for call in self.calls(self.record(0, 1))
                           if call["function"] == "cuTexObjectCreate"]
        self.assertEqual(list(first["resource"]["res"]), ["linear"])
        self.assertEqual(first["resource"]["res"]["linear"]["format"], "CU_AD_FORMAT_FLOAT")
        self.assertEqual(list(last["resource"]["res"]), ["array"])
        self.assertEqual(last["sampling"]["borderColor"], [0.5, 0, 0, 0])

    def test_of_very_many_only_those_in_arguments_are_saved(self):
        path = self.record(300, 1)
        self.assert_all_match(path, "--kernel", "0-1", count=2)
        row, = self.replay(path, "--kernel", 2, status=2)
        self.assertIn("over 256 textures", row["reason"])


if __name__ == "__main__":
    main()
