"""Whatever a kernel can see replays exactly: the cases that run on each runtime."""
import struct

import harness


class OnAnyRuntime:
    """Mixed into a ReplayCase that names its runtime, and the `other` one."""

    def check_on_both(self, name):
        self.check(name)
        self.use_runtime(self.other)
        self.assert_exact()

    def test_scalars_and_vectors(self):
        self.check("arguments/types")

    def test_structs_local_constant_and_null(self):
        self.check_on_both("arguments/kinds")

    def test_aliased_buffers(self):
        self.check_on_both("arguments/aliases")

    def test_changed_and_cloned_arguments(self):
        self.check("arguments/changes")

    def test_ranges(self):
        self.check("arguments/ranges")

    def test_native_kernel_is_marked_and_its_writes_are_seen(self):
        self.record("arguments/native")
        self.assert_marked(1, "native")
        self.assert_exact("--kernel", "0,2")

    def test_creation_flags(self):
        self.check("memory/flags")

    def test_buffer_updates(self):
        self.check("memory/updates")

    def test_writes_that_only_shared_host_memory_allows(self):
        self.check("memory/zero_copy")

    def test_early_release(self):
        self.check("memory/release")

    def test_image_types_and_formats(self):
        self.record("memory/image_formats")
        self.assertGreater(len(self.claims), 250)
        self.assert_dumps(self.assert_all_match(self.path, "--dump", "dump"))

    def test_samplers_image_updates_and_images_in_buffers(self):
        self.check("memory/image_updates")

    def test_kernel_that_waits_for_the_host_does_not_hang_the_app(self):
        self.record("svm/handshake")
        self.assertEqual([self.dump(self.path, 0, 0, when) for when in ("pre", "post")],
                         [struct.pack("<2i", 0, 0), struct.pack("<2i", 1, 7)])
        [waiting] = self.replay(self.path, "--kernel", 0, "--timeout", 3, status=2)
        self.assertEqual(waiting["status"], "failed")
        self.assertIn("host thread", waiting["reason"])
        self.assert_exact("--kernel", "1")

    def test_svm_grains(self):
        self.check_on_both("svm/grains")

    def test_svm_list_and_tree(self):
        self.check_on_both("svm/linked")
        self.use_runtime(*self.runtimes)
        self.assert_exact("--relocate")

    def test_pointer_stored_after_the_enqueue_is_marked(self):
        self.record("svm/late_link")
        self.assert_marked(0, "pointer")
        self.assert_exact("--kernel", 1)

    def test_number_that_looks_like_a_pointer_gives_no_false_verdict(self):
        self.record("svm/lookalike")
        self.assert_exact()
        [moved] = self.replay(self.path, "--relocate", "--kernel", 0, status=2)
        self.assertEqual(moved["status"], "failed")
        self.assertIn("relocated", moved["reason"])

    def test_source_strings(self):
        self.check("programs/strings")

    def test_included_files(self):
        self.check_on_both("programs/includes")

    def test_compile_and_link(self):
        self.check_on_both("programs/link")

    def test_rebuilds_and_asynchronous_build(self):
        self.check("programs/builds")

    def test_recorded_binary_in_place_of_source(self):
        self.record("arguments/changes")
        self.assert_exact("--binary")

    def test_binary_only_program_needs_its_device(self):
        self.command(harness.app("programs/binary"), "save", "program.bin")
        self.record("programs/binary", "load", self.dir / "program.bin")
        (self.dir / "program.bin").unlink()
        self.assert_exact()
        self.use_runtime(self.other)
        [result] = self.replay(self.path, status=2)
        self.assertEqual(result["status"], "failed")
        self.assertIn("binary", result["reason"])

    def test_out_of_order_and_several_queues(self):
        self.check("order/events")

    def test_host_threads(self):
        self.check("order/threads")

    def test_command_buffer(self):
        self.check_on_both("order/command_buffer")

    def test_printf_is_shown_but_not_in_json(self):
        self.assertIn("the kernel says {5", self.record("hidden/printf").stdout)
        self.assert_exact()
        shown = self.command("clreplay", self.path)
        self.assertIn("the kernel says {5", shown.stdout + shown.stderr)
