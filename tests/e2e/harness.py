"""What the end-to-end tests share: a scratch directory, the four commands, and the runtimes.

Run one file with `tests/e2e/test_NAME.py [-k PATTERN]`, or through CTest. CLC_BUILD_DIR names the
build to test (default: build/), and CLC_KEEP=1 keeps the scratch directories.

A line `# labels: sanitize thread` in a test file adds the file to the pass under ASan and UBSan
(`sanitize`) and to the pass under ThreadSanitizer (`thread`). There the programs of tests/apps are
built with the sanitizer too; other programs are not, and cannot load such a capture library.
"""
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLC_BUILD_DIR", ROOT / "build")).resolve()
BIN = BUILD / "bin"
LIB = BUILD / "lib" / "clcapture"
SANITIZE = os.environ.get("CLC_SANITIZE", "")  # as given to CMake; empty in an ordinary build
PYTHON = sys.executable
INTEL = ROOT / ".deps" / "intel"
DRIVERS = {
    "pocl": "libpocl.so.2",
    "intel": str(INTEL / "lib" / "intel-ocl-cpu" / "libintelocl.so"),
    "pocl6": str(ROOT / ".deps" / "pocl6" / "lib" / "libpocl.so.2"),
    "pocl7": str(ROOT / ".deps" / "pocl7" / "lib" / "libpocl.so.2"),
}
SANITIZER_STATUS = 99
TIMEOUT = 240


def app(name):
    """The program built from tests/apps/NAME.c, such as app("arguments/scalars")."""
    return BUILD / "tests" / "apps" / name


def example(name):
    """The program built from examples/NAME/."""
    return BUILD / "examples" / name / name


def base_environment():
    """The caller's environment, less whatever would change a capture or a runtime."""
    ours = ("CLCAPTURE_", "OPENCL_", "OCL_ICD_", "PYOPENCL_")
    env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    env.setdefault("POCL_CACHE_DIR", str(BUILD / "pocl-cache"))
    env["PATH"] = f"{BIN}{os.pathsep}{env.get('PATH', os.defpath)}"
    env["PYTHONDONTWRITEBYTECODE"] = "1"
    suppressions = ROOT / "tests" / "sanitizers"
    status = f"exitcode={SANITIZER_STATUS}"
    # GCC 12's leak checker guesses the size of a library's thread-local block, and may crash.
    env["ASAN_OPTIONS"] = f"{status}:verify_asan_link_order=0:allocator_may_return_null=1" \
        ":handle_segv=0:handle_sigbus=0:use_sigaltstack=0:intercept_tls_get_addr=0"
    env["LSAN_OPTIONS"] = f"suppressions={suppressions / 'leak.supp'}:print_suppressions=0"
    env["UBSAN_OPTIONS"] = f"{status}:print_stacktrace=1"
    env["TSAN_OPTIONS"] = f"{status}:suppressions={suppressions / 'thread.supp'}" \
        ":allocator_may_return_null=1:handle_segv=0:die_after_fork=0:atexit_sleep_ms=0"
    return env


