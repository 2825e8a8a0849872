"""Exact replay where every snapshot is ordered by events, and under the sanitizers."""
# labels: sanitize thread long
import harness
from replay_case import ReplayCase

PROGRAMS = ("arguments/aliases", "arguments/changes", "memory/flags", "memory/updates",
            "memory/release", "memory/image_updates", "svm/linked", "programs/includes",
            "programs/link", "order/events", "order/threads", "order/command_buffer")


class NeverWait(ReplayCase):
    def test_programs(self):
        for name in PROGRAMS:
            for never_wait in ("1", None) if harness.SANITIZE else ("1",):
                with self.subTest(name, never_wait=never_wait):
                    self.setUp()
                    self.check(name, env={"CLCAPTURE_NEVER_WAIT": never_wait})


if __name__ == "__main__":
    harness.main()
