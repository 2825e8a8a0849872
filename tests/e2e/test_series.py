"""Launches that one user event holds back share their reads, and are saved as exactly."""
# labels: sanitize thread
import harness

LAUNCHES = 120


class Series(harness.TestCase):
    def record(self, seed, how, *more, **options):
        return self.capture(harness.app("order/series"), seed, how, *more, name=how,
                            **options).path

    def test_each_has_the_memory_that_it_has_when_it_runs_alone(self):
        for seed, how in enumerate(("held", "raced")):
            held = self.record(seed, how)
            result = self.json("cldiff", self.record(seed, "free", options=["--force"]), held)
            self.assertEqual((result["same"], result["compared"]), (True, LAUNCHES))
            self.assert_all_match(held, count=LAUNCHES)
            self.assertTrue(all(launch["duration_ns"] for launch in self.launches(held)))

    def test_most_need_no_read_before_them(self):
        """A launch reaches 1.75 buffers on average."""
        result = self.capture(harness.app("order/series"), 1, "held",
                              env={"OPENCL_LAYERS": harness.app("api/libuser_layer.so")})
        self.assertIn(result.stderr.count("layer read"), range(LAUNCHES, LAUNCHES * 3))

    def test_none_is_called_saved_once_the_capture_is_full(self):
        path = self.record(1, "held", options=["--max-size", "500K"])
        launches = self.replay(path, "--kernel", "0-", status=2)
        self.assertEqual([launches[0]["status"], launches[-1]["status"]], ["match", "failed"])
        self.assertNotIn("differs", [launch["status"] for launch in launches])

    def test_a_crash_leaves_the_inputs_of_its_launch(self):
        free, crashed = self.record(1, "free"), self.record(1, "held", "crash", status=None)
        self.assert_all_match(crashed, "--kernel", f"0-{LAUNCHES // 2 - 1}", count=LAUNCHES // 2)
        for argument in ("out", "in"):
            self.assertEqual(self.dump(crashed, LAUNCHES // 2, argument, "pre"),
                             self.dump(free, LAUNCHES // 2, argument, "pre"))


if __name__ == "__main__":
    harness.main()
