"""Copies for sharing hold only what their launches need, and equal runs give equal goldens."""
# labels: sanitize
import socket

import numpy as np

import format_reader
import harness
import scripted
from test_outputs import tree

SCENES = harness.app("share/scenes")
JUNK = 0x5b


def unpacked(capture):
    return repr(format_reader.Stream(capture / "process-0").records).replace("'", '"').encode()


class Scenes(harness.TestCase):
    def record(self, scene, name="run", seed=1, junk=JUNK, options=(), **run_options):
        """New memory starts as bytes of `junk`, or with None as the heap was left."""
        perturb = None if junk is None else junk ^ 0xff
        return self.capture(SCENES, scene, seed, "--password=hunter2", name=name, options=options,
                            env={"MALLOC_PERTURB_": perturb, "POCL_NOTE": self.dir,
                                 "ASAN_OPTIONS": f"{self.env['ASAN_OPTIONS']}:malloc_fill_byte="
                                 f"{junk or 0}:max_malloc_fill_size=1000000"}, **run_options).path

    def trim(self, path, name, *options):
        return self.command("clinspect", "trim", path, "-o", name, *options).stderr

    def memory(self, path, launch):
        return self.dump(path, launch, 0, "pre") + self.dump(path, launch, 0, "post")


class Sharing(Scenes):
    def test_junk_is_left_out_and_each_launch_still_matches(self):
        run = self.record("partial")
        self.command("clreplay", run, "-o", "replayed")
        self.assert_all_match("replayed", count=3)
        for launch in range(3):
            self.assertIn(bytes([JUNK] * 4), self.dump(run, launch, 0))
            self.assertIn("that nothing wrote", self.trim(run, f"t{launch}", "--kernel", launch))
            self.assert_all_match(f"t{launch}", count=1)
            self.command("cldiff", f"t{launch}", run)
            for copy in (f"t{launch}", "replayed"):
                self.assertNotIn(bytes([JUNK] * 4), self.memory(copy, launch))
        self.command("clinspect", "export", run, "--kernel", 1, "--format", "c", "-o", "repro")
        self.assertNotIn(bytes([JUNK] * 4), b"".join(tree(self.dir / "repro").values()))

    def test_a_last_byte_that_equals_the_junk_under_it_is_kept(self):
        last = self.dump(self.record("partial", "probe"), 1, 0)[9999]
        self.assertNotEqual(last, 0)
        run = self.record("partial", junk=last)
        for name, options in (("copy", ["--kernel", 1]), ("golden", ["--golden"])):
            self.trim(run, name, *options)
            self.assert_all_match(name)
            self.command("cldiff", name, "probe")

    def test_what_an_unsaved_launch_wrote_is_not_junk(self):
        run = self.record("partial", options=["--kernel", "1"])
        self.assertIn("may be left over", self.trim(run, "copy", "--kernel", 1))
        self.assert_all_match("copy", count=1)
        self.assertNotIn(bytes([JUNK] * 4), self.memory("copy", 1))

    def test_values_that_recycled_memory_held_already_are_kept(self):
        run = self.record("recycled", junk=None)
        for launch in (14, 15):
            self.trim(run, f"t{launch}", "--kernel", launch)
            self.assert_all_match(f"t{launch}", count=1)
        self.trim(run, "golden", "--golden")
        self.assert_all_match("golden", count=16)
        self.command("cldiff", "golden", run)
        self.trim(self.record("recycled", "again"), "other", "--golden")
        self.assertEqual((self.dir / "golden/results.txt").read_text(),
                         (self.dir / "other/results.txt").read_text())

    def test_a_launch_that_reads_junk_says_so(self):
        run = self.record("unwritten")
        self.assertIn("may read bytes that nothing wrote, first launch 0 (bump), in argument sums",
                      self.trim(run, "copy"))
        launch, = self.replay("copy", status=2)
        self.assertEqual(launch["status"], "failed")
        self.assertIn("reads bytes that nothing wrote", launch["reason"])
        self.trim(run, "golden", "--golden")
        self.assertIn("nothing wrote", self.replay("golden", status=2)[0]["reason"])
        self.trim(run, "whole", "--verbatim")
        self.assert_all_match("whole")

    def test_a_launch_that_copies_junk_says_so(self):
        self.trim(self.record("copied"), "copy")
        self.assertIn("reads bytes that nothing wrote", self.replay("copy", status=2)[0]["reason"])

    def test_other_launches_data_is_left_out(self):
        run = self.record("pool")
        self.assertIn(b"SECRET!", self.dump(run, 1, 0, "pre"))
        self.trim(run, "copy", "--kernel", 1)
        self.assert_all_match("copy", count=1)
        self.command("cldiff", "copy", run)
        for source in (run, "copy"):
            self.command("clinspect", "export", source, "--kernel", 1, "--format", "c",
                         *(["--verbatim"] if source == "copy" else []), "-o", f"{source}.c")
            self.assertNotIn(b"SECRET!", b"".join(tree(self.dir / f"{source}.c").values()))

    def test_a_copy_of_every_launch_has_no_more_than_they_need(self):
        run = self.record("pool")
        for name, options in (("all", []), ("golden", ["--golden"])):
            self.trim(run, name, *options)
            self.assert_all_match(name, count=2)
            self.command("cldiff", name, run)
            self.command("clinspect", "export", name, "--kernel", 1, "--format", "c", "--verbatim",
                         "-o", f"{name}.c")
            self.assertNotIn(b"SECRET!", b"".join(tree(self.dir / f"{name}.c").values()))

    def test_results_that_equal_junk_stay_and_junk_in_results_goes(self):
        for scene in ("mask", "padded", "tail"):
            with self.subTest(scene):
                runs = [self.record(scene, f"{scene}{junk}", junk=junk) for junk in (JUNK, 0x11)]
                for run in runs:
                    self.trim(run, f"{run}.golden", "--golden")
                    self.assert_all_match(f"{run}.golden")
                goldens = [run.with_suffix(".golden") for run in runs]
                self.assertEqual(*((golden / "results.txt").read_text() for golden in goldens))
                if scene != "mask":  # its inputs keep what may be junk
                    self.assertEqual(*map(tree, goldens))
                self.command("cldiff", f"{runs[0]}.golden", runs[1], status=int(scene == "tail"))

    def test_an_update_keeps_a_golden_whose_launches_came_in_another_order(self):
        self.trim(self.record("either"), "golden", "--golden")
        self.env["REVERSED"] = "1"
        for scene, changed in (("either", False), ("mask", True)):
            result = self.json("clinspect", "trim", self.record(scene, scene), "--golden",
                               "--update", "-o", "golden")
            self.assertEqual(result["changed"], changed)

    def test_any_trim_shows_a_launch_after_its_last(self):
        run, more = self.record("partial"), self.record("partial", "more")
        self.env["AGAIN"] = "1"
        longer = self.record("partial", "longer")
        for options in (["--distinct"], ["--kernel", 0], ["--kernel", 2]):
            name = "".join(map(str, options)).strip("-")
            self.trim(run, name, *options)
            self.command("cldiff", name, more)
            self.assertIn("read-back", self.command("cldiff", name, longer, status=1).stdout)

    def test_nothing_says_where_or_how_the_app_ran(self):
        run = self.record("partial", options=["--call-paths"])
        (self.dir / "out").mkdir()
        self.trim(run, "out/copy", "--kernel", 2)
        self.command("clreplay", run, "-o", "out/replayed")
        for kind in ("html", "perfetto", "csv", "folded"):
            self.assertIn("It reveals", self.command("clinspect", "export", run, "--format", kind,
                                                     "-o", f"out/{kind}").stderr)
        self.command("cldiff", self.dir / "out/copy", run, "--html", "out/diff", "--junit", "out/x")
        texts = tree(self.dir / "out")
        for copy in ("copy", "replayed"):
            texts[copy] = unpacked(self.dir / "out" / copy)
        self.assertIn(b"hunter2", unpacked(run))
        for name, text in texts.items():
            for secret in ("hunter2", self.dir.parent.name, str(harness.ROOT), str(harness.BUILD),
                           f'"{socket.gethostname()}"'):
                self.assertNotIn(secret.encode(), text, name)

    def test_a_saved_edit_has_its_own_headers_and_macros(self):
        run = self.record("unwritten", junk=0)
        (self.dir / "step.h").write_text("#define STEP 6\n")
        (self.dir / "unused.h").write_text("// not opened\n")
        (self.dir / "edit.cl").write_text(
            '#include "step.h"\n#if 0\n#include "unused.h"\n#endif\n'
            "kernel void bump(global int *sums) { sums[get_global_id(0)] = STEP * SIGN; }\n")
        self.command("clreplay", run, "--source", "edit.cl", "-DSIGN=-1", "-o", "edited", status=1)
        (self.dir / "step.h").unlink()
        self.assert_all_match("edited")
        self.assertEqual(self.dump("edited", 0, 0)[:4], (-6).to_bytes(4, "little", signed=True))
        self.assertNotIn(b"not opened", b"".join(tree(self.dir / "edited").values()))


