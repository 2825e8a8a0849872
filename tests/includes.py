#!/usr/bin/env python3
"""Checks the includes of the whole product: no circle of folders, and no guard used twice."""
import graphlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PRODUCT = "base", "format", "capture", "analysis", "replay", "tools", "include"
VENDORS = re.compile(r"CL/|format/api/(api\.h|cuda/)|generated/")


def faults(root):
    """Each folder is a node of its own, whatever it lies in."""
    uses, guards = {}, {}
    for path in sorted(path for top in PRODUCT for path in (root / top).rglob("*.[ch]")):
        file, text = path.relative_to(root), path.read_text()
        neutral = re.match("replay/(?!backends/)|tools/clreplay/", str(file))
        for name in re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', text, re.MULTILINE):
            if "../" in name:
                yield f"{file} includes {name}, which goes around what its folder links"
            elif neutral and VENDORS.match(name):
                yield f"{file} includes {name}, which only a backend may"
            elif (root / name).is_file() and Path(name).parent != file.parent:
                uses.setdefault(file.parent, {}).setdefault(Path(name).parent, f"{file} -> {name}")
        guard = re.search(r"^#ifndef (\w+)\n#define \1$", text, re.MULTILINE)
        if guard and file.suffix == ".h" and guards.setdefault(guard[1], file) != file:
            yield f"{file} has the guard of {guards[guard[1]]}"
    while True:
        try:
            return graphlib.TopologicalSorter(uses).prepare()
        except graphlib.CycleError as error:
            circle = error.args[1]
            steps = [uses[user][used] for used, user in zip(circle, circle[1:])]
            yield "folders include each other:\n    " + "\n    ".join(reversed(steps))
            del uses[circle[1]][circle[0]]


if __name__ == "__main__":
    sys.exit("\n".join(faults(ROOT)) or None)
