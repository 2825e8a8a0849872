"""Plain CUDA launches are captured, replayed and compared."""
# labels: sanitize thread gpu
import struct

from cuda_case import APP, SCALE, SYMBOL, CudaCase, ramp
from harness import main


class Plain(CudaCase):
    def test_launches_are_listed_and_match(self):
        path = self.scene("plain")
        rows = self.launches(path)
        self.assertEqual([(row["id"], row["api"], row["kernel"], row["symbol"]) for row in rows],
                         [(0, "cuda", SCALE, SYMBOL), (1, "cuda", "add", "add"),
                          (2, "cuda", "add", "add")])
        self.assertEqual([rows[0][key] for key in ("grid", "local", "global")],
                         [[4, 1, 1], [64, 1, 1], [256, 1, 1]])
        self.assertEqual(self.dump(path, 0, 0, "pre"), ramp(1))
        self.assertEqual(self.dump(path, 0, 0), ramp(2))
        self.assertEqual(self.dump(path, 2, 1, "pre"), ramp(1))
        self.assertEqual(self.dump(path, 2, 2), ramp(5) + ramp(1))
        self.assertIn(self.assert_all_match(path, count=3)[0]["device"],
                      self.command("clinspect", "show", path, "--kernel", 0).stdout)
        self.command("clinspect", "verify", path)

    def test_calls_have_their_arguments(self):
        calls = {call["function"]: call for call in self.calls(self.scene("plain"))}
        self.assertEqual(calls["cuMemAlloc_v2"]["args"]["size"], 2048)
        self.assertEqual(calls["cuLaunchKernel"]["args"]["blockDimX"], 64)
        self.assertEqual(calls["cuModuleGetFunction"]["args"]["name"], "add")

    def test_a_replay_that_computes_something_else_differs(self):
        rows = self.replay(self.scene("plain"), "--kernel", 0, "--set-arg", "1=3", status=1)
        self.assertEqual([row["status"] for row in rows], ["differs"])

    def test_equal_runs_are_the_same_and_a_changed_one_is_not(self):
        for scene in ("plain", "asynchronous", "hidden"):
            with self.subTest(scene):
                first, again = (self.scene(scene, name=scene + name) for name in "12")
                self.command("cldiff", first, again)
                changed = self.scene(scene, 3, name=scene + "3")
                self.command("cldiff", first, changed, status=1)
                self.command("cldiff", first, changed, "--results", status=1)

    def test_a_selection_takes_either_name(self):
        for name in (SCALE, "_ZN4demo*"):
            path = self.scene("plain", options=("--kernel", name, "--force"))
            self.assert_all_match(path, "--kernel", name, count=1)
            self.assert_all_match(path, count=1)

    def test_results_are_compared_where_their_launches_were_not_saved(self):
        first, again, changed = (
            self.scene("asynchronous", factor, name=name, options=("--kernel", 9))
            for name, factor in (("first", 2), ("again", 2), ("changed", 3)))
        self.command("cldiff", first, again, "--results")
        # Only its hash was kept, and addresses in it could have changed that.
        self.command("cldiff", first, changed, "--results", status=2)

    def test_rows_that_are_read_back_are_results(self):
        first, changed = self.scene("rectangle"), self.scene("rectangle", 3, name="changed")
        self.command("cldiff", first, first, "--results")
        self.command("cldiff", first, changed, "--results", status=1)

    def test_functions_that_were_looked_up(self):
        path = self.scene("looked_up")
        self.assertEqual([call["function"] for call in self.calls(path)
                          if "Launch" in call["function"]],
                         ["cuLaunchKernel", "cuLaunchKernel_ptsz"])
        self.assert_all_match(path, count=2)

    def test_packed_arguments_and_shared_memory(self):
        path = self.scene("packed")
        self.assertEqual(self.launches(path)[0]["shared_memory"], 60000)
        self.assert_all_match(path, count=1)

    def test_cooperative_dependent_and_clustered_launches(self):
        path = self.scene("extended")
        self.assertEqual([(row["cooperative"], row.get("cluster")) for row in self.launches(path)],
                         [(True, None), (True, None), (False, None), (False, [2, 1, 1])])
        self.assertEqual(self.dump(path, 3, 0)[:4], struct.pack("f", 2))
        self.assert_all_match(path, count=4)

    def assert_replayed_and_compared(self, scene, count):
        path = self.scene(scene)
        self.assert_all_match(path, count=count)
        self.command("cldiff", path, self.scene(scene, name="again"))
        self.command("cldiff", path, self.scene(scene, 3, name="changed"), "--results", status=1)
        return path

    def test_managed_memory(self):
        self.assert_replayed_and_compared("managed", 1)

    def test_pinned_memory(self):
        self.assert_replayed_and_compared("pinned", 1)

    def test_stream_ordered_memory(self):
        self.assert_replayed_and_compared("pooled", 1)

    def test_pitched_memory(self):
        self.assert_replayed_and_compared("pitched", 1)

    def test_virtual_memory(self):
        self.assert_replayed_and_compared("mapped", 2)

    def test_a_modules_variable(self):
        path = self.assert_replayed_and_compared("variable", 3)
        self.assert_all_match(path, "--kernel", 2, count=1)

    def test_threads_that_share_an_allocation(self):
        self.assert_all_match(self.scene("threads"), count=20)

    def test_pointers_in_arguments_and_in_memory(self):
        path = self.scene("hidden")
        self.assert_all_match(path, count=3)
        self.assert_all_match(path, count=3, env={"TEST_CUDA_IGNORE_HINTS": 1})

    def test_refused_calls_get_the_drivers_errors_and_no_id(self):
        self.assert_all_match(self.scene("refused"), count=1)

    def test_a_forked_child_leaves_the_capture_whole(self):
        self.assert_all_match(self.scene("forked"), "--process", 0, count=2)

    def test_the_other_commands_read_it(self):
        path = self.scene("plain", options=("--call-paths",))
        self.assertIn(SCALE, self.command("clinspect", path).stdout)
        self.assertIn("cuMemcpyDtoH_v2", self.command("clinspect", "stats", path).stdout)
        self.command("clinspect", "trim", path, "--kernel", 2, "-o", "one")
        self.assert_all_match(self.dir / "one", count=1)
        self.assertIn(SCALE, self.command("clreplay", path, "--kernel", 0, "--profile").stdout)

    def test_api_leaves_it_out(self):
        result = self.capture(APP, "plain", options=("--api", "opencl"))
        self.assertIn("nothing was recorded", result.stderr)


if __name__ == "__main__":
    main()
