"""cldiff's arithmetic against NumPy's, and which bytes of an argument count."""
# labels: sanitize
import numpy as np

import harness
import scripted
from scripted import floats

TYPES = {"half": "<f2", "float": "<f4", "double": "<f8", "char": "i1", "uchar": "u1",
         "short": "<i2", "ushort": "<u2", "int": "<i4", "uint": "<u4", "long": "<i8",
         "ulong": "<u8"}
PARTICLE = np.dtype({"names": ["tag", "position", "id"], "formats": ["i1", "3<f4", "<i4"],
                     "offsets": [0, 16, 32], "itemsize": 48})
LOOK = "buffer r r.bin; buffer p p.bin; buffer s s.bin; buffer c c.bin; launch look 1 r p s c"
RGBA, R, UNORM8, SNORM16, HALF, FLOAT = 0x10B5, 0x10B0, 0x10D2, 0x10D1, 0x10DD, 0x10DE


def noisy_pair(dtype, seed, count=17001):
    """Random bits, and a copy that is off by every distance, with the special values too."""
    random = np.random.default_rng(seed)
    raw = np.dtype(f"<u{dtype.itemsize}")
    bits = np.frombuffer(random.bytes(count * raw.itemsize), raw)
    noise = np.frombuffer(random.bytes(count * raw.itemsize), raw)
    noise = noise >> random.integers(0, 8 * raw.itemsize, count).astype(raw)
    noise[random.random(count) < 0.5] = 0
    expected, actual = bits.view(dtype).copy(), (bits + noise).view(dtype)
    if dtype.kind == "f":
        info = np.finfo(dtype)
        special = np.array([0, -0.0, np.inf, -np.inf, np.nan, -np.nan, 1, info.max, info.min,
                            info.smallest_subnormal, -info.smallest_subnormal], dtype)
    else:
        special = np.array([0, 1, np.iinfo(dtype).max, np.iinfo(dtype).min], dtype)
    size = special.size ** 2
    expected[-size:], actual[-size:] = special.repeat(special.size), np.tile(special, special.size)
    return expected, actual


def ranks(values):
    """Python integers that are 1 apart for neighbouring values."""
    if values.dtype.kind != "f":
        return values.astype(object)
    size = np.abs(values).view(f"<u{values.itemsize}").astype(object)
    return np.where(np.signbit(values), -size, size)


@np.errstate(all="ignore")
def reference(expected, actual, tolerance):
    raw = f"<u{expected.itemsize}"
    e, a = expected.astype(float), actual.astype(float)
    steps = np.abs(ranks(actual) - ranks(expected))
    error = np.abs(a - e) if expected.dtype.kind == "f" else steps.astype(float)
    finite = np.isfinite(e) & np.isfinite(a)
    bad = expected.view(raw) != actual.view(raw)
    if tolerance:
        rtol, atol = tolerance.get("rtol", 0), tolerance.get("atol", 0)
        bad &= ~(np.isclose(a, e, rtol, atol, equal_nan=True) if expected.dtype.kind == "f"
                 else error <= atol + rtol * np.abs(e))
        bad &= ~(finite & (steps <= tolerance.get("ulp", 0)).astype(bool))
    counted = bad & finite
    return {"count": int(bad.sum()), "index": int(bad.argmax()), "elements": expected.size,
            "not_finite": int((bad & ~finite).sum()),
            "max_absolute_error": error[counted].max(),
            "max_relative_error": np.nanmax((error / np.abs(e))[counted]),
            "max_ulp_error": steps[counted].max(), "first": np.flatnonzero(bad)[:5].tolist()}


