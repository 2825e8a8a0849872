"""Rules, suggested rules, and what cldiff writes for CI and for people."""
# labels: sanitize
import re
import struct
import zlib
from xml.etree import ElementTree

import numpy as np
import yaml

import harness
import scripted
from scripted import floats

SCRIPT = ("buffer x x.bin; buffer f f.bin; buffer out x.bin;"
          "launch advance 8 x f 1; launch advance 8 out x 1")


class TestCase(scripted.TestCase):
    def record_pair(self, actual, expected=floats(*range(1, 9))):
        """Launch 0 copies these to `x`, and launch 1 copies that to its own `x`."""
        for name, force in (("a", expected), ("b", actual)):
            self.record(name, SCRIPT, options=["--force"], x=np.zeros(8, np.float32), f=force)


class Rules(TestCase):
    def setUp(self):
        super().setUp()
        self.record_pair(floats(1, 2, 3.003, 4, 5, 6.6, 7, 8))

    def first(self, rules, *options):
        found = self.where("--kernel", 0, *self.rules(rules), *options,
                           keys=("arg", "index", "count"))
        return found[0] if found else None

    def test_each_key(self):
        for rules, options, wanted in [
                ("rules: []", (), (0, 2, 2)),
                ("- rtol: 0.01", (), (0, 5, 1)),
                ("- {kernel: 'adv*', atol: 1}", (), None),
                ("- {kernel: [copy, advance], arg: [0, force], atol: 1}", (), None),
                ("- {arg: x, ignore: true}", (), (1, 2, 2)),
                ("- {ignore: true}\n- {arg: 1, ignore: false}", (), (1, 2, 2)),
                ("- range: 3-", (), (0, 5, 1)),
                ("- range: 0-1", (), None),
                ("- {range: 2, ignore: true}\n- {range: 5-6, ignore: true}", (), None),
                ("- {arg: force, exact: true}", ("--atol", 1), (1, 2, 2)),
                ("- type: int", ("--rtol", 1), (0, 2, 2)),
                ("- {type: int, integers: true}", ("--rtol", 1), None),
                ("- layout: [float2 a, int b, float c]", ("--rtol", 1), (0, 2, 1)),
                ("- type: int32", ("--rtol", 1), (0, 2, 2)),
                ("- {type: '<f4', ulp: 1e7}", (), None),
                ("- &near {arg: x, atol: 1}\n- {<<: *near, arg: force}", (), None),
                ("- {type: float4, lane: z, ignore: true}", (), (0, 5, 1)),
                ("- {type: float4, lane: [0-1, 3], atol: 1}", (), (0, 2, 1)),
                ("- {layout: 'float a, b[2]; float32 c', member: b, atol: 1}", (), None),
                ("- {layout: 'float a, b[2], c', member: b, lane: 0, atol: 1}", (), (0, 2, 1)),
                ("- {kernel: 'advance#0', atol: 1}", (), None),
                ("- {kernel: 'advance#1-', atol: 1}", (), (0, 2, 2)),
                ("- {kernel: step, renamed: advance, atol: 1}", (), None),
                ("- {marker: '*', atol: 1}", (), (0, 2, 2))]:
            with self.subTest(rules):
                self.assertEqual(self.first(rules, *options), wanted)

    def test_a_tolerance_that_meets_integers_says_so(self):
        for options, said in ((("--rtol", 1), True), ((), False)):
            text = self.command("cldiff", "a", "b", *self.rules("- type: int"), *options,
                                status=1).stdout
            self.assertEqual("does not apply to integers" in text, said, text)

    def test_ranges_that_leave_nothing_are_not_the_same(self):
        for rule in ("- range: 8-99", "- {range: 0-7, ignore: true}"):
            error = self.command("cldiff", "a", "b", *self.rules(rule), status=2).stderr
            self.assertIn("nothing was compared", error)
        self.assertIsNone(self.first("- range: 7-99"))

    def test_an_accepted_output_needs_no_rule_where_it_is_read(self):
        self.record("a", "buffer x x.bin; buffer f f.bin; buffer out x.bin;"
                    "launch advance 1 x f 1; launch copy 1 out x", options=["--force"],
                    x=floats(1), f=floats(1))
        self.record("b", "buffer x x.bin; buffer f f.bin; buffer out x.bin;"
                    "launch advance 1 x f 2; launch copy 1 out x", options=["--force"])
        self.assertEqual(self.where(keys=("id", "arg")), [(0, 0), (1, 1)])
        self.assertEqual(self.differences(*self.rules("- {kernel: advance, atol: 1}")), [])

    def test_a_marker_picks_launches(self):
        path = self.capture(harness.app("profile/markers")).path
        inside = [launch["id"] for launch in self.launches(path, "--range", "outer")]
        result = self.command("clreplay", path, *self.rules("- {marker: 'out*', ignore: true}"),
                              status=None)
        self.assertTrue(0 < len(inside) < len(self.launches(path)))
        self.assertEqual(re.findall(r"launch (\d+) .*the rules ignore", result.stdout),
                         list(map(str, inside)))

    def test_files_as_people_save_them(self):
        text = "---\n# é\nRules:\n  - Kernel: advance  \n    RTOL: 2E-1\n    Type: Float\n" \
               "    Ignore: False\n"
        for data in (text.encode("utf-8-sig"), text.replace("\n", "\r\n").encode(),
                     text.encode("utf-16"), text.rstrip().encode()):
            self.assertIsNone(self.first(data))

    def test_mistakes_name_their_line(self):
        for line, words in [("rtoll: 1", "did you mean 'rtol'"), ("rtol: -1", "0 or more"),
                            ("ulp: 1.5", "ulp"), ("type: flaot", "flaot"), ("range: 9-3", "range"),
                            ("layout: [flaot x]", "flaot x"), ("KERNEL: b", "twice"),
                            ("lane: 16", "below 16"), ("count: n", "needs 'arg'"),
                            ("count: n[", "sizes[2]")]:
            rules = self.rules(f"rules:\n  - kernel: a\n    {line}\n")
            error = self.command("cldiff", "a", "b", *rules, status=2).stderr
            self.assertIn("rules.yaml:3", error)
            self.assertIn(words, error)

    def test_a_rule_that_matches_nothing_is_a_warning(self):
        rules = self.rules("- {atol: 1}\n- {kernel: advanse, atol: 2}\n- {arg: 7, atol: 2}")
        warnings = self.command("cldiff", "a", "a", *rules).stderr
        self.assertEqual(re.findall(r"rules.yaml:(\d)", warnings), ["2", "3"])


