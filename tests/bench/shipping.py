"""Sites of packages that ship much and change little, or that rename their files in every release."""

import shutil

from tests.bench.building import BASELINE
from tests.bench.inputs import django_wheels
from tests.bench.measure import folder_megabytes, median, run
from tests.bench.report import report, report_limit, report_ratio
from tests.support.archives import renamed_bundles
from tests.support.running import Wheelog


def bench_django(work, runs):
    wheels = django_wheels(work / "wheels")[0].parent
    rounds = []
    for _ in range(runs):
        shutil.rmtree(work / "round", ignore_errors=True)
        cold = Wheelog(work / "round/cold")
        baseline = run(cold, BASELINE, wheels, "baseline", program="python")
        rounds.append((baseline, run(cold, "build", "django", "--find-links", wheels)))
    baseline, build = map(median, zip(*rounds, strict=True))
    report_ratio("ten releases of Django: cold `build`", build.seconds, "s", baseline.seconds, 1)
    report_limit("its site size", folder_megabytes(cold.folder / "site"), "MB", 25)
    report("its peak memory", f"{build.megabytes:.0f} MB")


def bench_bundles(work, runs):
    """A size is the same in every run, so there is only one."""
    sizes = []
    for length in (25, 100):
        wheelog = Wheelog(work / str(length))
        wheelog("build", "demo", "--find-links", renamed_bundles(work / f"dist-{length}", length))
        sizes.append(folder_megabytes(wheelog.folder / "site"))
    short, long = sizes
    report_ratio("100 releases of renamed bundles against 25: site size", long, "MB", short, 5)
