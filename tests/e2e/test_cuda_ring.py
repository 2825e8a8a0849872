"""CUDA launches are saved behind the app's back, and none is lost by it."""
# labels: sanitize thread gpu
import signal
import struct

import format_reader
from cuda_case import FOLDER, ON_GPU, CudaCase, ramp
from harness import main

APP = FOLDER / "cuda_ring_app"
LAUNCHES = 40


def ramp_plus(amount):
    return struct.pack("256f", *(i + amount for i in range(256)))


class Ring(CudaCase):
    def played(self, scene, **options):
        return self.capture(APP, scene, **options)

    def test_the_app_runs_ahead_of_a_slow_kernel_and_all_is_saved(self):
        result = self.played("slow")
        self.assertIn("the app is ahead", result.stdout)
        before = struct.unpack("256f", self.dump(result.path, 4, 0, "pre"))
        after = struct.unpack("256f", self.dump(result.path, 4, 0))
        self.assertEqual(after, tuple(x + 1 for x in before))
        self.assert_all_match(result.path, "--kernel", "5-7", count=3)

    def test_a_launch_that_changes_more_than_the_ring_holds_loses_nothing(self):
        result = self.played("wide")
        self.assertEqual(result.stdout, f"sum {3 * 1087}\n")
        self.assert_all_match(result.path, "--kernel", "2", count=1)
        after = self.dump(result.path, 2, 0)
        self.assertEqual([struct.unpack_from("f", after, i << 16)[0] for i in range(1088)],
                         [3 * i for i in range(1088)])

    def test_an_array_of_any_size_goes_through_the_ring(self):
        stream = format_reader.Stream(self.played("voluminous").path / "process-0")
        self.assertNotIn("save outputs", [row["what"] for row in stream.records["overhead"]])
        expected = b"".join(struct.pack("f16392x", row) for row in range(4200))
        [outputs] = stream.records["outputs"]
        self.assertTrue(stream.content(*outputs["versions"][-1]["content"]) == expected)

    def test_many_allocations_of_odd_sizes(self):
        self.assert_all_match(self.played("scattered").path, count=3)

    def test_copies_and_fills_between_launches_are_seen(self):
        path = self.played("between").path
        self.assert_all_match(path, count=10)
        self.assertEqual(self.dump(path, 8, 0, "pre"), ramp(1))
        self.assertEqual(self.dump(path, 9, 0, "pre"), bytes(512) + ramp(2)[512:])

    def test_streams_that_share_memory_are_ordered_and_counted(self):
        path = self.played("race").path
        self.assertEqual(self.dump(path, 5, 0, "pre"), self.dump(path, 4, 0))
        self.assert_all_match(path, "--kernel", "4-5", count=2)
        self.assertEqual(self.json("clinspect", path)["ordered_launches"], 1)
        self.assertIn("can hide a race", self.command("clinspect", path).stdout)

    def test_a_free_waits_for_the_outputs(self):
        self.assert_all_match(self.played("freed").path, count=5)

    def assert_saved(self, path, launch):
        self.assertEqual(self.dump(path, launch, 0, "pre"), ramp_plus(launch))
        self.assertEqual(self.dump(path, launch, 0), ramp_plus(launch + 1))

    def test_what_the_app_saw_finish_outlives_a_kill(self):
        for scene in "killed", "called_back":
            path = self.played(scene, name=scene, status=-signal.SIGKILL).path
            self.assert_saved(path, LAUNCHES - 1)

    def test_an_exit_without_a_wait_loses_nothing(self):
        self.assert_saved(self.played("leaves").path, LAUNCHES - 1)

    def test_the_inputs_of_a_launch_that_faults_are_saved(self):
        path = self.played("faults", status=-signal.SIGKILL).path
        self.assert_saved(path, LAUNCHES - 1)
        self.assertEqual(self.dump(path, LAUNCHES, "0+0", "pre"), ramp_plus(LAUNCHES))
        self.replay(path, "--kernel", LAUNCHES, status=3)

    def test_launches_behind_a_fault_are_not_among_the_last(self):
        path = self.played("faults_early", options=("--keep-last", 3)).path
        self.assertEqual([row["id"] for row in self.launches(path)], [7, 8, 9])
        self.command("clinspect", "verify", path)

    def test_access_to_memory_outlasts_its_sweep(self):
        self.assert_all_match(self.played("revokes").path, "--kernel", 9, count=1)

    def test_the_inputs_of_a_launch_that_hangs_are_saved(self):
        path = self.played("hangs", status=-signal.SIGKILL).path
        self.assertEqual(self.dump(path, LAUNCHES, 0, "pre"), ramp_plus(LAUNCHES))

    if not ON_GPU:  # which others may be using
        def test_a_launch_behind_a_sweep_has_not_begun(self):
            self.env["TEST_CUDA_FAULTY_SWEEP"] = "10"
            for scene in "roomy", "small":
                result = self.played(scene, name=scene, status=1)
                self.assertIn("(700)", result.stderr)
                self.assertIsNone(self.json("clinspect", result.path)["fault"])

        def test_an_app_that_fills_the_device_leaves_room_for_the_ring(self):
            path = self.played("full").path
            self.assertNotIn("ring", self.command("clinspect", path).stdout.partition("Device")[2])
            self.assertEqual(self.dump(path, 2, 0), ramp(8))

        def test_a_device_that_cannot_have_a_ring(self):
            self.env["TEST_CUDA_PINS_LITTLE"] = "1"
            path = self.played("full").path
            self.assertIn("could not be given a ring", self.command("clinspect", path).stdout)
            self.assertEqual(self.dump(path, 2, 0), ramp(8))

    if ON_GPU:
        def test_a_kernel_that_waits_for_a_later_copy_gets_it(self):
            path = self.played("handshake").path
            self.assertIn("other commands may have written",
                          self.command("clinspect", "show", path, "--kernel", 0).stdout)


if __name__ == "__main__":
    main()
