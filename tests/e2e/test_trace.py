"""Whole-trace replay, and launches whose inputs are recomputed from what the host uploaded."""
# labels: sanitize
import harness

SCENES = harness.app("replay/scenes")
UPLOADS = ["--memory", "uploads"]


def statuses(results):
    return [result["status"] for result in results]


class Trace(harness.TestCase):
    def trace(self, path, *options, **run_options):
        return self.json("clreplay", path, "--trace", *options, **run_options)

    def test_command_buffers_and_shared_memory(self):
        for name in ("order/command_buffer",  "svm/grains", "svm/linked"):
            with self.subTest(name):
                path = self.capture(harness.app(name), name=name.replace("/", "-"),
                                    options=UPLOADS).path
                launches = self.trace(path)["launches"]
                self.assertEqual(statuses(launches), ["match"] * len(self.launches(path)))
                self.assert_all_match(path, "--kernel", launches[-1]["id"])
                self.assert_all_match(path, "--relocate", count=len(launches))

    def test_a_difference_reaches_later_launches_and_read_backs(self):
        path = self.capture(SCENES, "unsteady").path
        result = self.trace(path, "--junit", "out.xml", status=1)
        self.assertEqual(statuses(result["launches"]), ["differs", "differs", "match"])
        self.assertEqual(statuses(result["transfers"]), ["differs", "match"])
        self.assertEqual((self.dir / "out.xml").read_text().count("<failure"), 3)

    def test_stopping_and_timing(self):
        path = self.capture(SCENES, "acts", 5).path
        result = self.trace(path, "--stop-at", 2, "--runs", 3, "--dump", "d")
        self.assertEqual([launch["id"] for launch in result["launches"]], [0, 1, 2])
        self.assertEqual(result["transfers"], [])
        self.assertEqual(result["trace"]["profile"]["runs"], 3)
        self.assertGreater(result["trace"]["profile"]["min_ns"], 0)
        self.assertEqual((self.dir / "d" / "launch2-arg0.bin").read_bytes(), self.dump(path, 2, 0))
        result = self.trace(path, "--kernel", 3)
        self.assertEqual([launch["id"] for launch in result["launches"]], [3])
        self.assertEqual(result["trace"]["commands"], 4)
        self.assertIn("no launch 9", self.command("clreplay", path, "--trace", "--stop-at", 9,
                                                  status=2).stderr)

    def test_captures_without_a_trace_are_refused(self):
        light = self.capture(SCENES, "acts", name="light", options=["--memory", "none"]).path
        self.assertIn("--memory none", self.command("clreplay", light, "--trace", status=2).stderr)
        self.command("clinspect", "trim", self.capture(SCENES, "acts").path, "--kernel", 1,
                     "-o", "trimmed")
        self.assertIn("trim", self.command("clreplay", "trimmed", "--trace", status=2).stderr)

    def test_long_stencil_is_small_and_replays(self):
        path = self.capture(SCENES, "stencil", 1000, options=UPLOADS).path
        size = sum(file.stat().st_size for file in path.rglob("*") if file.is_file())
        self.assertLess(size, 1.2 * 32768 * 4 + 2**20)
        [launch] = self.assert_all_match(path, "--kernel", 900, "--profile", "--runs", 3,
                                         "-o", "alone")
        self.assertEqual(launch["profile"]["runs"], 3)
        self.assert_all_match(self.dir / "alone", count=1)

    def test_launches_that_were_not_selected_still_feed_those_that_were(self):
        path = self.capture(SCENES, "acts", 4, options=UPLOADS + ["--kernel", "2"]).path
        self.assert_all_match(path, count=1)
        result = self.trace(path)
        self.assertEqual([launch["id"] for launch in result["launches"]], [2])
        self.assertEqual(statuses(result["launches"] + result["transfers"]), ["match", "match"])
        named = self.trace(path, "--kernel", "1-2", status=2)
        self.assertEqual(statuses(named["launches"]), ["unchecked", "match"])

    def test_a_launch_made_while_paused_still_feeds_the_next(self):
        path = self.capture(harness.app("profile/markers"), options=UPLOADS).path
        self.assert_all_match(path, "--kernel", 5)
        launches = self.assert_all_match(path, "--range", "outer")
        self.assertEqual([launch["id"] for launch in launches], [1, 2])

    def test_recomputing_runs_only_what_is_needed_and_names_the_unsteady_kernel(self):
        path = self.capture(SCENES, "unsteady", options=UPLOADS).path
        self.assert_all_match(path, "--kernel", 2)
        [launch] = self.replay(path, "--kernel", 1, status=2)
        self.assertEqual(launch["status"], "failed")
        self.assertIn("launch 0 (tick) is not deterministic", launch["reason"])


class HiddenState(harness.TestCase):
    runtimes = ("intel",)

    def test_variables_and_pipes_from_uploads(self):
        for name in ("globals", "pipes"):
            with self.subTest(name):
                path = self.capture(harness.app(f"hidden/{name}"), name=name, options=UPLOADS).path
                last = self.replay(path, "--trace", "--runs", 1)[-1]
                self.assertEqual(last["status"], "match")
                self.assert_all_match(path, "--kernel", last["id"])


if __name__ == "__main__":
    harness.main()
