"""The fixture `clcapture_golden`, which holds a program's run against a golden capture."""
from __future__ import annotations

import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

import pytest

from . import _installation
from ._capture import Capture
from ._errors import Error, Mismatch
from ._installation import Word

UPDATE = "--update-goldens"


class Golden:
    """`path` is where the test's golden capture is kept. A test may set another."""

    def __init__(self, path: Path, scratch: Path, update: bool) -> None:
        self.path, self._scratch, self._update = path, scratch, update
        self._used: list[Path] = []

    def __call__(self, *command: Word, rtol: float | None = None, atol: float | None = None,
                 ulp: int | None = None, rules: Word | None = None, results: bool = False,
                 capture: Sequence[Word] = (), trim: Sequence[Word] = ()) -> Capture:
        """Captures the command, compares that with the golden, and returns it.

        `results` compares only what the program read back. `capture` and `trim` are options for
        clcapture and for `clinspect trim`.
        """
        __tracebackhide__ = True
        earlier = self._used.count(self.path)
        golden = self.path.with_name(f"{self.path.name}.{earlier}") if earlier else self.path
        if not self._update and not golden.exists():
            raise Error(f"there is no golden capture at {golden}; record it with {UPDATE}")
        run = self._scratch / f"capture-{len(self._used)}"
        self._used.append(self.path)
        _succeed("clcapture", "--quiet", "--python", "-o", run, *capture, "--", *command)
        if self._update:
            golden.parent.mkdir(parents=True, exist_ok=True)
            _succeed("clinspect", "trim", run, "--golden", "--update", "-o", golden, *trim)
        done = _installation.run("cldiff", golden, run, *["--results"] * results,
                                 *_installation.comparison(rtol, atol, ulp, rules))
        if done.returncode:
            raise (Mismatch if done.returncode == 1 else Error)((done.stdout + done.stderr).strip())
        for line in done.stderr.splitlines():
            warnings.warn(line, stacklevel=2)
        return Capture(run)


def _succeed(command: str, *words: Word) -> None:
    __tracebackhide__ = True
    done = _installation.run(command, *words)
    sys.stdout.write(done.stdout)
    if done.returncode:
        raise Error(f"{command} exited with {done.returncode}\n{done.stderr}")
    sys.stderr.write(done.stderr)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("clcapture").addoption(
        UPDATE, action="store_true", help="record the golden captures of clcapture_golden")


@pytest.fixture
def clcapture_golden(request: pytest.FixtureRequest, tmp_path: Path) -> Golden:
    """Call it with a command. Its golden is goldens/FILE/TEST, beside the test's file."""
    name = re.sub(r"[^\w.\[\]=,+-]", lambda match: f"%{ord(match[0]):02X}",
                  request.node.nodeid.partition("::")[2].replace("::", "."))
    return Golden(request.path.parent / "goldens" / request.path.stem / name, tmp_path,
                  request.config.getoption(UPDATE))
