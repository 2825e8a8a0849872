"""What kernels print is recorded, still reaches stdout, and is told from the app's own output."""
import harness

LINES = sorted(f"item {item} says {number}" for item in range(3) for number in (0, 7))


class Printing(harness.TestCase):
    def check(self, *how):
        for name, number in (("a", 7), ("b", 7), ("c", 8)):
            out = self.capture(harness.app("hidden/chatter"), number, *how, name=name).stdout
            self.assertIn("#", out)
            if number == 7:
                self.assertEqual(sorted(out.replace("#", "").splitlines()), LINES)
        self.assert_all_match("a", count=2)
        self.command("cldiff", "a", "b")
        self.assertIn("says 8", self.command("cldiff", "a", "c", status=1).stdout)
        changed, = self.replay("a", "--kernel", 1, "--set-arg", "number=9", status=1)
        self.assertEqual(changed["status"], "differs")

    def test_on_pocl(self):
        self.check()

    def test_behind_a_user_event(self):
        self.check("gated")

    def test_on_intel_s_runtime(self):
        self.use_runtime("intel")
        self.check()

    def test_where_the_kernel_s_own_library_writes(self):
        self.use_runtime("pocl6")
        self.check()

    def test_on_the_newest_pocl(self):
        self.use_runtime("pocl7")
        self.check()


if __name__ == "__main__":
    harness.main()
