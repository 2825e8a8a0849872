"""The capture names the launch that faulted or hangs, whenever the app learns of it."""
# labels: sanitize gpu
import contextlib
import os
import signal
import subprocess
import time

from cuda_case import FOLDER, CudaCase
from harness import main

APP = FOLDER / "cuda_fault_app"


class Faults(CudaCase):
    def fault(self, path):
        fault = self.json("clinspect", path)["fault"]
        return fault and (fault["process"], fault["id"], fault["kernel"], fault["kind"],
                          len(fault["suspects"]))

    @contextlib.contextmanager
    def running(self, scene, *options):
        with self.start("clcapture", "-o", "capture", *options, APP, scene,
                        stdin=subprocess.PIPE) as app:
            try:
                self.assertEqual(app.stdout.readline(), "ready\n")
                yield app
            finally:
                os.killpg(app.pid, signal.SIGKILL)

    def await_fault(self, expected):
        deadline = time.monotonic() + 60
        while self.fault("capture") != expected and time.monotonic() < deadline:
            time.sleep(0.2)
        self.assertEqual(self.fault("capture"), expected)

    def test_a_launch_that_was_not_saved(self):
        result = self.capture(APP, "late", options=["--memory", "none"], status=-signal.SIGABRT)
        self.assertIn("launch 5 (stray) faulted with an illegal memory access", result.stderr)
        self.assertEqual(self.fault(result.path), (0, 5, "stray", "fault", 1))
        text = self.command("clinspect", result.path).stdout
        self.assertRegex(text, r"\AFault +launch 5 \(stray\)")
        self.assertIn("clcapture -o fault --kernel 5 -- ", text)

    def test_it_faults_again_in_replay_and_in_copies(self):
        path = self.capture(APP, "late", status=-signal.SIGABRT).path
        self.assertEqual(self.fault(path), (0, 5, "stray", "fault", 1))
        self.assert_all_match(path, "--kernel", "0-4", count=5)
        self.command("clinspect", "trim", path, "--kernel", 5, "-o", "alone")
        self.assertEqual(self.fault("alone"), (0, 5, "stray", "fault", 1))
        report = self.json("clreplay", path, "--kernel", 5, "--reduce", "-o", "bug")
        self.assertEqual((report["failure"], report["after"]["data_bytes"]), ("crash", 0))
        for copy in path, "alone", "bug":
            [(status, reason)] = self.outcomes(copy, "--kernel", 5, status=3)
            self.assertEqual(status, "failed")
            self.assertIn("illegal", reason.lower())

    def test_an_app_that_never_asks(self):
        with self.running("unaware", "--memory", "none"):
            self.await_fault((0, 5, "stray", "fault", 1))

    def test_a_hang(self):
        with self.running("hang"):
            self.await_fault((0, 5, "spin", "hang", 1))
        self.assertRegex(self.command("clinspect", "capture").stdout, r"\AHang +launch 5 \(spin\)")
        [(_, reason)] = self.outcomes("capture", "--kernel", 5, "--timeout", 1, status=3)
        self.assertIn("timed out", reason)
        self.assert_all_match("capture", "--kernel", 4, count=1)

    def test_a_slow_kernel_that_ends_is_no_hang(self):
        with self.running("slow", "--memory", "none") as app:
            self.await_fault((0, 5, "spin", "hang", 1))
            print(file=app.stdin, flush=True)
            self.await_fault(None)


if __name__ == "__main__":
    main()
