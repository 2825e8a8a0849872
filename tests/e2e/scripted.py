"""Captures of tests/apps/compare/script.c, for the tests of cldiff and of trimming."""
import json
import re

import numpy as np

import harness

# One program, so that PoCL compiles little.
SOURCE = """
#if PRECISION == 64 && defined(cl_khr_fp64) && defined(cl_khr_byte_addressable_store)
typedef double real;
#else
typedef float real;
#endif
typedef struct { char tag; float3 position; int id; } particle;

kernel void copy(global uchar *out, global const uchar *in)
{
    out[get_global_id(0)] = in[get_global_id(0)];
}

kernel void advance(global float *x, global const float *force, int steps)
{
    size_t i = get_global_id(0);
    for (int step = 0; step < steps; step++)
        x[i] = x[i] * 0.5f + force[i];
}

kernel void look(global real *reals, global float3 *points, global particle *particles,
                 global int *counts)
{
}

kernel void view(read_only image2d_t picture)
{
}
"""


def floats(*values):
    return np.array(values, np.float32)


class TestCase(harness.TestCase):
    def record(self, name, script, source=SOURCE, build="", options=(), env=None, status=0,
               **arrays):
        """Captures a script, whose commands a newline or `;` ends. Each array becomes a file."""
        for file, array in arrays.items():
            (self.dir / f"{file}.bin").write_bytes(np.asarray(array).tobytes())
        (self.dir / "kernels.cl").write_text(source)
        text = f"program kernels.cl {build}\n" + script.replace(";", "\n") + "\n"
        if junk := re.search(r"\bjunk (\d+)", script):  # ASan's allocator takes no mallopt()
            env = {"ASAN_OPTIONS": f"{self.env['ASAN_OPTIONS']}:malloc_fill_byte={junk[1]}",
                   **(env or {})}
        return self.capture(harness.app("compare/script"), name=name, options=options, input=text,
                            env=env, status=status).path

    def rules(self, text):
        (self.dir / "rules.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return "--rules", "rules.yaml"

    def differences(self, *options, expected="a", actual="b"):
        """What cldiff lists. Its exit status and `same` must agree with that."""
        result = self.command("cldiff", expected, actual, "--json", *options, status=(0, 1))
        report = json.loads(result.stdout)
        found = report["differences"]
        self.assertEqual((result.returncode, report["same"]), (int(bool(found)), not found))
        self.assertEqual(report["first_difference"], found[0] if found else None)
        return found

    def where(self, *options, keys=("id", "arg", "index", "count"), **captures):
        return [tuple(entry[key] for key in keys)
                for entry in self.differences(*options, **captures)]
