"""What the tests of markers, call paths, OpenMP and samples share."""
import csv
import json
import re

import harness

SOURCES = harness.ROOT / "tests" / "profile"
OPENCL = ["-DCL_TARGET_OPENCL_VERSION=300", f"-I{harness.ROOT}", f"-I{harness.ROOT / 'include'}"]


def line_of(source, text):
    """Where this text first stands in a source file, as "file.c:12"."""
    lines = source.read_text().splitlines()
    return f"{source.name}:{next(n for n, line in enumerate(lines, 1) if text in line)}"


def export(space, capture, kind):
    path = space.dir / f"export.{kind}"
    path.unlink(missing_ok=True)
    space.command("clinspect", "export", capture, "--format", kind, "-o", path)
    return path.read_text()


def folded(space, capture):
    """Pairs of a stack, as a list of frames from the outermost, and its weight."""
    rows = (line.rsplit(" ", 1) for line in export(space, capture, "folded").splitlines())
    return [(stack.split(";"), int(weight)) for stack, weight in rows]


def weight(stacks, *frames):
    """The weight of the stacks that hold these frames, next to each other."""
    return sum(amount for stack, amount in stacks
               if f";{';'.join(frames)};" in f";{';'.join(stack)};")


def timeline(space, capture):
    return json.loads(export(space, capture, "perfetto"))["traceEvents"]


def table(space, capture, name):
    """The rows of NAME_trace.csv."""
    space.command("clinspect", "export", capture, "--format", "csv", "-o", name)
    with open(space.dir / name / f"{name}_trace.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def report(space, capture):
    """The data that the HTML report shows."""
    return json.loads(re.search("id=data>(.*?)</script>", export(space, capture, "html"), re.S)[1])
