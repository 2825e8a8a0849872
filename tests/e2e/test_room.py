"""Capture leaves the app the room that it had: on its stacks, and on its disk."""
import re

import harness

SMALL_STACK = harness.app("api/small_stack")
STEPS = harness.app("processes/steps")


class SmallStacks(harness.TestCase):
    def test_every_call_fits(self):
        for number, (where, *options) in enumerate((
                ("thread",), ("exit", "--call-paths", "--sample", 5000),
                ("coroutine", "--call-paths"), ("thread", "--never-wait", "--device-diff"),
                ("cancel", "--call-paths"))):
            with self.subTest(where=where, options=options):
                result = self.capture(SMALL_STACK, where, name=f"c{number}", options=options)
                self.assertEqual(result.stdout, "cleaned up\n" if where == "cancel" else "")
                self.assert_all_match(result.path, "--range", "work", count=1)
                if "--call-paths" in options:
                    paths = self.json("clinspect", "stats", result.path)["device_paths"]
                    self.assertTrue(any("work_on_small_stack;app_launch" in path["name"]
                                        for path in paths), paths)

    def test_an_exception_passes_through(self):
        self.command("c++", harness.ROOT / "tests/profile/throws_on_small_stack.cpp", "-o", "app",
                     "-lOpenCL", "-pthread")
        result = self.capture("./app", options=["--call-paths"])
        self.assertEqual(result.stdout, "777")
        self.assertEqual(len(self.calls(result.path, "--function", "clCreateBuffer")), 3)

    def test_no_library_of_ours_takes_much_from_every_stack(self):
        result = self.capture("ldd", SMALL_STACK)
        for library in re.findall(rf"{re.escape(str(harness.LIB))}\S+", result.stdout):
            size = re.search(r"TLS +(?:\S+ +){4}(\S+)",
                             self.command("readelf", "-lW", library).stdout)
            self.assertLess(int(size[1], 0) if size else 0, 256, library)
        self.assertIn("standin", result.stdout)


class SmallDisk(harness.TestCase):
    def on_small_disk(self, script, mib=16):
        """The script's $0 is the app. Afterwards the app writes a fifth of the disk."""
        (self.dir / "disk").mkdir()
        return self.command("unshare", "-rm", "sh", "-ec", f"""
            mount -t tmpfs -o size={mib}m none disk
            clcapture -q -o disk/capture sh -ec '{script}
                head -c {mib * 200}K /dev/zero >disk/own' "$0"
            cp -r disk/capture .""", STEPS)

    def test_memory_stops_while_there_is_room(self):
        result = self.on_small_disk('"$0" elements=65536 launch=80')
        warning, stop = result.stderr.splitlines()
        self.assertIn("the disk is filling", warning)
        self.assertIn("no more memory is saved", stop)
        self.assertIs(self.json("clinspect", "capture")["complete"], False)
        saved = [launch["replayable"] for launch in self.launches("capture")]
        self.assertEqual(len(saved), 80)
        self.assertIn(sum(saved), range(15, 33))

    def test_calls_stop_before_the_disk_is_full(self):
        result = self.on_small_disk('CLCAPTURE_MEMORY=none "$0" launch=40000', mib=2)
        self.assertIn("no more calls are recorded", result.stderr)
        self.assertNotIn("No space", result.stderr)
        self.assertIs(self.json("clinspect", "capture")["complete"], False)
        self.command("clinspect", "verify", "capture")

    def test_processes_share_the_room(self):
        run = '"$0" elements=65536 launch=20'
        result = self.on_small_disk(f"{run} & {run} & {run} & wait; {run}; {run}; {run}")
        self.assertEqual(result.stdout.count("finished 20\n"), 6)
        self.assertNotIn("No space", result.stderr)


if __name__ == "__main__":
    harness.main()
