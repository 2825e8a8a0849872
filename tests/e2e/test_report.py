"""The HTML report, in Chromium."""
import json
import os
import re
from urllib.parse import unquote

import harness
import synthetic

CHROMIUM = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
            "--disable-background-networking", "--disable-component-update", "--disable-sync",
            "--window-size=1280,900", *["--no-sandbox"] * (os.geteuid() == 0)]


class Report(harness.TestCase):
    def open(self, capture, *flags):
        """Exports a report, and returns what tests/inspect/drive_report.js sees in it."""
        page = self.dir / "report.html"
        self.command("clinspect", "export", capture.name, "--format", "html", "-o", page)
        html = page.read_text(encoding="utf-8")
        self.assertNotRegex(html, "https?:")
        driver = (harness.ROOT / "tests" / "inspect" / "drive_report.js").read_text()
        page.write_text(f"{html}<script>{driver}</script>", encoding="utf-8")
        result = self.command(*CHROMIUM, *flags, f"--user-data-dir={self.dir / 'profile'}",
                              "--enable-logging=stderr", "--dump-dom", page.as_uri())
        self.assertNotIn("CONSOLE", result.stderr)
        return json.loads(unquote(re.search('<pre id="seen">(.*?)</pre>', result.stdout)[1]))

    def test_a_launch_with_its_arguments_source_pictures_and_command(self):
        seen = self.open(self.capture(harness.app("basic"), 5).path)
        launch = re.fullmatch(r"Launch (\d): scale_add", seen["opened"])[1]
        self.assertEqual(seen["code"][0], f"clreplay capture --kernel {launch} --profile")
        self.assertIn("kernel void scale_add", seen["code"][1])
        self.assertEqual(seen["arguments"][3::4], ["changed", "same", ""])
        self.assertEqual(seen["arguments"][8:11], ["2\u00a0factor", "int", "2"])
        self.assertEqual(seen["captions"], ["out, before", "out, after", "in, unchanged"])
        self.assertEqual(seen["afterTimelineClick"], "Launch 3: scale_add")
        self.assertEqual(seen["background"], "rgb(246, 247, 249)")

    def test_100000_launches_with_any_names_in_the_dark(self):
        seen = self.open(synthetic.write(self, 100_000, calls=2),
                         "--blink-settings=preferredColorScheme=0")
        self.assertEqual(seen["title"], "capture")
        self.assertEqual(seen["kernels"], synthetic.NAMES[::-1])
        self.assertEqual(seen["sorted"], synthetic.NAMES)
        self.assertEqual(seen["afterKernelClick"], f"Launch 0: {synthetic.NAMES[0]}")
        self.assertEqual(seen["afterTimelineClick"], f"Launch 3: {synthetic.NAMES[3]}")
        self.assertTrue(seen["zoomRedrew"])
        self.assertEqual(seen["background"], "rgb(20, 23, 28)")
        # It stays responsive because the work of a frame follows the window, not the capture.
        self.assertEqual(seen["pager"], ["1 to 8 of 100,000"])
        self.assertLess(seen["elements"], 1000)
        self.assertTrue(1000 < seen["rectangles"] < 10_000, seen["rectangles"])

    def test_the_scripts_types(self):
        self.command("tsc", "-p", harness.ROOT / "tools/clinspect/export/html/page/jsconfig.json")


if __name__ == "__main__":
    harness.main()
