"""What CUDA capture cannot do yet leaves the app alone, and never passes for a result."""
# labels: sanitize gpu
from cuda_case import CudaCase
from harness import main


class Marked(CudaCase):
    def assert_outcomes(self, path, *expected):
        """Each is "match", or some words of the reason for which that launch is not replayed."""
        outcomes = self.outcomes(path, "--kernel", "0-", status=2)
        self.assertEqual(len(outcomes), len(expected), outcomes)
        for (status, reason), words in zip(outcomes, expected):
            self.assertEqual(status, "match" if words == "match" else "failed", outcomes)
            self.assertIn(words, reason or status)

    def test_a_stream_that_waits_for_the_app(self):
        self.assert_outcomes(self.scene("gated"), "could not wait", "match")

    def test_a_fault_is_met_again(self):
        self.replay(self.scene("faulty"), status=3)

    def test_what_is_for_opencl_is_refused_in_one_line(self):
        path = self.scene("plain")
        for command in (("clreplay", path, "--trace"),
                        ("clinspect", "export", path, "--format", "oclgrind", "--kernel", 0,
                         "-o", "sim")):
            with self.subTest(command[2:]):
                result = self.command(*command, status=2)
                self.assertIn("CUDA", result.stdout + result.stderr)


if __name__ == "__main__":
    main()