class Suggestions(TestCase):
    def test_they_pass_and_nothing_tighter_does(self):
        base = floats(*range(8))
        for key, actual in [("ulp", np.nextafter(np.nextafter(base, 9), 9)),
                            ("rtol", base * np.float32(1.001)), ("atol", base + np.float32(0.3))]:
            with self.subTest(key):
                self.record_pair(actual, base)
                text = self.command("cldiff", "a", "b", "--suggest-rules").stdout
                self.assertEqual(self.differences(*self.rules(text)), [])
                rules = yaml.safe_load(text)["rules"]
                self.assertEqual([(rule["kernel"], rule["arg"]) for rule in rules],
                                 [("advance", "x"), ("advance", "force")])
                rules[0][key] = rules[0][key] - 1 if key == "ulp" else rules[0][key] * 0.98
                self.assertNotEqual(self.differences(*self.rules(yaml.safe_dump(rules))), [])

    def suggest(self, declared, expected, actual, *options):
        """The rules for an argument of this type, without its name, and the warnings."""
        source = ("typedef struct { float2 at; int id; float mass; } body;"
                  f"kernel void k(global {declared} *a, global int *b) {{}}")
        for name, array in (("a", expected), ("b", actual)):
            self.record(name, "buffer m m.bin; buffer z z.bin; launch k 1 m z", source,
                        options=["--force"], m=array, z=floats(0))
        result = self.command("cldiff", "a", "b", "--suggest-rules", *options)
        self.assertEqual(self.differences(*self.rules(result.stdout)), [])
        return [{key: value for key, value in rule.items() if key not in ("kernel", "arg")}
                for rule in yaml.safe_load(result.stdout)["rules"]], result.stderr

    def test_by_lane_and_member(self):
        good = np.linspace(1, 2, 64, dtype=np.float32).reshape(-1, 4)
        other = np.nextafter(good, 9)
        other[:, 3] = 8e35
        rules, said = self.suggest("float4", good, other)
        self.assertEqual(rules, [{"lane": [0, 1, 2], "ulp": 1}, {"lane": [3], "ignore": True}])
        self.assertIn("ignore lane 3 of argument a of k", said)
        other[:, 2] = good[:, 2]
        self.assertEqual(self.suggest("body", good, other)[0],
                         [{"member": "at", "ulp": 1}, {"member": "mass", "ignore": True}])

    def test_bytes_get_no_tolerance(self):
        x = np.linspace(-3, 3, 64)
        for dtype, name in ((np.float32, "float"), (np.float64, "double")):
            good = np.exp(x).astype(dtype)
            rules, _ = self.suggest("uchar", good, np.nextafter(good, dtype(99)))
            self.assertEqual(rules, [{"type": name, "ulp": 1}])
        for declared, good, other in (("uchar", good, 4 * good), ("double", good, 4 * good),
                                      ("uchar", np.uint8([7] * 8), np.uint8([8] * 8)),
                                      ("int", np.int32([0, 1]), np.int32([1, 1]))):
            rules, said = self.suggest(declared, good, other)
            self.assertEqual(rules, [{"ignore": True}])
            self.assertIn("the rules ignore argument a of k", said)
        rules, _ = self.suggest("int", np.int32([900, 800]), np.int32([902, 800]))
        self.assertEqual(rules, [{"integers": True, "ulp": 2}])

    def test_they_cover_what_the_app_reads_back(self):
        """Read-back 0 holds results, 1 also junk that no launch wrote, and 2 only an upload."""
        script = ("fresh x 4000; write x 0 z.bin; buffer f f.bin; launch advance 2 x f 1;"
                  "read x 0 8; read x 0 4000; buffer u f.bin; read u 0 8")
        for name, byte, value in (("a", 11, 1), ("b", 22, 1.000001)):
            junk = {"MALLOC_PERTURB_": byte,
                    "ASAN_OPTIONS": f"{self.env['ASAN_OPTIONS']}:malloc_fill_byte={byte}"}
            self.record(name, script, env=junk, z=floats(0, 0), f=floats(value, 2))
        for options in ((), ("--results",)):
            text = self.command("cldiff", "a", "b", "--suggest-rules", *options).stdout
            self.assertEqual(self.differences(*self.rules(text), *options), [])
            ignored = [rule["arg"] for rule in yaml.safe_load(text)["rules"] if "ignore" in rule]
            self.assertEqual((ignored, text.count("ignore_unwritten: true")), ([], 1))

    def test_given_rules_are_kept(self):
        good = np.linspace(1, 2, 8, dtype=np.float16)
        rules, _ = self.suggest("uchar", good, np.nextafter(good, np.float16(9)),
                                *self.rules("- {kernel: [k, 'a*'], type: np.float16, rtol: 0.5}"))
        self.assertEqual(rules, [{"type": "np.float16", "rtol": "0.5"}, {"ulp": 1}])

    def test_special_values(self):
        self.record_pair(floats(np.nan, *range(7)), floats(-np.nan, *range(7)))
        self.command("cldiff", "a", "b", "--suggest-rules", "out.yaml")
        self.assertNotIn("ignore", (self.dir / "out.yaml").read_text())
        self.assertEqual(self.differences("--rules", "out.yaml"), [])
        self.record_pair(floats(np.nan, *range(7)))
        self.assertIn("NaN", self.command("cldiff", "a", "b", "--suggest-rules").stderr)


