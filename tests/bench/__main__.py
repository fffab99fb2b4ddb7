"""`make bench`: wheelog beside the obvious recipe, on flyte's wheels and on generated histories."""

import argparse
import random
import shutil
import tempfile
from pathlib import Path

from tests.bench.measure import folder_megabytes, largest_page, load, median, run
from tests.support.archives import wheel
from tests.support.browser import chromium
from tests.support.running import Wheelog
from wheelog.config.settings import Settings
from wheelog.sources.index import Index
from wheelog.sources.selection import choose_releases, filter_releases

BASELINE = Path(__file__).with_name("baseline.py")


def report(measure, value, target="", met=True):
    print(f"| {measure} | {value} | {target}{'' if met else ' **missed**'} |", flush=True)


def report_ratio(measure, value, unit, reference, most):
    ratio = value / reference
    report(
        measure,
        f"{value:,.2f} {unit} ({ratio:.3f} × {reference:,.2f} {unit})",
        f"≤ {most:.3g} ×",
        ratio <= most,
    )


def report_limit(measure, value, unit, most):
    report(measure, f"{value:,.0f} {unit}", f"< {most:,} {unit}", value < most)


def flyte_wheels(folder):
    """From your cache; the index is asked only for what is missing there."""
    settings = Settings(versions="<=2.12.1")
    index = Index("flyte", settings)
    releases = filter_releases("flyte", choose_releases(index.list_artifacts(), settings), settings)
    folder.mkdir()
    for path in index.download([release.artifact for release in releases]):
        shutil.copy(path, folder)
    return folder


def bench_diff(wheelog, wheels):
    """Short runs vary most, so these take more turns."""
    pair = [wheels / f"flyte-{version}-py3-none-any.whl" for version in ("2.0.0b25", "2.0.0b28")]
    turns = [
        (run(wheelog, "diff", *pair), run(wheelog, *pair, program="diffoscope", status=1)) for _ in range(7)
    ]
    ours, theirs = map(median, zip(*turns, strict=True))
    report_ratio("`diff` of two local wheels, against diffoscope", ours.seconds, "s", theirs.seconds, 1 / 3)


def bench_flyte(work, browser, runs):
    wheels = flyte_wheels(work / "wheels")
    source = ("flyte", "--find-links", wheels)
    rounds = []
    for _ in range(runs):
        shutil.rmtree(work / "round", ignore_errors=True)
        cold, warm = Wheelog(work / "round/cold"), Wheelog(work / "round/warm")
        taken = [run(cold, BASELINE, wheels, "baseline", program="python"), run(cold, "build", *source)]
        warm("build", *source, "--versions", "<2.12.1")
        taken.append(run(warm, "build", *source))
        warm("generate", *source)
        rounds.append([*taken, run(warm, "generate", *source)])
    baseline, build, rebuild, idle = map(median, zip(*rounds, strict=True))
    report_ratio("cold `build`, against the baseline", build.seconds, "s", baseline.seconds, 0.8)
    report_ratio("`build` after one new release", rebuild.seconds, "s", baseline.seconds, 0.25)
    report_ratio("`generate` with nothing new", idle.seconds, "s", baseline.seconds, 0.03)
    bench_diff(warm, wheels)
    report_limit("peak memory of a cold `build`", build.megabytes, "MB", 800)

    site, plain = cold.folder / "site", cold.folder / "baseline/site"
    report_limit("site size", folder_megabytes(site), "MB", 150)
    theme = load(browser, site, "flyte/search/", "h1", whole=True)
    report("the search page without a query, loaded", f"{theme.milliseconds:.0f} ms")
    for query in ("faulthandler", "_image.py", "self"):
        search = load(browser, site, f"flyte/search/?q={query}", ".wl-results > *")
        report_limit(f"search `{query}`: first results", search.milliseconds, "ms", 300)
        report_limit(f"search `{query}`: scripts and data", search.own_kilobytes, "KB", 150)
        report_limit(f"search `{query}`: all files, gzipped", search.gzipped_kilobytes, "KB", 150)
    table = load(browser, site, "flyte/compare/?from=2.0.0&to=2.12.1", ".wl-record td")
    report_limit("table of 2.0.0 → 2.12.1 on screen", table.milliseconds, "ms", 1000)
    ours = load(browser, site, largest_page(site), "wheelog-page[data-ready]", whole=True)
    theirs = load(browser, plain, largest_page(plain), "article", whole=True)
    report_ratio("largest page, against the baseline's", ours.milliseconds, "ms", theirs.milliseconds, 0.5)


def write_long_history(folder, length):
    """40 modules of 40 functions; each release rewrites 4 functions in each of 4 modules."""
    rng = random.Random(1)

    def function(number):
        name, other = (f"name_{rng.randrange(20_000)}" for _ in range(2))
        body = f'    """Use it."""\n    return value.{other}({name})\n\n\n'
        return f"def call_{number}(value, {name}=None):\n{body}"

    modules = [list(map(function, range(40))) for _ in range(40)]
    for release in range(length):
        for module in rng.sample(modules, 4):
            for number in rng.sample(range(40), 4):
                module[number] = function(number)
        files = {f"demo/module_{at}.py": "".join(module) for at, module in enumerate(modules)}
        wheel(folder, f"{release // 100}.{release % 100}", files)


def bench_scale(work, browser, runs):
    results = []
    for length in (200, 2000):
        write_long_history(work / f"dist-{length}", length)
        builders = [Wheelog(work / f"{length}-{number}") for number in range(runs)]
        build = median(
            [run(one, "build", "demo", "--find-links", work / f"dist-{length}") for one in builders]
        )
        site = builders[0].folder / "site"
        results.append((*build, folder_megabytes(site)))
    measures = zip(("time", "memory", "site size"), ("s", "MB", "MB"), (12, 2, 12), *results, strict=True)
    for name, unit, most, short, long in measures:
        report_ratio(f"2,000 releases against 200: {name}", long, unit, short, most)
    for name, path, selector in (
        ("search", "search/?q=name_77", ".wl-answer"),
        ("timeline", "", "[data-ready]"),
    ):
        report(
            f"2,000 releases: {name}", f"{load(browser, site, f'demo/{path}', selector).milliseconds:.0f} ms"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", choices=["flyte", "scale"])
    arguments = parser.parse_args()
    print("| Measure | Median | Target |\n|---|---|---|")
    with chromium() as browser:
        for name, bench in (("flyte", bench_flyte), ("scale", bench_scale)):
            if arguments.only in (None, name):
                with tempfile.TemporaryDirectory() as work:
                    bench(Path(work), browser, arguments.runs)
