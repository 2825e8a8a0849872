"""Chromium, for the tests and the benchmark of the HTML page."""
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         "--disable-smooth-scrolling", *["--no-sandbox"] * (os.geteuid() == 0)]
# Two frames after the viewer is done, all has been drawn.
SETTLE = """const done = arguments[0];
const frames = (left) => left ? requestAnimationFrame(() => frames(left - 1)) : done();
const wait = () => document.querySelector('[aria-busy=true]') ? setTimeout(wait, 5) : frames(2);
setTimeout(wait);"""


def start():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = webdriver.Chrome(service=Service("chromedriver"), options=options)
    driver.set_script_timeout(120)
    return driver


def set_screen(driver, width, height=900, dark=False):
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
    driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
        "features": [{"name": "prefers-color-scheme", "value": "dark" if dark else "light"}]})


def settle(driver):
    driver.execute_async_script(SETTLE)
