"""An export of any test program's launch matches, or is refused with the reason.

CI takes one launch of each kind from some programs. CLC_THOROUGH=1 takes each kernel and shape from
every program.
"""
# labels: long
import os
import re
import shutil

import numpy

import harness

THOROUGH = bool(os.environ.get("CLC_THOROUGH"))
SOURCES = harness.ROOT / "tests" / "apps"
EVERY = sorted(f"{path.parent.name}/{path.stem}" for path in SOURCES.glob("*/*.c")
               if "main(void)" in path.read_text() and path.stem != "huge") + [
    "inspect/wasteful", "reduce/faulty works", "snapshots/wide_changes", "workbench/plain",
    "transparent/gates complete",
    *(f"replay/corners {case}" for case in ("junk", "svm", "say")),
    *(f"share/scenes {scene} 1" for scene in ("partial", "longer", "recycled", "pool", "pointers"))]
DTYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4",
          "long": "i8", "ulong": "u8", "float": "f4", "double": "f8"}


class Sweep:
    """Mixed into a TestCase that names its `programs`."""

    def kind_of(self, name, shown):
        kinds = [(argument["kind"], argument["type"] if argument["kind"] == "image" else "")
                 for argument in shown["arguments"]]
        if THOROUGH:
            return name, shown["kernel"], repr(kinds), repr(shown["global"])
        return name, (shown["build"] or {}).get("origin"), frozenset(kinds)

    def export(self, launch, form, path):
        """None, or the reason for which it was refused."""
        result = self.command("clinspect", "export", "capture", "--kernel", launch["id"],
                              "--format", form, "-o", path, status=(0, 2))
        if result.returncode:
            self.assertRegex(result.stderr, "cannot be exported: .|cannot take .")
            self.assertFalse((self.dir / path).exists())
        elif not launch["replayable"]:
            self.fail("clreplay refuses it")
        return result.stderr if result.returncode else None

    def check_c(self, launch, shown):
        shutil.rmtree(self.dir / "c", ignore_errors=True)
        if self.export(launch, "c", "c"):
            return False
        self.command("cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "main.c", "-lOpenCL", "-lm",
                     cwd=self.dir / "c")
        checks = "differing" in (self.dir / "c/main.c").read_text()
        result = self.command("./a.out", cwd=self.dir / "c", status=0 if checks else 2, timeout=60)
        self.assertIn(": match" if checks else "no recorded outputs", result.stdout)
        return True

    def check_oclgrind(self, launch, shown):
        for path in self.dir.glob("o.sim*"):
            path.unlink()
        # That kernel looks at its address, and Oclgrind's are not the host's.
        if shown["kernel"] == "where" or self.export(launch, "oclgrind", "o.sim"):
            return False
        note = self.command("clinspect", "export", "capture", "--kernel", launch["id"],
                            "--format", "oclgrind", "-o", "o.sim").stderr
        command = re.search("with: (oclgrind-kernel .*)", note)[1].replace("--data-races ", "")
        result = self.command("sh", "-c", command, timeout=120)
        # Like the export, a trimmed copy has zeros for the bytes that nothing wrote.
        shutil.rmtree(self.dir / "trimmed", ignore_errors=True)
        self.command("clinspect", "trim", "capture", "--kernel", launch["id"], "-o", "trimmed")
        text = (self.dir / "o.sim").read_text()
        heads = re.findall(r"^<(?:size=\d+|null) (\w+)(.*)>", text, re.M)
        dumps = iter(result.stdout.split("Argument '")[1:])
        for index, (scalar, flags) in enumerate(heads):
            if "dump" in flags:
                data = self.dump("trimmed", launch["id"], index)
                expected = numpy.frombuffer(data, DTYPES[scalar])
                numbers = re.findall(r"\] = (\S+)", next(dumps))
                if expected.dtype.kind == "f":  # which it prints with six digits
                    numpy.testing.assert_allclose(numpy.array(numbers, float), expected, 1e-5)
                else:
                    actual = numpy.array([int(number) for number in numbers], expected.dtype)
                    numpy.testing.assert_array_equal(actual, expected)
        return True

    def test_each_kind_of_launch(self):
        seen, exported = set(), {check: 0 for check in self.checks}
        for name in EVERY if THOROUGH else self.programs:
            shutil.rmtree(self.dir)
            self.dir.mkdir()
            # Some programs are for another runtime, or fail on purpose.
            program, *arguments = name.split()
            self.capture(harness.app(program), *arguments, status=None if THOROUGH else 0)
            launches = self.json_lines("clinspect", "launches", "capture", status=(0, 2))
            for launch in launches[:400]:
                if launch["process"]:
                    continue
                shown = self.json("clinspect", "show", "capture", "--kernel", launch["id"])
                kind = self.kind_of(name, shown)
                for check in self.checks if kind not in seen else ():
                    with self.subTest(program=name, launch=launch["id"], check=check):
                        exported[check] += getattr(self, check)(launch, shown)
                seen.add(kind)
        print(f"{len(seen)} kinds of launch; exported: {exported}")
        for count in exported.values():
            self.assertGreaterEqual(count, len(self.programs) // 3)


class Pocl(Sweep, harness.TestCase):
    checks = "check_c", "check_oclgrind"
    programs = ("arguments/aliases", "arguments/kinds", "arguments/native", "arguments/ranges",
                "arguments/types", "memory/image_updates", "programs/includes", "programs/link",
                "programs/views", "svm/handshake", "svm/linked", "svm/lookalike")


class Intel(Sweep, harness.TestCase):
    runtimes = ("intel",)
    checks = ("check_c",)
    programs = ("hidden/device_enqueue", "hidden/globals", "hidden/pipes", "programs/spirv",
                "svm/system", "svm/usm")


if __name__ == "__main__":
    harness.main()
