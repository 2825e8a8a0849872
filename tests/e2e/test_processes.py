"""Apps of several processes, with the launcher and with variables alone."""
import ctypes
import os
import signal
import subprocess

import yaml

import harness

STEPS = harness.app("processes/steps")
MPIRUN = ("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", 4)
WORKERS = """
import ctypes, multiprocessing, os
def work():
    count = ctypes.c_uint()
    assert ctypes.CDLL("libOpenCL.so.1").clGetPlatformIDs(0, None, ctypes.byref(count)) == 0
    os.write(1, b"pid %d\\n" % os.getpid())
if __name__ == "__main__":
    for method in ("fork", "spawn"):
        worker = multiprocessing.get_context(method).Process(target=work)
        worker.start()
        worker.join()
"""


def pids(output):
    return [int(line.split()[1]) for line in output.splitlines() if line.startswith("pid ")]


class ProcessTest(harness.TestCase):
    def processes(self, name="capture"):
        return self.json("clinspect", name)["processes"]

    def manifest(self, name="capture"):
        return yaml.safe_load((self.dir / name / "manifest.yaml").read_text())

    def ranks(self, name):
        return sorted(process["rank"] for process in self.manifest(name)["processes"])

    def variables(self, **settings):
        return {"OPENCL_LAYERS": harness.LIB / "libclcapture.so", "CLCAPTURE_OUTPUT": "capture",
                **{f"CLCAPTURE_{name.upper()}": value for name, value in settings.items()}}


class Families(ProcessTest):
    def test_shell_wrapper(self):
        script = '"$0" pid launch=1; "$0"; cd /; "$0" pid launch=2 | cat'
        result = self.capture("sh", "-c", script, STEPS)
        self.assertEqual([(process["pid"], process["launches"]) for process in self.processes()],
                         list(zip(pids(result.stdout), (1, 2))))
        self.assert_all_match(result.path, count=3)

    def test_fork_spawn_and_exec(self):
        result = self.capture(STEPS, "pid", "launch=1", "fork=0", "fork=2", "pid", "platforms",
                              "spawn=2", "pid", "platforms", "launch=1", "exec", "pid", "launch=3")
        self.assertEqual([(process["pid"], process["launches"]) for process in self.processes()],
                         list(zip(pids(result.stdout), (2, 0, 0, 3))))
        self.assertEqual(self.processes()[1]["calls"], 1)
        self.assert_all_match(result.path, count=5)

    def test_python_multiprocessing(self):
        (self.dir / "workers.py").write_text(WORKERS)
        for prefix, env in ((["clcapture"], {}), ([], self.variables())):
            result = self.command(*prefix, harness.PYTHON, "workers.py", env=env)
            self.assertEqual(len(pids(result.stdout)), 2)
            self.assertEqual([process["pid"] for process in self.processes()], pids(result.stdout))

    def test_daemon_that_starts_work_after_its_capture_was_renamed(self):
        with self.start("clcapture", STEPS, "daemon", "read", "launch=2",
                        stdin=subprocess.PIPE) as launcher:
            self.assertEqual(launcher.wait(), 0)
            self.capture(STEPS, "platforms")
            self.assertIn("finished 2", launcher.communicate("\n")[0])
        self.assertEqual([process["launches"] for process in self.processes()], [0])
        self.assertEqual(self.manifest("capture.1")["totals"]["launches"], 2)
        self.assert_all_match("capture.1", count=2)

    def test_daemon_that_works_while_the_launcher_ends(self):
        script = '{ "$0" launch=1 read launch=1 <&3 & } | head -n 1'
        with self.start("clcapture", "sh", "-c", "exec 3<&0; trap '' PIPE; " + script, STEPS,
                        stdin=subprocess.PIPE) as launcher:
            self.assertEqual(launcher.wait(), 0)
            self.assertIn("capture.1", self.capture("true", options=["--force"]).stderr)
            self.assertIn("still running", launcher.communicate("\n")[1])
        self.assertEqual(self.manifest()["totals"]["launches"], 2)
        self.assertIs(self.manifest()["complete"], True)

    def test_a_capture_for_each_process(self):
        result = self.capture(STEPS, *["fork=2", "pid", "platforms"] * 2, name="of-%p")
        self.assertEqual(sorted(os.listdir(self.dir)),
                         sorted(f"of-{pid}" for pid in pids(result.stdout)))
        self.assertNotIn("nothing was recorded", result.stderr)