class Arithmetic(scripted.TestCase):
    def test_every_type_agrees_with_numpy(self):
        pairs = [noisy_pair(np.dtype(code), seed) for seed, code in enumerate(TYPES.values())]
        script = "fresh out 1;" + "".join(f"buffer {name} {name}.bin; launch copy 1 out {name};"
                                          for name in TYPES)
        for side, name in enumerate("ab"):
            self.record(name, script, **{t: pair[side] for t, pair in zip(TYPES, pairs)})
        for launch, (name, (expected, actual)) in enumerate(zip(TYPES, pairs)):
            for tolerance in ({}, {"ulp": 0}, {"ulp": 3}, {"rtol": 0.01}, {"atol": 20},
                              {"rtol": 1e-3, "atol": 1e-4, "ulp": 9}):
                with self.subTest(type=name, **tolerance):
                    bounds = "".join(f", {key}: {value}" for key, value in tolerance.items())
                    rules = self.rules(f"- {{arg: out, ignore: true}}\n"
                                       f"- {{arg: in, type: {name}, integers: true{bounds}}}")
                    [found] = self.differences("--kernel", launch, *rules)
                    found["first"] = [sample["index"] for sample in found["samples"]]
                    found["max_relative_error"] = float(found["max_relative_error"])
                    found["max_absolute_error"] = float(found["max_absolute_error"])
                    wanted = reference(expected, actual, tolerance)
                    self.assertEqual({key: found[key] for key in wanted}, wanted)
                    shown = np.array([s["actual"] for s in found["samples"]], actual.dtype)
                    np.testing.assert_array_equal(shown, actual[wanted["first"]])


class Types(scripted.TestCase):
    def look(self, name, padding=0, change=lambda **arrays: None, count=3000):
        arrays = {"r": np.ones(8), "p": np.ones((count, 4), np.float32),
                  "s": np.full(count * 48, padding, np.uint8).view(PARTICLE),
                  "c": np.full(8, 1000, np.int32)}
        arrays["p"][:, 3] = padding
        for field in PARTICLE.names:
            arrays["s"][field] = 1
        change(**arrays)
        self.record(name, LOOK, build="-D PRECISION=64", **arrays)

    def test_padding_is_ignored(self):
        self.look("a")
        self.look("b", padding=9)
        self.assertEqual(self.differences(), [])

    def test_types_come_from_the_source(self):
        def change(r, p, s, c):
            r[5] += 1e-9
            p[2, 1] += 1e-6
            s["position"][1365, 2] += 1e-6  # this item lies in two chunks
            s["id"][2999] = 2
            c[7] += 1
        self.look("a")
        self.look("b", padding=9, change=change)
        keys = ("arg", "type", "item_type", "index", "count")
        self.assertEqual(self.where(keys=keys), [
            (0, "double", "double", 5, 1), (1, "float", "float3", 9, 1),
            (2, "float", "particle", 1365 * 6 + 3, 2), (3, "int", "int", 7, 1)])
        self.assertEqual(self.where("--rtol", "0.5", "--atol", "5", "--ulp", "5", keys=keys), [
            (2, "int", "particle", 2999 * 6 + 5, 1), (3, "int", "int", 7, 1)])

    def test_image_channels(self):
        formats = [(RGBA, UNORM8, np.uint8, 4), (RGBA, SNORM16, np.int16, 4),
                   (RGBA, HALF, np.float16, 4), (R, FLOAT, np.float32, 1)]
        for name, value in (("a", 100), ("b", 101)):
            images = {f"i{i}": np.full((3, 5, f[3]), 100, f[2]) for i, f in enumerate(formats)}
            for image in images.values():
                image[2, 1, -1] = value
            self.record(name, "".join(f"image i{i} {f[0]} {f[1]} 5 3 i{i}.bin; launch view 1 i{i};"
                                      for i, f in enumerate(formats)), **images)
        found = self.where(keys=("type", "index", "max_absolute_error", "max_ulp_error"))
        self.assertEqual([(t, i, round(error, 9), ulp) for t, i, error, ulp in found], [
            ("unorm8", 47, round(1 / 255, 9), 1), ("snorm16", 47, round(1 / 32767, 9), 1),
            ("half", 47, 1, 16), ("float", 11, 1, 131072)])
        self.assertEqual(self.where("--atol", "0.001", keys=("id",)), [(0,), (2,), (3,)])

    def test_padding_of_image_rows(self):
        self.use_runtime("intel")
        for name, pitch, padding, value in (("a", 64, 0, 1), ("b", 128, 7, 1), ("c", 64, 7, 2)):
            rows = np.full((3, pitch), padding, np.float32)
            rows[:, :5] = 1
            rows[2, 4] = value
            self.record(name, f"buffer m m.bin; view i {R} {FLOAT} 5 3 m {pitch * 4};"
                        "launch view 1 i", m=rows)
        self.assertEqual(self.differences(), [])
        self.assertEqual(self.where(actual="c"), [(0, 0, 14, 1)])


