"""Building and updating flyte's site, and the pages of that site in Chromium."""

import shutil
from pathlib import Path

from tests.bench.inputs import EARLIER, earlier_wheelog, flyte_wheels
from tests.bench.measure import folder_megabytes, largest_page, load, median, run
from tests.bench.report import report, report_limit, report_ratio
from tests.bench.round_trips import bench_round_trips
from tests.support.browser import chromium
from tests.support.running import Wheelog

BASELINE = Path(__file__).with_name("baseline.py")
ALL_BUT_THE_NEWEST = ("--versions", "<2.12.1")


def bench_flyte(work, runs):
    wheels = flyte_wheels(work / "wheels")[0].parent
    source = ("flyte", "--find-links", wheels)
    earlier = {"program": "python", "env": earlier_wheelog(work / "earlier")}
    rounds = []
    for _ in range(runs):
        shutil.rmtree(work / "round", ignore_errors=True)
        cold, warm = Wheelog(work / "round/cold"), Wheelog(work / "round/warm")
        taken = [run(cold, BASELINE, wheels, "baseline", program="python"), run(cold, "build", *source)]
        then = Wheelog(work / "round/earlier")
        for selection in (ALL_BUT_THE_NEWEST, ()):
            taken.append(run(then, "-m", "wheelog", "build", *source, *selection, **earlier))
        warm("init", *source, "--install-from", "git+https://example.org/you/wheelog.git")
        workflow = Wheelog(shutil.copytree(warm.folder, work / "round/checkout"))
        warm("build", *ALL_BUT_THE_NEWEST)
        shutil.copytree(warm.cache, workflow.cache)
        taken += [run(warm, "build"), run(workflow, "build"), run(warm, "generate")]
        window = Wheelog(work / "round/window")
        taken.append(run(window, "build", *source, "--last", 100, *ALL_BUT_THE_NEWEST))
        rounds.append([*taken, run(window, "build", *source, "--last", 100)])
    medians = map(median, zip(*rounds, strict=True))
    baseline, build, earlier_build, earlier_update, update, restored, idle, cold_window, window = medians
    report_ratio("cold `build`, against the baseline", build.seconds, "s", baseline.seconds, 0.7)
    report_ratio(f"the same, against commit {EARLIER}", build.seconds, "s", earlier_build.seconds, 1)
    report_limit("its peak memory", build.megabytes, "MB", 400)
    report_ratio("`build` after one new release", update.seconds, "s", baseline.seconds, 0.08)
    report_ratio(f"the same, against commit {EARLIER}", update.seconds, "s", earlier_update.seconds, 1)
    report_ratio("the same from a fresh checkout and a cache", restored.seconds, "s", baseline.seconds, 0.08)
    report_ratio("`generate` with nothing new", idle.seconds, "s", baseline.seconds, 0.03)
    report_ratio(
        "an update with `--last 100`, against its cold build", window.seconds, "s", cold_window.seconds, 1 / 3
    )

    site = cold.folder / "site"
    report_limit("site size", folder_megabytes(site), "MB", 70)
    cold("build", *source, "--fit-site-size", "--max-site-size", "40MB", "--out", "fitted")
    light = len(list((cold.folder / "fitted").rglob("changes.diff.gz")))
    report_limit(f"fitted, with {light} light pages", folder_megabytes(cold.folder / "fitted"), "MB", 40)
    with chromium() as browser:
        bench_pages(browser, site, cold.folder / "baseline/site")


def bench_pages(browser, site, baseline):
    theme = load(browser, site, "flyte/search/", "h1", whole=True)
    report("the search page without a query, loaded", f"{theme.milliseconds:.0f} ms")
    for query in ("faulthandler", "_image.py", "self"):
        search = load(browser, site, f"flyte/search/?find={query}", ".wl-results > *")
        report(f"search `{query}`: first results", f"{search.milliseconds:.0f} ms")
        report_limit(f"search `{query}`: all files, gzipped", search.gzipped_kilobytes, "KB", 150)
    table = load(browser, site, "flyte/compare/?from=2.0.0&to=2.12.1", ".wl-record td")
    report_limit("table of 2.0.0 → 2.12.1 on screen", table.milliseconds, "ms", 1000)
    ours = load(browser, site, largest_page(site), "wheelog-page[data-ready]", whole=True, times=3)
    theirs = load(browser, baseline, largest_page(baseline), "article", whole=True, times=3)
    report_ratio("largest page, against the baseline's", ours.milliseconds, "ms", theirs.milliseconds, 0.5)
    bench_round_trips(browser, site)
