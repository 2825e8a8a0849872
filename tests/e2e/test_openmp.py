"""OpenMP offload, with LLVM's runtime offloading to the host's own x86-64 device."""
import harness
import profiling

SOURCE = profiling.SOURCES / "offload.c"
LOOP = profiling.line_of(SOURCE, "/* loop */")
DEFERRED = profiling.line_of(SOURCE, "/* deferred */")
COMPILE = ["clang-19", "-g", "-O2", "-fopenmp", "-fopenmp-targets=x86_64-pc-linux-gnu",
           "-Wl,-rpath,/usr/lib/llvm-19/lib", *profiling.OPENCL, SOURCE,
           harness.app("libapps_support.a"), "-lOpenCL"]


class Offload(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        space = cls.shared_workspace()
        cls.program = space.dir / "offload"
        space.command(*COMPILE, "-o", cls.program)
        cls.result = space.capture(cls.program)
        cls.path = cls.result.path

    def test_the_program_runs_as_it_does_alone(self):
        self.assertEqual(self.result.stdout, self.command(self.program).stdout)
        self.command("clinspect", "verify", self.path)

    def test_operations_nest_in_their_construct(self):
        region, *inside = self.calls(self.path)[:9]
        self.assertEqual((region["function"], region["args"]),
                         ("omp_target", {"device": 0, "location": LOOP}))
        self.assertCountEqual(
            [(call["function"], call["args"].get("bytes")) for call in inside],
            2 * [("omp_data_alloc", 1024), ("omp_data_to_device", 1024), ("omp_data_delete", 1024)]
            + [("omp_target_submit", None), ("omp_data_from_device", 1024)])
        for call in inside:
            self.assertEqual((call["args"]["device"], call["args"]["location"]), (0, LOOP))
            self.assertTrue(region["start_ns"] <= call["start_ns"] <= call["end_ns"]
                            <= region["end_ns"])

    def test_data_constructs_and_routines(self):
        calls = self.calls(self.path)
        self.assertEqual([call["function"] for call in calls if "omp_target_" in call["function"]
                          and "submit" not in call["function"]],
                         ["omp_target_enter_data", "omp_target_update", "omp_target_exit_data",
                          "omp_target_update", "omp_target_update", "omp_target_enter_data",
                          "omp_target_exit_data"])
        self.assertEqual(
            [(call["function"], call["args"]["device"], call["args"]["bytes"])
             for call in calls[-4:]],
            [("omp_data_alloc", 1, 64), ("omp_data_to_device", 1, 64),
             ("omp_data_from_device", 1, 32), ("omp_data_delete", 1, 64)])
        self.assertEqual(calls[-1]["args"]["location"],
                         profiling.line_of(SOURCE, "omp_target_free"))

    def test_kernels_are_launches_that_do_not_replay(self):
        launches = self.launches(self.path)
        self.assertEqual([(each["kernel"], each["global"]) for each in launches],
                         3 * [(LOOP, [2])] + [(DEFERRED, [1])])
        for launch in launches:
            self.assertFalse(launch["replayable"])
            self.assertGreater(launch["duration_ns"], 0)
        self.assertIn("timed by host callbacks", self.command("clinspect", self.path).stdout)
        self.assertIn("memory is not saved", self.command("clreplay", self.path, status=2).stderr)

    def test_stats_names_wasted_transfers_by_line(self):
        found = [(finding["place"], finding["kind"], finding["bytes"])
                 for finding in self.json("clinspect", "stats", self.path)["waste"]]
        # The loop sends `table` twice more, and sends `state` back twice just as it came. Sending
        # `table` to the other device is no waste.
        self.assertCountEqual(found, [
            (LOOP, "duplicate_upload", 2048), (LOOP, "round_trip", 2048),
            (profiling.line_of(SOURCE, "/* declared */"), "redundant_upload", 1024)])

    def test_statistics_and_every_export_show_it(self):
        stats = self.json("clinspect", "stats", self.path)
        kernel_ns = next(row["total_ns"] for row in stats["kernels"] if row["name"] == LOOP)
        self.assertGreater(stats["waiting_ns"], kernel_ns)
        self.assertEqual(profiling.weight(profiling.folded(self, self.path), LOOP), kernel_ns)
        rows = profiling.table(self, self.path, "openmp_api")
        self.assertEqual([row["Function"] for row in rows],
                         [call["function"] for call in self.calls(self.path)])
        self.assertEqual(profiling.report(self, self.path)["stats"]["waste"], stats["waste"])

    def test_gccs_runtime_is_named_whatever_else_is_recorded(self):
        (self.dir / "gcc.c").write_text("int main(void) {\n#pragma omp target\n;}\n")
        self.command("gcc", "-fopenmp", "-foffload=disable", "gcc.c", "-o", "gcc")
        alone = ["./gcc"]
        with_opencl = ["sh", "-c", '"$0" && "$1" 1', "./gcc", harness.app("basic")]
        for argv, apis, told in ((alone, "openmp", True), (alone, "opencl", False),
                                 (with_opencl, "opencl,openmp", True)):
            result = self.capture(*argv, options=["--force", "--api", apis])
            self.assertEqual(result.stderr.count("GCC's OpenMP"), told, result.stderr)

    def test_cldiff_compares_what_came_back(self):
        self.command("cldiff", self.path, self.capture(self.program, name="same").path)
        other = self.capture(self.program, 5, name="other").path
        result = self.command("cldiff", self.path, other, status=1)
        self.assertIn(LOOP, result.stdout)

    def test_cldiff_sees_what_came_back_after_an_opencl_launch(self):
        one, two, none = (self.capture(self.program, "around", value, name=f"run{value}").path
                          for value in (1, 2, 0))
        self.assertEqual(self.json("cldiff", one, one)["compared"], 2)
        self.assertEqual(self.json("cldiff", one, two, status=1)["differing"], 1)
        self.assertEqual(self.json("cldiff", one, none, status=1)["missing"], 1)

    def test_a_library_that_is_loaded_later(self):
        self.command(*COMPILE, "-shared", "-fPIC", "-Dmain=run", "-o", "library.so")
        path = self.capture(harness.PYTHON, "-c",
                            "import ctypes; ctypes.CDLL('./library.so').run(1, None)").path
        self.assertEqual([each["kernel"] for each in self.launches(path)], 3 * [LOOP] + [DEFERRED])

    def test_no_stream_without_offload_or_without_the_api(self):
        for name, arguments, options in (("host", ["host"], []), ("off", [], ["--api", "opencl"])):
            path = self.capture(self.program, *arguments, name=name, options=options).path
            self.assertEqual(self.json("clinspect", path)["processes"], [])


THREADS = """#include <omp.h>
int main(int argc, char **argv)
{
#pragma omp parallel num_threads(2)
    for (int turn = 0; turn < 4; turn++) {
        int x, self = omp_get_thread_num(), value = 10 * self + turn / 2 + (argc > 2 && turn == 3);
        if ((turn + *argv[1]) % 2 == self) {
#pragma omp target map(from : x)
            x = value;
        }
#pragma omp barrier
    }
}
"""


class Threads(harness.TestCase):
    def test_runs_whose_threads_take_other_turns_line_up(self):
        (self.dir / "threads.c").write_text(THREADS)
        self.command(*COMPILE[:6], "threads.c", "-o", "threads")
        for name, words in ("a", ["0"]), ("b", ["1"]), ("bug", ["1", "bug"]):
            self.capture("./threads", *words, name=name)
        self.assertEqual(self.json("cldiff", "a", "b")["read_backs"], 4)
        self.assertEqual(len(self.json("cldiff", "a", "bug", status=1)["differences"]), 1)


class DeviceTracing(harness.TestCase):
    def test_times_come_from_the_trace_and_none_is_lost(self):
        self.command("clang-19", "-g", profiling.SOURCES / "traced_runtime.c", "-o", "runtime")
        path = self.capture("./runtime", harness.LIB / "libclcapture.so").path
        first, second, left_out = (launch["duration_ns"] for launch in self.launches(path))
        self.assertAlmostEqual(first, 1e6, delta=10)
        self.assertAlmostEqual(second, 2e6, delta=10)
        self.assertGreater(left_out, 0)
        summary = self.command("clinspect", path).stdout
        self.assertIn("timed by device tracing", summary)
        self.assertIn("left out some operations", summary)


class Example(harness.TestCase):
    def test_one_timeline_shows_every_source(self):
        path = self.capture(harness.example("mixed"), options=["--sample", 1000]).path
        events = profiling.timeline(self, path)
        names = [event.get("name") for event in events]
        kernel = profiling.line_of(harness.ROOT / "examples/mixed/mixed.c", "#pragma omp target")
        for name in ("clEnqueueNDRangeKernel", "omp_target", kernel, "heat", "measure"):
            self.assertGreaterEqual(names.count(name), 10, name)
        self.assertIn("heat_on_host", str(events))
        self.assert_all_match(path, count=10)


if __name__ == "__main__":
    harness.main()
