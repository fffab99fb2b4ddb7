"""`make bench`: wheelog beside its baselines, on real releases and on generated histories."""

import argparse
import compileall
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from tests.bench.building import bench_flyte
from tests.bench.comparing import bench_diff
from tests.bench.lock import bench_lock
from tests.bench.review import bench_review
from tests.bench.scale import bench_botocore, bench_long, bench_many
from tests.bench.shipping import bench_bundles, bench_django
from tests.support.running import REPOSITORY

PARTS = {
    "flyte": bench_flyte,
    "django": bench_django,
    "bundles": bench_bundles,
    "diff": bench_diff,
    "review": bench_review,
    "lock": bench_lock,
    "botocore": bench_botocore,
    "long": bench_long,
    "many": bench_many,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--packages", type=int, default=10, help="for the part `many`; the full set has 50")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    with suppress(AttributeError):  # macOS has no affinity
        psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[:2])  # the limits are for two cores
    compileall.compile_dir(REPOSITORY / "generator", quiet=1)  # as pip does on install
    print("| Measure | Median | Target |\n|---|---|---|")
    for name in arguments.only:
        with tempfile.TemporaryDirectory() as work:
            PARTS[name](Path(work), arguments.packages if name == "many" else arguments.runs)
