"""--stop-on ends the saving of memory at the launch that makes a NaN or an Inf, and at no other."""
# labels: sanitize
import numpy as np

import scripted
from harness import main

SOURCE = """
#ifdef DOUBLE
typedef double real;
#else
typedef float real;
#endif
typedef struct { float x; int id; } point;
kernel void lower(global real *x) { x[get_global_id(0)] -= 1; }
kernel void root(global real *y, global const real *x) {
    y[get_global_id(0)] = sqrt(x[get_global_id(0)]);
}
kernel void invert(global real *y, global const real *x) {
    y[get_global_id(0)] = 1 / x[get_global_id(0)];
}
kernel void fill(global real *y, int bits) { y[get_global_id(0)] = as_float(bits); }
kernel void spoil(global point *p) { p[get_global_id(0)].x = sqrt(-1.0f - p[0].id); }
"""
NAN_BITS = 0x7FC00000


def start(dtype=np.float32, **changed):
    """Element 5 is the first to fall below 0, at the fourth step."""
    x = np.full(8, 100, dtype)
    x[5] = 3
    for name, value in changed.items():
        x[int(name[1:])] = value
    return x


STEPS = "buffer x x.bin; fresh y 64;" + "launch lower 8 x; launch root 8 y x;" * 8 + "read y 0 32"


class StopOn(scripted.TestCase):
    def stop(self, script, *options, on="nan", build="", **arrays):
        self.runs = getattr(self, "runs", 0) + 1
        self.path = self.record(f"run{self.runs}", script, SOURCE, build,
                                ("--stop-on", on, "--binaries", "none", *options), **arrays)
        return self.json("clinspect", self.path)["processes"][0]["stopped"]

    def test_the_launch_and_those_before_it_are_left_to_replay(self):
        for options in (), ("--never-wait",), ("--ring",):
            with self.subTest(options):
                self.assertEqual(self.stop(STEPS, "--keep-last", 3, *options, x=start()),
                                 {"id": 7, "value": "nan", "arg": 0, "index": 5})
                self.assertEqual([row["id"] for row in self.assert_all_match(self.path)], [5, 6, 7])
                self.command("clinspect", "verify", self.path)

    def test_without_a_window_later_launches_are_listed(self):
        self.assertEqual(self.stop(STEPS, build="-DDOUBLE", x=start(np.float64))["id"], 7)
        self.assertEqual(len(self.launches(self.path)), 16)
        self.assert_all_match(self.path, count=8)
        self.assertTrue(self.json("clinspect", self.path)["complete"])
        self.command("cldiff", self.path, self.path, status=2)
        self.assertIn("--stop-on", self.command("clreplay", self.path, "--trace", status=2).stderr)

    def test_an_uploaded_nan_that_spreads_is_not_made(self):
        self.assertIsNone(self.stop(STEPS, x=start(_5=np.nan)))

    def test_junk_excuses_nothing_and_stops_nothing(self):
        script = "junk 255; fresh x 64; fresh y 64; write x 0 x.bin;"
        self.assertEqual(self.stop(script + "launch lower 8 x; launch root 8 y x;" * 8,
                                   x=start())["id"], 7)

    def test_a_constant_that_the_app_asks_for_is_not_made(self):
        self.assertIsNone(self.stop(f"buffer x x.bin; launch fill 4 x {NAN_BITS}", x=start()))

    def test_each_value_stops_only_if_it_is_asked_for(self):
        script = "buffer x x.bin; fresh y 32;" + "launch lower 8 x; launch invert 8 y x;" * 4
        self.assertIsNone(self.stop(script, x=start()))
        for on in "inf", "nan,inf":
            self.assertEqual(self.stop(script, on=on, x=start()),
                             {"id": 5, "value": "inf", "arg": 0, "index": 5})

    def test_memory_of_no_known_type_is_told_of(self):
        self.assertIsNone(self.stop("buffer x x.bin; launch lower 8 x; launch spoil 2 x",
                                    x=np.ones(8, np.float32)))
        self.assertEqual(self.json("clinspect", self.path)["notes"],
                         ["--stop-on did not check memory of no known type, first in launch 1"])


if __name__ == "__main__":
    main()