class Mpi(ProcessTest):
    def test_launcher_on_either_side(self):
        self.command(*MPIRUN, "clcapture", "-o", "job", STEPS, "launch=1")
        self.command("clcapture", "-o", "job", *MPIRUN, STEPS, "launch=1")
        for name in ("job", "job.1"):
            self.assertEqual(self.ranks(name), list("0123"))
            self.assertIs(self.manifest(name)["complete"], True)
            self.assert_all_match(name, count=4)

    def test_a_capture_for_each_rank(self):
        self.command("clcapture", "-o", "rank-%r", *MPIRUN, STEPS, "platforms")
        self.assertEqual({name: self.ranks(name) for name in os.listdir(self.dir)},
                         {f"rank-{rank}": [rank] for rank in "0123"})

    def test_variables_alone_and_two_runs_in_one_job(self):
        exports = " ".join(f"{name}='{value}'" for name, value in self.variables().items())
        self.command(*MPIRUN, "sh", "-c", f'export {exports}; "$0" platforms; "$0" platforms pid',
                     STEPS)
        runs = [[process["command"][-1] for process in self.manifest(name)["processes"]]
                for name in os.listdir(self.dir)]
        self.assertEqual(sorted(runs), [["pid"] * 4, ["platforms"] * 4])

    def test_process_fraction(self):
        self.command(*MPIRUN, "clcapture", "--process-fraction", "0.5", STEPS, "platforms")
        self.assertEqual(len(self.ranks("capture")), 2)
        result = self.capture(STEPS, "platforms", options=["--process-fraction", "0"])
        self.assertIn("--process-fraction", result.stderr)
        self.assertEqual(self.manifest()["processes"], [])


class Controls(ProcessTest):
    def saved(self):
        return [launch["replayable"] for launch in self.launches("capture")]

    def test_variables_alone(self):
        self.command(STEPS, "launch=3", env=self.variables(kernel=1))
        self.assertEqual(self.saved(), [False, True, False])
        self.assertIs(self.manifest()["complete"], True)
        self.command(STEPS, "platforms", env=self.variables())
        self.command(STEPS, "platforms", env=self.variables(force=1))
        self.assertEqual(sorted(os.listdir(self.dir)), ["capture", "capture.1"])

    def test_timeout_as_a_variable(self):
        self.command(STEPS, "block", env=self.variables(timeout=0.3), status=-signal.SIGTERM)

    def test_signal_resumes_and_pauses(self):
        toggle = f"raise={signal.SIGUSR1:d}"
        self.capture(STEPS, toggle, "launch=1", toggle, "launch=2", toggle, "launch=1",
                     options=["--paused", "--toggle-signal", "USR1"])
        self.assertEqual(self.saved(), [False, True, True, False])

    def test_wait_debugger(self):
        with self.start("clcapture", "--wait-debugger", STEPS, "pid", "platforms") as launcher:
            [pid] = pids(launcher.stdout.readline())
            self.assertIn(str(pid), launcher.stderr.readline())
            self.assertRaises(subprocess.TimeoutExpired, launcher.wait, 0.3)
            ptrace_seize = 0x4206
            self.assertEqual(ctypes.CDLL(None).ptrace(ptrace_seize, pid, None, None), 0)
            self.assertEqual(os.waitpid(pid, 0)[1], 0)
            self.assertEqual(launcher.wait(), 0)
        self.assertEqual(self.processes()[0]["calls"], 1)


if __name__ == "__main__":
    harness.main()
