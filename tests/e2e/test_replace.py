"""clcapture --replace runs the app with an edited kernel, and clreplay --write-kernel makes one."""
# labels: sanitize
import re

import harness

APP = harness.app("workbench/replaced")
GAIN = "kernel void gain(global int *x, %s by, local int *tile) { x[get_global_id(0)] *= %s; }\n"


def total(gain, then=None):
    items = [i * gain + 1 for i in range(64)]
    return f"{sum(item * (then or gain) + 1 for item in items[:48]) + sum(items[48:])}\n"


class Replace(harness.TestCase):
    def replaced(self, text, *words, kernel="gain", status=0):
        if text is not None:
            (self.dir / "k.cl").write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.capture(APP, *words, name="replaced", status=status,
                            options=["--force", "--replace", f"{kernel}=k.cl"])

    def sizes(self):
        return [(row["global"][0], row["local"][0])
                for row in self.launches("replaced", "--kernel", "gain")]

    def test_the_capture_holds_what_ran(self):
        original = self.capture(APP)
        self.assertEqual(original.stdout, total(2))
        (self.dir / "more.h").write_text("#define MORE EACH\n")
        text = '#include "more.h"\n' + GAIN % ("int", "by + MORE")
        for words in ["binary"], []:
            self.assertEqual(self.replaced(text, *words).stdout, total(3))
        (self.dir / "more.h").unlink()
        self.assertEqual(self.json("clinspect", "source", "replaced", "--kernel", 2)["source"],
                         text)
        self.assertIn("it ran with --replace gain=", self.command("clinspect", "replaced").stdout)
        self.assert_all_match("replaced", count=4)
        self.command("clreplay", "replaced", "--trace")
        self.assertIn("launch 0", self.command("cldiff", "capture", "replaced", status=1).stdout)
        self.replaced("\ufeff" + (GAIN % ("int", "by")).replace("\n", "\r\n"), kernel="ga*")
        self.assertRegex(self.command("cldiff", original.path, "replaced").stderr,
                         "ga. was replaced: a launch went from .* over 2 launches")

    def test_a_kernel_that_kills_the_app_is_the_first_cause(self):
        original = self.capture(APP)
        wild = (GAIN % ("int", "by")).replace("get_global_id(0)", "1L << 44")
        said = self.replaced(wild, status=-11).stderr
        self.assertNotIn("launched no kernel", said)
        self.assertIn("First cause: launch 0 (gain)",
                      self.command("cldiff", original.path, "replaced", status=2).stdout)

    def test_what_does_not_fit_is_an_error_and_the_app_runs_its_own(self):
        for text, kernel, why in [
            (GAIN % ("int", "bye"), "gain", "'bye'"),
            (GAIN % ("float", "by"), "gain", "has the type float, not the app's int"),
            (GAIN.replace("int *x", "float *x") % ("int", "by"), "gain",
             "argument 0 has the type float*, not the app's int*"),
            (GAIN % ("global int *", "2"), "gain", "argument 1 is in another address space"),
            (GAIN % ("int a, int", "by"), "gain", "takes 4 arguments, and the app's takes 3"),
            ("// clcapture: bytes 2 4\n__attribute__((reqd_work_group_size(8, 1, 1)))\n"
             "//clcapture : local 4 // not 8\n" + GAIN % ("int", "0"), "gain",
             "refuses to launch it, with CL_INVALID_WORK_GROUP_SIZE"),
            (GAIN % ("int", "by"), "shift", "it has no kernel of that name"),
            (GAIN % ("int", "by"), "gian", "launched no kernel 'gian'"),
        ]:
            with self.subTest(why):
                result = self.replaced(text, kernel=kernel, status=125)
                self.assertEqual(result.stdout, total(2))
                self.assertIn(why, result.stderr)
                self.assertLessEqual(result.stderr.count("the app runs its own"), 1)

    def test_a_kernel_of_a_command_buffer(self):
        app = harness.app("order/command_buffer")
        (self.dir / "k.cl").write_text("""// clcapture: local 4
            kernel void scale_add(global int *out, global const int *in, int factor)
            { out[get_global_id(0)] += in[get_global_id(0)] * (factor == 2 ? 3 : factor); }""")
        wanted = self.capture(app, 3).path
        for memory in "all", "none":
            path = self.capture(app, 2, name=memory, options=[
                "--replace", "scale_add=k.cl", *["--memory", "none"] * (memory == "none")]).path
            self.assertEqual([row["local"][0] for row in self.launches(path)], [4] * 4)
        self.command("cldiff", "--results", wanted, "all")
        self.assert_all_match("all", count=4)

    def test_a_file_stands_for_one_program(self):
        text = GAIN % ("int", "by + 1")
        result = self.replaced(text, "twice", status=125)
        self.assertEqual(result.stdout, total(3, 2))
        first, second = re.findall("program ([0-9a-f]{8})", result.stderr)[:2]
        for program, gains in (first, (3, 2)), (second, (2, 3)), ("any", (3, 3)):
            self.assertEqual(self.replaced(None, "twice", kernel=f"gain@{program}").stdout,
                             total(*gains))
        self.assertIn("in the program that is named",
                      self.replaced(None, kernel=f"gain@{second}", status=125).stderr)
        self.assertIn("8 hex digits", self.replaced(None, kernel="gain@2", status=125).stderr)
        self.assertIn("one file went to programs", self.capture(
            "sh", "-c", f"{APP}; {APP} binary", options=["--replace", "gain=k.cl"],
            status=125).stderr)

    def test_other_numbers_behind_a_pointer_need_a_program(self):
        self.assertEqual(self.replaced(GAIN.replace("int *x", "uint *x") % ("int", "by")).stdout,
                         total(2))
        text = GAIN.replace("int *x", "uchar4 *x").replace("*=", ".x *=") % ("int", "by")
        [program] = re.findall("KERNEL@([0-9a-f]{8})", self.replaced(text, status=125).stderr)
        self.replaced(None, kernel=f"gain@{program}")
        for kernel, warns in ("gain", True), (f"gain@{program}", False):
            (self.dir / "k.cl").write_text(GAIN % ("int", "by"))
            result = self.capture("sh", "-c", f"{APP}; exit 3", status=3,
                                  options=["--force", "--replace", f"{kernel}=k.cl"])
            self.assertEqual("names no program" in result.stderr, warns)

    def test_a_source_that_we_write_names_its_program(self):
        path = self.capture(APP, "twice").path
        text = self.command("clinspect", "source", path, "--kernel", 2).stdout
        self.assertEqual(self.replaced(text.replace("= by", "= by + 1"), "twice").stdout,
                         total(2, 3))
        self.command("clreplay", path, "--kernel", 2, "--source", "k.cl", status=1)
        self.command("clreplay", path, "--kernel", 2, "--local", 1, "--write-kernel", "w.cl")
        self.replaced((self.dir / "w.cl").read_text(), "twice")
        self.assertEqual(self.sizes(), [(64, 2), (48, 1)])

    def test_a_bad_file_stops_it_before_the_app_starts(self):
        for text, why in [(None, "cannot read k.cl"), ("kernel".encode("utf-16"), "UTF-16"),
                          ("\n// clcapture: locale 4\n", "k.cl:2: 'locale 4' is none of"),
                          ("/* clcapture: divide 4 */", "k.cl:1: start this line with"),
                          ("//\xa0clcapture: divide 4", "k.cl:1: start this line with")]:
            result = self.replaced(text, status=125)
            self.assertEqual(result.stdout, "")
            self.assertIn(why, result.stderr)

    def test_a_tuned_kernel_goes_back_with_its_sizes(self):
        path = self.capture(APP).path

        def write(*options, status=0):
            self.command("clreplay", path, "--kernel", 0, *options, "--write-kernel", "k.cl",
                         status=status)

        write("-D", "EACH=2", "--global", 16, status=1)
        self.assertFalse((self.dir / "k.cl").exists())
        write("-D", "EACH=4", "--global", 16, "--local", 4, "--set-arg", "tile=16")
        self.assertEqual(self.replaced(None).stdout, total(2))
        self.assertEqual(self.sizes(), [(16, 4), (12, 4)])
        self.command("cldiff", path, "replaced")
        self.assertRegex(self.command("clinspect", "show", "replaced", "--kernel", 0).stdout,
                         r"tile.* 16 B")
        self.assertIn("made without --replace", self.command(
            "clreplay", "replaced", "--kernel", 0, "--write-kernel", "again.cl", status=2).stderr)
        (self.dir / "k.cl").rename(self.dir / "old.cl")
        for capture in path, "replaced":
            self.assertEqual([(row["profile"]["global"], row["profile"]["local"]) for row in
                              self.replay(capture, "--source", "old.cl", "--runs", 1, "--kernel",
                                          "gain")],
                             [([16], [4]), ([12], [4])])
        write("--source", "old.cl", "--global", 16, "--local", 2)
        self.assertEqual((self.replaced(None).stdout, self.sizes()), (total(2), [(16, 2), (12, 2)]))
        write("--local", 32, "--set-arg", "tile=128")
        self.assertEqual(self.replaced(None).stdout, total(2))
        self.assertEqual(self.sizes(), [(64, 32), (48, 2)])
        write("-D", "EACH=2", "--global", 32, "--local", 16, "--set-arg", "tile=64")
        result = self.replaced(None, status=125)
        self.assertEqual((result.stdout, self.sizes()), (total(2), [(32, 16), (48, 2)]))
        self.assertIn("do not divide a global size of 48", result.stderr)


if __name__ == "__main__":
    harness.main()