class Workspace:
    """A scratch directory, and the environment of the commands that run in it."""

    def __init__(self, add_cleanup, runtimes):
        self._root = Path(tempfile.mkdtemp(prefix="clc-test-")).resolve()
        if os.environ.get("CLC_KEEP"):
            print(f"keeping {self._root}", file=sys.stderr)
        else:
            add_cleanup(shutil.rmtree, self._root, ignore_errors=True)
        self.dir = self._root / "work"
        self.dir.mkdir()
        self.env = base_environment()
        self.env["XDG_CACHE_HOME"] = str(self._root / "cache")
        self.use_runtime(*runtimes)

    def use_runtime(self, *names):
        """Later commands see just these platforms, of DRIVERS. No name: none at all."""
        vendors = self._root / "-".join(("vendors",) + names)
        vendors.mkdir(exist_ok=True)
        for name in names:
            driver = DRIVERS[name]
            if os.path.isabs(driver) and not os.path.exists(driver):
                raise AssertionError(f"{driver} is missing: tests/run.sh installs it")
            (vendors / f"{name}.icd").write_text(driver + "\n")
        self.env["OCL_ICD_VENDORS"] = str(vendors)
        if "intel" in names and not (vendors / "libstdc++.so.6").exists():
            # It needs a newer C++ library than the one that a program may have loaded first.
            for library in ("libstdc++.so.6", "libgcc_s.so.1"):
                (vendors / library).symlink_to(INTEL / "lib" / library)
            search = [str(vendors), self.env.get("LD_LIBRARY_PATH")]
            self.env["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, search))

    def start(self, *argv, env=None, cwd=None, **options):
        """Popen in a process group of its own. `env` adds variables; a value of None unsets one."""
        merged = {**self.env, **(env or {})}
        options.setdefault("stdin", subprocess.DEVNULL)
        options.setdefault("stdout", subprocess.PIPE)
        options.setdefault("stderr", subprocess.PIPE)
        if options.setdefault("text", True):
            options.setdefault("errors", "backslashreplace")
        return subprocess.Popen(
            [os.fspath(arg) if isinstance(arg, (bytes, os.PathLike)) else str(arg) for arg in argv],
            env={name: str(value) for name, value in merged.items() if value is not None},
            cwd=cwd or self.dir, start_new_session=True, **options)

    def command(self, *argv, status=0, input=None, timeout=TIMEOUT, **options):
        """Runs to the end, and fails unless it exits with `status` (one, a tuple, or None: any)."""
        if input is not None:
            options["stdin"] = subprocess.PIPE
        with self.start(*argv, **options) as process:
            try:
                out, err = process.communicate(input, timeout)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise AssertionError(f"{process.args} ran for over {timeout} s") from None
            except KeyboardInterrupt:
                os.killpg(process.pid, signal.SIGKILL)
                raise
        allowed = status if isinstance(status, tuple) else (status,)
        code = process.returncode
        if (status is not None and code not in allowed) or (SANITIZE and code == SANITIZER_STATUS):
            raise AssertionError(f"{process.args} exited with {code}, not {status}\n"
                                 f"--- stdout\n{(out or '')[-3000:]}\n"
                                 f"--- stderr\n{(err or '')[-9000:]}")
        return subprocess.CompletedProcess(process.args, code, out, err)

    def json(self, *argv, **options):
        """The document that the command prints when --json is added."""
        return json.loads(self.command(*argv, "--json", **options).stdout)

    def json_lines(self, *argv, **options):
        """The JSON Lines that the command prints when --json is added."""
        lines = self.command(*argv, "--json", **options).stdout.split("\n")
        return [json.loads(line) for line in lines if line]

    def capture(self, *argv, name="capture", options=(), **run_options):
        """Captures a program into self.dir/NAME. The result is command()'s, with `path` added."""
        path = self.dir / name
        result = self.command("clcapture", "-o", path, *options, "--", *argv, **run_options)
        result.path = path
        return result

    def launches(self, path, *options):
        return self.json_lines("clinspect", "launches", path, *options)

    def calls(self, path, *options):
        return self.json_lines("clinspect", "calls", path, *options)

    def replay(self, path, *options, **run_options):
        """The `launches` of `clreplay --json`."""
        return self.json("clreplay", path, *options, **run_options)["launches"]

    def dump(self, path, launch, arg, when="post"):
        """The bytes of an argument's memory, "pre" or "post"."""
        file = self._root / "dump.bin"
        self.command("clinspect", "dump", path, "--kernel", launch, "--arg", arg, f"--{when}",
                     "-o", file)
        return file.read_bytes()

    def assert_all_match(self, path, *options, count=None, **run_options):
        """Every saved launch (`count` of them, and at least one) replays with `match`."""
        result = self.command("clreplay", path, *options, "--json", status=None, **run_options)
        launches = json.loads(result.stdout)["launches"] if result.stdout else []
        others = [launch for launch in launches if launch["status"] != "match"]
        if others or not launches or result.returncode:
            raise AssertionError(f"clreplay exited with {result.returncode}; {len(others)} of "
                                 f"{len(launches)} did not match: {others[:5]}\n"
                                 f"{result.stderr[-6000:]}")
        if count is not None and len(launches) != count:
            raise AssertionError(f"{len(launches)} launches were replayed, not {count}")
        return launches


class TestCase(unittest.TestCase, Workspace):
    """Each test is a Workspace of its own, on the platforms that `runtimes` names."""

    runtimes = ("pocl",)
    maxDiff = None

    def setUp(self):
        Workspace.__init__(self, self.addCleanup, self.runtimes)

    @classmethod
    def shared_workspace(cls):
        """For setUpClass: a place for a capture that several tests read."""
        return Workspace(cls.addClassCleanup, cls.runtimes)


def main():
    """unittest.main, except that it is a failure to run no test."""
    result = unittest.main(exit=False).result
    sys.exit(0 if result.wasSuccessful() and result.testsRun else 1)
