"""The page of a run and that of a comparison, in Chromium, on a wide and on a narrow screen."""
# labels: long
import base64
import json
import re
import unittest
import zlib

import numpy as np
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.select import Select

import browser
import harness
import report_scene
import synthetic
from cuda_case import FOLDER
from report_case import MAGENTA, ORANGE, PageCase, Recorder
from report_scene import AT, LOOK

TITLE, IDS = "#details h2", "#rows tbody td:first-child"
pages = {}


def blobs(page):
    data = json.loads(re.search("id=data>(.*?)</script>", page.read_text("utf-8"), re.S)[1])
    return b"".join(zlib.decompress(base64.b64decode(blob)) for blob in data["blobs"])


def setUpModule():
    space = Recorder(unittest.addModuleCleanup, ("pocl",))
    (space.dir / "it's 100% here").mkdir()
    good = report_scene.record(space, "good", value=4)
    bad = report_scene.record(space, "it's 100% here/bad")
    pages.update(capture=bad, run=space.dir / "out" / "run.html", diff=space.dir / "diff.html")
    pages["run"].parent.mkdir()
    space.command("clinspect", "export", bad, "--format", "html", "-o", pages["run"])
    space.command("cldiff", good, bad, "--html", pages["diff"], status=1)


class Wide(PageCase):
    def test_a_lone_nan_is_marked_counted_and_under_the_pointer(self):
        self.open(pages["run"])
        self.assertNotRegex(pages["run"].read_text(encoding="utf-8"), "https?:")
        self.assertEqual(self.text(TITLE), "Launch 0: XgemvFast")
        self.assertIn("1 NaN after", self.text(".arguments"))
        self.assertEqual(self.texts(".key > span"), ["Value: 0 256", "1 NaN", "0 Inf"])
        self.assertLessEqual({"32768", "+128"}, set(self.labels()))
        self.assertGreater(self.pixels(MAGENTA)[0], 30)
        self.point_at(MAGENTA)
        self.assertEqual(self.text(".readout"), f"y[{AT}]: before 0, after NaN")
        self.type(".plot", "w" * 10, Keys.RIGHT)
        self.assertGreater(self.pixels(MAGENTA)[0], 40 * 40)
        self.assertIn("+130", self.labels())
        self.assertIn(f"y[{AT + 1}]: before 0, after 181.3753", self.text(".element"))
        self.type(".shape", "4x-1x64", Keys.ENTER)
        self.assertIn(f"y[2,2,1] (index {AT + 1})", self.text(".element"))
        self.type(".shape", "3,3", Keys.ENTER)
        self.assertIn("does not hold 65,536 items", self.text(".controls"))

    def test_lanes_and_narrow_ranges_are_captioned_as_they_are_drawn(self):
        self.open(pages["run"], f"#launch={LOOK}&arg=0", dark=True)
        self.assertEqual(self.find("body").value_of_css_property("background-color"),
                         "rgba(20, 23, 28, 1)")
        self.assertEqual(self.texts(".key > span"), ["Length: 0 315", "0 NaN", "1 Inf"])
        self.assertIn("points[9].s3 (index 39): before Inf, after Inf", self.text(".element"))
        Select(self.find("select")).select_by_visible_text("s0")
        browser.settle(self.driver)
        self.assertEqual(self.texts(".scale"), ["s0: Value: -189 0"])
        self.click("1", ".arguments")
        self.assertEqual(self.texts(".scale"), ["Value: 1000 1000.25"])

    def test_a_value_leads_to_what_wrote_it_and_back(self):
        for index, writer in (1, 32), (5, 1), (70, 2), (6, 0), (AT, 0):
            self.open(pages["run"], f"#launch={LOOK}&arg=2&at={index}")
            self.assertRegex(self.text(".writer"), rf"as it was. Written by launch {writer} \(")
        self.assertIn("XgemvFast", self.run_command("history"))
        self.click("launch 0", ".writer")
        self.assertEqual(self.text(TITLE), "Launch 0: XgemvFast")
        self.assertEqual(self.texts(".element p"),
                         [f"y[{AT}]: before 0, after NaN", "This launch wrote it."])
        self.back()
        self.assertEqual(self.text(TITLE), f"Launch {LOOK}: look")
        self.open(pages["run"], f"#launch=0&arg=1&at={AT}")
        self.assertRegex(self.text(".element"), "(?s)after -1.*Written by an upload in call")
        self.run_command("dump")
        self.assertEqual(np.load(self.dir / "elsewhere" / "launch0-x-post.npy")[AT], -1)

    def test_search_and_filters_are_places(self):
        self.open(pages["run"])
        for typed, ids in (("  xgemvFAST ", [0]), (" # 21", [21]), ("POKE", [1, 2]), ("zz", [])):
            self.type("#search", typed)
            self.assertEqual(self.texts(IDS), list(map(str, ids)))
        self.type("#search", "#27", Keys.ENTER)
        self.assertEqual(self.text(TITLE), "Launch 27: Xgemv")
        self.assert_in_view(TITLE)
        self.click("poke", "#kernels")
        self.assertEqual(self.texts(IDS), ["1", "2"])
        self.click("Copy link")
        link = self.driver.execute_async_script("navigator.clipboard.readText().then(arguments[0])")
        self.back()
        self.assertEqual((self.texts(IDS), self.find("#search").get_property("value")),
                         (["27"], "#27"))
        self.open(pages["run"], link[link.index("#"):])
        self.assertEqual(self.texts(IDS), ["1", "2"])
        self.assertRegex(self.text(TITLE), "poke")
        self.assert_in_view(TITLE)

    def test_source_opens_at_its_kernel(self):
        self.open(pages["run"], "#launch=0")
        self.assertRegex(self.text("mark"), "^kernel void XgemvFast")
        box, line, numbers = (self.find(name).rect for name in (".source", "mark", ".numbers"))
        self.assertTrue(box["y"] < line["y"] < box["y"] + 100)
        lines = self.texts(".numbers")[0].split()
        row = (line["y"] + line["height"] / 2 - numbers["y"] - 8) / (numbers["height"] - 16)
        self.assertEqual(lines[int(row * len(lines))], str(report_scene.KERNEL_LINE))

    def test_focus_survives_rows_and_pages(self):
        self.open(pages["run"])
        self.type("#rows tbody a", Keys.DOWN * 11, Keys.ENTER)
        self.assertEqual((self.text(TITLE), self.focused().text), ("Launch 11: Xgemv", "11"))
        self.assert_in_view(TITLE)
        self.type("#rows [data-key=Next]", Keys.ENTER * 3)
        self.assertEqual(self.focused().text, "Next")
        self.assertEqual(self.text("#rows .pager span"), "Page 4 of 4, 34 rows")
        self.assertEqual(self.texts(IDS), ["30", "31", "32", "33"])

    def test_the_timeline_takes_keys_leaves_the_wheel_and_shows_what_it_cuts(self):
        self.open(pages["run"], "#launch=0")
        self.click("Show in timeline")
        self.assertEqual(self.focused(), self.find("#timeline"))
        names, axes = set(), []
        for key in "wwwdaaadd" + "s" * 3:
            self.labels()
            self.press(key)
            labels = self.labels()
            names.update(label for label in labels if label.startswith("Xg"))
            axes.append([label for label in labels if label[:1].isdigit()])
        self.assertIn("XgemvFast", names)
        self.assertEqual([name for name in names if "…" not in name
                          and name not in ("XgemvFast", "Xgemv")], [])
        self.assertNotEqual(axes[0], axes[2])
        self.assertNotEqual(axes[3], axes[6])
        self.driver.execute_script("scrollTo(0, 0)")
        ActionChains(self.driver).scroll_from_origin(
            ScrollOrigin.from_element(self.find("#timeline"), 100), 0, 120).perform()
        browser.settle(self.driver)
        self.assertEqual(self.labels(), [])
        self.assertGreater(self.driver.execute_script("return scrollY"), 0)

    def test_every_finding_opens_with_its_cause(self):
        self.open(pages["diff"])
        self.assertEqual(self.text("h1"), "bad compared with good")
        self.assertIn(f"y[{AT}]: error NaN, expected 2, actual NaN", self.text(".element"))
        self.assertEqual(self.texts(".samples td")[:2], [str(AT), "2"])
        self.click("argument 1", ".arguments")
        self.assertGreater(self.pixels(ORANGE)[0], 30)
        self.point_at(ORANGE)
        self.assertEqual(self.text(".readout"), f"x[{AT}]: error 5, expected 4, actual -1")
        self.assertIn("upload", self.run_command("history"))
        self.type("#search", "#30", Keys.ENTER)
        self.assertEqual(self.texts(TITLE), ["launch 30 (Xgemv)"])
        self.assert_in_view(TITLE)
        self.click("argument 0", ".arguments tr:last-child")
        self.click("launch 0", ".writer")
        self.assertEqual(self.texts(TITLE), ["launch 0 (XgemvFast)"])
        self.open(pages["diff"], "#finding=35&show=expected")
        self.assertRegex(self.texts(TITLE)[0], "^read-back 0")
        self.assertEqual(self.texts(".tabs button"), ["error", "expected", "actual"])

    def test_any_names_stay_text_and_long_ones_stay_at_hand(self):
        page = self.export(synthetic.write(self, 60, calls=2, processes=2))
        self.open(page, "#process=1&launch=3")
        self.assertEqual(self.driver.title, "capture")
        self.assertEqual(self.texts("#kernels tbody a"), synthetic.NAMES[::-1])
        self.assertEqual(self.texts(TITLE), [f"Launch 3 of process 1: {synthetic.NAMES[3]}"])

        names = [f"{'long_' * 100}{middle}{'_name' * 100}" for middle in "ab"]
        source = "".join(f"kernel void {name}(global int *x) {{}}\n" for name in names)
        self.use_runtime("intel")
        self.open(self.export(self.record(
            "long", f"buffer x x.bin; launch {names[0]} 1 x; launch {names[1]} 1 x", source=source,
            x=[1])), "#launch=1")
        short = self.texts("#kernels tbody a")
        self.assertEqual(len(set(short)), 2)
        self.assertLess(max(map(len, short)), 80)
        self.find(".whole summary").click()
        self.assertEqual(self.text(".whole code"), names[1])
        self.type("#search", "long_B_name")
        self.assertEqual(self.texts(IDS), ["1"])


