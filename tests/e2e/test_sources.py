"""A program is built again from what its compiler saw: headers, macros, and what they hide."""
# labels: long
import shutil
import struct

import harness

KERNEL = "kernel void k(global int *out) { *out = VALUE; }\n"
MARK = "\ufeff"


class Case(harness.TestCase):
    def write(self, files, folder="."):
        for name, text in files.items():
            path = self.dir / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)

    def record(self, files, options="", *sources, kernels="k", name="capture", links=(), cwd="."):
        """Captures programs/files in a folder that is gone afterwards, and returns its numbers."""
        home = self.dir / "client-acme"
        files = {name: text.replace("HOME", str(home)) for name, text in files.items()}
        self.write(files, home)
        for link, target in links:
            (home / link).symlink_to(target)
        shutil.rmtree(self.dir / name, ignore_errors=True)
        result = self.capture(harness.app("programs/files"), options.replace("HOME", str(home)),
                              kernels, *(sources or ["k.cl"]), name=name, cwd=home / cwd)
        shutil.rmtree(home)
        return [int(line) for line in result.stdout.split()]

    def edited(self, *options, status=1):
        """The first int that an edited launch computes."""
        self.replay("capture", *options, "--dump", "dump", status=status)
        return struct.unpack_from("i", (self.dir / "dump/launch0-arg0.bin").read_bytes())[0]

    def assert_exports(self):
        shutil.rmtree(self.dir / "repro", ignore_errors=True)
        self.command("clinspect", "export", "capture", "--kernel=0", "--format=c", "-o", "repro")
        self.command("cc", "main.c", "-lOpenCL", "-lm", cwd=self.dir / "repro")
        self.assertIn(": match", self.command("./a.out", cwd=self.dir / "repro").stdout)

    def check(self, value, *arguments, **options):
        self.assertEqual(self.record(*arguments, **options), [value])
        self.assert_all_match("capture")
        self.assert_exports()


class Headers(Case):
    def test_the_search_is_the_compilers(self):
        self.check(7654321, {
            "src/k.cl": '#include <wrap.h>\n#include "up.h"\n#include "../lib/once.h"\n'
                        '#include "same.h"\n#include "empty/../plain.h"\n'
                        '#define HAS(x) __has_include(x)\n#define NAME "asked.h"\n'
                        '#if HAS("here.h") && __has_include(NAME) && !__has_include(<gone.h>)\n'
                        '#define ASKED 50000\n#endif\n'
                        '#define TEXT(x) #x\n#define PICK(a, b) TEXT(a ## b.h)\n'
                        '#include PICK(pas, ted)\n#include "HOME/far/abs.h"\n'
                        '#define VALUE FIRST + LAST + UP + once() + ASKED + PASTED + FAR\n'
                        + KERNEL,
            "a/wrap.h": "#if __has_include_next(<wrap.h>)\n#include_next <wrap.h>\n#endif\n"
                        "#define FIRST 1\n",
            "b/wrap.h": "#define LAST 20\n",
            "deep/real/up.h": '#include "../common.h"\n', "deep/common.h": "#define UP 300\n",
            "lib/once.h": "#pragma once\nint once(void) { return 4000; }\n",
            "src/empty/x": "", "src/plain.h": "", "src/here.h": "", "src/asked.h": "",
            "src/pasted.h": MARK + "#define PASTED 600000\n",
            "far/abs.h": '#include "near.h"\n', "far/near.h": "#define FAR 7000000\n",
        }, "-I ../a -IHOME/b -I link", cwd="src",
            links=[("src/link", "../deep/real"), ("src/same.h", "../lib/once.h")])

    def test_headers_given_to_the_call_include_each_other(self):
        self.check(12, {"k.cl": '#include "dir/a.h"\n' + KERNEL,
                        "1": '#include "b.h"\n#include "../c.h"\n#define VALUE B + C\n',
                        "2": "#define B 2\n", "3": "#define C 10\n"},
                   "", "k.cl", "dir/a.h=1", "dir/b.h=2", "c.h=3")

    def test_lines_keep_their_numbers(self):
        self.check(70309, {"k.cl": '#if 0\n#include "no.h"\n#endif\n#include \\\n"a.h"\n'
                                   "#define VALUE A + __LINE__\n/*\n*/\n" + KERNEL,
                           "a.h": "#pragma once\n\nenum { B = __LINE__ };\n#line 7\n"
                                  "enum { A = __LINE__ * 10000 + B * 100 };"})

    def test_guarded_headers_that_each_include_all_before(self):
        files = {f"h{i}.h": f"#ifndef _H{i}\n#define _H{i}\n"
                 + "".join(f'#include "h{j}.h"\n' for j in range(40))
                 + f"int f{i}(void) {{ return {i}; }}\n#endif\n" for i in range(40)}
        files["k.cl"] = '#ifndef __SOME_GPU__\n#include "h39.h"\n#endif\n#include "h38.h"\n' \
            "#define VALUE f0() + f39()\n" + KERNEL
        self.check(39, files)


class HeadersOnIntel(Headers):
    runtimes = ("intel",)


