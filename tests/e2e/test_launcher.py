"""clcapture as a wrapper: exit status, signals, the terminal, options and the output directory."""
import os
import pty
import select
import shutil
import signal
import stat
import subprocess

import yaml

import harness

STEPS = harness.app("processes/steps")
# Prints the name of each signal as it arrives; SIGUSR2 ends it.
LISTENER = """
import signal
wanted = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGRTMIN, signal.SIGUSR2}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print("ready", flush=True)
while (got := signal.sigwait(wanted)) != signal.SIGUSR2:
    print(got.name, flush=True)
"""


def manifest(path):
    return yaml.safe_load((path / "manifest.yaml").read_text())


class PassThrough(harness.TestCase):
    def test_status_input_and_output(self):
        result = self.capture("sh", "-c", "cat; exit 7", input="in\n", status=7)
        self.assertEqual(result.stdout, "in\n")
        self.assertIn("never called OpenCL", result.stderr)
        self.assertEqual(manifest(result.path)["ending"], "exited with 7")

    def test_ends_by_the_apps_signal(self):
        for number in (signal.SIGSEGV, signal.SIGKILL, signal.SIGTERM):
            path = self.capture(STEPS, f"raise={number:d}", status=-number).path
            self.assertEqual(manifest(path)["ending"], f"killed by {number.name}")

    def test_options_end_at_the_app(self):
        result = self.command("clcapture", "-q", "printf", "%s ", "--help", "-o", "--")
        self.assertEqual(result.stdout, "--help -o -- ")

    def test_app_inherits_signal_state_and_no_descriptor(self):
        def prepare():
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR1})
        for app in (["grep", "^Sig[BI]", "/proc/self/status"], ["ls", "/proc/self/fd"]):
            self.assertEqual(self.capture(*app, preexec_fn=prepare).stdout,
                             self.command(*app, preexec_fn=prepare).stdout)

    def test_each_signal_arrives_once(self):
        with self.start("clcapture", harness.PYTHON, "-Sc", LISTENER) as launcher:
            self.assertEqual(launcher.stdout.readline(), "ready\n")
            # Real-time signals queue, so a second copy could not merge with the first.
            for send in (os.kill, os.killpg):
                for number in (signal.SIGRTMIN, signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                    send(launcher.pid, number)
                    self.assertEqual(launcher.stdout.readline(), number.name + "\n")
            launcher.send_signal(signal.SIGUSR2)
            self.assertEqual(launcher.stdout.read(), "")
            self.assertEqual(launcher.wait(), 0)

    def test_terminal_and_its_interrupt_key(self):
        pid, terminal = pty.fork()
        if pid == 0:
            os.chdir(self.dir)
            script = "test -t 0 && test -t 1 && read word && echo got-$word && exec sleep 200"
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            os.execve(harness.BIN / "clcapture", ["clcapture", "sh", "-c", script], self.env)
        self.addCleanup(os.close, terminal)
        os.write(terminal, b"it\n")
        seen = b""
        while b"got-it" not in seen:
            self.assertTrue(select.select([terminal], [], [], harness.TIMEOUT)[0])
            seen += os.read(terminal, 1024)
        os.write(terminal, b"\x03")
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), -signal.SIGINT)

    def test_killing_the_launcher_kills_the_app(self):
        with self.start("clcapture", "sh", "-c", "echo ready; exec sleep 500") as launcher:
            launcher.stdout.readline()
            launcher.kill()
            self.assertEqual(launcher.communicate(timeout=harness.TIMEOUT)[0], "")

    def test_timeout_ends_the_children_too(self):
        result = self.capture("sh", "-c", "sleep 500; echo late", options=["--timeout", "0.3"],
                              status=-signal.SIGTERM)
        self.assertEqual(result.stdout, "")
        self.assertIn("timeout", result.stderr)

    def test_timeout_ends_an_app_that_ignores_the_request(self):
        self.capture("sleep", "500", options=["--timeout", "0.1"], status=-signal.SIGKILL,
                     preexec_fn=lambda: signal.signal(signal.SIGTERM, signal.SIG_IGN))

    def test_users_search_paths_are_kept(self):
        mine = {"OPENCL_LAYERS": "/my/layer.so", "LD_PRELOAD": "libm.so.6",
                "LD_LIBRARY_PATH": "/my/lib"}
        values = self.capture("printenv", *mine, env=mine).stdout.split()
        self.assertEqual(values[0], f"/my/layer.so:{harness.LIB}/libclcapture.so")
        self.assertEqual(values[1].split(":")[0], "libm.so.6")
        self.assertIn("/my/lib", values[2].split(":"))


