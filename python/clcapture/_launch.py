"""One launch: its arrays, running it again, and checking other code against it."""
from __future__ import annotations

import functools
import inspect
import json
import shutil
import tempfile
import warnings
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from ctypes import byref, c_bool, c_char_p, c_size_t, c_uint64, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

import numpy as np
from numpy.typing import NDArray

from . import _installation, _reader
from ._arrays import Layout
from ._errors import Error, Mismatch
from ._installation import Word

if TYPE_CHECKING:
    from ._capture import Capture

Key = Union[int, str]


class Arguments(Mapping[Key, Any]):
    """A launch's arrays and values, by name, by index, or as "2+16" for a pointer inside one.

    Each access reads a new copy from the capture. Iterating gives names where there are any.
    """

    def __init__(self, launch: Launch, after: bool) -> None:
        self._launch, self._after = launch, after

    def __getitem__(self, key: Key) -> Any:
        layout = self._launch._layout(key)
        return layout.unpack(self._launch._bytes(layout, self._after))

    def __contains__(self, key: object) -> bool:
        return bool(self._launch._matching(key))

    def __iter__(self) -> Iterator[Key]:
        launch = self._launch
        return (launch._key(layout) for layout in launch._layouts if not layout.incidental)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        layouts = {key: self._launch._layout(key) for key in self}
        return "{" + ", ".join(f"{key!r}: {layout.type}{list(layout.shape) or ''}"
                               for key, layout in layouts.items()) + "}"


@dataclass(frozen=True)
class Result:
    """What became of a launch that was run again."""

    status: str
    """As clreplay has it: "match", "differs", "unchecked" or "failed"."""
    reason: str | None
    duration_ns: int | None
    report: dict[str, Any]
    """The launch's entry in `clreplay --json`."""
    _replayed: Launch | None

    @property
    def outputs(self) -> Arguments:
        if not self._replayed:
            raise Error(f"the launch left no outputs: {self.reason}")
        return self._replayed.outputs

    def __repr__(self) -> str:
        return f"<clcapture.Result {self.status}{': ' + self.reason if self.reason else ''}>"


