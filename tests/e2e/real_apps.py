"""ffmpeg's OpenCL filters, OpenMM, pyFAI and a SYCL program, which `tests/run.sh real` installs.

Each must keep its result under capture, replay exactly, repeat itself, and show a planted change.
"""
from harness import PYTHON, ROOT, TestCase, main

SOURCES = ROOT / "tests" / "real"
SYCL = ROOT / ".deps" / "sycl"
PLUGIN = "/usr/lib/x86_64-linux-gnu/openmm/plugins/libOpenMMOpenCL.so"
CROSS = "0 -1 0 -1 5 -1 0 -1 0"
# The format of the frames, and filters.
FILTERS = {
    "blurs": ("yuv420p", "avgblur_opencl=3,boxblur_opencl=2:1,unsharp_opencl"),
    "edges": ("gray", f"convolution_opencl={CROSS},sobel_opencl,prewitt_opencl,roberts_opencl"),
    "shapes": ("rgba", "dilation_opencl,erosion_opencl,transpose_opencl,pad_opencl=iw+8:ih+8:4:4,"
                       "colorkey_opencl=red"),
    "nlmeans": ("yuv420p", "nlmeans_opencl=10:3:3:3:3"),
    "overlay": ("yuv420p", "split[a][c];[c]transpose_opencl[b];[a][b]overlay_opencl=16:8"),
    "xfade": ("rgba", "split[a][c];[c]sobel_opencl[b];[a][b]xfade_opencl=fade:duration=0.2"),
}


class RealApps(TestCase):
    def check(self, title, argv, usual, planted):
        """`argv` gives the command for a value. Prints figures, and gives the first finding."""
        alone = self.command(*argv(usual)).stdout
        first, again, changed = (
            self.capture(*argv(value), name=f"{title} {index}")
            for index, value in enumerate((usual, usual, planted)))
        self.assertTrue(alone)
        self.assertEqual(first.stdout, alone)
        self.assertNotEqual(changed.stdout, alone)
        launches = self.assert_all_match(first.path, count=len(self.launches(first.path)))
        self.command("cldiff", first.path, again.path)
        self.command("cldiff", first.path, changed.path, "--results", status=1)
        found = self.json("cldiff", first.path, changed.path, status=1)["differences"][0]
        kernels = {launch["kernel"] for launch in launches}
        print(f"{title}: {len(launches)} launches of {len(kernels)} kernels match", flush=True)
        return found

    def test_ffmpeg(self):
        """A spot in the third of five frames is changed."""
        for name, (pixels, filters) in FILTERS.items():
            def argv(colour):
                spot = f"drawbox=40:30:2:2:{colour}:enable=eq(n\\,2)"
                return ("ffmpeg", "-v", "error", "-init_hw_device", "opencl=it:0.0",
                        "-filter_hw_device", "it", "-f", "lavfi", "-i", "testsrc2=s=128x96:d=0.2",
                        "-vf", f"{spot},format={pixels},hwupload,{filters},hwdownload,"
                        f"format={pixels}", "-f", "framemd5", "-")
            with self.subTest(name):
                found = self.check(f"ffmpeg, {name}", argv, "black", "white")
                launches = self.launches(self.dir / f"ffmpeg, {name} 0")
                self.assertEqual((found["id"], found["input_writers"][0]["actual"]["by"]),
                                 (len(launches) // 5 * 2, "upload"))

    def test_openmm(self):
        """The thermostat is one degree warmer."""
        # Its work-groups append to a list of neighbours, in the order in which they happen to run.
        self.env["POCL_MAX_PTHREAD_COUNT"] = "1"
        # It uploads a staging buffer that it has filled only in part. This clears new memory.
        self.env["MALLOC_PERTURB_"] = "255"
        self.command("c++", ROOT / "tests/cuda/openmm.cpp", "-lOpenMM", "-o", "openmm")
        found = self.check("OpenMM", lambda kelvin: ("./openmm", PLUGIN, kelvin), 300, 301)
        self.assertEqual(found["kernel"], "integrateLangevinMiddlePart2")

    def test_pyfai(self):
        """One pixel is changed."""
        found = self.check("pyFAI", lambda counts: (PYTHON, SOURCES / "integrate.py", counts),
                           100, 101)
        self.assertEqual((found["id"], found["index"], found["count"]), (0, 30 * 128 + 40, 1))

    def test_sycl(self):
        """The second kernel gets another rate."""
        self.use_runtime("intel")
        self.command(SYCL / "bin/icpx", "-fsycl", "-O1", SOURCES / "heat.cpp",
                     f"-Wl,-rpath,{SYCL / 'lib'}", "-o", "heat")
        found = self.check("SYCL", lambda rate: ("./heat", rate), 0.25, 0.26)
        self.assertEqual((found["id"], found["culprit"]), (1, True))


if __name__ == "__main__":
    main()