class Filled(scripted.TestCase):
    """Where the results equal the junk under them, only the source tells that they are."""

    def test_results_stay_and_junk_goes(self):
        fills = ("out[get_global_id(0)] = in[i];", "if (i >= n) return; out[i] = in[i];",
                 "int at = get_group_id(0) * get_local_size(0) + get_local_id(0);"
                 "if (at < n) { if (n < 0) at = 0 - n; }; if (i < n) { out[i] = in[i]; }")
        leaves = ("if (i < half_n) out[i] = in[i];", "if (i >= half_n) return; out[i] = in[i];",
                  "if (in[i] == 1) out[i] = 1;", "out[i % half_n] = 1;", "i /= 2; out[i] = 1;",
                  "out[get_local_id(0) / 2] = 1;", "if (i + 32 < n) out[i] = in[i];",
                  "if (in[i] != 1) return; out[i] = 1;", "if (i < n && in[i] == 1) out[i] = 1;",
                  "if (i < n) ; else out[i] = 1;", "for (; i < half_n; i += n) out[i] = 1;")
        bodies = fills + leaves
        source = "".join(
            f"kernel void k{i}(global int *out, global const int *in, int n, int half_n)"
            f"{{ int i = get_global_id(0); {body} }}\n" for i, body in enumerate(bodies))
        given = np.int32([1] * 32 + [JUNK * 0x01010101] * 32)
        run = self.record("run", f"buffer in given.bin; junk {JUNK};" + "".join(
            f"fresh out{i} 256; launch k{i} 64 out{i} in 64 32;" for i in range(len(bodies))),
            source, given=given)
        self.command("clinspect", "trim", run, "-o", "copy")
        for i, body in enumerate(bodies):
            with self.subTest(body):
                self.assertEqual(self.dump(run, i, 0)[-4:], bytes([JUNK] * 4))
                self.assertEqual(self.dump("copy", i, 0)[-4:], bytes([JUNK * (body in fills)] * 4))

    def test_what_a_derived_pointer_overwrites_goes_unless_it_may_be_read(self):
        derived = "global int *p = (global int *)((global char *)out + 0 * n);"
        stores = (derived + "p[i] = i;", derived + "global int *q = p + i; q[0] = i;")
        reads = (derived + "p[i] += i;", derived + "p[i] = out[i] + 1;",
                 derived + "int m = n * p[i]; out[i] = m;", "global int *p = out + i; *p = *p + 1;",
                 "global int *p = out + out[i] % 1; p[i] = i;",
                 "global int *r = out;\n#define OLD r[i]\nr[i] = OLD + 1;")
        bodies = stores + reads
        source = "".join(
            f"kernel void k{i}(global int *out, int n) {{ int i = get_global_id(0); {body} }}\n"
            for i, body in enumerate(bodies))
        run = self.record("run", "".join(
            f"buffer out{i} old.bin; launch k{i} 64 out{i} 64;" for i in range(len(bodies))),
            source, old=np.frombuffer(b"SECRET!!" * 32, "u1"))
        self.command("clinspect", "trim", run, "-o", "copy")
        self.assertEqual([body for i, body in enumerate(bodies)
                          if b"SECRET" in self.dump("copy", i, 0, "pre")], list(reads))
        self.assert_all_match("copy", count=len(bodies))