class Reach(scripted.TestCase):
    def test_only_a_sub_buffers_range_counts(self):
        script = "buffer m m.bin; sub x m {} 70000; buffer f f.bin; launch advance 1 x f 1"
        inside = np.arange(17500, dtype=np.float32)
        for name, offset in (("a", 1024), ("b", 2048), ("c", 1024)):
            whole = np.full(40000, ord(name), np.float32)
            whole[offset // 4:][:17500] = inside
            whole[offset // 4 + 17499] += name == "c"
            self.record(name, script.format(offset), m=whole, f=floats(1))
        self.assertEqual(self.differences(), [])
        self.assertEqual(self.where(actual="c"), [(0, 0, 17499, 1)])

    def test_sizes_that_differ(self):
        for name, size in (("a", 4), ("b", 6)):
            self.record(name, "buffer x x.bin; launch advance 1 x x 0", x=np.ones(size, np.float32))
        self.assertEqual(self.where(keys=("expected_bytes", "actual_bytes"))[0], (16, 24))

    def garbage(self, byte):
        asan = f"{self.env['ASAN_OPTIONS']}:malloc_fill_byte={byte}"
        return {"MALLOC_PERTURB_": byte, "ASAN_OPTIONS": asan}

    def test_interleaved_launches_on_padded_buffers_find_their_partners(self):
        script = "".join(f"fresh {n} 4000; write {n} 0 {n}.bin; fresh {n}2 4000;" for n in "xy")
        for name, order, garbage in (("a", "xy", 11), ("b", "yx", 22)):
            self.record(name, script + "".join(f"launch copy 100 {n}2 {n};" for n in order),
                        env=self.garbage(garbage),
                        x=np.full(3000, 1, "u1"), y=np.full(3000, 2, "u1"))
        self.assertNotEqual(self.dump("a", 0, 1), self.dump("b", 1, 1))
        self.assertEqual(self.differences(), [])

    def test_memory_that_nothing_wrote(self):
        script = "fresh out 4000; write out 2000 w.bin; buffer in in.bin; launch copy {} out in"
        for name, count, garbage in (("a", 100, 11), ("b", 100, 22), ("c", 99, 22)):
            self.record(name, script.format(count), env=self.garbage(garbage),
                        w=np.ones(8, np.uint8), **{"in": np.ones(100, np.uint8)})
        self.assertNotEqual(self.dump("a", 0, 0), self.dump("b", 0, 0))
        self.assertEqual(self.differences(), [])
        self.assertEqual(self.where(actual="c", keys=("index", "count", "culprit")),
                         [(99, 1, True)])

        # Hashes could not leave those bytes out, so a capture of uploads keeps such memory too.
        for count, wanted in ((99, [(99, 1)]), (100, [])):
            self.record("uploads", script.format(count), env=self.garbage(22),
                        options=["--memory", "uploads", "--force"])
            self.assertEqual(self.where(actual="uploads", keys=("index", "count")), wanted)

    def test_stored_pointers_compare_by_where_they_lead(self):
        script = ("svm list z.bin; svm near z.bin; svm twin z.bin; svm far far.bin;"
                  "point list 8 list 64; point list 16 {}; point list 24 far 8;"
                  "point near 0 list 0; reach near; reach twin; launch copy 1 list+40 list+41")
        for name, start, target in (("a", "", "near 8"), ("b", "svm gap z.bin;", "near 8"),
                                    ("c", "", "near 16"), ("d", "", "twin 8")):
            self.record(name, start + script.format(target), z=np.zeros(8), far=np.zeros(99))
        self.assertEqual(self.differences(), [])
        self.record("hashed", "svm gap z.bin;" + script.format("near 8"),
                    options=["--memory", "uploads"])
        self.assertEqual(self.differences(actual="hashed"), [])
        for wrong in "cd":
            [(argument, index)] = self.where(actual=wrong, keys=("arg", "index"))
            self.assertEqual(argument, 0)
            self.assertIn(index + 40, range(16, 24))

    def test_memory_that_only_a_pointer_reaches(self):
        for name in "ab":
            self.record(name, "svm list z.bin; svm data d.bin; point list 0 data 0; reach data;"
                        "launch copy 1 list+8 list+8", z=np.zeros(2), d=np.uint8([0, 0, ord(name)]))
        self.assertEqual(self.where(keys=("name", "index")), [("indirect-0", 2)])


if __name__ == "__main__":
    harness.main()
