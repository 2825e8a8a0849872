"""Whatever ends the app or starves the capture library, what was saved can be trusted."""
# labels: long
import contextlib
import os
import random
import signal
import subprocess
import time

import harness

STEPS = harness.app("processes/steps")
FAULTS = harness.app("faults/libfaults.so")
NOISY = "elements=65536"  # each launch then adds 256 KiB that does not compress


def wait_until(condition):
    deadline = time.monotonic() + harness.TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class FaultTest(harness.TestCase):
    @contextlib.contextmanager
    def running(self, *argv, **options):
        """For an app that never ends by itself: a test that fails must not wait for it."""
        with self.start(*argv, **options) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)

    def assert_trustworthy(self, path):
        """No launch differs, and each that does not match says why. Returns the results."""
        results = self.replay(path, "--kernel", "0-", status=(0, 2))
        for result in results:
            self.assertIn(result["status"], ("match", "unchecked", "failed"), result)
            self.assertTrue(result["status"] == "match" or result["reason"], result)
        return results


class Deaths(FaultTest):
    def test_sudden_ends_lose_nothing(self):
        ends = ["_exit=0"] + [f"raise={number:d}" for number in
                              (signal.SIGABRT, signal.SIGSEGV, signal.SIGKILL)]
        script = "".join(f'"$0" launch=2 {end}; ' for end in ["", *ends])
        path = self.capture("sh", "-c", script, STEPS, status=137).path
        summary = self.json("clinspect", path)
        self.assertIs(summary["complete"], False)
        self.assertEqual([process["calls"] for process in summary["processes"]],
                         [summary["processes"][0]["calls"]] * 5)
        self.assertEqual([result["status"] for result in self.replay(path)], ["match"] * 10)

    def test_call_in_progress_is_shown_when_the_launcher_is_killed_too(self):
        with self.running("clcapture", STEPS, "launch=1", "block") as launcher:
            self.assertIn("blocking\n", iter(launcher.stdout.readline, ""))
            wait_until(lambda: self.calls("capture")[-1]["function"] == "clWaitForEvents")
            os.killpg(launcher.pid, signal.SIGKILL)
            launcher.communicate()
        last = self.calls("capture")[-1]
        self.assertEqual((last["function"], last.get("end_ns")), ("clWaitForEvents", None))
        self.assertIn("clWaitForEvents", self.command("clinspect", "capture").stdout)
        self.assert_all_match("capture", count=1)

    def test_kernels_that_crash_or_hang(self):
        script = '"$0" launch=1 faulty=0; "$0" faulty=1'
        with self.running("clcapture", "sh", "-c", script, STEPS) as launcher:
            for _ in range(2):
                self.assertIn("launching\n", iter(launcher.stdout.readline, ""))
            wait_until(lambda: sum(row["replayable"] for row in self.launches("capture")) == 3)
            os.killpg(launcher.pid, signal.SIGTERM)
            launcher.communicate()
        self.assertIn("faulty", self.command("clinspect", "capture").stdout)
        self.command("clinspect", "dump", "capture", "--process", 1, "--kernel", 0, "--arg", "flag",
                     "--pre", "-o", "flag.bin")
        self.assertEqual((self.dir / "flag.bin").read_bytes(), (1).to_bytes(4, "little"))
        results = self.replay("capture", "--process", 0, status=3)
        self.assertEqual([result["status"] for result in results], ["match", "failed"])
        self.assertIn("Segmentation fault", results[1]["reason"])
        [hung] = self.replay("capture", "--process", 1, "--timeout", 0.5, status=3)
        self.assertIn("time", hung["reason"])

    def test_replay_goes_on_after_a_crash(self):
        path = self.capture("sh", "-c", '"$0" faulty=0; "$0" launch=1', STEPS).path
        self.assertEqual([result["status"] for result in self.replay(path, status=3)],
                         ["failed", "match"])

    def kill_children(self, launcher, moments, count):
        """Returns how many launches each child saw finish, by pid."""
        finished = {}
        for _ in range(count):
            launcher.stdin.write("\n")
            launcher.stdin.flush()
            pid = int(launcher.stdout.readline().split()[1])
            lines = [launcher.stdout.readline() for _ in range(moments.choice((0, 1, 1, 2)))]
            time.sleep(moments.uniform(0, 0.002 if lines else 0.02))
            os.kill(pid, signal.SIGKILL)
            finished[pid] = len(lines + list(iter(launcher.stdout.readline, "gone\n")))
        return finished

    def test_200_kills_at_random_moments(self):
        moments = random.Random(int(os.environ.get("CLC_SEED", 4)))
        for sealed in (True, False):
            name = f"sealed-{sealed}"
            with self.running("clcapture", "-o", name, STEPS, "serve", "pid", "elements=4096",
                              "launch=12", "read", stdin=subprocess.PIPE) as launcher:
                finished = self.kill_children(launcher, moments, 100)
                if not sealed:
                    launcher.kill()
                launcher.communicate()
            self.command("clinspect", "verify", name)
            status = {(result["process"], result["id"]): result["status"]
                      for result in self.assert_trustworthy(name)}
            numbers = {process["pid"]: process["process"]
                       for process in self.json("clinspect", name)["processes"]}
            self.assertGreater(sum(finished.values()), 75)
            for pid, count in finished.items():
                self.assertEqual([status[numbers[pid], id] for id in range(count)],
                                 ["match"] * count)