class Mapped(scripted.TestCase):
    def test_junk_that_any_map_leaves_goes_and_bytes_that_equal_it_by_chance_stay(self):
        data = np.arange(1024).astype("u1")
        maps = "2 0 4096", "2 0 2048", "10 0 4096", "12 0 2048"
        run = self.record("run", f"buffer out data.bin; junk {JUNK};" + "".join(
            f"fresh in{i} 4096; map in{i} {how} data.bin; launch copy {1024 - i} out in{i};"
            for i, how in enumerate(maps)), data=data)
        for name, options in ("copy", ()), ("golden", ("--golden",)):
            self.command("clinspect", "trim", run, "-o", name, *options)
            self.assert_all_match(name, count=len(maps))
            for i in range(len(maps)):
                self.assertIn(bytes([JUNK] * 3000), self.dump(run, i, 1))
                self.assertNotIn(bytes([JUNK] * 4), self.dump(name, i, 1))

    def test_shared_memory_whose_birth_was_not_saved_keeps_the_host_s_data(self):
        for size, options in (17 << 20, ()), (4096, ("--kernel", 0)):
            run = self.record(f"run{size}", f"buffer out data.bin; fine in {size} data.bin;"
                              "launch copy 4096 out in", options=options,
                              data=np.arange(4096).astype("u1"))
            self.command("clinspect", "trim", run, "-o", f"copy{size}")
            self.assert_all_match(f"copy{size}", count=1)

    def test_what_the_host_writes_again_to_recycled_memory_stays(self):
        frames = ("fresh a 4096; map a 2 0 4096 data.bin; launch copy 4096 out a;"
                  f"junk {JUNK}; fresh b 4096; map b 2 0 4096 data.bin; launch copy 4096 out b")
        run = self.record("run", "buffer out data.bin; junk 7;" + frames,
                          data=np.full(4096, JUNK, "u1"))
        self.command("clinspect", "trim", run, "--kernel", 1, "-o", "copy")
        self.assert_all_match("copy", count=1)


