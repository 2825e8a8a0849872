"""Finds the commands and the reader library that belong to this package, and runs the commands."""
from __future__ import annotations

import functools
import os
import shutil
import subprocess
from pathlib import Path
from typing import Union

from ._errors import Error

Word = Union[str, "os.PathLike[str]"]
READER = "libclcapture-reader.so.1"


@functools.cache
def prefix() -> Path:
    """Every way to install puts the package somewhere under it. Else PATH decides."""
    here, command = Path(__file__).resolve(), shutil.which("clreplay")
    for folder in (*here.parents[1:5], *(Path(command).resolve().parents[1:2] if command else ())):
        if (folder / "bin/clreplay").exists():
            return folder
    raise Error(f"cannot find bin/clreplay above {here.parent}, nor clreplay on PATH")


def reader() -> Path:
    """A wheel has a copy in the package, because `pip install --target` leaves lib/ out."""
    own = Path(__file__).with_name(READER)
    return own if own.exists() else prefix() / "lib" / READER


def run(command: str, *words: Word) -> subprocess.CompletedProcess[str]:
    return subprocess.run([prefix() / "bin" / command, *words], stdin=subprocess.DEVNULL,
                          capture_output=True, encoding="utf-8", errors="backslashreplace")


def comparison(rtol: float | None, atol: float | None, ulp: int | None,
               rules: Word | None) -> list[str]:
    given = {"rtol": rtol, "atol": atol, "ulp": ulp, "rules": rules and os.fspath(rules)}
    return [f"--{name}={value}" for name, value in given.items() if value is not None]
