"""A capture, and the way to its launches."""
from __future__ import annotations

import itertools
import operator
import os
from collections.abc import Iterator
from pathlib import Path

from ._installation import Word
from ._launch import Launch
from ._reader import Reader


class Capture:
    """A capture directory. Any thread may use it and its launches."""

    def __init__(self, path: Word) -> None:
        self.path = Path(path).absolute()
        self._reader = Reader(os.fspath(path))
        self.process_count = self._reader.call("process_count")
        self._keep: object = None

    @property
    def complete(self) -> bool:
        """Whether every process ended by itself, and saved all that was asked for."""
        with self._reader.lock:
            return bool(self._reader.call("complete"))

    def launches(self, selection: str | None = None,
                 process: int | None = None) -> Iterator[Launch]:
        """Those that `--kernel` would select, such as "gemm*" or "10-20", in order."""
        for number in range(self.process_count) if process is None else (process,):
            first = 0
            while launch := self._find(number, first, selection):
                yield launch
                first = launch.id + 1

    def launch(self, which: int | str, process: int = 0) -> Launch:
        """One launch, by its id or by a selection such as "gemm#3"."""
        if isinstance(which, str):
            found = list(itertools.islice(self.launches(which, process), 2))
            if len(found) > 1:
                raise KeyError(f"{which!r} selects several launches; add #0 for the first")
        else:
            launch = self._find(process, max(operator.index(which), 0), None)
            found = [launch] if launch and launch.id == which else []
        if not found:
            raise KeyError(f"process {process} of {self.path} has no launch {which!r}")
        return found[0]

    def _find(self, process: int, first: int, selection: str | None) -> Launch | None:
        with self._reader.lock:
            found = self._reader.find(process, first, selection)
            return Launch(self, process, found) if found else None

    def close(self) -> None:
        """Arrays that were read stay valid. Garbage collection does this too."""
        with self._reader.lock:
            self._reader.close()

    def __enter__(self) -> Capture:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<clcapture.Capture {str(self.path)!r}>"


def open(path: Word) -> Capture:
    """Opens a capture directory. It needs no device."""
    return Capture(path)
