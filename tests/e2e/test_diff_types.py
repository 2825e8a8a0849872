"""Types from libclang, and when padding counts."""
# labels: sanitize
import itertools
import json
import os
import random

import numpy as np

import harness
import scripted
from scripted import floats

SCALARS = {"char": "i1", "uchar": "u1", "short": "<i2", "ushort": "<u2", "int": "<i4",
           "uint": "<u4", "long": "<i8", "float": "<f4", "double": "<f8"}
NO_LIBCLANG = {"CLCAPTURE_LIBCLANG": "/nonexistent/libclang.so"}


def random_struct(rng, name, earlier):
    """Its declaration, and the path and scalar of each of its leaves."""
    lines, leaves = [], []
    for field in "abcde"[:rng.randint(2, 5)]:
        length = rng.choice([0, 0, 0, 2, 3])
        places = [f"{field}[{i}]" for i in range(length)] or [field]
        small = [other for other, inner in earlier.items() if len(inner) <= 4]
        if small and rng.random() < 0.3:
            type = rng.choice(small)
            leaves += [(f"{at}.{path}", kind) for at in places for path, kind in earlier[type]]
        else:
            scalar, lanes = rng.choice(list(SCALARS)), rng.choice(["", "", "", 2, 3, 4, 8, 16])
            type = f"{scalar}{lanes}"
            leaves += [(at, scalar) for at in (places if lanes == 3 else [field])]
        extra = rng.choice([""] * 5 + ["packed", f"aligned({1 << rng.randint(0, 6)})"])
        lines.append(f"{type} {field}{f'[{length}]' if length else ''}"
                     f"{f' __attribute__(({extra}))' if extra else ''};")
    body, pack = "{ " + " ".join(lines) + " }", 1 << rng.randint(0, 3)
    return rng.choice([
        f"typedef struct {body} {name};",
        f"typedef struct __attribute__((packed)) {body} {name};",
        f"typedef struct {body} __attribute__((aligned({8 * pack}))) {name};",
        f"#pragma pack(push, {pack})\ntypedef struct {body} {name};\n#pragma pack(pop)",
        f'_Pragma("pack({pack})") typedef struct {body} {name}; _Pragma("pack()")']), leaves