class Narrow(Wide):
    width = 800


class Captures(PageCase):
    width = 800

    def test_a_filtered_export_says_which_totals_are(self):
        self.open(self.export(pages["capture"], "--kernel", "poke"), "#launch=7")
        self.assertIn("only --kernel poke", self.text("#notes"))
        marked = [text for text in self.texts("#figures div, h2") if text.endswith("filtered")]
        self.assertEqual(marked[0], "2 of 34launchesfiltered")
        self.assertIn("Kernelsfiltered", marked)
        self.assertIn("API functions", self.texts("h2"))
        self.type(".path input", str(pages["capture"]))
        self.run_command("export")
        self.open(self.dir / "elsewhere" / "launch7.html")
        self.assertEqual(self.text(TITLE), "Launch 7: Xgemv")

    def test_advice_for_uploads_leads_to_the_values(self):
        self.open(self.export(report_scene.record(self, "a", options=["--memory", "uploads"])),
                  "#launch=2")
        self.assertIn("only what the host uploaded", self.text(".advice"))
        self.run_command("launch2.capture")
        self.open(self.dir / "elsewhere" / "launch2.html")
        self.assertIn(f"y[{AT}]: before NaN, after NaN", self.text(".element"))

    def test_digests_have_counts_and_no_values(self):
        runs = [report_scene.record(self, name, value, options=["--memory", "digests"])
                for name, value in (("a", 4), ("b", -1))]
        self.open(self.export(runs[1]))
        self.assertIn("1 NaN after", self.text(".arguments"))
        self.assertRegex(self.text(".advice"), "digests.*clcapture --kernel 0")
        self.assertEqual(self.texts(".command"), [])
        self.command("cldiff", *runs, "--html", "diff.html", status=1)
        self.open(self.dir / "diff.html")
        self.assertIn("--memory full --kernel 0", self.text("#details"))

    def test_the_last_launches_claim_nothing_of_those_that_are_gone(self):
        page = self.export(report_scene.record(self, "a", options=["--keep-last", 5]))
        self.open(page, f"#launch={LOOK}&arg=2&at=70")
        self.assertIn("--keep-last 5", self.text("#notes"))
        self.assertIn("No command that this capture holds wrote it", self.text(".writer"))
        self.open(page, "#launch=2")
        self.assertIn("--keep-last dropped it", self.text("#details"))

    def test_an_overview_keeps_the_one_value_that_matters(self):
        runs = []
        for name, value in ("a", 0.5), ("b", 0.25):
            x = np.ones(3 << 19, np.float32)
            x[1_000_003], x[77] = value, np.nan
            runs.append(self.record(name, "buffer x x.bin; launch advance 1 x x 0;" * 2, x=x))
        self.open(self.export(runs[1]))
        self.assertIn("x[77]: before NaN", self.text(".element"))
        self.assertIn("from 0.25 to 1", self.text(".viewer"))
        self.run_command("export")
        self.open(next(self.dir.glob("elsewhere/*.html")))
        self.assertEqual(self.texts(".scale"), ["Value: 0.25 1"])
        self.command("cldiff", *runs, "--html", "diff.html", status=1)
        self.open(self.dir / "diff.html")
        self.assertIn("[1000003]: error 0.25, expected 0.5, actual 0.25", self.text(".element"))

    def test_bytes_that_nothing_wrote_stay_out(self):
        self.open(self.export(self.record(
            "a", "junk 90; fresh o 256; buffer i i.bin; launch copy 100 o i",
            i=np.arange(256, dtype=np.uint8) % 50)), "#launch=0&arg=0&at=200")
        self.assertIn("after never written", self.text(".element"))
        self.assertNotIn(b"Z" * 4, blobs(self.dir / "report.html"))

    def test_a_read_back_s_junk_stays_out_of_a_comparison(self):
        for written in 100, 2:
            runs = [self.record(
                f"{junk}-{written}", f"junk {junk}; fresh o 256; buffer i i.bin;"
                f"launch copy {written} o i; read o 0 256", i=np.full(256, value, np.uint8))
                for junk, value in ((90, 1), (67, 2))]
            said = self.command("cldiff", *runs, "--html", "d", status=1).stderr
            self.assertIn("It reveals", said)
            held = blobs(self.dir / "d")
            for secret in b"Z" * 4, b"C" * 4, np.float32([90 - 67] * 4).tobytes():
                self.assertNotIn(secret, held)
        self.open((self.dir / "d").rename(self.dir / "d.html"), "#finding=2")
        self.assertEqual(self.texts(".samples td")[-2:], ["never written"] * 2)
        self.assertIn("[0]: error 1, expected 1, actual 2", self.text(".element"))

    def test_a_comparison_s_commands_count_in_the_type_that_it_was_given(self):
        runs = [self.record(name, "buffer x x.bin; buffer o o.bin; launch copy 16 o x",
                            x=np.float32([1, 2, 3, value]), o=np.zeros(4, np.float32))
                for name, value in (("a", 4.5), ("b", 7.25))]
        for given in ("--type", "out=float"), self.rules("- arg: out\n  type: float32\n"):
            self.command("cldiff", *runs, *given, "--html", "d.html", status=1)
            self.open(self.dir / "d.html", "#finding=1&show=actual&at=3")
            self.assertIn("out[3], float[4]", self.run_command("history"))
            self.run_command("dump")
            dumped = self.dir / "elsewhere" / "actual.npy"
            self.assertEqual(np.load(dumped)[3], 7.25)
            dumped.unlink()

    def test_no_page_names_the_working_directory(self):
        work = self.dir / "client-acme"
        work.mkdir()
        for name, value in ("a", 1), ("b", 2):
            self.record(f"client-acme/{name}", "buffer x x.bin; launch copy 1 x x",
                        build=f"-DTABLE={work}/{name}", x=[value])
        self.command("cldiff", "a", "b", "--html", "../d.html", cwd=work, status=1)
        self.command("clinspect", "export", "a", "--format=html", "-o", "../e.html", cwd=work)
        for page in "d.html", "e.html":
            self.assertNotIn("acme", (self.dir / page).read_text(encoding="utf-8"))
        self.open(self.dir / "e.html")
        self.type(".path input", str(work / "a"))
        self.run_command("dump")

    def test_values_read_as_dump_gives_them(self):
        noise = np.random.default_rng(1).integers(0, 256, 64, np.uint8)
        path = self.record("a", "buffer x x.bin; launch copy 1 x x", x=noise)
        for name in "half", "bfloat16", "float8_e4m3fn", "float8_e5m2", "short", "long", "double":
            self.command("clinspect", "dump", path, "--arg", 0, "--post", "--type", f"0={name}",
                         "-o", "x.npy")
            self.open(self.export(path, "--type", f"0={name}"), "#launch=0&arg=0&at=0")
            for value in np.load(self.dir / "x.npy")[:3]:
                shown = self.texts(".element p")[0].split()[-1]
                np.testing.assert_allclose(type(value)(shown), value, rtol=1e-4, err_msg=name)
                self.type(".plot", Keys.RIGHT)

    def test_an_image_has_its_colours(self):
        pixels = np.zeros((6, 10, 4), np.uint8)
        pixels[4, 7] = *ORANGE[::-1], 255
        self.open(self.export(self.record(
            "a", "image i 0x10B6 0x10D2 10 6 i.bin; launch view 1 i", i=pixels)))
        self.point_at(ORANGE)
        self.assertEqual(self.text(".readout"), "picture[4,7]: after (0, 0.43922, 0.87843, 1)")

    def test_a_value_is_followed_through_a_reversed_and_transposed_view(self):
        steps = ("label 0 x float32 4,8 - launch 0 1280 label 28 t float32 8,4 -4,32 "
                 "launch 28 1280 launch 28 1280")
        page = self.export(self.capture(harness.app("profile/labels"), *steps.split()).path)
        self.open(page, "#launch=1&arg=0&show=before&at=24")
        self.assertIn("[6,0] (index -6)", self.text(".element"))
        self.click("launch 0", ".writer")
        self.assertIn("[0,1]", self.text(".element"))
        self.open(page, "#launch=2&arg=0&show=before&at=29")
        self.click("launch 1", ".writer")
        self.assertRegex(self.text(".element"), r"(?s)\[7,1\].*This launch wrote it")

    def test_cuda_arrays_in_a_pool(self):
        steps = ("put 0 8000 nan 0 label 0 float32 put 0 256 1 1 new 4096 float32 add 0 0 4096 "
                 "box 4096 0 through 8192 0 label 12288 bfloat16 words 12288 0xc0203fc0 "
                 "scale 12288 1")
        page = self.export(self.capture(FOLDER / "cuda_pool_app", *steps.split(),
                                        env={"LD_LIBRARY_PATH": FOLDER}).path)
        self.open(page, "#launch=0&arg=2&at=18")
        self.assertEqual(self.texts(".element p"),
                         ["arg2[1,2] (index 18): after 38", "This launch wrote it."])
        self.assertNotIn("NaN", self.text(".arguments"))
        self.open(page, "#launch=1&arg=0%2B8&show=before&at=19")
        self.assertRegex(self.text(".element"), r"(?s)before 36.*launch 0 \(add\), and then copied")
        self.assertIn("copy", self.run_command("history"))
        self.open(page, "#launch=2&at=1")
        self.assertRegex(self.text(".element"), "(?s)before -2.5.*a fill")

    def test_neither_an_idle_pointer_nor_an_output_brings_another_array(self):
        steps = "put 8192 2000 777 0 scale 1024 2 put 0 256 1 1 add 0 0 12288"
        page = self.export(self.capture(FOLDER / "cuda_pool_app", *steps.split(),
                                        env={"LD_LIBRARY_PATH": FOLDER}).path)
        self.assertNotIn(np.float32(777).tobytes(), blobs(page))

    def test_memory_of_no_type_is_read_as_one(self):
        self.open(self.export(harness.ROOT / "tests/golden/cuda-pool-h200/first"),
                  "#launch=3&arg=0%2B8&type=float&at=1")
        self.assertRegex(self.text(".element"), r"(?s)arg0\+8\[1\]: before 8, after 9.*--type")
        self.assertIn("8", self.run_command("history"))

    def test_a_fault_opens_at_its_launch(self):
        path = self.capture(FOLDER / "cuda_fault_app", "late", status=None,
                            env={"LD_LIBRARY_PATH": FOLDER}).path
        fault = self.json("clinspect", path, status=None)["fault"]
        self.open(self.export(path))
        self.assertIn(fault["text"], self.text("#notes"))
        self.assertRegex(self.text(TITLE), f"^Launch {fault['id']}:")


if __name__ == "__main__":
    harness.main()
