"""What a command tells a script, and whether a later answer still tells all of that."""
import csv
import json
import re
from xml.etree import ElementTree

import yaml

import harness

BUILT = harness.BUILD / "tests" / "release"
PROGRAMS = {"app": BUILT / "release_app", "reader": BUILT / "release_reader",
            "tracer.so": BUILT / "librelease_tracer.so"}
# These values are the same on every machine and in every run.
STABLE = {"process", "id", "kernel", "status", "same", "kind", "arg", "index", "count", "compared",
          "differing", "missing", "added", "replayable", "complete", "format", "format_version",
          "ranges", "tag", "Kernel_Name"}
# These are for people.
PROSE = {"reason", "summary", "hint", "hints", "message", "found", "remedy"}


def tree(element):
    return {"tag": element.tag, **element.attrib, "children": [tree(child) for child in element]}


def parse(command, output):
    """Text that is meant for people is left out. That of a pipe is kept, as a script's own."""
    if "--help" in command:
        return {option: True for option in re.findall(r"^ +((?:-\w, )?--[\w-]+)", output, re.M)}
    if "--json" in command or command.endswith(".json"):
        lines = re.match(r"clinspect (launches|calls) ", command)
        return [json.loads(line) for line in output.splitlines()] if lines else json.loads(output)
    if command.startswith("cat ") and command.endswith(".csv"):
        return [{**row, "first columns": dict(enumerate(row))} if not number else row
                for number, row in enumerate(csv.DictReader(output.splitlines()))]
    if command.startswith("cat ") and command.endswith(".xml"):
        return tree(ElementTree.fromstring(output))
    if command.startswith("cat ") and command.endswith(".yaml"):
        return yaml.safe_load(output)
    return output.splitlines() if "|" in command else None


def ask(space, command):
    """Runs a line of a script in a workspace."""
    result = space.command("bash", "-o", "pipefail", "-c", command, status=None)
    answer = parse(command, result.stdout) if result.stdout else None
    return {"status": result.returncode, "answer": json.loads(json.dumps(answer))}, result.stderr


def breaks(old, new, exact, path="", key=""):
    """Where `new` no longer says what `old` did. Unless `exact`, most values may be other ones."""
    numbers = int, float
    if type(old) is not type(new) and not (type(old) in numbers and type(new) in numbers):
        yield f"{path}: {old!r:.200} became {new!r:.200}"
    elif isinstance(old, dict):
        for name, value in old.items():
            if name in new:
                yield from breaks(value, new[name], exact or name == "first columns",
                                  f"{path}.{name}", name)
            else:
                yield f"{path}.{name} is gone"
    elif isinstance(old, list):
        if len(old) != len(new) and (exact or not new or key in STABLE | {"answer", "launches"}):
            yield f"{path}: {len(old)} items became {len(new)}"
        for number, pair in enumerate(zip(old, new)):
            yield from breaks(*pair, exact, f"{path}[{number}]", key)
    elif old != new and key not in PROSE and (exact or key in STABLE or key == "answer"):
        yield f"{path}: {old!r:.200} became {new!r:.200}"
