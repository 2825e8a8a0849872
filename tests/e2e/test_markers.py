"""Markers from our header, NVTX and ROCTx: their ranges, the launches in them, and pausing."""
# labels: sanitize
import harness
import profiling

MARKERS = harness.app("profile/markers")
NVTX = harness.ROOT / ".deps" / "nvtx" / "targets" / "x86_64-linux" / "include"


class MarkerCase(harness.TestCase):
    def in_ranges(self, path, *names):
        return {name: [launch["id"] for launch in self.launches(path, "--range", name)]
                for name in names}

    def markers(self, path):
        rows = self.json("clinspect", "stats", path)["markers"]
        return {row["name"]: row["count"] for row in rows}


class Header(MarkerCase):
    @classmethod
    def setUpClass(cls):
        cls.path = cls.shared_workspace().capture(MARKERS).path

    def test_does_nothing_without_capture(self):
        self.assertEqual(self.command(MARKERS).stderr, "")
        self.command(MARKERS, "alone", env={"CLCAPTURE_MARKER_LIBRARY": "/no/such/library.so"})
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_launches_belong_to_the_open_ranges(self):
        self.assertEqual(self.in_ranges(self.path, "outer", "inner", "span", "never popped"),
                         {"outer": [1, 2], "inner": [2], "span": [3], "never popped": [5]})

    def test_every_range_is_recorded_once(self):
        markers = self.markers(self.path)
        for name in ("setup", "outer", "inner", "span", "never popped"):
            self.assertEqual(markers.get(name), 1, name)
        self.command("clinspect", "verify", self.path)

    def test_markers_before_the_first_gpu_call_keep_their_place(self):
        calls = self.calls(self.path)
        self.assertEqual([call["id"] for call in calls], list(range(len(calls))))
        self.assertEqual([call["function"] for call in calls[:5]],
                         ["marker_mark", "marker_pop", "marker_stop", "marker_push",
                          "clGetPlatformIDs"])
        self.assertEqual(calls[0]["args"], {"name": "before OpenCL"})

    def test_a_launch_after_a_pause_replays(self):
        replayed = self.assert_all_match(self.path)
        self.assertEqual([launch["id"] for launch in replayed], [0, 1, 2, 3, 5])

    def test_a_buffer_keeps_its_first_name(self):
        shown = self.command("clinspect", "show", self.path, "--kernel", 0).stdout
        self.assertIn("totals", shown)
        self.assertNotIn("second name", shown)

    def test_range_selects_what_is_saved(self):
        path = self.capture(MARKERS, options=["--range", "outer"]).path
        self.assertEqual([each["id"] for each in self.launches(path) if each["replayable"]], [1, 2])

    def test_resume_ends_a_paused_start(self):
        path = self.capture(MARKERS, options=["--paused"]).path
        self.assertEqual([each["id"] for each in self.launches(path) if each["replayable"]], [5])

    def test_markers_alone_leave_no_stream(self):
        path = self.capture(MARKERS, "alone").path
        self.assertEqual(self.json("clinspect", path)["processes"], [])


class OtherApis(MarkerCase):
    def test_roctx(self):
        result = self.capture(harness.app("profile/roctx"))
        self.assertEqual(result.stdout.split(), ["0", "1", "1", "0", "-1"])
        self.assertEqual(self.in_ranges(result.path, "outer", "inner", "span"),
                         {"outer": [0], "inner": [0], "span": [1]})

    def test_nvtx(self):
        self.assertTrue(NVTX.is_dir(), f"{NVTX} is missing: tests/run.sh installs it")
        sanitize = [f"-fsanitize={harness.SANITIZE}"] if harness.SANITIZE else []
        self.command("cc", *profiling.OPENCL, *sanitize, f"-I{NVTX}", profiling.SOURCES / "nvtx.c",
                     harness.app("libapps_support.a"), "-lOpenCL", "-ldl", "-o", "nvtx")
        result = self.capture("./nvtx")
        self.assertEqual(result.stdout.split(), ["0", "0", "1", "1", "0", "-1", "0"])
        self.assertEqual(self.in_ranges(result.path, "outer", "inner", "registered", "span"),
                         {"outer": [0], "inner": [0], "registered": [0, 1], "span": [1]})
        names = [call["args"].get("name") for call in self.calls(result.path)
                 if call["function"] in ("marker_mark", "marker_name_buffer")]
        self.assertEqual(names, ["wide \u00e9\u20ac\U0001F600", "totals"])


if __name__ == "__main__":
    harness.main()
