"""Options, --help, man pages, completions and progress.

With CLC_UPDATE=1 it rewrites docs/commands.md from the option tables instead of comparing it.
"""
import os
import pty
import re
import select
import signal

import harness
import synthetic

COMMANDS = ["clcapture", "clreplay", "cldiff", "clinspect"]
SHARE = harness.BUILD / "share"
REFERENCE = harness.ROOT / "docs" / "commands.md"


def without_repeats(page):
    """Describes an option once. Later commands that take it only name it."""
    seen = set()

    def shorten(options):
        names, lists = [], ""
        for heading, rows in re.findall(r"(\n\*\*.*\n\n)((?:- `-.*\n)+)", options[0]):
            rows = rows.splitlines(keepends=True)
            names += [re.search(r"--[\w-]+", row)[0] for row in rows if row in seen]
            new = "".join(row for row in rows if row not in seen)
            lists += heading + new if new else ""
            seen.update(rows)
        return lists + (f"\nAs above: `{'`, `'.join(names)}`.\n" if names else "")

    return re.sub(r"(?:\n\*\*.*\n\n(?:- `-.*\n)+)+", shorten, page)


class Options(harness.TestCase):
    def error(self, *argv):
        result = self.command("clinspect", *argv, status=2)
        self.assertEqual(result.stdout, "")
        return result.stderr

    def test_options_may_stand_anywhere(self):
        synthetic.write(self, 3, name="-run")
        rows = [self.command("clinspect", *argv.split()).stdout for argv in (
            "launches ./-run --kernel 1 --json", "--kernel 1 launches --json ./-run",
            "launches --json --kernel=1 -- -run")]
        self.assertIn('"id":1,', rows[0])
        self.assertEqual(rows, rows[:1] * 3)

    def test_mistakes_get_advice(self):
        for argv, advice in {
            "launches run --kernal 1": "Did you mean --kernel?",
            "lanches run": "Did you mean 'launches'?",
            ". stats": "clinspect stats .",
            "export run --format htm": "Did you mean 'html'?",
            "export run -o x": "perfetto",
            "stats run --top": "--top: it needs a value",
            "stats run --top=-1": "whole number",
            "stats run --from soon": "20ms",
            "stats run --json=yes": "takes no value",
            "launches run --shard 0/2": "such as 1/4",
            "launches": "expected CAPTURE",
        }.items():
            with self.subTest(argv):
                self.assertIn(advice, self.error(*argv.split()))

    def test_capture_says_when_its_selection_was_mistyped(self):
        result = self.capture(harness.app("basic"), 1, options=["--kernel", "scale_ad"])
        self.assertRegex(result.stderr, "no memory was saved: .* Did you mean 'scale_add'")
        result = self.capture(harness.app("basic"), 1, options=["--kernel", "scale_add"])
        self.assertNotIn("warning", result.stderr)

    def test_a_full_stdout_is_trouble(self):
        with open("/dev/full", "w") as full:
            result = self.command("clinspect", synthetic.write(self, 3), stdout=full, status=2)
        self.assertIn("No space left", result.stderr)


