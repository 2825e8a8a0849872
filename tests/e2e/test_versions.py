"""A capture has the least format version that reads it rightly, and no copy loses the unknown."""
import ctypes
import os
import shutil
import signal

import yaml

import harness
from cuda_case import CudaCase
from format_reader import LZ4, Stream, checksum
from test_sources import KERNEL, Case

GOLDEN = harness.ROOT / "tests" / "golden"
NEEDS, NAME = 24, 37


def version(path):
    return yaml.safe_load((path / "manifest.yaml").read_text())["format_version"]


def varints(*numbers):
    out = bytearray()
    for number in numbers:
        while number > 127:
            out.append(number & 127 | 128)
            number >>= 7
        out.append(number)
    return bytes(out)


def plant(path, kind, key, fields=b""):
    """Adds a record, as a later release might have written it."""
    body = varints(key) + fields
    raw, room = varints(kind, 1, len(body)) + body, ctypes.create_string_buffer(256)
    size = LZ4.LZ4_compress_default(raw, room, len(raw), len(room))
    stored = room.raw[:size]
    head = varints(99, 1, len(raw), size, checksum(stored), 1, 1, 1 << kind, 1, key, key)
    with open(path / "process-0" / "records.bin", "ab") as file:
        file.write(b"CLCB" + varints(len(head)) + head + checksum(head).to_bytes(8, "little")
                   + stored)
    (path / "process-0" / "index.bin").unlink()


class Versions(Case):
    def trim(self, *options):
        shutil.rmtree(self.dir / "copy", ignore_errors=True)
        self.command("clinspect", "trim", "capture", *options, "-o", "copy")
        return version(self.dir / "copy")

    def test_only_headers_that_a_name_does_not_find_need_version_2(self):
        files = {"a.h": "#define VALUE 1\n", "i/a.h": "", "i/b.h": '#include "a.h"\n',
                 "i/c.h": "#include_next <d.h>\n", "j/d.h": '#include "../a.h"\n'}
        for source, needed in (('#include "a.h"\n#include <d.h>\n', 1),
                               ('#include "a.h"\n#include <b.h>\n', 2),
                               ("#include <c.h>\n", 2),
                               ('#define NAME "a.h"\n#include NAME\n', 2),
                               ('#if __has_include("a.h")\n#define VALUE 1\n#endif\n', 2)):
            with self.subTest(source):
                self.record({**files, "k.cl": source + KERNEL}, "-Ii -Ij")
                self.assertEqual(version(self.dir / "capture"), needed)
                self.assertEqual(self.trim("--kernel=0", "--verbatim"), needed)

    def test_blanks_and_goldens_need_version_2(self):
        junk = {"MALLOC_PERTURB_": 1}  # zeros would need no blanks
        path = self.capture(harness.app("share/scenes"), "pointers", 1, env=junk).path
        self.assertEqual([version(path), self.trim("--kernel=0", "--verbatim"),
                          self.trim("--kernel=0"), self.trim("--golden")], [1, 1, 2, 2])

    def test_the_manifest_says_so_although_nobody_sealed_the_capture(self):
        self.write({"a.h": "", "k.cl": '#define NAME "a.h"\n#include NAME\n'
                    "kernel void k(global int *out) { while (*(volatile global int *)out != 7); }"})
        manifest = self.dir / "capture" / "manifest.yaml"
        with self.start("clcapture", "-o", "capture", harness.app("programs/files"), "", "k",
                        "k.cl") as launcher:
            try:
                self.command("sh", "-c", "until clinspect launches capture --json | grep -q kernel;"
                             " do sleep 0.2; done")
            finally:
                os.kill(launcher.pid, signal.SIGSTOP)
                os.killpg(launcher.pid, signal.SIGKILL)
        self.assertTrue((manifest.parent / "process-0" / "live.log").exists())
        self.assertEqual(version(manifest.parent), 2)
        self.assertEqual(len(self.launches("capture")), 1)

    def test_the_goldens_of_version_2(self):
        """Never make these again."""
        for name in "v2-blanks", "v2-headers":
            self.assertEqual(version(GOLDEN / name), 2)
            self.command("clinspect", "verify", GOLDEN / name)
            self.assert_all_match(GOLDEN / name, count=1)
        fresh = self.capture(harness.app("basic"), 2, 3, 64).path
        self.command("cldiff", GOLDEN / "v2-golden", fresh)
        other = self.capture(harness.app("basic"), 2, 4, 64, name="other").path
        self.command("cldiff", GOLDEN / "v2-golden", other, status=1)


class Cuda(CudaCase):
    def test_a_launch_needs_version_2(self):
        self.assertEqual(version(self.scene("plain")), 2)


class Unknown(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.path = shutil.copytree(GOLDEN / "v1-sealed", self.dir / "later")

    def assert_read_but_not_copied(self):
        self.assert_all_match(self.path, count=3)
        for command in (("clinspect", "trim", self.path, "--kernel=0"),
                        ("clinspect", "trim", self.path, "--kernel=0", "--verbatim"),
                        ("clinspect", "trim", self.path, "--golden"), ("clreplay", self.path)):
            self.assertIn("install a newer clcapture",
                          self.command(*command, "-o", "copy", status=2).stderr)
            self.assertFalse((self.dir / "copy").exists())

    def test_a_kind(self):
        plant(self.path, 60, 0)
        self.assert_read_but_not_copied()

    def test_a_field(self):
        allocation = Stream(self.path / "process-0").records["allocation"][0]["id"]
        plant(self.path, NAME, allocation, varints(1 << 1 | 1, 1, ord("x"), 99 << 1, 5))
        self.assert_read_but_not_copied()

    def test_a_stream_of_a_later_version_is_refused_whatever_the_manifest_says(self):
        plant(self.path, NEEDS, 9)
        for command in ("clreplay", self.path), ("cldiff", self.path, self.path):
            self.assertIn("format version 9", self.command(*command, status=2).stderr)


class OpenedHeaders(Case):
    def test_the_device_decides_which_headers_a_copy_holds(self):
        conditions = ["defined __NV_CL_C_VERSION", "defined __AMDGCN__", "__OPENCL_VERSION__ < 110",
                      "!defined __ENDIAN_LITTLE__", "__OPENCL_VERSION__ >= 300"]
        files = {f"{i}.h": f"// text {i}\n#define VALUE {i}\n" for i in range(len(conditions))}
        files["k.cl"] = "".join(f'#if {condition}\n#include "{i}.h"\n#endif\n'
                                for i, condition in enumerate(conditions)) + KERNEL
        for runtime in "pocl", "intel":
            self.use_runtime(runtime)
            self.assertEqual(self.record(files), [4])
            self.command("clinspect", "trim", "capture", "--kernel=0", "-o", runtime)
            self.command("clinspect", "export", "capture", "--format=c", "-o", f"{runtime}.c")
            self.assert_all_match(runtime)
            self.assertEqual(self.command("grep", "-rhoa", "text [0-9]$", runtime,
                                          f"{runtime}.c").stdout, "text 4\n" * 2)


if __name__ == "__main__":
    harness.main()