class OwnFailures(harness.TestCase):
    def test_bad_options_name_what_would_fit(self):
        for option, value, hint in [("--memory", "all", "full, uploads, digests or none"),
                                    ("--max-size", "big", "500M"), ("--kernel", "9-3", "10-20"),
                                    ("--api", "vulkan", "opencl"), ("--sample", "0", "10000"),
                                    ("--process-fraction", "2", "0 to 1"),
                                    ("--toggle-signal", "KILL", "USR1"),
                                    ("--tracer", "./absent.so", "No such file"),
                                    ("--memroy", "none", "--memory")]:
            self.assertIn(hint, self.command("clcapture", option, value, "true", status=125).stderr)
        result = self.command("clcapture", "true", env={"CLCAPTURE_MEMORY": "all"}, status=125)
        self.assertIn("CLCAPTURE_MEMORY", result.stderr)
        self.command("clcapture", status=125)
        self.assertEqual(os.listdir(self.dir), [])

    def test_an_app_that_cannot_run_costs_no_capture(self):
        path = self.capture("echo", "first").path
        (self.dir / "text").write_text("x")
        self.capture("no-such-app", options=["--force"], status=127)
        self.capture("./text", options=["--force"], status=126)
        self.assertEqual(manifest(path)["command"], ["echo", "first"])

    def test_a_directory_that_cannot_be_made(self):
        (self.dir / "file").write_text("x")
        result = self.capture("echo", "ran", name="file/below", status=125)
        self.assertEqual(result.stdout, "")
        self.assertIn("file/below", result.stderr)

    def test_says_why_opencl_went_unseen(self):
        result = self.capture("env", "-i", f"OCL_ICD_VENDORS={self.env['OCL_ICD_VENDORS']}", STEPS,
                              "platforms")
        self.assertIn("steps uses OpenCL", result.stderr)
        self.assertIn("env -i", result.stderr)


class Directory(harness.TestCase):
    def commands(self):
        return {path.name: manifest(path)["command"][-1] for path in self.dir.iterdir()}

    def test_earlier_captures_are_renamed_or_replaced(self):
        for word in "abc":
            self.command("clcapture", "echo", word)
        self.command("clcapture", "--force", "-o", "capture/", "echo", "d")
        self.assertEqual(self.commands(), {"capture.1": "a", "capture.2": "b", "capture": "d"})
        self.assertEqual(stat.S_IMODE((self.dir / "capture").stat().st_mode), 0o700)

    def test_other_directories_are_left_alone(self):
        (self.dir / "mine").mkdir()
        (self.dir / "mine" / "manifest.yaml").write_text("kind: Deployment\n")
        for options in ([], ["--force"]):
            result = self.capture("true", name="mine", options=options, status=125)
            self.assertIn("not a capture", result.stderr)
        self.assertEqual(os.listdir(self.dir / "mine"), ["manifest.yaml"])

    def test_force_follows_no_link_out_of_the_capture(self):
        path = self.capture("true").path
        (self.dir / "outside").mkdir()
        (self.dir / "outside" / "precious").write_text("x")
        (path / "link").symlink_to(self.dir / "outside")
        self.capture("true", options=["--force"])
        self.assertTrue((path / "link").is_symlink())
        self.assertTrue((self.dir / "outside" / "precious").exists())

    def test_force_keeps_the_capture_if_the_app_cannot_start(self):
        (self.dir / "lost.c").write_text("int main(void) { return 0; }")
        self.command("cc", "-shared", "lost.c", "-o", "liblost.so")
        self.command("cc", "lost.c", "-o", "linked", "-Wl,--no-as-needed", "./liblost.so")
        (self.dir / "liblost.so").unlink()
        for name, line in (("script", "#!/no/such/shell"), ("saved-on-windows", "#!/bin/sh\r"),
                           ("through-env", "#!/usr/bin/env no-such-python")):
            (self.dir / name).write_text(line + "\n")
            (self.dir / name).chmod(0o755)
        for name in ("linked", "script", "saved-on-windows", "through-env"):
            with self.subTest(name):
                self.capture(harness.app("basic"), 2, name=f"of-{name}")
                self.capture(f"./{name}", name=f"of-{name}", options=["--force"], status=127)
                self.assertEqual(len(self.launches(f"of-{name}.1")), 2)

    def test_placeholders(self):
        (self.dir / "50%p").mkdir()
        result = self.command("clcapture", "-o", "deep/%h-%r-%p-%%", STEPS, "pid", "chdir",
                              "platforms", cwd=self.dir / "50%p", env={"PMI_RANK": 5})
        [path] = (self.dir / "50%p" / "deep").iterdir()
        self.assertEqual(path.name, f"{os.uname().nodename}-5-{result.stdout.split()[1]}-%")
        self.assertEqual(manifest(path)["totals"]["processes"], 1)

    def test_a_running_capture_is_never_disturbed(self):
        with self.start("clcapture", STEPS, "platforms", "pid", "read", "fork=1", "platforms",
                        stdin=subprocess.PIPE) as first:
            first.stdout.readline()
            second = self.command("clcapture", "--force", STEPS, "platforms", "chdir")
            self.assertIn("capture.1", second.stderr)
            first.communicate("\n")
        self.assertEqual(self.commands(), {"capture": "platforms", "capture.1": "chdir"})
        self.assertEqual([manifest(self.dir / name)["totals"]["processes"]
                          for name in ("capture", "capture.1")], [2, 1])

    def test_captures_that_start_together_stay_apart(self):
        self.use_runtime()
        words = [f"elements={number}" for number in range(8)]
        for launcher in [self.start("clcapture", STEPS, "platforms", word) for word in words]:
            launcher.communicate(timeout=harness.TIMEOUT)
        self.assertEqual(sorted(self.commands().values()), words)
        for path in self.dir.iterdir():
            self.assertEqual([process["command"] for process in manifest(path)["processes"]],
                             [manifest(path)["command"]])


