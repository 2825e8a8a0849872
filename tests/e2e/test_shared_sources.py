"""What is made for sharing holds the headers that the compiler opened, and none of the paths."""
import os
import random
import re
import shutil

import harness
import test_sources
from test_sources import KERNEL

HEADERS = 14
FOLDERS = "", "inc/", "inc/sub/", "../other/"


def condition(rng, unsure, depth=0):
    macro = rng.choice("ABCD")
    if depth < 2 and rng.random() < 0.5:
        left, right = (condition(rng, unsure, depth + 1) for _ in range(2))
        return rng.choice([f"({left} && {right})", f"{left} || {right}", f"!({left})",
                           f"({left} ? {right} : {macro})"])
    by_runtime = ["defined(__x86_64__)", "defined(__NVPTX__)", "__clang_major__ > 3"]
    return rng.choice([f"defined({macro})", f"defined {macro}", f"{macro} > 1", "0", "1",
                       f"TWICE({macro}) == 4", f"{macro} * 2 + 1 >= 3 << 1",
                       '__has_include("no.h")', *by_runtime * unsure])


def program(rng, unsure):
    """Headers in a kernel's body. Each sets its bit in out[0], and marks its turn in out[1]."""
    places = [rng.choice(FOLDERS) + f"h{i}.h" for i in range(HEADERS)]
    kinds = [rng.choice(("guard", "once", "none")) for _ in places]

    def include(folder, number):
        target = rng.choice([i for i in range(HEADERS) if i > number] or [None])
        if target is None:
            return ""
        names = [os.path.relpath("/src/" + places[target], "/src/" + folder),
                 f"HOME/src/{places[target]}"]
        if places[target].startswith("inc/"):
            names.append(places[target][4:])
        name = rng.choice(names)
        return rng.choice([f'#include "{name}"\n'] * 3 + [f'#include SAME("{name}")\n'])

    def lines(folder, number, depth=0):
        text = ""
        for _ in range(rng.randint(1, 3) + 3 * (number < 0 and not depth)):
            macro, what = rng.choice("ABCD"), rng.random()
            if what < 0.4 and depth < 2:
                text += f"#if {condition(rng, unsure)}\n{lines(folder, number, depth + 1)}"
                for more in f"#elif {condition(rng, unsure)}\n", "#else\n":
                    text += more + lines(folder, number, depth + 1) if rng.random() < 0.4 else ""
                text += "#endif\n"
            elif what < 0.7:
                text += include(folder, number)
            else:
                text += f"#undef {macro}\n"
                text += rng.choice(["", f"#define {macro} {rng.randint(0, 3)}\n"])
        return text

    files = {}
    for i, (place, kind) in enumerate(zip(places, kinds)):
        text = f"out[0] |= {1 << i}; out[1] = out[1] * 31u + {i}; // secret {i}.\n" \
            + lines(os.path.dirname(place), i)
        files[os.path.normpath("src/" + place)] = {
            "guard": f"#ifndef __H{i}\n#define __H{i}\n{text}#endif\n",
            "once": "#pragma once\n" + text, "none": text}[kind]
    files["src/k.cl"] = "#define SAME(x) x\n#define TWICE(x) (2 * x)\n" \
        f"kernel void k(global uint *out) {{\n{lines('', -1)}}}\n"
    files["src/inc/sub/.keep"] = files["other/.keep"] = ""
    return files


class Shared(test_sources.Case):
    def share(self, *edits):
        """Makes each kind of copy, checks that it matches, and returns the bytes of each."""
        for name in "trimmed", "saved":
            shutil.rmtree(self.dir / name, ignore_errors=True)
        self.command("clinspect", "trim", "capture", "--kernel=0", "-o", "trimmed")
        self.command("clreplay", "trimmed", *edits, "-o", "saved", status=1 if edits else 0)
        self.assert_all_match("saved")
        self.assert_exports()
        copies = [b"".join(path.read_bytes() for path in (self.dir / name).rglob("*.*"))
                  for name in ("trimmed", "saved", "repro")]
        for name in "trimmed", "saved":
            shown = self.json("clinspect", "show", name, "--kernel=0"), self.calls(name)
            copies.append(repr(shown).encode())
        for copy in copies:
            self.assertNotIn(b"client-acme", copy)
            self.assertNotIn(self.dir.parent.name.encode(), copy)
        return copies[:3]

    def test_random_programs(self):
        for seed in range(int(os.environ.get("CLC_SEEDS", 2))):
            with self.subTest(seed=seed):
                unsure = seed % 2
                [bits] = self.record(program(random.Random(seed), unsure), "-I HOME/src/inc -DA=2",
                                     cwd="src")
                opened = {i for i in range(HEADERS) if bits >> i & 1}
                for copy in self.share():
                    kept = {int(number) for number in re.findall(rb"secret (\d+)\.", copy)}
                    self.assertEqual(kept & opened if unsure else kept, opened)

    def test_a_header_that_was_left_out_is_missed_aloud(self):
        self.record({"k.cl": '#if !defined(__OPENCL_VERSION__) || defined(PREMIUM)\n'
                             '#include "paid.h"\n'
                             '#elif __has_include("key.h")\n#define VALUE 1\n#endif\n' + KERNEL,
                     "paid.h": '#include "hush.h"\n#define VALUE 2 // hush\n', "hush.h": "",
                     "key.h": "// hush\n"})
        for copy in self.share():
            self.assertNotIn(b"hush", copy)
        self.assertEqual(self.edited("-D", "PREMIUM"), 2)
        [launch] = self.replay("trimmed", "-D", "PREMIUM", status=2)
        self.assertIn("leaves out a header", launch["reason"])
        self.assertNotIn("header", self.command("cldiff", "trimmed", "capture").stdout)

    def test_edits_are_saved_with_their_headers(self):
        source = '#include "a.h"\n#define VALUE A + B\n' + KERNEL
        self.record({"k.cl": source, "inc/a.h": "#define A 1\n#define B 10\n"}, "-I HOME/inc")
        self.write({"k.cl": source, "a.h": '#include "../b.h"\n#define A 2\n'}, "client-acme/edit")
        self.write({"client-acme/b.h": "#define B 20\n"})
        self.share("--source", self.dir / "client-acme/edit/k.cl", "-D", "B=30")
        self.assertEqual(self.dump("saved", 0, 0)[0], 32)


if __name__ == "__main__":
    harness.main()
