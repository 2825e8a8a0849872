"""A few of the seeded random programs, through every command. See tests/random_programs/run.py."""
# labels: sanitize long
import harness

DRIVER = harness.ROOT / "tests" / "random_programs" / "run.py"


class RandomPrograms(harness.TestCase):
    def check(self, runtime, first, last):
        self.use_runtime(runtime)
        result = self.command(harness.PYTHON, DRIVER, f"{first}-{last}", "--build", harness.BUILD,
                              timeout=1200)
        self.assertIn(f"{last - first + 1} seeds, 0 failing", result.stdout)

    def test_pocl(self):
        self.check("pocl", 1, 6)

    def test_intel(self):
        self.check("intel", 7, 8)


if __name__ == "__main__":
    harness.main()
