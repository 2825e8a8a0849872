"""What `clcapture --python` runs in the app's interpreter. It needs only the standard library of
Python 3.8, and imports no framework: it follows each one when the app has imported it."""
from __future__ import annotations

import atexit
import os
import sys
from importlib.machinery import BuiltinImporter, ModuleSpec
from types import ModuleType
from typing import Any, Callable, Sequence

# A line in one of these is not the app's own. The functions of the first few serve as operators.
NAMED = {"torch", "cupy", "cupyx", "pyopencl"}
FRAMEWORKS = {*NAMED, "triton", "cupy_backends", "pytools", "jax", "numba", "numpy"}
GENERATED = ("<frozen ", "<eval_with_key>", "<pyopencl", "<generated")


def attempt(what: str, action: Callable[..., None], *arguments: object) -> None:
    """Nothing that fails here may stop the app."""
    try:
        action(*arguments)
    except Exception as error:
        print(f"clcapture: --python cannot follow {what} here: {error!r}", file=sys.stderr)


def find_spec(finders: Sequence[Any], name: str, *rest: object) -> ModuleSpec | None:
    specs = (finder.find_spec(name, *rest) for finder in finders if hasattr(finder, "find_spec"))
    return next(filter(None, specs), None)


def find_customization() -> Any:
    """The environment's own sitecustomize, whose place the agent took."""
    return find_spec([one for one in sys.meta_path
                      if one is not BuiltinImporter and not isinstance(one, Finder)],
                     "sitecustomize", None)


class Loader:
    """Has the real loader run a module, and then follows it. The module never sees this one."""

    def __init__(self, real: Any, follow: Callable[[ModuleType], None]) -> None:
        self.real, self.follow = real, follow

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self.real
        self.real.exec_module(module)
        attempt(module.__name__, self.follow, module)


class Finder:
    """Finds what the others would."""

    def __init__(self, followers: dict[str, Callable[[ModuleType], None]],
                 note_library: Callable[[str, str], None]) -> None:
        self.followers, self.note_library = followers, note_library
        self.finding: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        if name == "sitecustomize":
            return find_customization()
        if name in self.finding or not (name in self.followers or name in FRAMEWORKS):
            return None
        self.finding.add(name)
        try:
            spec: Any = find_spec(sys.meta_path, name, path, target)
        finally:
            self.finding.discard(name)
        if spec and name in FRAMEWORKS:
            for folder in spec.submodule_search_locations or ():
                self.note_library(folder + os.sep, name if name in NAMED else "")
        if spec and spec.loader and name in self.followers:
            spec.loader = Loader(spec.loader, self.followers[name])
        return spec


def attach(folder: str) -> None:
    from . import arrays, frames, native, pytorch

    native.library.clcapture_python_attach()
    native.note_library(folder + os.sep, "-")
    native.note_library("<shim>", "-")
    for prefix in (os.path.dirname(os.__file__) + os.sep, *GENERATED):
        native.note_library(prefix, "")
    attempt("the interpreter's stacks", frames.follow)
    atexit.register(native.detach)
    followers = {**pytorch.FOLLOWERS, **arrays.FOLLOWERS}
    sys.meta_path.insert(0, Finder(followers, native.note_library))
    for name, follow in followers.items():
        if name in sys.modules:
            attempt(name, follow, sys.modules[name])


def start(folder: str) -> None:
    if os.environ.get("CLCAPTURE_MARKER_LIBRARY"):
        attempt("Python", attach, folder)


def customize() -> None:
    spec = find_customization()
    if spec:
        from importlib.util import module_from_spec
        module = sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(module)