def opaque_pixels(png):
    """The places of an RGBA picture that are not clear."""
    width, height = struct.unpack(">II", png[16:24])
    data = b"".join(png[m.end():][:struct.unpack(">I", png[m.start() - 4:m.start()])[0]]
                    for m in re.finditer(b"IDAT", png))
    rows = np.frombuffer(zlib.decompress(data), np.uint8).reshape(height, -1)
    alpha = np.zeros((height + 1, width + 1), int)
    for y, x in np.ndindex(height, width):
        left, up, corner = alpha[y + 1, x], alpha[y, x + 1], alpha[y, x]
        paeth = min((left, up, corner), key=lambda near: abs(left + up - corner - near))
        guess = (0, left, up, (left + up) // 2, paeth)[rows[y, 0]]
        alpha[y + 1, x + 1] = (rows[y, 4 + 4 * x] + guess) % 256
    return (width, height), [(x, y) for y, x in np.argwhere(alpha[1:, 1:]).tolist()]


class Outputs(TestCase):
    def test_junit(self):
        self.record_pair(floats(*range(8)))
        for actual, status, failures, errors in (("a", 0, 0, 0), ("b", 1, 2, 0), ("<&", 2, 0, 1)):
            self.command("cldiff", "a", actual, "--junit", "out.xml", status=status)
            suite = ElementTree.parse(self.dir / "out.xml").find("testsuite")
            self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")],
                             [str(len(suite)), str(failures), str(errors)])
            self.assertEqual(len(suite), errors or 2)
            for failure in suite.findall("*/failure"):
                self.assertIn("[0] expected 1, got 0", failure.text)

    def test_pictures_and_page(self):
        hostile = "</pre><script>alert(1)</script>"
        for name in ("a", "b"):
            pixels = np.zeros((6, 10), np.float32)
            pixels[4, 7] = pixels[0, 2] = name == "b"
            self.record(name, "image i 0x10B0 0x10DE 10 6 i.bin; launch view 1 i", i=pixels,
                        source=f"kernel void view(read_only image2d_t p) {{}} // {name}{hostile}")
        self.command("cldiff", "a", "b", "--png", "one.png", "--html", "page.html", status=1)
        self.command("cldiff", "a", "b", "--png", "many", status=1)
        page = (self.dir / "page.html").read_text()
        for png in ((self.dir / "one.png").read_bytes(),
                    (self.dir / "many" / "launch0-arg0.png").read_bytes()):
            self.assertEqual(opaque_pixels(png), ((10, 6), [(2, 0), (7, 4)]))
        self.assertNotIn("<script>alert", page)
        self.assertIn(r"\u003cscript\u003ealert", page)
        self.command("cldiff", "a", "a", "--png", "none.png")
        self.assertFalse((self.dir / "none.png").exists())

    def test_slowdown(self):
        """The slow kernel takes thousands of times as long, so a busy machine changes nothing."""
        for name, steps in (("a", 200), ("b", 10_000_000)):
            self.record(name, "buffer x x.bin;" + f"launch advance 1 x x {steps};" * 12,
                        x=floats(0))
        self.assertEqual(self.differences(), [])
        self.assertEqual(self.where("--max-slowdown", "20%", keys=("kind", "kernel")),
                         [("slower", "advance")])
        for limit, expected, actual in (("1e8", "a", "b"), ("1.2", "b", "a"), ("1", "b", "b")):
            self.command("cldiff", expected, actual, "--max-slowdown", limit, "--times-only")
        self.command("cldiff", "a", "b", "--max-slowdown", "0.2", status=2)


if __name__ == "__main__":
    harness.main()
