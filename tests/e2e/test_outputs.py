"""No command loses a user's file, leaves half an output, or makes a private capture public."""
# labels: sanitize
import os
import resource
import signal
import stat
import time

import harness

RULES = "rules:\n  - kernel: jacobi\n    rtol: 1.0e-3\n"


def tree(path):
    return {file.relative_to(path): file.read_bytes() for file in path.rglob("*") if file.is_file()}


class Outputs(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.umask, os.umask(0o022))
        self.record("run")

    def record(self, name, *options):
        self.capture(harness.example("solver"), "--size", "64", "--steps", "2", name=name,
                     options=options)

    def refused(self, cause, *argv):
        before = tree(self.dir)
        self.assertIn(cause, self.command(*argv, status=2).stderr)
        self.assertEqual(tree(self.dir), before)

    def test_an_input_is_never_replaced_however_it_is_spelt(self):
        (self.dir / "limits").write_text(RULES)
        (self.dir / "soft").symlink_to("limits")
        os.link(self.dir / "limits", self.dir / "hard")
        for spelling in ("limits", "./run/../limits", "soft", "hard"):
            self.refused("also uses", "cldiff", "run", "run", "--rules=limits", "--html", spelling)
        (self.dir / "data.bin").write_bytes(bytes(16))
        self.refused("also uses", "clreplay", "run", "--kernel", "0", "--set-arg", "0=@data.bin",
                     "--junit", "data.bin")
        self.refused("two purposes", "cldiff", "run", "run", "--html", "x", "--suggest-rules=./x")

    def test_no_part_of_any_capture_is_replaced(self):
        self.record("other")
        (self.dir / "link").symlink_to("other/process-0")
        for path in ("run/manifest.yaml", "link/records.bin", "other/process-0/programs/new"):
            self.refused("part of a capture", "clinspect", "export", "run", "--format", "perfetto",
                         "-o", path)
        self.refused("part of a capture", "clinspect", "trim", "run", "-o", "other/process-1")
        self.refused("not empty", "clreplay", "run", "-o", "other")
        self.command("clinspect", "export", "run", "--format", "html", "-o", "run/report.html")

    def test_only_our_own_unchanged_files_are_replaced_unasked(self):
        for argv, pattern in (
                (("cldiff", "run", "run", "--suggest-rules=suggested"), "suggested"),
                (("clreplay", "run", "--kernel", "0", "--dump", "dumped"), "dumped/*"),
                (("clinspect", "export", "run", "--format", "csv", "-o", "tables"), "tables/*"),
                (("clinspect", "export", "run", "--kernel", "0", "--format", "oclgrind", "-o",
                  "one.sim"), "one*.cl")):
            self.command(*argv)
            self.command(*argv)
            with open(next(self.dir.glob(pattern)), "a") as file:
                file.write("# mine\n")
            self.refused("your own work", *argv)

    def test_force_keeps_the_users_files(self):
        (self.dir / "run" / "rules.yaml").write_text(RULES)
        (self.dir / "run" / "results.txt").write_text("mine")
        self.record("run", "--force")
        self.assertEqual(sorted(path.name for path in (self.dir / "run").glob("[!.]*")),
                         ["manifest.yaml", "process-0", "results.txt", "rules.yaml"])

    def test_a_dump_that_does_not_fit_leaves_nothing(self):
        self.command("clreplay", "run")  # The compiler's cache must fit.
        self.capture(harness.example("solver"), "--size", "512", "--steps", "1", name="large")
        self.command("clreplay", "large")
        for on_signal in (signal.SIG_IGN, signal.SIG_DFL):
            def limit():
                signal.signal(signal.SIGXFSZ, on_signal)
                resource.setrlimit(resource.RLIMIT_FSIZE, (1000000, 1000000))
            self.command("clreplay", "large", "--dump", "out", status=(2, 3), preexec_fn=limit)
            self.assertEqual(sorted(os.listdir(self.dir)), ["large", "run"])

    def test_the_next_command_removes_what_a_killed_one_left(self):
        (self.dir / "tmp").mkdir()
        (self.dir / "out").mkdir()
        env = {"TMPDIR": self.dir / "tmp"}
        source = self.command("clinspect", "source", "run", "--kernel", "0").stdout
        (self.dir / "edit.cl").write_text(
            source.replace("next[i] =", "for (volatile int spin = 1; spin;) {}\nnext[i] ="))

        def leftovers():
            return [path for folder in (".", "out")
                    for path in (self.dir / folder).glob(".clcapture-*.tmp")]
        with self.start("clreplay", "run", "--kernel", "0", "--source", "edit.cl", "--dump",
                        "dumped", "-o", "out", env=env) as stuck:
            deadline = time.monotonic() + harness.TIMEOUT
            while len(leftovers()) < 2 and stuck.poll() is None and time.monotonic() < deadline:
                time.sleep(0.01)
            self.command("clreplay", "run", "--kernel", "0", "--dump", "beside", env=env)
            count = len(leftovers())
            os.killpg(stuck.pid, signal.SIGKILL)
            stuck.communicate()
        self.assertEqual(count, 2)
        self.command("clreplay", "run", "--kernel", "0", "--dump", "dumped", "-o", "out", env=env)
        self.assertEqual(leftovers() + os.listdir(self.dir / "tmp"), [])

    def test_a_copy_is_as_readable_as_its_capture(self):
        def modes(name):
            self.command("clinspect", "trim", "run", "-o", name)
            self.command("clinspect", "export", "run", "--format", "html", "-o", f"{name}.html")
            return [stat.S_IMODE((self.dir / path).stat().st_mode)
                    for path in (name, f"{name}/manifest.yaml", f"{name}.html")]
        (self.dir / "private.html").write_text("an older report")
        self.assertEqual(modes("private"), [0o700, 0o600, 0o600])
        self.command("chmod", "-R", "go+rX", "run")
        self.assertEqual(modes("public"), [0o755, 0o644, 0o644])
        (self.dir / "made").mkdir()
        self.record("made")
        self.assertEqual(stat.S_IMODE((self.dir / "made").stat().st_mode), 0o700)


if __name__ == "__main__":
    harness.main()
