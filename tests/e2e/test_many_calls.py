"""Calls that come faster than their logs are compressed."""
# labels: sanitize thread
import collections
import signal
import struct

import harness


class Hail(harness.TestCase):
    def check_thread(self, calls, accepted):
        numbers = [int.from_bytes(bytes.fromhex(call["args"]["arg_value"]), "little")
                   for call in calls if call["args"].get("arg_index") == 2]
        self.assertEqual(numbers, list(range(numbers[0], 2 * len(numbers), 2)))
        self.assertIn(len(numbers) - accepted[numbers[0]], (0, 1))
        self.assertEqual({call["status"] for call in calls[:-1]}, {"CL_SUCCESS"})
        made = [(call["result"], after["args"]["arg_value"])
                for call, after in zip(calls, calls[1:]) if call["function"] == "clCreateBuffer"]
        self.assertEqual([buffer for buffer, _ in made], [given for _, given in made])
        self.assertEqual(len(made), len(set(made)), "a handle that came again kept its id")
        self.assertGreater(len(made), 10)

    def test_a_kill_loses_none_in_a_parent_or_in_its_child(self):
        # ThreadSanitizer cannot follow threads in the child of a process that has some.
        processes = 1 if "thread" in harness.SANITIZE else 2
        path = self.capture(harness.app("api/hail"), "counts", processes,
                            status=-signal.SIGKILL).path
        counts = struct.unpack("4I", (self.dir / "counts").read_bytes())
        threads = collections.defaultdict(list)
        for call in self.calls(path):
            threads[call["process"], call["thread"]].append(call)
        self.assertEqual(sorted(process for process, _ in threads), [0, 0, 1, 1][:2 * processes])
        for (process, _), calls in threads.items():
            self.check_thread(calls, counts[2 * process:])

    def test_no_thread_of_ours_opens_or_closes_a_descriptor(self):
        app = harness.app("api/closer")
        self.command("clinspect", "verify", self.capture(app, options=("--keep-last", 1)).path)
        summary = self.json("clinspect", self.capture(app, name="whole").path)
        self.assertEqual(summary["processes"][0]["calls"], 40 * 6000)


if __name__ == "__main__":
    harness.main()
