"""`wheelog diff`, beside diffoscope and beside the earlier wheelog."""

import shutil

from tests.bench.inputs import EARLIER, downloaded, earlier_wheelog
from tests.bench.measure import median, run
from tests.bench.report import report_ratio
from tests.support.running import Wheelog


def bench_diff(work, runs):
    """Short runs vary most, so these take more turns."""
    wheelog = Wheelog(work / "work")
    pair = [downloaded(work, "flyte", versions=f"=={version}")[0] for version in ("2.0.0b25", "2.0.0b28")]
    turns = [
        (run(wheelog, "diff", *pair), run(wheelog, *pair, program="diffoscope", status=1))
        for _ in range(2 * runs + 3)
    ]
    ours, theirs = map(median, zip(*turns, strict=True))
    report_ratio("`diff` of two flyte wheels, against diffoscope", ours.seconds, "s", theirs.seconds, 1 / 3)

    for version in ("4.2", "5.0"):
        downloaded(work / "django", "django", versions=f"=={version}")

    def diff_django(env):
        shutil.rmtree(wheelog.cache, ignore_errors=True)
        command = ("-m", "wheelog", "diff", "django", "4.2", "5.0", "--find-links", work / "django")
        return run(wheelog, *command, program="python", env=env)

    earlier = earlier_wheelog(work / "earlier")
    turns = [(diff_django({}), diff_django(earlier)) for _ in range(runs + 2)]
    ours, theirs = map(median, zip(*turns, strict=True))
    report_ratio(f"`diff django 4.2 5.0`, against commit {EARLIER}", ours.seconds, "s", theirs.seconds, 0.5)
