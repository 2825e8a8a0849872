"""Shows how long the HTML report of many launches takes to open in Chromium, and to answer.

usage: /usr/bin/python3 tests/bench/report.py [LAUNCHES]
The default is 100,000 launches of a real kernel, each with its memory.
"""
import os
import statistics
import sys
import time
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
import browser  # noqa: E402
from report_case import Recorder  # noqa: E402

RUNS = 5
TARGET_S = 2
SEARCH = """const box = document.getElementById('search');
box.value = arguments[0];
box.oninput();
box.onkeydown({key: 'Enter'});"""


def processor_seconds(driver):
    """Of the driver and of all the browser's processes."""
    pids, ticks = [driver.service.process.pid], 0
    for pid in pids:
        try:
            fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                pids += map(int, children.read_text().split())
        except OSError:
            continue
        ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def measure(driver, action, *arguments):
    """Wall and processor seconds, until the page has drawn all."""
    wall, processor = time.monotonic(), processor_seconds(driver)
    action(*arguments)
    browser.settle(driver)
    return time.monotonic() - wall, processor_seconds(driver) - processor


def main():
    launches = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    with ExitStack() as stack:
        space = Recorder(stack.callback, ("pocl",))
        path = space.record("run", "buffer x x.bin; buffer f f.bin;"
                            + "launch advance 64 x f 1;" * launches, x=[0.0] * 512, f=[1.5] * 512)
        page = space.dir / "report.html"
        space.command("clinspect", "export", path, "--format", "html", "-o", page)
        times = {"open": [], "search": []}
        for _ in range(RUNS):
            with browser.start() as driver:
                browser.set_screen(driver, 1400)
                time.sleep(1)  # for the browser's own start
                times["open"].append(measure(driver, driver.get, page.as_uri()))
                times["search"].append(
                    measure(driver, driver.execute_script, SEARCH, f"#{launches - 1}"))
                title = driver.find_element("css selector", "#details h2").text
                assert title == f"Launch {launches - 1}: advance", title
        print(f"{launches:,} launches, {page.stat().st_size / 2**20:.1f} MiB; medians of {RUNS}")
    for name, pairs in times.items():
        wall, processor = map(statistics.median, zip(*pairs, strict=True))
        target = f" (target: {TARGET_S} s)" if name == "open" else ""
        print(f"{name:<7} {wall:5.2f} s{target}, {processor:5.2f} s of processor time")


if __name__ == "__main__":
    main()
