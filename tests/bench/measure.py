"""Wall time and memory of a command, and load times of pages."""

import contextlib
import gzip
import statistics
import subprocess
import threading
import time
from typing import NamedTuple

import psutil

from tests.support.browser import served

# Reports when the selector first matches and that has been painted, in ms since navigation began,
# with the addresses fetched until then. With `whole`, the page must have finished loading too.
WATCH = """(selector, whole) => {
  window.shown = new Promise((resolve) => {
    const fetched = () => performance.getEntriesByType("resource").map((one) => one.name);
    const report = () => resolve([performance.now(), fetched()]);
    const look = () => (!whole || document.readyState === "complete") && document.querySelector(selector)
      ? requestAnimationFrame(() => setTimeout(report))
      : setTimeout(look, 2);
    look();
  });
}"""


class Run(NamedTuple):
    seconds: float
    megabytes: float  # peak of the resident memory of all its processes together


class Load(NamedTuple):
    milliseconds: float
    gzipped_kilobytes: float  # everything, the theme included, as a host that compresses would send it


def run(wheelog, *arguments, **options):
    peak = 0
    finished = threading.Event()

    def watch():
        nonlocal peak
        while not finished.wait(0.1):
            with contextlib.suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                peak = max(
                    peak, sum(one.memory_info().rss for one in (parent, *parent.children(recursive=True)))
                )

    status = options.pop("status", 0)
    start = time.perf_counter()
    process = wheelog.start(*arguments, stdout=subprocess.DEVNULL, **options)
    threading.Thread(target=watch).start()
    errors = process.communicate()[1]
    seconds = time.perf_counter() - start
    finished.set()
    assert process.returncode == status, errors.decode()
    return Run(seconds, peak / 1e6)


def median(samples):
    return type(samples[0])(*map(statistics.median, zip(*samples, strict=True)))


def load(browser, site, path, selector, whole=False, times=7):
    """Each time in a new browser context, so with an empty cache."""
    samples = []
    with served(site, "/") as url:
        for _ in range(times):
            with browser.new_context() as context:
                page = context.new_page()
                page.add_init_script(f"({WATCH})({selector!r}, {int(whole)})")
                time.sleep(0.5)  # the new tab's own start is not the page's
                page.goto(url + path, wait_until="commit")
                milliseconds, fetched = page.evaluate("window.shown")
            names = [f"{path.partition('?')[0]}index.html", *(name.removeprefix(url) for name in fetched)]
            gzipped = sum(len(gzip.compress((site / name).read_bytes())) for name in set(names))
            samples.append(Load(milliseconds, gzipped / 1e3))
    return median(samples)


def folder_megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def largest_page(site):
    page = max(site.rglob("index.html"), key=lambda path: path.stat().st_size)
    return f"{page.parent.relative_to(site).as_posix()}/"
