"""What the tests of the HTML page share: a browser, and a user's ways with it."""
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By

import browser
import harness
import scripted

# What cannot be read without scrolling sideways. Only source may be wider than its box.
CLIPPED = """return [document.documentElement, ...document.querySelectorAll('.card, td, th, code')]
    .filter((each) => each.clientWidth && each.scrollWidth > each.clientWidth + 1)
    .map((each) => each.textContent.slice(0, 80))"""
# How many pixels of the viewer have a colour, and where their middle is from the canvas's.
PIXELS = """const [canvas, color] = arguments;
const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
copy.drawImage(canvas, 0, 0);
const {data} = copy.getImageData(0, 0, canvas.width, canvas.height);
let [count, x, y] = [0, 0, 0];
for (let i = 0; i < data.length / 4; i++) {
  if (data[4 * i + 3] < 200 || color.some((part, j) => Math.abs(data[4 * i + j] - part) > 40))
    continue;
  [count, x, y] = [count + 1, x + i % canvas.width, y + Math.floor(i / canvas.width)];
}
return [count, x / count - canvas.width / 2, y / count - canvas.height / 2].map(Math.round)"""
WATCH_LABELS = """window.labels = [];
const write = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (label, ...rest) {
  labels.push(label);
  write.call(this, label, ...rest);
};"""
MAGENTA, ORANGE = [255, 0, 255], [224, 112, 0]


class Recorder(harness.Workspace):
    record = scripted.TestCase.record


class PageCase(scripted.TestCase):
    width = 1400

    @classmethod
    def setUpClass(cls):
        cls.driver = browser.start()
        cls.addClassCleanup(cls.driver.quit)
        cls.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument",
                                   {"source": WATCH_LABELS})
        cls.driver.execute_cdp_cmd("Browser.grantPermissions", {
            "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]})

    def tearDown(self):
        self.assertEqual(self.driver.execute_script(CLIPPED), [])
        self.assertEqual(self.driver.get_log("browser"), [])

    def export(self, capture, *options):
        page = self.dir / "report.html"
        self.command("clinspect", "export", capture, *options, "--format", "html", "-o", page)
        return page

    def open(self, page, place="", dark=False):
        browser.set_screen(self.driver, self.width, dark=dark)
        self.driver.get("about:blank")
        self.driver.get(page.as_uri() + place)
        browser.settle(self.driver)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)",
            selector)

    def text(self, selector):
        return self.find(selector).text

    def place(self):
        return self.driver.execute_script("return location.hash")

    def click(self, label, within="body"):
        """A link or a button, by the start of its text."""
        self.find(within).find_element(
            By.XPATH, f'.//*[self::a or self::button][starts-with(., "{label}")]').click()
        browser.settle(self.driver)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()
        browser.settle(self.driver)

    def type(self, selector, *keys):
        self.driver.execute_script("arguments[0].focus(); arguments[0].select?.()",
                                   self.find(selector))
        self.press(*keys)

    def back(self):
        self.driver.back()
        browser.settle(self.driver)

    def focused(self):
        return self.driver.switch_to.active_element

    def show(self, selector):
        found = self.find(selector)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
        return found

    def pixels(self, color):
        return self.driver.execute_script(PIXELS, self.find(".plot"), color)

    def point_at(self, color):
        """Moves the pointer to the middle of the viewer's pixels of that colour."""
        _, x, y = self.pixels(color)
        ActionChains(self.driver, 0).move_to_element_with_offset(self.show(".plot"), x, y).perform()

    def labels(self):
        """What the canvases wrote since the last call."""
        return self.driver.execute_script("return labels.splice(0)")

    def assert_in_view(self, selector):
        top, height = self.driver.execute_script(
            "return [arguments[0].getBoundingClientRect().top, innerHeight]", self.find(selector))
        self.assertTrue(0 <= top < 0.7 * height, top)

    def run_command(self, part, status=0):
        """Copies the command that has this text, and runs it in a folder of its own."""
        self.driver.find_element(
            By.XPATH, f'//*[@class="command"][contains(., "{part}")]/button').click()
        line = self.driver.execute_async_script("navigator.clipboard.readText().then(arguments[0])")
        self.assertIn(part, line)
        (self.dir / "elsewhere").mkdir(exist_ok=True)
        return self.command("sh", "-c", line, cwd=self.dir / "elsewhere", status=status).stdout
