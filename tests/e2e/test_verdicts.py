"""A replay says what is true: of read-backs, printed text, second runs, and what it cannot do."""
# labels: sanitize
import harness

CORNERS = harness.app("replay/corners")
SCENES = harness.app("replay/scenes")
MODES = ("full", "uploads")


def statuses(results):
    return [result["status"] for result in results]


class Verdicts(harness.TestCase):
    def trace(self, path, *options, **run_options):
        return self.json("clreplay", path, "--trace", *options, **run_options)

    def assert_exact(self, case, read_backs):
        for mode in MODES:
            with self.subTest(mode):
                path = self.capture(CORNERS, case, name=mode, options=["--memory", mode]).path
                self.assertEqual(statuses(self.trace(path)["transfers"]), ["match"] * read_backs)
                self.assert_all_match(path, count=len(self.launches(path)))

    def test_a_host_array_keeps_its_alignment(self):
        self.assert_exact("misaligned", 1)

    def test_bytes_that_nothing_wrote_are_no_difference(self):
        self.assert_exact("junk", 66)

    def test_transfers_whose_host_side_is_svm(self):
        self.assert_exact("svm", 3)

    def test_a_second_run_tells_a_race_from_a_steady_difference(self):
        path = self.capture(SCENES, "unsteady").path
        self.assertTrue(self.replay(path, status=1)[0]["differs_from_itself"])
        [edited] = self.replay(path, "--kernel", 2, "--set-arg", "number=9", status=1)
        self.assertFalse(edited["differs_from_itself"])
        first, second, third = self.trace(path, status=1)["launches"]
        self.assertTrue(first["differs_from_itself"])
        self.assertTrue(second["inputs_differed"])
        self.assertEqual(third["status"], "match")
        self.assertIn("it differs from itself",
                      self.command("clreplay", path, "--trace", status=1).stdout)

    def test_a_read_back_is_compared_by_type_and_under_the_rules(self):
        path = self.capture(SCENES, "unsteady").path
        [difference] = self.trace(path, status=1)["transfers"][0]["differences"]
        self.assertEqual((difference["type"], difference["index"]), ("int", 0))
        (self.dir / "rules.yaml").write_text("rules:\n  - {arg: out, atol: 1e10, integers: true}\n")
        result = self.trace(path, "--rules", "rules.yaml")
        self.assertEqual(statuses(result["transfers"]), ["match", "match"])

    def test_outputs_that_follow_an_address_are_not_blamed_on_the_kernel(self):
        path = self.capture(CORNERS, "scramble").path
        for options in ([], ["--trace"]):
            result = self.command("clreplay", path, *options, status=2)
            self.assertRegex(result.stdout, "launch 0 scramble: failed: .*address")
            self.assertNotIn("race", result.stdout + result.stderr)

    def test_a_launch_that_follows_a_system_pointer_fails_with_the_listed_reason(self):
        for mode in MODES:
            path = self.capture(CORNERS, "system", name=mode, options=["--memory", mode]).path
            [listed] = self.launches(path)
            self.assertFalse(listed["replayable"])
            for options in ([], ["--trace"]):
                [launch] = self.replay(path, *options, status=2)
                self.assertEqual((launch["status"], launch["reason"]), ("failed", listed["reason"]))

    def test_printed_text_is_a_result(self):
        path = self.capture(CORNERS, "say").path
        self.assert_all_match(path)
        self.assertEqual(statuses(self.trace(path)["launches"]), ["match"])
        [launch] = self.replay(path, "--global", 2, status=1)
        self.assertIn('1 line missing, such as "word 2"', launch["reason"])

    def test_a_trace_ends_where_the_capture_stopped_saving(self):
        path = self.capture(CORNERS, "long", options=["--max-size", "2M"]).path
        result = self.command("clreplay", path, "--trace", "-q", status=2)
        self.assertLess(len((result.stdout + result.stderr).splitlines()), 12)
        self.assertRegex(result.stderr, "left out the last .* commands: .*--max-size")
        self.assertEqual(statuses(self.trace(path, "--stop-at", 1)["launches"]), ["match"] * 2)

    def test_the_listing_says_what_is_recomputed(self):
        path = self.capture(SCENES, "acts", options=["--memory", "uploads"]).path
        self.assertTrue(self.launches(path)[2]["recomputed"])
        self.command("clinspect", "trim", path, "--kernel", 2, "-o", "trimmed")
        [listed], [replayed] = self.launches("trimmed"), self.replay("trimmed", status=2)
        self.assertEqual((listed["replayable"], listed["reason"]), (False, replayed["reason"]))


class HiddenState(harness.TestCase):
    runtimes = ("intel",)

    def test_the_listing_knows_that_a_history_was_not_saved(self):
        path = self.capture(harness.app("hidden/globals"), options=["--kernel", "1"]).path
        listed = self.launches(path)[1]
        [replayed] = self.replay(path, status=2)
        self.assertEqual((listed["replayable"], listed["reason"]), (False, replayed["reason"]))
        self.assertIn("as launch 0 left them", listed["reason"])


if __name__ == "__main__":
    harness.main()
