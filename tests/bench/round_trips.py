"""How many round trips in a row a first search and a first comparison take, and a search on a loaded page."""

import statistics
import time

from tests.bench.measure import WATCH
from tests.bench.report import report, report_limit
from tests.support.browser import ready, served

LATENCY = 0.08
FIRST_VISITS = {
    "search, up to its first lines": ("search/?find=faulthandler", ".wl-excerpt a"),
    "comparison, up to its totals and summary": (
        "compare/?from=2.0.0b25&to=2.0.0b28",
        "wheelog-page[data-ready]:has(.wl-summary) tfoot:not([data-counting])",
    ),
}
QUERIES = ("faulthandler", "_image.py", "self", "Image.from_uv_script", "import signal", "absentword")
TIMINGS = """(until) => performance.getEntries()
    .filter((one) => one.responseEnd && one.responseEnd <= until)
    .map((one) => [one.startTime, one.responseEnd])"""
# From the key press to the painted results.
SEARCH = """(query) => new Promise((resolve) => {
  const [box, results] = [".wl-search input", ".wl-results"].map((one) => document.querySelector(one));
  const start = performance.now();
  const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  new MutationObserver(painted).observe(results, {childList: true});
  box.value = query;
  box.dispatchEvent(new Event("input", {bubbles: true}));
})"""


def longest_chain(requests):
    """The most requests of which each was issued only after the one before had ended."""
    length = reached = 0
    for issued, ended in sorted(requests, key=lambda request: request[1]):
        if issued >= reached:
            length, reached = length + 1, ended
    return length


def bench_round_trips(browser, site):
    with served(site, "/", before_reply=lambda _: time.sleep(LATENCY)) as url:
        for name, (path, selector) in FIRST_VISITS.items():
            visits = [first_visit(browser, f"{url}flyte/{path}", selector) for _ in range(5)]
            trips, requests, milliseconds = map(statistics.median, zip(*visits, strict=True))
            report_limit(f"a first {name}, with 80 ms of latency", trips, "round trips in a row", 4)
            report("the same over HTTP/1.1's six connections", f"{requests} requests, {milliseconds:.0f} ms")
    with served(site, "/") as url:
        visits = [searches_in_a_row(browser, url) for _ in range(5)]
    slowest = max(map(statistics.median, zip(*visits, strict=True)))
    report_limit(f"the slowest of {len(QUERIES)} new searches on a loaded page", slowest, "ms", 100)


def searches_in_a_row(browser, url):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{url}flyte/search/?find=flyte", wait_until="networkidle")
        return [ready(page).evaluate(SEARCH, query) for query in QUERIES]


def first_visit(browser, url, selector):
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(f"({WATCH})({selector!r}, 0)")
        page.goto(url, wait_until="commit")
        milliseconds, _ = page.evaluate("window.shown")
        requests = page.evaluate(TIMINGS, milliseconds)
    return longest_chain(requests), len(requests), milliseconds
