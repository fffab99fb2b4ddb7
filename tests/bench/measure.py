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

# Reports when the selector first matches and that has been painted, in ms since navigation began.
WATCH = """(selector) => {
  window.shown = new Promise((resolve) => {
    const look = () => document.readyState !== "loading" && document.querySelector(selector)
      ? requestAnimationFrame(() => setTimeout(() => resolve(performance.now())))
      : setTimeout(look, 2);
    look();
  });
}"""


class Run(NamedTuple):
    seconds: float
    megabytes: float  # peak of the resident memory of all its processes together


class Load(NamedTuple):
    milliseconds: float
    own_kilobytes: float  # wheelog's scripts and data, uncompressed, without the excerpts' weaves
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


def load(browser, site, path, selector, times=5):
    """Each time in a new browser context, so with an empty cache."""
    samples = []
    with served(site, "/") as url:
        for _ in range(times):
            with browser.new_context() as context:
                page, responses = context.new_page(), []
                page.on("response", lambda response, seen=responses: seen.append(response))
                page.add_init_script(f"({WATCH})({selector!r})")
                page.goto(url + path, wait_until="commit")
                milliseconds = page.evaluate("window.shown")
                bodies = [(one.url, one.body()) for one in list(responses) if "/weaves/" not in one.url]
            own = sum(
                len(body)
                for name, body in bodies
                if not name.startswith(f"{url}assets/") and name.endswith((".js", ".json"))
            )
            samples.append(
                Load(milliseconds, own / 1e3, sum(len(gzip.compress(body)) for _, body in bodies) / 1e3)
            )
    return median(samples)


def folder_megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def largest_page(site):
    page = max(site.rglob("index.html"), key=lambda path: path.stat().st_size)
    return f"{page.parent.relative_to(site).as_posix()}/"