class Manual(harness.TestCase):
    def test_man_pages_and_completions_have_every_option_of_help(self):
        for command in COMMANDS:
            usage = self.command(command, "--help").stdout
            self.assertIn("Examples:", usage)
            options = re.findall(r"^  (?:-\w, |    )(--[\w-]+)", usage, re.M)
            self.assertIn("--version", options)
            page = self.command("groff", "-man", "-ww", "-Tascii", "-P-cbou",
                                SHARE / "man" / "man1" / f"{command}.1")
            self.assertEqual(page.stderr, "")
            completions = self.bash(command, "--")
            for option in options:
                self.assertIn(option, page.stdout)
                self.assertIn(option, completions)

    def bash(self, command, *words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); "_$1"; ' \
            'echo "${COMPREPLY[@]}"'
        return self.command("bash", "-c", script, SHARE / "bash-completion/completions" / command,
                            command, *words).stdout.split()

    def test_bash_completes_commands_options_and_choices(self):
        self.assertEqual(self.bash("clinspect", "s"), ["show", "source", "stats"])
        self.assertEqual(self.bash("clinspect", "stats", "run", "--t"),
                         ["--top", "--thread", "--to"])
        self.assertEqual(self.bash("clinspect", "export", "--format", "=", "p"), ["perfetto"])

    def test_zsh_completes_commands_options_and_choices(self):
        lines = {"clinspect laun": "clinspect launches",
                 "clinspect export --format perf": "clinspect export --format perfetto",
                 "clreplay --prof": "clreplay --profile",
                 "cldiff --juni": "cldiff --junit=",
                 "clcapture --call-p": "clcapture --call-paths"}
        (self.dir / ".zshrc").write_text(
            f"fpath=({SHARE}/zsh/site-functions $fpath); autoload compinit; compinit -u -D\n"
            "note() { print -r -- $BUFFER >> lines; BUFFER= }; zle -N note; bindkey '^T' note\n"
            "PS1=ready\n")
        terminal, inner = pty.openpty()
        with self.start("zsh", "-d", "-i", stdin=inner, stdout=inner, stderr=inner,
                        env={"ZDOTDIR": self.dir, "TERM": "xterm"}) as shell:
            os.close(inner)
            read_terminal(terminal, until=b"ready")
            os.write(terminal, "".join(f"{line}\t\x14" for line in lines).encode() + b"exit\n")
            read_terminal(terminal)
            shell.wait()
        os.close(terminal)
        self.assertEqual([line.strip() for line in (self.dir / "lines").read_text().splitlines()],
                         list(lines.values()))

    def test_the_reference_is_that_of_the_option_tables(self):
        introduction = REFERENCE.read_text().split("\n## ")[0]
        expected = introduction + without_repeats("".join(
            self.command(command, "--describe=markdown").stdout for command in COMMANDS))
        if os.environ.get("CLC_UPDATE"):
            REFERENCE.write_text(expected)
        self.assertEqual(REFERENCE.read_text(), expected,
                         "run: CLC_UPDATE=1 python3 tests/e2e/test_shell.py")


def read_terminal(terminal, until=None):
    shown = b""
    while not (until and until in shown):
        if not select.select([terminal], [], [], harness.TIMEOUT)[0]:
            raise AssertionError(f"the terminal stays at {shown!r}")
        try:
            shown += os.read(terminal, 4096)
        except OSError:
            break
    return shown.decode(errors="replace")


class Terminal(harness.TestCase):
    def shown(self, *argv, **env):
        terminal, inner = pty.openpty()
        self.addCleanup(os.close, terminal)
        with self.start("clinspect", *argv, stdout=inner, stderr=inner,
                        env={"TERM": "xterm", **env}):
            os.close(inner)
            return read_terminal(terminal)

    def test_colour_only_on_a_terminal_that_wants_it(self):
        path = synthetic.write(self, 1)
        self.assertIn("\033[32mok", self.shown("verify", path, NO_COLOR=None))
        self.assertNotIn("\033[32m", self.shown("verify", path, NO_COLOR="1"))
        self.assertNotIn("\033", self.command("clinspect", "verify", path).stdout)

    def test_slow_work_shows_its_rate_and_the_time_left(self):
        path = synthetic.write(self, 5000)
        terminal, inner = pty.openpty()
        self.addCleanup(os.close, terminal)
        with self.start("clinspect", "export", path, "--format", "perfetto", "-o", "-",
                        stderr=inner, env={"TERM": "xterm"}) as export:
            os.close(inner)
            # A reader that takes its time makes the export slow.
            while not select.select([terminal], [], [], 0.1)[0] and export.stdout.read(16384):
                continue
            shown = read_terminal(terminal, until=b"left")
            export.send_signal(signal.SIGINT)
        self.assertRegex(shown, r"Reading: [\d,]+ of 5,000 calls, [\d,.]+/s, .* left")


if __name__ == "__main__":
    harness.main()
