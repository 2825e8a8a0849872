"""OpenCL launches that are saved as on a discrete GPU, which --ring forces on a CPU."""
# labels: sanitize
import array
import signal

import format_reader
import harness
from replay_case import ReplayCase

PROGRAMS = ("arguments/aliases", "memory/flags", "memory/updates", "memory/release",
            "memory/image_updates", "svm/grains", "order/events", "order/threads",
            "order/command_buffer")
LAUNCHES = 100


def waited(path):
    """How many launches were saved in another way than through the ring."""
    records = format_reader.Stream(path / "process-0").records
    return sum(row["what"] == "save outputs" for row in records.get("overhead", []))


class Ring(ReplayCase):
    def setUp(self):
        super().setUp()
        self.env["CLCAPTURE_RING"] = "1"

    def test_programs_replay_exactly(self):
        for name in PROGRAMS:
            with self.subTest(name):
                self.setUp()
                self.check(name)
                self.assertLess(waited(self.path), len(self.launches(self.path)))

    def check_small_changes(self, *kind):
        """Bits, swapped words and swapped chunks. Only a first look at unwritten memory waits."""
        with open(self.dir / "final", "wb") as final:
            path = self.capture(harness.app("snapshots/small_changes"), *kind, stdout=final).path
        self.assertLessEqual(waited(path), 1)
        self.assertTrue(self.dump(path, 239, "data") == (self.dir / "final").read_bytes())
        self.assert_all_match(path, "--kernel", "0-23", count=24)

    def test_small_changes_to_a_buffer(self):
        self.check_small_changes()

    def test_small_changes_to_svm(self):
        self.check_small_changes("svm")

    if not harness.SANITIZE:
        def test_small_changes_to_usm(self):
            self.use_runtime("intel")
            self.check_small_changes("usm")

    def test_what_the_app_saw_finish_outlives_it(self):
        expected = array.array("i", range(0, 5000 * LAUNCHES, LAUNCHES)).tobytes()
        for how in ("wait", "poll", "cancelled", "times", "callback", "queues", "read", "map",
                    "marker", "exit"):
            with self.subTest(how):
                path = self.capture(harness.app("snapshots/behind"), how, name=how,
                                    status=0 if how == "exit" else -signal.SIGKILL).path
                self.assertEqual(waited(path), 0)
                self.assertTrue(self.dump(path, LAUNCHES - 1, "out") == expected)
                self.assert_all_match(path, "--kernel", "90-99", count=10)

    def test_random_programs(self):
        result = self.command(harness.PYTHON, harness.ROOT / "tests/random_programs/run.py", "9-10",
                              "--build", harness.BUILD, timeout=1200)
        self.assertIn("2 seeds, 0 failing", result.stdout)


if __name__ == "__main__":
    harness.main()