class Goldens(Scenes):
    def golden(self, scene, name, **options):
        self.trim(self.record(scene, f"{name}.run", **options), name, "--golden")
        return tree(self.dir / name)

    def test_equal_runs_give_equal_bytes(self):
        for scene, seed in (("partial", 1), ("partial", 2), ("partial", 3), ("pointers", 1)):
            with self.subTest(scene=scene, seed=seed):
                names = [f"{scene}{seed}-{junk}" for junk in (0, 0x11, 0xc3)]
                first, *others = (self.golden(scene, name, seed=seed, junk=int(name.split("-")[1]))
                                  for name in names)
                for other in others:
                    self.assertEqual([name for name in first if first[name] != other[name]], [])
                self.command("clinspect", "verify", names[1])
                self.assert_all_match(names[1])
                for options in ((), ("--results",)):
                    self.command("cldiff", names[1], f"{names[2]}.run", *options)

    def test_results_show_what_moved_and_no_more(self):
        self.golden("partial", "golden")
        lines = (self.dir / "golden" / "results.txt").read_text().splitlines()
        sums = memoryview(self.dump("golden.run", 2, 0)[:40000]).cast("i")
        self.assertRegex(
            next(line for line in lines if line.startswith("read-back")),
            rf"^read-back of widen out  int\[10000\]  digest \w{{16}}  range 0 to {max(sums)}  "
            rf"mean {sum(sums) / 10000:.9g}  NaN 0$")
        self.golden("longer", "longer")
        longer = (self.dir / "longer" / "results.txt").read_text().splitlines()
        self.assertEqual([line for line in longer if not line.startswith("bump sums")], lines)
        self.command("cldiff", "golden", "longer.run", "--results")
        self.record("partial", "other", seed=2)
        self.command("cldiff", "golden", "other", "--results", status=1)

    def test_an_update_changes_only_what_changed(self):
        self.golden("partial", "golden")
        (self.dir / "golden" / "rules.yaml").write_text("rules: []\n")
        stamp = (self.dir / "golden" / "manifest.yaml").stat().st_mtime_ns
        self.assertIn("up to date", self.trim("golden.run", "golden", "--golden", "--update"))
        self.assertEqual((self.dir / "golden" / "manifest.yaml").stat().st_mtime_ns, stamp)
        wanted = self.golden("longer", "longer")
        self.assertRegex(self.trim("longer.run", "golden", "--golden", "--update"),
                         r"\+ bump sums .*\n.*loses 0 lines and gains 1\n")
        (self.dir / "golden" / "rules.yaml").unlink()
        self.assertEqual(tree(self.dir / "golden"), wanted)
        self.assertIn("being read", self.command("clinspect", "trim", "golden", "--update", "-o",
                                                 "./golden", status=2).stderr)


if __name__ == "__main__":
    harness.main()
