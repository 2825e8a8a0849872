"""The manual: its commands run, and its options, links and paths exist.

A guide is one shell session in an empty directory, and prints what it shows. In the other pages,
each section is a session of its own, where the app is the example solver. What a command reads
there, and no earlier command of its section wrote, comes from a stock.
"""
import fnmatch
import functools
import re
import shutil
import subprocess

import harness

GUIDES = sorted((harness.ROOT / "docs/guide").glob("*.md"))
PAGES = [harness.ROOT / "README.md", harness.ROOT / "CONTRIBUTING.md",
         *sorted((harness.ROOT / "docs").glob("*.md")), *GUIDES]
OURS = r"(?<![\w/.-])(clcapture|clreplay|cldiff|clinspect)(?= |$)"

# These do not run here. The options that they give to our commands are still checked.
NOT_RUN = {
    "installs or builds": ["examples/demo.sh*", "cmake -S . *", "cmake --build build*",
                           "cmake --install *"],
    "runs the tests": ["tests/*", "ctest *", "*python3 tests/e2e/*"],
    "is a benchmark": ["*tests/bench/*"],
    "needs a cluster": ["srun *"],
    "needs a person": ["gdb *"],
    "needs a GPU": ["compute-sanitizer *"],
    "needs two versions of a driver": ["* --device new.icd"],
}
ELSEWHERE = {"pytorch.md": "cuda_guide.py", "drivers.md": "test_drivers.py"}
# Code blocks that start like this hold no commands.
NOT_SHELL = ("app ->", "manifest.yaml ", '"CLCB"', "varint ", "u32 ", "|actual")
# What these exit with in the guides. All others must exit with 0.
STATUS = {
    "cldiff golden run": 1,
    "cldiff first second": 1,
    "cldiff run1 run2": 1,
    "clcapture -o decode *": 1,
    "clinspect nans wild": 1,
    "clreplay crash --kernel 0": 3,
    "clcapture -o crash *": 139,
}
# What the manual's imagined app and machine have, what is here instead, and less patience.
REWRITES = [
    (r"gemm\*", "jac*"), ("480,640", "32,32"), ("--index 5325", "--index 53"),
    ("--kernel 900", "--kernel 45"),
    ("--device NVIDIA", "--device intel"), ("--range solve ./app", "--range outer ./marked"),
    (r"solve\*", "out*"), ("--from 2s", "--from 1ms"),
    ("mpirun -n 4", "mpirun -n 2"), (r" --budget \d+", ""),
    ("--(profile|tune)|(?<=42 )--reduce", r"--budget 0.1 \g<0>"),
]


def sections(page):
    """Yields the prose and the code blocks, as (language, text), of each section."""
    prose, blocks = "", []
    pieces = r"^( *)```(\w*)\n((?s:.*?))^\1```$|(?<=\n\n)((?:\n?    .*\n)+)|^.+$"
    for piece in re.finditer(pieces, page.read_text(), re.M):
        if piece[3] or piece[4]:
            blocks.append((piece[2] or "sh", piece[3] or piece[4]))
            continue
        if piece[0].startswith("#"):
            yield prose, blocks
            prose, blocks = "", []
        prose += piece[0] + "\n"
    yield prose, blocks


def commands_in(block):
    """Returns each command, with the lines of its output that the block shows."""
    lines = [line.strip() for line in block.replace("\\\n", "").splitlines()]
    if lines[0].startswith(NOT_SHELL):
        return []
    prompt, commands = "$ " * lines[0].startswith("$ "), []
    for line in lines:
        if line.startswith(prompt):
            commands.append((re.sub(" +# .*", "", line[len(prompt):]), []))
        elif line != "...":
            commands[-1][1].append(line)
    return [command for command in commands if command[0] and not command[0].startswith("#")]


def sessions(page):
    """Yields lists of commands. An example of the reference is a session of its own."""
    whole = []
    for prose, blocks in sections(page):
        commands = [line for kind, text in blocks if kind == "sh" for line in commands_in(text)]
        if page in GUIDES:
            whole += commands
        else:
            yield commands
        if "**Examples**" in prose:
            examples = prose.split("**Examples**")[1]
            yield from ([(line, [])] for line in re.findall("^- `(.*?)`: ", examples, re.M))
    yield whole


def without_figures(text):
    """Times and sizes change from run to run, and the columns with them."""
    text = re.sub(r"\d[\d.,]*(e[+-]\d+)?( ([nmu]?s|B|[KM]iB)\b)?", "N", text)
    return re.sub(" +", " ", text)


def matches(command, patterns):
    return [pattern for pattern in patterns if fnmatch.fnmatchcase(command, pattern)]


def listing(page, language, start=""):
    return next(text for _, blocks in sections(harness.ROOT / "docs" / page)
                for kind, text in blocks if kind == language and text.startswith(start))


