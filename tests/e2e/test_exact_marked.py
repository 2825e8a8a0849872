"""What a capture cannot hold is never called a difference, and what only looks like it is exact."""
# labels: sanitize
import harness

PROGRAM = harness.app("svm/unrepeatable")


class Pocl(harness.TestCase):
    def scene(self, name, factor=2):
        return self.capture(PROGRAM, name, factor, name=f"{name}{factor}").path

    def assert_fails(self, name, reason):
        path = self.scene(name)
        [result] = self.replay(path, status=2)
        self.assertEqual(result["status"], "failed")
        self.assertIn(reason, result["reason"])
        report = self.command("cldiff", path, self.scene(name, 3), status=(1, 2)).stdout
        self.assertNotIn("culprit", report)
        return self.launches(path)[0]

    def test_system_pointers(self):
        for name in ("pointer_in_svm", "pointer_in_buffer", "pointer_in_value"):
            with self.subTest(name):
                self.assertFalse(self.assert_fails(name, "system pointer")["replayable"])
                [traced] = self.replay(self.dir / f"{name}2", "--trace", status=2)
                self.assertIn("system pointer", traced["reason"])

    def test_memory_that_something_else_decides(self):
        for name, reason in (("stored_address", "address"), ("host_thread", "host thread"),
                             ("open_mapping", "open mapping"), ("overlapping_arrays", "overlap")):
            with self.subTest(name):
                self.assertIn(reason, self.assert_fails(name, reason)["caveat"])

    def test_an_address_is_found_where_only_changed_chunks_are_read(self):
        path = self.capture(PROGRAM, "address_without_source", options=["--device-diff"]).path
        self.assertEqual(["address" in row.get("caveat", "") for row in self.launches(path)],
                         [True, True])

    def test_a_buffer_on_a_host_array_is_never_mapped(self):
        seen = self.capture(PROGRAM, "overlapping_arrays",
                            env={"OPENCL_LAYERS": harness.app("api/libuser_layer.so")}).stderr
        self.assertIn(f"layer read {1 << 20}", seen)
        self.assertNotIn("layer mapped", seen)

    def test_an_address_that_is_not_followed_and_an_idle_host_leave_no_doubt(self):
        for name in ("innocent", "hidden_pointer"):
            path = self.scene(name)
            self.assertNotIn("caveat", self.launches(path)[0])
            self.assert_all_match(path, count=1)


if not harness.SANITIZE:  # a sanitizer cannot follow Intel's runtime, and has its own allocator
    class Junk(harness.TestCase):
        def test_what_a_copy_or_a_mapping_leaves_unwritten_stays_out_of_a_shared_copy(self):
            for way in ("copy", "map", "invalidate"):
                path = self.capture(harness.app("memory/half_filled"), way, name=way,
                                    env={"MALLOC_PERTURB_": "165"}).path
                self.assertNotEqual(self.dump(path, 0, "in")[64:], bytes(4032))
                self.command("clinspect", "trim", path, "--kernel", 0, "-o", f"{way}-shared")
                self.assertEqual(self.dump(self.dir / f"{way}-shared", 0, "in"),
                                 b"\1" * 64 + bytes(4032))

        def test_junk_that_is_copied_from_a_kernels_buffer_is_no_difference(self):
            paths = [self.capture(harness.app("memory/half_filled"), "scratch", name=junk,
                                  env={"MALLOC_PERTURB_": junk}).path for junk in ("165", "90")]
            self.assertNotEqual(*(self.dump(path, 1, "in") for path in paths))
            self.assertTrue(self.json("cldiff", *paths)["same"])

    class Intel(Pocl):
        runtimes = ("intel",)

        def test_sampler_that_was_released(self):
            self.assert_all_match(self.scene("released_sampler"), count=1)


if __name__ == "__main__":
    harness.main()
