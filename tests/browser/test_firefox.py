"""The main paths through a site, in Firefox. Playwright drives only its own build of it, so Selenium does."""

import itertools

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.browser import browser_diffs
from tests.support.oracles import shipped_renames
from tests.support.ranges import GitHistory
from tests.support.running import require_program
from wheelog.formats.urls import file_anchor, history_folder


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def open(self, url):
        self.driver.get(url)
        self.find("wheelog-page[data-ready]")

    def find(self, selector, text=""):
        """Wait for an element that matches and holds the text."""
        script = """const [selector, text] = arguments;
            return [...document.querySelectorAll(selector)].find((one) => one.textContent.includes(text))"""
        wait = WebDriverWait(self.driver, 20, 0.05, [StaleElementReferenceException])
        return wait.until(
            lambda driver: driver.execute_script(script, selector, text), f"no {selector} with {text!r}"
        )

    def click(self, selector, text=""):
        self.driver.execute_script("arguments[0].click()", self.find(selector, text))

    def type(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def evaluate(self, function, argument):
        """As Playwright's. Selenium's own scripts run apart from the page's modules."""
        return self.driver.execute_script(
            "return window.eval(arguments[0])(arguments[1])", function, argument
        )


@pytest.fixture(scope="module")
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = require_program("firefox")
    options.add_argument("-headless")
    options.set_preference("network.proxy.type", 0)
    with webdriver.Firefox(options, webdriver.FirefoxService(require_program("geckodriver"))) as driver:
        driver.set_window_size(1280, 900)
        yield Firefox(driver)


def test_from_a_search_to_the_line_and_its_file(demo, firefox):
    firefox.open(f"{demo.url}../?find=ephemeral")
    firefox.find(".wl-answer", "first added in 1.1; gone since 2.0")
    firefox.open(f"{demo.url}releases/2.0/")
    firefox.type("/", "faulth")
    firefox.find("[role=option]", "faulthandler")
    firefox.type(Keys.ARROW_UP, Keys.ENTER)
    firefox.find(".wl-answer", "first added in 1.1")
    firefox.click(".wl-excerpt a", "faulthandler")
    firefox.find(".wl-chosen", "import faulthandler")
    firefox.open(f"{demo.url}{history_folder('demo/_core.py')}?at=2.0#L44")
    assert firefox.find(".wl-chosen .wl-credit").get_attribute("textContent") == "1.1"


def test_a_comparison_is_read_and_keeps_its_place(demo, firefox):
    core = f"#{file_anchor('demo/_core.py')}"
    firefox.open(f"{demo.url}compare/?from=1.0&to=2.0")
    firefox.find(".wl-summary li", "loses retries")
    firefox.click(".wl-record a", "_core.py")
    firefox.find(f"{core} .a:has(.wl-credit)", "import faulthandler1.1")
    firefox.click("button", "Side by side")
    firefox.click(f"{core} button", "Whole file")
    firefox.find(f"{core} .wl-sides [data-n='21']", "line_17 = 17")
    firefox.type("j")
    firefox.find(".wl-outline [aria-current]", "app.js")
    near = f"[data-ready] #{file_anchor('demo/app.js')}"
    firefox.driver.refresh()
    top = "return arguments[0].getBoundingClientRect().top"
    WebDriverWait(firefox.driver, 20).until(
        lambda driver: 0 < driver.execute_script(top, firefox.find(near)) < 200
    )


@pytest.mark.parametrize("generated", [2], indirect=True)
def test_ranges_have_gits_files_hunks_and_credits(generated, firefox):
    firefox.open(generated.url)
    history = GitHistory(generated.wheels, shipped_renames(generated.site / "demo"))
    for old, new in itertools.combinations(list(generated.wheels)[::3], 2):
        assert history.check(old, new, browser_diffs(firefox, old, new))["own"]
