"""--call-paths: each enqueue's stack, resolved in the app and stored in the capture."""
import shutil
import signal

import harness
import profiling

PATHS = harness.app("profile/paths")


class CallPaths(harness.TestCase):
    def build_plugin(self, name, step, padding):
        self.command("cc", "-g", "-shared", "-fPIC", "-fomit-frame-pointer", *profiling.OPENCL,
                     f"-DSTEP={step}", f"-DPADDING={padding}", profiling.SOURCES / "plugin.c",
                     "-o", name)
        return f"./{name}"

    def test_paths_outlive_a_crash_and_the_code(self):
        # The second library is likely to take the first one's addresses, with larger frames.
        plugins = [self.build_plugin("one.so", "first_step", 20),
                   self.build_plugin("two.so", "other_step", 24)]
        shutil.copy(PATHS, self.dir)
        path = self.capture("./paths", "crash", *plugins, options=["--call-paths"],
                            status=-signal.SIGKILL).path
        for name in ["paths", *plugins]:
            (self.dir / name).unlink()

        stacks = profiling.folded(self, path)
        self.assertGreater(profiling.weight(stacks, "main", "solve", "inlined_step"), 0, stacks)
        for step in ("first_step", "other_step"):
            self.assertGreater(
                profiling.weight(stacks, "main", "launch_from_library", "plugin_run", step), 0,
                stacks)
        self.assertNotRegex(str(stacks), "libclcapture|libOpenCL|call_paths_record|track_call")

        source = harness.ROOT / "tests" / "apps" / "profile" / "paths.c"
        shown = self.command("clinspect", "show", path, "--kernel", 0).stdout
        for function, text in (("inlined_step", "clEnqueue"), ("solve", "    inlined_step("),
                               ("main", "    solve(")):
            self.assertIn(f"{function} ({profiling.line_of(source, text)})", shown)
        line = profiling.line_of(profiling.SOURCES / "plugin.c", "clEnqueue")
        self.assertIn(f"other_step ({line})",
                      self.command("clinspect", "show", path, "--kernel", 2).stdout)

    def test_every_finding_of_waste_names_its_line(self):
        source = harness.ROOT / "tests" / "apps" / "inspect" / "wasteful.c"
        path = self.capture(harness.app("inspect/wasteful"), options=["--call-paths"]).path
        places = {(row["kind"], row["subject"]): row["place"]
                  for row in self.json("clinspect", "stats", path)["waste"]}
        for finding, place in places.items():
            self.assertRegex(str(place), r"^\w+\.[ch]:\d+$", finding)
        for finding, text in ((("redundant_upload", "device memory"), "clEnqueueWriteBuffer("),
                              (("leak", "SVM"), "clSVMAlloc"), (("leak", "cl_event"), "Marker")):
            self.assertEqual(places[finding], profiling.line_of(source, text))

        path = self.capture(PATHS, name="leaky", options=["--call-paths"]).path
        leaks = {row["subject"]: row["place"]
                 for row in self.json("clinspect", "stats", path)["waste"] if row["kind"] == "leak"}
        for kind in "cl_context", "cl_command_queue", "cl_kernel":
            self.assertRegex(str(leaks[kind]), r"^\w+\.[ch]:\d+$", kind)

    def test_nothing_is_loaded_unless_asked_for(self):
        for options, expected in (([], False), (["--call-paths"], True)):
            result = self.capture(PATHS, options=["--force", *options], env={"LD_DEBUG": "files"})
            for library in ("libdw.so", "libunwind.so"):
                self.assertEqual(library in result.stderr, expected, library)
            self.assertEqual(profiling.weight(profiling.folded(self, result.path), "solve") > 0,
                             expected)

    def test_cpp_keeps_its_unwinder_and_shows_its_names(self):
        self.command("c++", "-g", *profiling.OPENCL, profiling.SOURCES / "exceptions.cpp",
                     "-lOpenCL", "-o", "exceptions")
        result = self.capture("./exceptions", options=["--call-paths"])
        self.assertRegex(result.stdout, r"^caught .*/libgcc_s\.so")
        self.assertIn("main;physics::step", profiling.export(self, result.path, "folded"))

    def test_stats_passes_over_a_library_to_reach_the_apps_line(self):
        source = profiling.SOURCES / "wrapped.cpp"
        self.command("c++", "-g", *profiling.OPENCL, source, "-lOpenCL", "-o", "wrapped")
        path = self.capture("./wrapped", options=["--call-paths"]).path
        line = profiling.line_of(source, "library::send(")
        brief = f"host to device < library::send < main ({line})"
        self.assertIn(f" 2  {brief}\n", self.command("clinspect", "stats", path).stdout)
        stats = self.json("clinspect", "stats", path, "--depth", 1)
        self.assertEqual([(row["name"], row["count"]) for row in stats["device_callers"]],
                         [("host to device < library::send < ...", 2)])
        self.assertEqual(len(stats["device_paths"]), 2)
        self.assertEqual([row["place"] for row in stats["waste"] if row["kind"] != "leak"], [line])
        self.assertIn("< library::sender::operator<< (library.hpp:8) < library::send (library.hpp:",
                      self.command("clinspect", "stats", path, "--depth", 0).stdout)

    def test_stats_does_not_advise_an_option_that_was_given(self):
        path = self.capture(PATHS, options=["--call-paths", "--memory=none"]).path
        self.assertIn("100% of it is 'resolving a call path'; only --call-paths needs it\n",
                      self.command("clinspect", "stats", path).stdout)

    def test_show_demangles_frames(self):
        plugin = self.build_plugin("one.so", "_ZN7physics4stepEPvS0_", 20)
        path = self.capture(PATHS, plugin, options=["--call-paths"]).path
        line = profiling.line_of(profiling.SOURCES / "plugin.c", "clEnqueue")
        for options, name in ([], "physics::step(void*, void*)"), (["--short-names"], "step"):
            self.assertIn(f"Called from {name} ({line})\n",
                          self.command("clinspect", "show", path, "--kernel", 1, *options).stdout)

    def test_a_missing_libdw_is_named_and_launches_still_replay(self):
        (self.dir / "libdw.so.1").write_text("not a library")
        result = self.capture(PATHS, options=["--call-paths"], env={"LD_LIBRARY_PATH": self.dir})
        self.assertEqual(result.stderr.count("install libdw1"), 1, result.stderr)
        self.assert_all_match(result.path, count=1)


if __name__ == "__main__":
    harness.main()