class Layouts(scripted.TestCase):
    def check_random_structs(self, seed):
        rng, types, source = random.Random(seed), {}, ""
        for name in (f"t{i}" for i in range(25)):
            text, types[name] = random_struct(rng, name, types)
            source += text + "\n"
        source += "kernel void k(global long *out" + "".join(f", global {t} *p{t}" for t in types)
        source += ") {\n" + "".join(
            f"*out++ = sizeof({t});" + "".join(
                f"*out++ = __builtin_offsetof({t}, {path});\n" for path, _ in leaves)
            for t, leaves in types.items()) + "}"
        script = "fresh out 16384; fresh m 65536; launch k 1 out" + " m" * len(types)
        self.record("a", script, source=source, options=["--force"])
        numbers = iter(np.frombuffer(self.dump("a", 0, 0), np.int64).tolist())
        for argument, (name, leaves) in enumerate(types.items(), 1):
            file = self.dir / f"{seed}{name}.npy"
            self.command("clinspect", "dump", "a", "--kernel", 0, "--arg", argument, "--pre",
                         "-o", file)
            found = np.load(file).dtype
            self.assertEqual(
                (found.itemsize, [(path, found[path].base, found.fields[path][1])
                                  for path in found.names or ()]),
                (next(numbers), [(path, np.dtype(SCALARS[kind]), next(numbers))
                                 for path, kind in leaves]), f"{name} in\n{source}")

    def test_random_structs_lie_as_the_runtime_has_them(self):
        for seed in range(int(os.environ.get("CLC_SEEDS", 1))):
            self.check_random_structs(2 * seed)
        self.use_runtime("intel")
        for seed in range(int(os.environ.get("CLC_SEEDS", 1))):
            self.check_random_structs(2 * seed + 1)

    def types(self, source, count, build="", **options):
        """What the arguments of the kernel k are taken for."""
        for name in "ab":
            self.record(name, "buffer m m.bin; launch k 1" + " m" * count, source, build,
                        options=["--force"], m=np.full(64, ord(name), np.uint8))
        found = self.json("cldiff", "a", "b", status=1, **options)["differences"]
        return [entry["item_type"] for entry in found]

    def test_the_source_is_read_as_the_device_read_it(self):
        (self.dir / "inc" / "deep").mkdir(parents=True)
        (self.dir / "inc" / "deep" / "a.h").write_text('#pragma once\n#include "../b.h"\n')
        (self.dir / "inc" / "b.h").write_text("\ufeff#pragma once\ntypedef short2 included;\n")
        source = """#include "deep/a.h"
            #include <deep/a.h>
            #if defined(cl_khr_fp64) && !defined(cl_nv_pragma_unroll) && __OPENCL_VERSION__ >= 120
            typedef double extended;
            #else
            typedef char extended;
            #endif
            #ifdef __x86_64__
            typedef int vendors;
            #define INLINE inline
            #else
            typedef float vendors;
            #endif
            typedef GIVEN given;
            typedef union { float a[2]; float2 b; } alike;
            typedef union { float a; int b; } mixed;
            kernel void k(global included *a, global extended *b, global vendors *c,
                          global given d[], global alike *e, global mixed *f, global int *g) {}"""
        self.assertEqual(self.types(source, 7, "-I inc -D GIVEN=ulong"),
                         ["short2", "double", "byte", "ulong", "alike", "byte", "int"])
        self.assertEqual(self.types(source, 7, "-I inc -D GIVEN=ulong", env=NO_LIBCLANG),
                         ["byte"] * 6 + ["int"])

    def test_this_machines_files_are_not_read(self):
        """The runtime takes one branch, and libclang the other."""
        os.mkfifo(self.dir / "pipe.h")
        template = ("#ifdef __x86_64__\ntypedef float t;\n#else\n{}\n#endif\n"
                    "kernel void k(global t *a) {{}}")
        self.assertEqual(self.types(template.format("typedef float t;"), 1), ["float"])
        self.assertEqual(self.types(template.format(f'#include "{self.dir}/late.h"'), 1), ["byte"])
        (self.dir / "late.h").write_text("typedef float t;")
        self.assertEqual(self.where(keys=("item_type",)), [("byte",)])
        for text in (f'#include "{self.dir}/pipe.h"', "#pragma clang __debug crash",
                     "int x = " + "(" * 200 + "-" * 500000 + "1;"):
            self.assertEqual(self.types(template.format(text), 1), ["byte"])

    def test_doctor_says_what_libclang_is_for(self):
        for env, status, words in (({}, "ok", "clang version"), (NO_LIBCLANG, "warning", "bytes")):
            checks = self.json("clinspect", "doctor", env=env)["checks"]
            [check] = [check for check in checks if check["name"] == "types"]
            self.assertEqual(check["status"], status)
            self.assertIn(words, check["found"])


PADDED = """
typedef struct { char tag; int id; } rec;
void put(global float *to, float z) { vstore3((float3)(z, 1, 2), 1, to); }
void pass(global float3 *p, float z) { put((global float *)p, z); }
kernel void packed(global float3 *p, global float *in) { pass(p, in[0]); }
kernel void beside(global rec *r, global char *in) { (&r->tag)[2] = in[0]; }
kernel void whole(global rec *to, global const rec *from, global int *n)
{ *to = *from; atomic_inc(&to[1].id); n[0] = to[1].id; }
kernel void elsewhere(global float3 *p, global float *in) { ((global float *)p)[0] = 5; }
"""


