"""clinspect stats, and the exports that show time."""
# labels: sanitize
import csv
import json
import re

import harness
import synthetic


def export(space, capture, kind, *options):
    path = space.dir / f"export.{kind}"
    space.command("clinspect", "export", capture, "--format", kind, "-o", path, *options)
    return path


def read_table(folder, name):
    with open(folder / f"{name}_trace.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_events(path):
    return json.loads(path.read_text(encoding="utf-8"))["traceEvents"]


class RealRun(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.path = cls.shared_workspace().capture(harness.app("inspect/wasteful")).path

    def test_every_kind_of_waste_is_found(self):
        stats = self.json("clinspect", "stats", self.path)
        found = [(row["kind"], row["count"], row["bytes"]) for row in stats["waste"]]
        self.assertCountEqual(found, [
            ("redundant_upload", 2, 1024 + 128), ("duplicate_upload", 1, 2048),
            ("round_trip", 1, 4096), ("repeated_build", 1, 0), ("launch_without_effect", 1, 0),
            ("duplicate_read_back", 1, 4096), ("leak", 1, 0), ("leak", 1, 256), ("leak", 1, 96)])
        leaks = [row["subject"] for row in stats["waste"] if row["kind"] == "leak"]
        self.assertCountEqual(leaks, ["cl_event", "cl_mem", "SVM"])
        self.assertGreaterEqual(stats["idle_gaps"][0]["duration_ns"], 49_000_000)

    def test_needed_work_is_not_called_waste(self):
        for memory in "full", "uploads", "none":
            with self.subTest(memory):
                path = self.capture(harness.app("inspect/wasteful"), "frugal", name=memory,
                                    options=["--memory", memory]).path
                self.assertEqual(self.json("clinspect", "stats", path)["waste"], [])

    def test_the_first_write_to_new_memory_is_no_waste(self):
        path = self.capture(harness.app("inspect/wasteful"), "initialise").path
        self.assertEqual([(row["kind"], row["count"], row.get("launch"))
                          for row in self.json("clinspect", "stats", path)["waste"]
                          if row["kind"] != "leak"], [("launch_without_effect", 1, 1)])

    def test_the_advice_on_overhead_fits_the_capture(self):
        self.command(synthetic.PROGRAM, "slow", 1, 0, 1, "overhead")
        self.assertIn("widens the gaps. 75% of it is 'save binaries'; --binaries none",
                      self.command("clinspect", "stats", "slow").stdout)
        self.assertEqual([(row["name"], row["total_ns"])
                          for row in self.json("clinspect", "stats", "slow")["overhead"]],
                         [("save binaries", 300), ("save inputs", 100)])
        self.assertIn("--memory none",
                      self.command("clinspect", "stats", self.path, "--name", "save*puts").stdout)
        overhead = self.json("clinspect", "stats", self.path)["overhead"]
        self.assertIn("save binaries", [row["name"] for row in overhead])

    def test_copies_by_direction(self):
        copies = self.json("clinspect", "stats", self.path)["copies"]
        self.assertCountEqual([(row["name"], row["count"], row["bytes"]) for row in copies],
                              [("host to device", 3, 2176), ("device to host", 2, 8192)])

    def test_each_command_lies_between_its_enqueue_and_the_wait_for_it(self):
        folder = export(self, self.path, "csv")
        calls = read_table(folder, "opencl_api")
        commands = read_table(folder, "kernel") + read_table(folder, "memory_copy")
        self.assertEqual(len(commands), 7 + 5)
        for command in commands:
            later = calls[int(command["Correlation_Id"]):]
            self.assertRegex(later[0]["Function"], "^clEnqueue")
            wait = next(call for call in later if re.search("Finish|Read|Write", call["Function"]))
            self.assertLessEqual(int(later[0]["Start_Timestamp"]), int(command["Start_Timestamp"]))
            self.assertLessEqual(int(command["End_Timestamp"]), int(wait["End_Timestamp"]) + 10**6)

    def test_perfetto_has_memory_and_the_time_that_capture_took(self):
        events = read_events(export(self, self.path, "perfetto"))
        allocated = [event["args"]["bytes"] for event in events if event["ph"] == "C"]
        self.assertEqual((max(allocated), allocated[-1]), (256 + 4096, 256 + 96))
        self.assertIn("overhead", {event["cat"] for event in events})


class ExactRun(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.path = synthetic.write(self, 600, calls=2)

    def stats(self, *options):
        return self.json("clinspect", "stats", self.path, *options)

    def test_totals(self):
        stats = self.stats()
        self.assertEqual([(row["name"], row["count"], row["total_ns"]) for row in stats["kernels"]],
                         [(name, 100, 100 * synthetic.duration_ns(i))
                          for i, name in enumerate(synthetic.NAMES)][::-1])
        self.assertEqual([(row["name"], row["total_ns"]) for row in stats["functions"]],
                         [("clEnqueueNDRangeKernel", 600 * 4000), ("clFlush", 1200)])
        marker = next(row for row in stats["markers"] if row["name"] == "plain")
        self.assertEqual((marker["total_ns"], marker["device_ns"]), (9_000_000, 6_000_000))
        self.assertEqual(stats["device_busy_ns"], 21_000_000)
        self.assertAlmostEqual(stats["device_idle_ns"], 599 * 100_000 - 20_940_000, delta=4000)

    def test_filters(self):
        def counts(*options):
            return {row["name"]: row["count"] for row in self.stats(*options)["kernels"]}
        self.assertEqual(counts("--name", "*gemm<*", "--from", "30ms"), {synthetic.NAMES[4]: 50})
        self.assertEqual(counts("--name", "gemm", "--short-names", "--to", "0.006"), {"gemm": 10})
        self.assertEqual(counts("--kernel", "5,11", "--thread", 7), {"plain": 2})
        self.assertIn("nothing passes", self.command(
            "clinspect", "stats", self.path, "--thread", 8, status=2).stderr)

    def test_csv_has_rocprofv3s_columns_on_the_hosts_clock(self):
        folder = export(self, self.path, "csv")
        kernels = read_table(folder, "kernel")
        self.assertEqual(list(kernels[0]), (
            "Kind Agent_Id Queue_Id Kernel_Id Kernel_Name Correlation_Id Start_Timestamp "
            "End_Timestamp Private_Segment_Size Group_Segment_Size Workgroup_Size_X "
            "Workgroup_Size_Y Workgroup_Size_Z Grid_Size_X Grid_Size_Y Grid_Size_Z Stream_Id "
            "Thread_Id Dispatch_Id LDS_Block_Size Scratch_Size").split())
        self.assertEqual(list(kernels[0].values())[10:16], ["8", "4", "1", "64", "32", "1"])
        self.assertEqual([kernels[5][name] for name in ("Stream_Id", "Thread_Id", "Dispatch_Id")],
                         [kernels[5]["Queue_Id"], "7", "5"])
        self.assertEqual(len(kernels), 600)
        for launch, row in enumerate(kernels):
            start, end = int(row["Start_Timestamp"]), int(row["End_Timestamp"])
            self.assertAlmostEqual(start, synthetic.enqueued_ns(launch) + 10_000, delta=2500)
            self.assertEqual(end - start, synthetic.duration_ns(launch))
        names = [name.replace("=", "'=", name[0] == "=").replace("\033", "\\x1b")
                 for name in synthetic.NAMES]
        self.assertEqual([row["Kernel_Name"] for row in kernels[:6]], names)
        markers = read_table(folder, "marker_api")
        self.assertEqual([row["Function"] for row in markers[:4]], names[:4])

    def test_the_other_tables_have_rocprofv3s_columns(self):
        folder = export(self, self.path, "csv")
        calls = "Domain Function Process_Id Thread_Id"
        for name, first in (("opencl_api", calls), ("marker_api", calls),
                            ("memory_copy", "Kind Direction Source_Agent_Id Destination_Agent_Id")):
            with open(folder / f"{name}_trace.csv", newline="", encoding="utf-8") as file:
                self.assertEqual(next(csv.reader(file)),
                                 f"{first} Correlation_Id Start_Timestamp End_Timestamp".split()
                                 + ["Stream_Id"] * (name == "memory_copy"))

    def test_correlation_ids_differ_between_processes(self):
        folder = export(self, synthetic.write(self, 3, processes=2, name="two"), "csv")
        owners = {row["Correlation_Id"]: row["Process_Id"]
                  for row in read_table(folder, "opencl_api")}
        self.assertEqual([owners[row["Correlation_Id"]] for row in read_table(folder, "kernel")],
                         ["100"] * 3 + ["101"] * 3)

    def test_perfetto_draws_an_arrow_from_each_enqueue_to_its_kernel(self):
        events = read_events(export(self, self.path, "perfetto"))
        slices = {(event["tid"], event["ts"]): event for event in events if event["ph"] == "X"}
        starts, ends = ({event["id"]: slices[event["tid"], event["ts"]]
                         for event in events if event["ph"] == phase} for phase in "sf")
        self.assertEqual(len(starts), 600)
        for arrow, call in starts.items():
            self.assertEqual(call["name"], "clEnqueueNDRangeKernel")
            self.assertEqual(call["args"]["correlation_id"], ends[arrow]["args"]["correlation_id"])
        self.assertEqual([kernel["name"] for kernel in ends.values()], synthetic.NAMES * 100)
        tracks = [event["args"]["name"] for event in events if event["name"] == "thread_name"]
        self.assertCountEqual(tracks, ["Thread 7", "Markers of thread 7",
                                       f"Queue 2 on {synthetic.NAMES[0]}"])

    def test_folded_names_cannot_split_a_frame_or_a_line(self):
        lines = export(self, self.path, "folded").read_text(encoding="utf-8").splitlines()
        self.assertEqual([line.count(";") for line in lines], [2] * 6)
        self.assertEqual(lines[5], "device;plain;plain 6000000")

    def test_a_failed_export_keeps_the_earlier_file(self):
        path = export(self, self.path, "perfetto")
        before = path.read_bytes()
        self.command("clinspect", "export", self.path, "--format", "perfetto", "-o", path,
                     "--kernel", "none", status=2)
        self.assertEqual(path.read_bytes(), before)
        self.assertCountEqual(self.dir.iterdir(), [self.path, path])


if __name__ == "__main__":
    harness.main()
