"""One launch, seen without a device or taken elsewhere: show, dump and the stand-alone exports."""
# labels: sanitize
import re
import shutil
import struct
import zlib

import numpy

import harness
import profiling
import scripted

BLEND, SHIFTED = 0, 1


def read_png(path):
    """The rows of an 8-bit RGBA file, as lists of [r, g, b, a]."""
    data, packed = path.read_bytes()[8:], b""
    width, height = struct.unpack(">II", data[8:16])
    while data:
        size, kind = struct.unpack(">I4s", data[:8])
        packed += data[8:8 + size] if kind == b"IDAT" else b""
        data = data[12 + size:]
    lines = numpy.frombuffer(zlib.decompress(packed), "u1").reshape(height, -1).tolist()
    rows = [[0] * (4 * width + 4)]
    for method, *line in lines:
        row = [0] * 4
        for byte, corner, above in zip(line, rows[-1], rows[-1][4:]):
            left = row[-4]
            paeth = min((left, above, corner), key=lambda x: abs(left + above - corner - x))
            row.append((byte + (0, left, above, (left + above) // 2, paeth)[method]) % 256)
        rows.append(row)
    return numpy.array(rows)[1:, 4:].reshape(height, width, 4).tolist()


class Look(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        shared = cls.shared_workspace()
        cls.path = shared.capture(harness.app("workbench/rich")).path
        shutil.rmtree(shared.dir / "include")

    def save(self, launch, arg, when, name, *options, status=0):
        result = self.command("clinspect", "dump", self.path, "--kernel", launch, "--arg", arg,
                              f"--{when}", "-o", name, *options, status=status)
        return result.stderr if status else self.dir / name

    def export(self, launch, form, name, status=0):
        return self.command("clinspect", "export", self.path, "--kernel", launch, "--format", form,
                            "-o", name, status=status)

    def test_show_gives_values_and_digests(self):
        shown = self.json("clinspect", "show", self.path, "--kernel", BLEND)
        arguments = {argument["name"]: argument for argument in shown["arguments"]}
        self.assertEqual((shown["global"], shown["local"]), ([4, 2], [1, 1]))
        self.assertEqual(shown["build"]["options"], "-I include -DBASE=2")
        self.assertEqual(arguments["extra"]["value"], {"kind": -2, "mass": 2})
        self.assertEqual(arguments["shift"]["value"], [-0.25, 3])
        self.assertEqual(arguments["part"]["post"],
                         {"min": 3, "max": 10, "mean": 6.5, "nan": 0, "inf": 0})
        self.assertEqual(arguments["whole"]["share_changed"], 16 / 512)
        self.assertEqual([(member["name"], member["changed"])
                          for member in arguments["particles"]["members"]],
                         [("kind", 0), ("mass", 8)])
        text = self.command("clinspect", "show", self.path, "--kernel", SHIFTED).stdout
        self.assertRegex(text, r"3 +bias +long +-5\n")
        self.assertRegex(text, r"1 +in +4 float +both +-2 +7 +2 +1 +0 +0 \(0%\)")

    def test_show_keeps_the_lanes_of_a_vector_apart(self):
        show = "clinspect", "show", self.path, "--kernel", BLEND
        colors = numpy.load(self.save(BLEND, "colors", "post", "a.npy"))
        lanes = self.json(*show)["arguments"][4]["lanes"]
        for key, expected in ("min", colors.min(0)), ("max", colors.max(0)):
            numpy.testing.assert_allclose([lane["post"][key] for lane in lanes], expected, 1e-6)
        text = self.command(*show).stdout
        self.assertRegex(text, r"colors\.s3 +8 float +after +4 +4 +4 ")
        self.assertRegex(text, r"picture\.s3 +8 unorm8 +both +1 +1 +1 ")

    def test_numpy_loads_each_kind_of_argument(self):
        part = numpy.load(self.save(BLEND, "part", "post", "a.npy"))
        self.assertEqual((part.dtype, part.tolist()), ("i4", list(range(3, 11))))
        colors = numpy.load(self.save(BLEND, "colors", "post", "a.npy", "--shape", "2,-1"))
        self.assertEqual((colors.dtype, colors.shape, colors[1, 3, 3]), ("f4", (2, 4, 4), 4))
        particles = numpy.load(self.save(BLEND, "particles", "pre", "a.npy"))
        self.assertEqual(particles.tolist(), [(-i, i) for i in range(8)])
        picture = numpy.load(self.save(BLEND, "picture", "pre", "a.npy"))
        self.assertEqual((picture.shape, picture[1, 0].tolist()), ((2, 4, 4), [40, 100, 200, 255]))
        pairs = numpy.load(self.save(BLEND, "part", "post", "a.npy", "--type", "ushort2"))
        self.assertEqual((pairs.dtype, pairs[1].tolist()), ("u2", [4, 0]))
        self.assertEqual(self.save(BLEND, 1, "post", "a.bin").read_bytes(), part.tobytes())

    def test_a_smaller_shape_takes_the_first_elements(self):
        for shape in "2,3", "-1,3":
            part = numpy.load(self.save(BLEND, "part", "post", "a.npy", "--shape", shape))
            self.assertEqual(part.tolist(), [[3, 4, 5], [6, 7, 8]])
        flat = numpy.load(self.save(BLEND, "part", "post", "a.npy", "--shape", 3))
        self.assertEqual(flat.tolist(), [3, 4, 5])
        whole = numpy.load(self.save(BLEND, "colors", "post", "a.npy"))
        for shape in "2,3", "2,3,4", "-1,3,4":
            colors = numpy.load(self.save(BLEND, "colors", "post", "a.npy", "--shape", shape))
            self.assertEqual(colors.tolist(), whole[:6].reshape(2, 3, 4).tolist())
        heat = read_png(self.save(BLEND, "part", "post", "a.png", "--shape", "2,3"))
        self.assertEqual((len(heat), len(heat[0])), (2, 3))

    def test_pictures(self):
        rows = read_png(self.save(BLEND, "picture", "pre", "a.png"))
        self.assertEqual(rows, [[[200, 100, 10 * (4 * y + x), 255] for x in range(4)]
                                for y in range(2)])
        heat = read_png(self.save(BLEND, "part", "post", "a.png"))
        self.assertEqual((len(heat), len(heat[0])), (2, 4))
        greens = [pixel[1] for pixel in heat[0] + heat[1]]
        self.assertEqual(greens, sorted(set(greens)))
        self.assertEqual(read_png(self.save(SHIFTED, "in", "pre", "a.png"))[0][1],
                         [255, 0, 255, 255])

    def test_the_report_labels_a_picture_with_the_range_of_its_data(self):
        report = profiling.report(self, self.path)
        row, = (row for row in report["launches"] if row[1] == BLEND)
        arguments = self.json("clinspect", "show", self.path, "--kernel", BLEND)["arguments"]
        for index in 0, 1, 4:
            picture = report["arrays"][report["arguments"][row[10]][index][6]]
            digest = arguments[index]["post"]
            self.assertAlmostEqual(picture["low"], digest["min"], places=5)
            self.assertAlmostEqual(picture["high"], digest["max"], places=5)

    def test_dump_errors_say_what_would_fit(self):
        for arg, options, message in [("parts", (), "particles"), ("shift", (), "not a buffer"),
                                      ("part", ("--shape", "3x3"), "multiply to 8"),
                                      ("part", ("--type", "real"), "float4"),
                                      ("part", ("--pre",), "one of --pre")]:
            self.assertIn(message, self.save(BLEND, arg, "post", "a.npy", *options, status=2))
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_a_define_replaces_the_one_in_a_header(self):
        self.replay(self.path, "--kernel", SHIFTED, "-D", "GAIN=(2 - 1)", "--dump", "out", status=1)
        self.assertEqual((self.dir / "out" / "launch1-arg0.bin").read_bytes(),
                         struct.pack("<4i", 7, 1007, 6, 16))

    def test_the_c_program_stands_alone(self):
        self.export(BLEND, "c", "first")
        self.export(BLEND, "c", "first", status=2)
        folder = (self.dir / "first").rename(self.dir / "a bug")
        self.command("cmake", "-S", folder, "-B", "build", "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror")
        self.command("cmake", "--build", "build")
        self.assertEqual(self.command("build/repro").stdout.count(": match"), 6)
        # The tail of the list, which only a stored pointer reaches.
        [tail] = [file for file in folder.glob("*-after.bin")
                  if file.read_bytes() == struct.pack("<Qq", 0, 42)]
        tail.write_bytes(struct.pack("<Qq", 0, 43))
        self.assertIn("number 8 is 42, and should be 43",
                      self.command("build/repro", status=1).stdout)

    def test_oclgrind_computes_the_recorded_outputs(self):
        self.export(SHIFTED, "oclgrind", "launch.sim")
        result = self.command("oclgrind-kernel", "launch.sim")
        self.assertEqual(result.stderr, "")
        self.assertEqual(re.findall(r"out\[\d\] = (\d+)", result.stdout),
                         ["27", "1029", "30", "42"])
        self.assertEqual(self.dump(self.path, SHIFTED, "out"), struct.pack("<4i", 27, 1029, 30, 42))
        self.assertIn("--in-process", self.export(BLEND, "oclgrind", "a.sim", status=2).stderr)


class Channels(scripted.TestCase):
    def test_garbage_in_the_fourth_channel_does_not_set_the_colours(self):
        self.record("a", "image p 0x10B5 0x10DE 2 1 p.bin; launch view 1 p",
                    p=scripted.floats(1, 0, 0.2, 3e38, 0, 1, 0, -3e38))
        self.command("clinspect", "dump", "a", "--kernel", 0, "--arg", 0, "--pre", "-o", "p.png")
        self.assertEqual(read_png(self.dir / "p.png"), [[[255, 0, 51, 255], [0, 255, 0, 255]]])


if __name__ == "__main__":
    harness.main()