class Padding(scripted.TestCase):
    def compare(self, script, status, **arrays):
        for side, name in enumerate("ab"):
            self.record(name, script, PADDED, options=["--force"], z=np.zeros(8, np.float32),
                        **{file: pair[side] for file, pair in arrays.items()})
        rules = self.rules("- {arg: in, ignore: true}")
        result = self.command("cldiff", "a", "b", "--json", *rules, status=status)
        return json.loads(result.stdout)["differences"], result.stderr

    def test_what_a_kernel_stores_there_is_data(self):
        script = "buffer p z.bin; buffer in in.bin; launch {} 1 p in"
        [found], _ = self.compare(script.format("packed"), 1, **{"in": (floats(1), floats(1.001))})
        self.assertEqual((found["index"], found["in_padding"], found["culprit"]), (3, 1, True))
        self.assertEqual(self.differences("--rtol", 0.01), [])
        [found], _ = self.compare(script.format("beside"), 1, **{"in": np.int8([[1], [2]])})
        self.assertEqual((found["arg"], found["in_padding"]), (0, 1))

    def test_junk_is_skipped_and_reported(self):
        junk = np.uint8([[1, 7, 7, 7, 1, 0, 0, 0], [1, 9, 9, 7, 1, 0, 0, 0]])
        found, said = self.compare("buffer to z.bin; buffer from j.bin; buffer n z.bin;"
                                   "launch whole 1 to from n", 0, j=junk)
        self.assertIn("skipped 4 bytes of padding", said)
        found, said = self.compare("buffer p j.bin; launch elsewhere 1 p p", 1,
                                   j=(floats(1, 2, 3, 4), floats(1, 2, 4, 5)))
        self.assertEqual([(entry["index"], entry["count"]) for entry in found], [(2, 1)])

    def test_hashes_cannot_tell_junk_from_data(self):
        for name, junk in (("a", 7), ("b", 9)):
            self.record(name, "buffer to z.bin; buffer from j.bin; buffer n z.bin;"
                        "launch whole 1 to from n; read to 0 8", PADDED,
                        options=["--memory", "uploads"], z=np.zeros(4), j=np.int32([junk << 8, 1]))
        self.assertIn("--memory full", self.command("cldiff", "a", "b", status=2).stdout)
        self.assertEqual(self.differences("--results"), [])

    def test_in_what_the_app_reads_back(self):
        """The last kernel cannot reach the padding, but one before it may have."""
        script = ("buffer p z.bin; buffer in in.bin; buffer n z.bin; launch {} 1 p in{};"
                  "launch whole 1 p p n; read p 1 30")
        junk = np.uint8([[1, 7, 7, 7, 1, 0, 0, 0], [1, 7, 9, 7, 1, 0, 0, 0]])
        self.compare(script.format("whole", " n"), 0, **{"in": junk})
        self.assertEqual(self.differences("--results"), [])
        self.compare(script.format("beside", ""), 1, **{"in": np.int8([[1], [2]])})
        self.assertEqual(self.where("--results", keys=("kind", "count")), [("read-back", 1)])


class Strays(scripted.TestCase):
    def test_a_word_that_looks_like_an_address(self):
        source = """kernel void plain(global ulong *a) { a[1] = 1; }
            kernel void follow(global ulong *a) { a[1] = *(global char *)a[0] > 0; }"""
        for kernel, name in itertools.product(("plain", "follow"), "ab"):
            self.record(kernel + name, "svm a z.bin; svm other o.bin; point a 0 other 0;"
                        f"launch {kernel} 1 a", source, z=np.zeros(2), o=np.uint8([ord(name)]))
        self.assertEqual(self.differences(expected="plaina", actual="plainb"), [])
        self.assertEqual(self.where(expected="followa", actual="followb", keys=("name",)),
                         [("indirect-0",)])

    def test_a_stored_address_makes_no_culprit(self):
        source = "kernel void k(global uint *a, global int *b) { a[0] = (uint)(size_t)b; }"
        for name, before in (("a", ""), ("b", "buffer shift z.bin;")):
            self.record(name, before + "buffer a z.bin; buffer b z.bin; launch k 1 a b", source,
                        z=np.zeros(512))
        self.assertIn("addresses", self.command("cldiff", "a", "b", status=2).stdout)


if __name__ == "__main__":
    harness.main()
