"""The demo runs to its end on the build under test."""
import harness


class Demo(harness.TestCase):
    def test_demo(self):
        result = self.command(harness.ROOT / "examples/demo.sh",
                              env={"CLC_BUILD_DIR": harness.BUILD})
        replay, diff = result.stdout.split("$ clreplay")[1].split("$ cldiff")
        self.assertRegex(replay, r"42.*jacobi.*match")
        self.assertRegex(diff, r"42")


if __name__ == "__main__":
    harness.main()