class Pages(harness.TestCase):
    def run_session(self, commands, stock):
        place = self.dir / "session"
        shutil.rmtree(place, ignore_errors=True)
        place.mkdir()
        (place / "build").symlink_to(harness.BUILD)
        for folder in ("include", "examples"):
            (place / folder).symlink_to(harness.ROOT / folder)
        for shown, lines in commands:
            if any(matches(shown, patterns) for patterns in NOT_RUN.values()):
                continue
            command = shown
            for pattern, replacement in REWRITES:
                command = re.sub(pattern, replacement, command)
            for name in re.findall(r"(?<!-o)(?<!>)[ =](?:\./)?(\w[\w.]*)(?= |$)", command):
                if stock and (stock / name).exists() and not (place / name).exists():
                    copy = shutil.copytree if (stock / name).is_dir() else shutil.copy
                    copy(stock / name, place / name)
            self.use_runtime("pocl", *["intel"] * ("--device" in command))
            status = [STATUS[pattern] for pattern in matches(shown, STATUS) if not stock] or [0]
            with self.subTest(shown):
                script = f"PATH+=:$SOLVER; set -o pipefail; {command}; exit"
                result = self.command("bash", "-c", script, cwd=place, status=status[0], env={
                    "SOLVER": harness.example("solver").parent,
                    "OMPI_ALLOW_RUN_AS_ROOT": 1, "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
                    "OMPI_MCA_rmaps_base_oversubscribe": 1})
                for line in lines:
                    self.assertIn(without_figures(line),
                                  without_figures(result.stdout + result.stderr))
                if "--tune" in command and "--json" not in command:
                    self.assertRegex(result.stdout, "(?s)Tried [1-9].*To run it again:")
                    self.assertNotRegex(result.stdout, "wrong|failed|illegal")

    def run_page(self, page):
        for commands in sessions(page):
            self.run_session(commands, None if page in GUIDES else self.stock)


class Commands(Pages):
    """Has a test for each page."""

    @classmethod
    def setUpClass(cls):
        work = cls.shared_workspace()
        stock = cls.stock = work.dir
        solver = f"{harness.example('solver')} --size 32 --steps 50"
        for name, command in {"app": solver, "marked": harness.app("profile/markers")}.items():
            (stock / name).write_text(f"#!/bin/sh\nexec {command}\n")
            (stock / name).chmod(0o755)
        work.capture("./app", name="run1")
        work.capture("./app", name="small", options=["--memory", "uploads"])
        for name in ("run", "golden", "good1", "good2", "light", "one", "capture"):
            (stock / name).symlink_to("run1")
        for name in ("k.cl", "edited.cl"):
            shutil.copy(harness.ROOT / "examples/solver/jacobi.cl", stock / name)
        (stock / "seen.cl").write_text(re.sub(r"(void jacobi\([^)]*)", r"\1, global float *seen",
                                              (stock / "k.cl").read_text()))
        work.command("clinspect", "dump", "run1", "--kernel", 42, "--arg", "next", "--post", "-o",
                     "mine.npy")
        (stock / "rules.yaml").write_text(listing("comparing.md", "yaml"))
        (stock / "space.yaml").write_text(listing("workbench.md", "yaml"))
        (stock / "sizes.c").write_text(listing("library.md", "c", "#include"))


for each in filter(lambda page: any(sessions(page)) and page.name not in ELSEWHERE, PAGES):
    setattr(Commands, f"test_{each.stem}", lambda self, page=each: self.run_page(page))


@functools.cache
def options_of(*command):
    usage = subprocess.check_output([harness.BIN / command[0], *command[1:], "--help"], text=True)
    return set(re.findall(r"(?:^ +|, )(--?\w[\w-]*)", usage, re.M))


class Text(harness.TestCase):
    def test_the_commands_are_found(self):
        shown = [line for page in PAGES for session in sessions(page) for line, _ in session]
        self.assertGreater(len(shown), 100)
        for pattern in STATUS:
            self.assertTrue(fnmatch.filter(shown, pattern), pattern)

    def test_every_command_gives_options_that_exist(self):
        for page in PAGES:
            for prose, blocks in sections(page):
                lines = re.findall("`([^`]+)`", prose)
                lines += [line for _, text in blocks for line in text.splitlines()]
                for line in lines:
                    with self.subTest(page=page.name, line=line):
                        self.check_options(line)

    def check_options(self, line):
        found = re.search(OURS + r"((?: +[^ |&#]+)*)", line)
        if not found:
            return
        command = [found[1]]
        words = re.sub("'.*?'", "TEXT", found[2]).split()
        if command == ["clinspect"] and words and re.fullmatch("[a-z]+", words[0]):
            command.append(words[0])
        for word in words:
            if command == ["clcapture"] and word in ("./app", "solver", "mpirun", "python3", "--"):
                break
            if re.fullmatch(r"--?[a-zA-Z][\w-]*", word):
                self.assertIn(word, options_of(*command))

    def test_options_in_the_prose_exist(self):
        reference = (harness.ROOT / "docs/commands.md").read_text()
        known = set(re.findall(r"^- `(?:-\w, )?(--[\w-]+)", reference, re.M))
        for page in PAGES:
            named = set(re.findall(r"`(--\w[\w-]*)", page.read_text()))
            self.assertEqual(named - known - {"--help", "--version"}, set(), page.name)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(page=page.name, link=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall("^#+ (.*)", target.read_text().lower(), re.M)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", heading).replace(" ", "-")
                                               for heading in headings])

    def test_paths_exist(self):
        folders = "analysis|base|capture|cmake|docs|examples|format|replay|tests|tools"
        for page in PAGES:
            paths = re.findall(rf"(?<![\w/.-])(?:{folders})/[\w/.-]*(?<!\.)", page.read_text())
            for path in paths:
                with self.subTest(page=page.name, path=path):
                    self.assertTrue((harness.ROOT / path).exists() or re.search("NAME|AREA", path))

    def test_the_readme_leads_to_every_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"]({page.relative_to(harness.ROOT)})", PAGES[0].read_text())


if __name__ == "__main__":
    harness.main()
