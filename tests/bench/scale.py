"""Long histories, large releases and many packages."""

import filecmp
import shutil

from tests.bench.inputs import downloaded, flyte_wheels, write_long_history, write_lookalikes
from tests.bench.measure import folder_megabytes, load, median, run
from tests.bench.report import report, report_limit, report_ratio
from tests.support.browser import chromium
from tests.support.running import Wheelog


def cold_and_update(wheelog, package, wheels, newest):
    """A cold build without the newest release, and the build that adds it."""
    source = (package, "--find-links", wheels)
    return run(wheelog, "build", *source, "--versions", f"<{newest}"), run(wheelog, "build", *source)


def bench_long(work, runs):
    """The two updates run one right after the other, since the machine's speed drifts."""
    lengths = (200, 2000)
    for length in lengths:
        write_long_history(work / f"dist-{length}", length + 1)

    def build(number, length, *flags):
        source = ("demo", "--find-links", work / f"dist-{length}")
        return run(Wheelog(work / f"{length}-{number}"), "build", *source, *flags)

    colds, updates = ({length: [] for length in lengths} for _ in range(2))
    for number in range(runs):
        for length in lengths:
            colds[length].append(build(number, length, "--versions", f"<{length // 100}.0"))
        for length in lengths:
            updates[length].append(build(number, length))
    results = []
    for length in lengths:
        cold, update, site = median(colds[length]), median(updates[length]), work / f"{length}-0/site"
        results.append((*cold, folder_megabytes(site), update.seconds))
    names = ("cold build", "memory", "site size", "an update")
    for name, unit, most, short, long in zip(
        names, ("s", "MB", "MB", "s"), (12, 2, 12, 2), *results, strict=True
    ):
        report_ratio(f"2,000 releases against 200: {name}", long, unit, short, most)
    peak = max(cold.megabytes, update.megabytes)
    report_limit("2,000 releases: peak memory of the cold build or the update", peak, "MB", 500)
    with chromium() as browser:
        for name, path, selector in (
            ("search", "search/?find=name_77", ".wl-answer"),
            ("timeline", "", "[data-ready]"),
        ):
            milliseconds = load(browser, site, f"demo/{path}", selector, times=3).milliseconds
            report(f"2,000 releases: {name}", f"{milliseconds:.0f} ms")


def bench_botocore(work, runs):
    newest = downloaded(work / "wheels", "botocore", last=51)[-1].name.split("-")[1]
    builders = [Wheelog(work / str(number)) for number in range(runs)]
    turns = [cold_and_update(one, "botocore", work / "wheels", newest) for one in builders]
    cold, update = map(median, zip(*turns, strict=True))
    report_limit(f"the 50 releases of botocore before {newest}: peak memory", cold.megabytes, "MB", 1000)
    report_ratio("one more, against that cold build", update.seconds, "s", cold.seconds, 0.2)


def bench_many(work, packages):
    """The site gets its share of the 1 GB that 50 packages have."""
    names = write_lookalikes(work / "dist", flyte_wheels(work / "wheels"), packages, 80)
    limit = packages * 20
    few, whole = Wheelog(work / "few"), Wheelog(work / "whole")
    flags = ("--find-links", work / "dist", "--max-site-size", f"{limit}MB")
    whole("init", *names, *flags, "--install-from", "git+https://example.org/you/wheelog.git")
    merging = Wheelog(shutil.copytree(whole.folder, work / "merging"))
    small = run(few, "build", *names[-2:], "--find-links", work / "dist")
    large = run(whole, "build")
    report(f"{packages} packages of 80 releases: cold build", f"{large.seconds:.0f} s")
    report_ratio("its peak memory, against two packages", large.megabytes, "MB", small.megabytes, 1.25)
    report_limit("its size", folder_megabytes(whole.folder / "site"), "MB", limit)

    for name in names:
        job = Wheelog(work / "job", whole.cache)
        shutil.copy(whole.folder / "mkdocs.yml", job.folder)
        job("generate", name)
        (merging.folder / "docs/changelog").mkdir(exist_ok=True)
        (job.folder / "docs/changelog" / name).rename(merging.folder / "docs/changelog" / name)
        shutil.rmtree(job.folder)
    run(merging, "build", "--merge")
    sites = [one.folder / "site" for one in (whole, merging)]
    files = {path.relative_to(site) for site in sites for path in site.rglob("*") if path.is_file()}
    _, *differing = filecmp.cmpfiles(*sites, files, shallow=False)
    report_limit(
        f"of {len(files):,} files, those that differ by the matrix route",
        sum(map(len, differing)),
        "files",
        0,
    )