class Launch:
    """One run of a kernel. `operator` and `place` come from `clcapture --python`."""

    def __init__(self, capture: Capture, process: int, found: Any) -> None:
        self.capture, self.process = capture, process
        self.id: int = found.id
        self.kernel, self.api = _reader.text(found.kernel), _reader.text(found.api)
        self.operator = _reader.text(found.operation) or None
        self.place = _reader.text(found.place) or None
        self.global_size: tuple[int, ...] = tuple(found.global_size[:found.dimensions])
        self.local_size: tuple[int, ...] | None = (
            tuple(found.local[:found.dimensions]) if found.local[0] else None)
        self.duration_ns: int | None = found.duration_ns if found.timed else None
        self.not_replayable = _reader.text(found.not_replayable) or None
        self._operand_count: int = found.operand_count

    def __repr__(self) -> str:
        place = f" at {self.place}" if self.place else ""
        return f"<clcapture.Launch {self.id} {self.operator or self.kernel}{place}>"

    @property
    def inputs(self) -> Arguments:
        """The arguments before the launch."""
        return Arguments(self, after=False)

    @property
    def outputs(self) -> Arguments:
        """The same after it."""
        return Arguments(self, after=True)

    @functools.cached_property
    def changed(self) -> tuple[Key, ...]:
        """The arrays that the launch changed."""
        def differs(layout: Layout) -> bool:
            result = c_bool()
            self._call("changed", c_size_t(layout.index), byref(result))
            return result.value
        return tuple(self._key(layout) for layout in self._layouts
                     if layout.value is None and not layout.incidental and differs(layout))

    @property
    def source(self) -> str:
        """The source of the kernel's program."""
        result = c_char_p()
        with self.capture._reader.lock:
            self._call("source", byref(result))
            return _reader.text(result.value)

    def run(self, /, *options: Word | Mapping[Key, Any], **inputs: Any) -> Result:
        """Runs it on a device, with these inputs in place of the recorded ones.

        A mapping gives inputs that have no name, and strings are options of clreplay:

            launch.run("--source", "faster.cl", {0: other}, alpha=2.0)
        """
        changes = [item for option in (*options, inputs) if isinstance(option, Mapping)
                   for item in option.items()]
        words = [option for option in options if not isinstance(option, Mapping)]
        folder = _Scratch()
        for layout, path in self._write(changes, folder.path):
            words.append(f"--set-arg={layout.key}=@{path}")
        done = _installation.run("clreplay", *self._selection(), "--json", "--verbatim",
                                 "-o", folder.path / "replay", *words)
        launches = json.loads(done.stdout)["launches"] if done.stdout.startswith("{") else []
        if not launches:
            raise Error(done.stderr.strip())
        report, replayed = launches[0], None
        if (folder.path / "replay").exists():
            capture = type(self.capture)(folder.path / "replay")
            capture._keep = folder
            replayed = next(capture.launches(str(self.id)), None)
        return Result(report["status"], report.get("reason"), report.get("duration_ns"), report,
                      replayed)

    def check(self, function: Callable[..., Any], *keys: Key, torch: str | None = None,
              rtol: float | None = None, atol: float | None = None, ulp: int | None = None,
              rules: Word | None = None) -> None:
        """Raises Mismatch unless `function` gives the recorded outputs, as cldiff compares them.

        It is called with the inputs that `keys` name, or else with those that its parameters name;
        with `torch`, arrays are tensors on that device. It may change them in place, or return the
        array that the launch changed, a tuple of them in their order, or a mapping by key.
        """
        __tracebackhide__ = True
        names = [] if keys else [
            name for name, parameter in inspect.signature(function).parameters.items()
            if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
            and (parameter.default is parameter.empty or name in self.inputs)]
        given = [(key, self._input(key, torch)) for key in keys or names]
        returned = function(*(value for _, value in given)) if keys else function(**{
            str(key): value for key, value in given})
        results = self._name_results(returned)
        own = {self._layout(key) for key, _ in results}
        results[:0] = [(key, value) for key, value in given
                       if self._layout(key).value is None and self._layout(key) not in own]
        folder = _Scratch()
        done = _installation.run(
            "clinspect", "check", *self._selection(),
            *(f"--result={one.key}={path}" for one, path in self._write(results, folder.path)),
            *_installation.comparison(rtol, atol, ulp, rules))
        if done.returncode == 1:
            raise Mismatch((done.stdout + done.stderr).strip())
        if done.returncode:
            raise Error(done.stderr.strip())
        for line in done.stderr.splitlines():
            warnings.warn(line, stacklevel=2)

    def _input(self, key: Key, device: str | None) -> Any:
        value = self.inputs[key]
        if device is None or self._layout(key).value is None:
            return value if device is None else value.torch(device)
        return value.item() if isinstance(value, np.number) else value

    def _name_results(self, returned: Any) -> list[tuple[Key, Any]]:
        if returned is None or isinstance(returned, Mapping):
            return list((returned or {}).items())
        arrays = returned if isinstance(returned, tuple) else (returned,)
        # An operator that works in place has one array behind two of its pointers.
        first: dict[object, Key] = {}
        for key in self.changed:
            first.setdefault(self._layout(key).place, key)
        keys = list(first.values())
        if len(arrays) != len(keys):
            raise TypeError(f"the launch changed {keys or 'nothing'}, and the function returned "
                            f"{len(arrays)}; return as many, or a dict by name or index")
        return list(zip(keys, arrays))

    def _selection(self) -> list[Word]:
        return [self.capture.path, f"--process={self.process}", f"--kernel={self.id}"]

    def _write(self, values: Sequence[tuple[Key, Any]], folder: Path) -> list[tuple[Layout, Path]]:
        files: list[tuple[Layout, Path]] = []
        for key, value in values:
            layout = self._layout(key)
            data = self._bytes(layout, after=False)
            recorded = data[:layout.lead].copy()
            layout.pack(value, data)
            if not np.array_equal(data[:layout.lead], recorded):
                raise ValueError(f"{layout} is a reversed view, whose elements cannot be replaced")
            files.append((layout, folder / f"{len(files)}.bin"))
            data[layout.lead:].tofile(files[-1][1])
        return files

    def _call(self, name: str, *arguments: Any) -> None:
        reader = self.capture._reader
        with reader.lock:
            reader.visit(self.process, self.id)
            _reader.check(reader.call(name, *arguments))

    def _bytes(self, layout: Layout, after: bool) -> NDArray[np.uint8]:
        if layout.value is not None:
            return np.frombuffer(layout.value, np.uint8).copy()
        data = np.empty(layout.size, np.uint8)
        self._call("memory", c_size_t(layout.index), after, c_uint64(0), c_size_t(data.size),
                   c_void_p(data.ctypes.data))
        return data

    @functools.cached_property
    def _layouts(self) -> list[Layout]:
        reader, layouts = self.capture._reader, []
        with reader.lock:
            reader.visit(self.process, self.id)
            for index in map(c_size_t, range(self._operand_count)):
                array = reader.get("array", _reader.ArrayStruct, index, absent=_reader.NOT_FOUND)
                if array:
                    argument = reader.get("argument", _reader.ArgumentStruct, index)
                    layouts.append(Layout.of(index.value, array, argument, self.api == "cuda"))
        return layouts

    def _matching(self, key: object) -> list[Layout]:
        return [layout for layout in self._layouts
                if key in (layout.key, str(layout.key)) or (layout.name and key == layout.name)]

    def _layout(self, key: Key) -> Layout:
        for layout in self._matching(key):
            return layout
        raise KeyError(f"launch {self.id} has no argument {key!r}; it has {list(self.inputs)}")

    def _key(self, layout: Layout) -> Key:
        return layout.name if self._matching(layout.name)[:1] == [layout] else layout.key


class _Scratch:
    """A temporary folder that lasts as long as this object."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="clcapture-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