class Manifest(harness.TestCase):
    def test_keeps_runtime_variables_and_no_secret(self):
        variables = {"POCL_MAX_PTHREAD_COUNT": 1, "GITHUB_TOKEN": "s3cret", "POCL_TOKEN": "s3cret"}
        path = self.capture(STEPS, "launch=2", env=variables).path
        [process] = manifest(path)["processes"]
        self.assertIn("POCL_MAX_PTHREAD_COUNT=1", process["environment"])
        self.assertFalse([entry for entry in process["environment"] if "s3cret" in entry])
        self.assertEqual((process["launches"], process["kernels"]), (2, ["scale_add"]))
        self.assertIn("scale_add", (path / process["programs"][0]["source"]).read_text())
        self.assertEqual(process["devices"][0]["platform"], "Portable Computing Language")
        self.assertIs(manifest(path)["complete"], True)

    def test_arguments_stay_text(self):
        words = ["yes", "1.0", "", "a: b\n- c", "*x", "\x1b[1m", "h\u00e9\u2028", "null"]
        path = self.capture("true", *words, b"\xff").path
        self.assertEqual(manifest(path)["command"], ["true", *words, "\\xff"])

    def test_survives_zip_and_says_when_a_process_is_gone(self):
        path = self.capture(STEPS, "launch=2").path
        copy = self.dir / "copy"
        shutil.unpack_archive(shutil.make_archive(copy, "zip", path), copy)
        self.assert_all_match(copy, count=2)
        for file in (copy / "manifest.yaml", *copy.rglob("*.cl")):
            file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
        self.assert_all_match(copy, count=2)
        shutil.rmtree(copy / "process-0")
        self.assertIn("process-0", self.command("clinspect", "launches", copy, status=2).stderr)

    def test_launches_replay_although_it_is_damaged(self):
        path = self.capture(STEPS, "launch=2").path
        os.truncate(path / "manifest.yaml", 150)
        self.assertEqual([launch["status"] for launch in self.replay(path, status=2)],
                         ["match"] * 2)
        for command in ([], ["verify"], ["calls"]):
            result = self.command("clinspect", *command, path, status=2)
            self.assertIn("manifest.yaml", result.stderr)

    def test_a_newer_format_is_named(self):
        file = self.capture("true").path / "manifest.yaml"
        file.write_text(file.read_text().replace("format_version: 1", "format_version: 9"))
        self.assertIn("newer", self.command("clinspect", "capture", status=2).stderr)


if __name__ == "__main__":
    harness.main()
