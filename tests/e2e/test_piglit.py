"""A quick sample of piglit. piglit.py runs all of it."""
import harness
import piglit

SAMPLE = (
    "cl-api-create-buffer", "cl-api-enqueue-copy-buffer-rect", "cl-api-enqueue-map-buffer",
    "cl-api-get-command-queue-info", "cl-api-get-event-info", "cl-api-get-kernel-arg-info",
    "cl-api-retain_release-event", "cl-api-retain_release-mem-object", "cl-api-set-kernel-arg",
    "cl-custom-use-sub-buffer-in-kernel", "execute/get-global-id.cl", "execute/image-read-2d.cl",
    "execute/local-memory.cl", "execute/sampler.cl",
)


class Piglit(harness.TestCase):
    def test_sample(self):
        tests = piglit.find_tests()
        outcomes = [piglit.run_test(name, tests[name], "pocl") for name in SAMPLE]
        for outcome in outcomes:
            piglit.describe(outcome)
        totals = piglit.figures(outcomes)
        self.assertGreaterEqual(totals["passed"], 10)
        self.assertEqual(totals["changed"], 0)
        self.assertGreater(totals["launches"], 10)
        self.assertEqual(totals["match"], totals["launches"])


if __name__ == "__main__":
    harness.main()
