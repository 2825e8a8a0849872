"""Host bytes are taken when a transfer runs, and no enqueue waits for ever."""
# labels: sanitize thread
import struct

import harness

LATE = harness.app("transfers/late")
WATCHDOG = harness.app("transparent/watchdog")


class Pocl(harness.TestCase):
    ending = "return"

    def read_backs(self, path):
        names = [call["function"] for call in self.calls(path)]
        return sum(name.startswith(("clEnqueueRead", "clEnqueueMap")) or "Memcpy" in name
                   for name in names)

    def test_memory_that_is_filled_late_or_reused_early(self):
        alone = self.command(LATE).stdout
        for memory in ("full", "uploads"):
            with self.subTest(memory):
                first, second = (self.capture(LATE, name=memory + str(run),
                                              options=["--memory", memory]) for run in range(2))
                self.assertEqual((first.stdout, second.stdout), (alone, alone))
                count = len(self.launches(first.path))
                self.assert_all_match(first.path, count=count)
                trace = self.json("clreplay", first.path, "--trace", "--runs", 1, status=None)
                self.assertTrue(trace["trace"]["profile"]["read_the_same"])
                checked = trace["launches"] + trace["transfers"]
                self.assertEqual([item for item in checked if item["status"] != "match"], [])
                self.assertEqual(len(checked), count + self.read_backs(first.path))
                self.command("cldiff", first.path, second.path)

    def test_app_gives_up_on_a_kernel_that_hangs(self):
        alone = self.command(WATCHDOG, "exit", status=7).stdout
        for how, options in ((self.ending, []), ("exit", ["--kernel", "scale_add"])):
            with self.subTest(how=how, options=options):
                result = self.capture(WATCHDOG, how, options=["--force", *options], status=7,
                                      timeout=60)
                self.assertEqual(result.stdout, alone)
                self.assertEqual(len(self.launches(result.path)), 11)

    def test_slow_kernel_is_saved_in_the_background(self):
        for options in ([], ["--device-diff"]):
            with self.subTest(options):
                result = self.capture(WATCHDOG, "stop", options=["--force", *options], timeout=60)
                self.assertIn(f"host[0]: {6 << 10}\n", result.stdout)
                for when, first in (("pre", 1), ("post", 6)):
                    self.assertEqual(self.dump(result.path, 0, "out", when)[:8],
                                     struct.pack("<2i", first, 1))
                self.assert_all_match(result.path, "--kernel", "1-", count=10)


if not harness.SANITIZE:  # a sanitizer cannot follow this runtime's own allocator and scheduler
    class Intel(Pocl):
        runtimes = ("intel",)
        ending = "exit"  # its exit handler waits for the kernel, also without capture


if __name__ == "__main__":
    harness.main()
