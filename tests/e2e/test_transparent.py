"""A program that prints what it sees of OpenCL prints the same under capture."""
# labels: sanitize thread long
import harness

MODES = {
    "default": ((), {}),
    "never wait": ((), {"CLCAPTURE_NEVER_WAIT": "1"}),
    "no memory": (("--memory", "none"), {}),
}


class Pocl(harness.TestCase):
    runtimes = ("pocl",)
    modes = ("default", "never wait") if harness.SANITIZE else tuple(MODES)
    error_arguments = ()

    def compare(self, name, *arguments):
        """The captures, one for each mode that saves memory."""
        program = (harness.app(f"transparent/{name}"), *arguments)
        native = self.command(*program)
        self.assertTrue(native.stdout)
        captures = []
        for mode in self.modes:
            options, env = MODES[mode]
            with self.subTest(mode):
                captured = self.capture(*program, name=mode, options=("-q", *options), env=env)
                self.assertEqual(captured.stdout, native.stdout)
                if not options:
                    captures.append(captured.path)
        return captures

    def compare_and_replay(self, name, *arguments, launches):
        for path in self.compare(name, *arguments):
            self.assert_all_match(path, count=launches)

    def test_reference_counts(self):
        self.compare("references")

    def test_queues_events_build_options_and_argument_information(self):
        self.compare("queries")

    def test_callbacks_and_destructors(self):
        self.compare_and_replay("callbacks", launches=4)

    def test_errors(self):
        for path in self.compare("errors", *self.error_arguments):
            self.assert_all_match(path, "--kernel", self.launches(path)[-1]["id"], count=1)

    def test_blocking_callbacks_cancellation_and_host_memory_that_goes_away(self):
        self.compare_and_replay("hazards", launches=4)

    def test_command_frees_svm_that_a_waiting_launch_can_reach(self):
        captured = self.capture(harness.app("transparent/frees"))
        self.assertEqual([line.split()[-1] for line in captured.stdout.splitlines()], ["1", "2"])
        self.assert_all_match(captured.path, "--kernel", "0-", count=2)

    def test_user_events_completed_later(self):
        self.compare_and_replay("gates", "complete", launches=16)

    def test_user_events_that_fail(self):
        for path in self.compare("gates", "fail"):
            launches = self.replay(path, status=(0, 2))
            self.assertNotIn("differs", [launch["status"] for launch in launches])
            self.assertNotEqual(self.replay(path, "--kernel", 0, status=(0, 2))[0]["status"],
                                "match", "a launch that never ran has nothing to match")
            self.assert_all_match(path, "--kernel", "3,7,11,15", count=4)

    def test_constructors_and_exit_handlers(self):
        self.compare_and_replay("lifetime", launches=3)

    def test_exit_with_launches_in_the_queue(self):
        for how, matches in (("ready", 51), ("held", 1), ("late", 1)):
            with self.subTest(how):
                path = self.capture(harness.app("transparent/exits"), how, name=how).path
                launches = self.replay(path, "--kernel", "0-", status=0 if matches > 1 else 2)
                self.assertEqual([launch["status"] for launch in launches],
                                 ["match"] * matches + ["failed"] * (51 - matches))

    def test_64_threads(self):
        self.compare_and_replay("crowd", launches=257)


if not harness.SANITIZE:  # a sanitizer cannot follow this runtime's own allocator and scheduler
    class Intel(Pocl):
        runtimes = ("intel",)
        modes = ("default", "never wait")
        error_arguments = ("handles",)


if __name__ == "__main__":
    harness.main()
