"""The engine excuses no difference that it cannot account for, and treats pointers as buffers."""
# labels: sanitize
import collections

import numpy as np

import harness
import scripted

SOURCE = """
kernel void add(global int *out, global const int *in, int end)
{
    int i = get_global_id(0);
    if (i < end)
        out[i] = in[i] + 1;
}
kernel void clear(global int *out, int end)
{
    for (int i = 0; i < end; i++)
        out[i] = 0;
}
"""
RAMP = np.arange(1, 17, dtype="i4")


def statuses(results):
    return [result["status"] for result in results]


class Engine(scripted.TestCase):
    def record(self, script, **options):
        return super().record("a", script, source=SOURCE, ramp=RAMP, zeros=np.zeros(16, "i4"),
                              **options)

    def test_a_faulty_copy_is_not_taken_for_bytes_that_no_command_wrote(self):
        """`part` is mostly junk, `next` gets some of that, and the host may write to `lent`."""
        path = self.record("""junk 90; buffer in ramp.bin; fresh part 256; fresh next 256
            lend lent zeros.bin; copy in 0 part 64 64; read part 0 64; read part 0 256
            copy part 32 next 0 64; read next 0 256; copy in 0 lent 0 64; read lent 0 64""")
        self.assertEqual(statuses(self.json("clreplay", path, "--trace")["transfers"]),
                         ["match"] * 4)
        faulty = {"LD_PRELOAD": harness.app("replay/libshort_copy.so")}
        self.assertEqual(
            statuses(self.json("clreplay", path, "--trace", env=faulty, status=2)["transfers"]),
            ["match", "differs", "differs", "failed"])

    def test_a_faulty_read_is_not_taken_for_the_host_s_writes(self):
        path = self.record("lend lent ramp.bin; launch clear 1 lent 1; rect lent 4 0 8 2 16")
        faulty = {"LD_PRELOAD": harness.app("replay/libshort_copy.so")}
        for env, status, verdict in (None, 0, "match"), (faulty, 1, "differs"):
            report = self.json("clreplay", path, "--trace", env=env, status=status)
            self.assertEqual(statuses(report["transfers"]), [verdict])

    def test_an_edit_that_stores_more_differs(self):
        path = self.record("buffer out zeros.bin; launch clear 1 out 8")
        [launch] = self.replay(path, "--set-arg", "end=9", status=1)
        self.assertIn("stores where the original does not", launch["reason"])
        self.assertEqual([(entry["index"], entry["count"]) for entry in launch["differences"]],
                         [(8, 1)])
        [launch] = self.replay(path, "--set-arg", "end=4000", status=1)
        self.assertIn("past the end of argument 0", launch["reason"])

    def test_a_golden_that_lacks_junk_which_its_launch_reads_fails(self):
        path = self.record("junk 90; fresh in 64; buffer out zeros.bin; launch add 16 out in 16")
        self.assert_all_match(path)
        self.command("clinspect", "trim", path, "--golden", "-o", "golden")
        [launch] = self.replay("golden", status=2)
        self.assertEqual(launch["status"], "failed")
        self.assertIn("--verbatim", launch["reason"])

    def test_it_starts_where_opencl_is_not_installed(self):
        (self.dir / "libOpenCL.so.1").write_text("not a library")
        env = {"LD_LIBRARY_PATH": self.dir}
        self.command("clreplay", "--version", env=env)
        path = self.record("buffer out zeros.bin; launch clear 1 out 8")
        self.assertIn("OpenCL is not installed",
                      self.command("clreplay", path, env=env, status=2).stderr)


class Pointers(harness.TestCase):
    runtimes = ("intel",)

    def transfers(self, path, *options):
        """How many uploads, and copies on the device, a replay makes. This captures it."""
        spy = self.capture(harness.BIN / "clreplay", path, "--relocate", "--in-process", *options,
                           name="-".join(map(str, ("spy", path.name, *options))),
                           options=["--memory", "none"]).path
        calls = self.calls(spy)
        shared = {call["result"] for call in calls if "Alloc" in call["function"]}
        counts = collections.Counter(
            (call["args"]["src_ptr"] in shared, call["args"]["dst_ptr"] in shared)
            for call in calls if "Memcpy" in call["function"])
        return counts[False, True], counts[True, True]

    def test_timed_runs_restore_from_a_copy_on_the_device(self):
        for name, allocations in (("usm", 2), ("linked", 1)):
            with self.subTest(name):
                path = self.capture(harness.app(f"svm/{name}"), name=name).path
                few, many = (self.transfers(path, "--kernel", 0, "--runs", n) for n in (3, 300))
                self.assertEqual(few[0], many[0])
                self.assertGreaterEqual(many[1], 300 * allocations)

    def test_inputs_that_are_there_are_not_uploaded_again(self):
        """The last launch starts from what the one before left, pointers too, but for one word."""
        path = self.capture(harness.app("svm/usm")).path
        first, both = (self.transfers(path, "--kernel", which)[0] for which in ("2", "2-3"))
        self.assertEqual((first, both), (4, 5))

    def test_svm_that_is_there_is_not_uploaded_again(self):
        path = scripted.TestCase.record(
            self, "a", "svm out ramp.bin; svm in ramp.bin" + "; launch add 16 out in 16" * 3,
            source=SOURCE, ramp=RAMP)
        self.assertEqual(self.transfers(path), (2, 0))


if __name__ == "__main__":
    harness.main()