class ManyHeaders(Case):
    def test_thousands_of_directives(self):
        files = {f"h{i}.h": '#include "a.h"\n#include "b.h"\n' * 4 for i in range(700)}
        files.update({"a.h": "", "b.h": "", "last.h": "#define VALUE 5\n"})
        files["k.cl"] = "".join(f'#include "{name}"\n' for name in files) + KERNEL
        self.check(5, files)

    def test_past_the_limit_the_launch_is_marked(self):
        # Links give each of 130 headers 130 paths.
        names = "".join(f'#include "d{i}/h{j}.h"\n' for i in range(130) for j in range(130))
        files = {f"h{j}.h": "" for j in range(130)}
        files["k.cl"] = f"#if 0\n{names}#endif\n{KERNEL}"
        self.record(files, "-DVALUE=1", links=[(f"d{i}", ".") for i in range(130)])
        [launch] = self.replay("capture", "--kernel", 0, status=2)
        self.assertIn("over 16384 headers", launch["reason"])


class Defines(Case):
    def test_a_define_wins_wherever_the_macro_is_defined(self):
        source = MARK + '#define A 1\r\n#include "b.h"\r\n#define VALUE A + B + C\r\n' + KERNEL
        self.record({"k.cl": source, "b.h": MARK + "#undef B\n#define B \\\n20\n"}, "-D C=300")
        defines = "-D", "A=2", "-D", "B=9", "-D", "B=(10 + 20)", "-D", "C=400"
        self.assertEqual(self.edited(*defines), 432)
        self.write({"edit/k.cl": source})
        self.assertEqual(self.edited(*defines, "--source", "edit/k.cl"), 432)
        self.write({"edit/b.h": '#include "new/b.h"\n', "edit/new/b.h": "#define B 50\n"})
        self.assertEqual(self.edited("--source", "edit/k.cl"), 351)
        self.assertEqual(self.edited(*defines, "--source", "edit/k.cl"), 432)

    def test_a_define_reaches_each_part_of_a_linked_program(self):
        self.record({"k.cl": "int f(void);\n#define VALUE f()\n" + KERNEL,
                     "f.cl": "#define STEP 5\nint f(void) { return STEP; }\n"}, "", "k.cl", "f.cl")
        self.assertEqual(self.edited("-D", "STEP=(3 + 3)"), 6)

    def test_new_options_bring_their_own_headers(self):
        self.record({"k.cl": "#include <v.h>\n" + KERNEL, "inc/v.h": "#define VALUE 1\n"}, "-Iinc")
        self.assertEqual(self.edited("--build-options=-w", status=0), 1)
        self.write({"k.cl": '#include "inc/v.h"\n' + KERNEL})
        self.assertEqual(self.edited("--source", "k.cl", status=0), 1)
        self.write({"mine/v.h": "#define VALUE 2\n"})
        self.assertEqual(self.edited("--build-options=-I mine"), 2)

    def test_a_define_that_cannot_take_effect_is_an_error(self):
        self.record({"k.cl": "#define IDLE 1 // NOTED\n#define SIZE_X 1\n#define OF(x) SIZE_##x\n"
                             "#define VALUE OF(X)\n" + KERNEL})
        self.assertEqual(self.edited("-D", "SIZE_X=3"), 3)
        for name in "IDLE", "NOTED", "VALEU":
            self.assertIn(f"never uses the macro {name}",
                          self.command("clreplay", "capture", "-D", name, status=2).stderr)


class Variables(Case):
    options = "-cl-std=CL2.0"

    def assert_counts(self, files, *sources):
        self.assertEqual(self.record(files, self.options, *sources, kernels="k,k,k"), [1, 2, 3])
        self.assert_all_match("capture", "--kernel", 2)

    def test_one_without_a_qualifier_in_a_header(self):
        self.assert_counts({"k.cl": '#include "n.h"\n#define VALUE ++n\n' + KERNEL,
                            "n.h": "int n = 0;\n"})

    def test_one_in_a_function_of_a_linked_part(self):
        self.assert_counts({"k.cl": "int next(void);\n#define VALUE next()\n" + KERNEL,
                            "n.cl": "#define KEEP(x) static int x = 0\n"
                                    "int next(void) { KEEP(n); return ++n; }\n"}, "k.cl", "n.cl")


class VariablesOnIntel(Variables):
    runtimes = ("intel",)


class VariablesUnasked(Variables):
    runtimes = ("pocl6",)
    options = "-w"


class Unstable(Case):
    def test_only_a_kernel_that_uses_its_files_name_is_excused(self):
        files = {"k.cl": '#include "note.h"\n#define WHERE __FILE__\n'
                         "void name(global char *out) { constant char *s = WHERE;\n"
                         "    for (int i = 0; s[i]; i++) out[i % 256] += s[i]; }\n"
                         "kernel void named(global int *out) { name((global char *)out); }\n"
                         "kernel void dated(global int *out) { *out = NOW[7] + VALUE; }\n" + KERNEL,
                 "note.h": "// __DATE__\n#define NOW __TIME__\n"}
        for name in "capture", "again":
            self.record(files, "-DVALUE=1", kernels="named,k,dated", name=name)
        named, plain, _ = self.replay("capture", status=(0, 2))
        self.assertIn((named["status"], "__FILE__" in (named.get("reason") or "")),
                      [("match", False), ("failed", True)])
        self.assertEqual(plain["status"], "match")
        caveats = [launch.get("caveat") for launch in self.launches("capture")]
        self.assertRegex(repr(caveats), "__FILE__.*None.*time")


if __name__ == "__main__":
    harness.main()