class Shortages(FaultTest):
    def assert_ran_on(self, result, cause):
        self.assertIn("finished 8\n", result.stdout)
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
        self.assertIn(cause, result.stderr)

    def assert_incomplete(self, path, processes):
        summary = self.json("clinspect", path)
        self.assertEqual((summary["complete"], len(summary["processes"])), (False, processes))
        self.assertIn("\ncomplete: false\n", (path / "manifest.yaml").read_text())

    def assert_partly_saved(self, result, cause):
        self.assert_ran_on(result, cause)
        self.assert_incomplete(result.path, processes=1)
        statuses = [launch["status"] for launch in self.assert_trustworthy(result.path)]
        self.assertIn(statuses.count("match"), range(1, 8))

    def test_full_disk(self):
        for space in (0, 1000):
            result = self.capture(STEPS, NOISY, "launch=8", options=["-q"],
                                  env={"LD_PRELOAD": FAULTS, "FAULT_DISK": space})
            self.assert_ran_on(result, "No space left")
            self.assert_incomplete(result.path, processes=0)
            self.assertIn("could not be recorded",
                          self.command("clreplay", result.path, status=2).stderr)
        result = self.capture(STEPS, NOISY, "launch=8", options=["-q"],
                              env={"LD_PRELOAD": FAULTS, "FAULT_DISK": 2_000_000})
        self.assert_partly_saved(result, "No space left")

    def test_process_that_cannot_start_beside_one_that_can(self):
        for fault in ("FAULT_DISK=0", "FAULT_MEMORY=0 FAULT_MEMORY_STAYS=1"):
            with self.subTest(fault):
                script = f'"$0" launch=1 && {fault} "$0" launch=8'
                result = self.capture("sh", "-c", script, STEPS, options=["-q"],
                                      env={"LD_PRELOAD": FAULTS})
                self.assert_ran_on(result, "without capture")
                self.assert_incomplete(result.path, processes=1)

    def test_file_size_limit(self):
        result = self.capture(STEPS, NOISY, "launch=1", "limit=1000000", "launch=7", options=["-q"])
        self.assert_partly_saved(result, "File too large")

    def test_max_size(self):
        result = self.capture(STEPS, NOISY, "launch=8", options=["--max-size", "1M"])
        self.assertRegex(result.stderr, r"has memory for the first \d of its 8 launches")
        result.stderr = result.stderr.partition("clcapture: the capture has memory")[0]
        self.assert_partly_saved(result, "--max-size")
        self.assertEqual(len(self.launches(result.path)), 8)
        self.assertLess(sum(file.stat().st_size for file in result.path.rglob("*")), 1.5 * 2**20)

    def test_directory_that_cannot_be_written(self):
        (self.dir / "file").write_text("x")
        result = self.command(STEPS, "launch=8", env={
            "OPENCL_LAYERS": harness.LIB / "libclcapture.so", "CLCAPTURE_OUTPUT": "file/below"})
        self.assert_ran_on(result, "file/below")

    def test_failed_allocations(self):
        """Each allocation in turn, or a seeded sample of them; alone, and with all that follow."""
        numbers = range(600)
        if not os.environ.get("CLC_THOROUGH"):
            numbers = random.Random(4).sample(numbers, 10)
        script = "".join(f'{stays} FAULT_MEMORY={number} "$0" launch=8 || exit; '
                         for number in numbers for stays in ("", "FAULT_MEMORY_STAYS=1"))
        result = self.capture("sh", "-c", script, STEPS, options=["-q"],
                              env={"LD_PRELOAD": FAULTS, "FAULT_PROOF": "failed"}, timeout=1200)
        self.assertTrue((self.dir / "failed").exists())
        self.assertEqual(result.stdout.count("finished 8\n"), 2 * len(numbers))
        self.assertIn(len(result.stderr.splitlines()), range(1, 2 * len(numbers) + 1))
        self.assert_trustworthy(result.path)

    def test_app_closes_all_descriptors_and_changes_directory(self):
        self.command("clcapture", "-o", "relative", STEPS, NOISY, "launch=2", "close=30", "chdir",
                     "launch=2")
        self.assertEqual((self.dir / "own-file").stat().st_size, 0)
        self.assert_all_match("relative", count=4)


if __name__ == "__main__":
    harness.main()
