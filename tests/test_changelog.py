"""The workers share out the reading of a large first release."""

import json

from tests.support.archives import wheel
from wheelog.changelog import MUCH_PYTHON


def test_a_large_first_release_is_parsed_by_all_workers_to_the_same_result(dist, wheelog):
    padding = f"# {'x' * (MUCH_PYTHON // 100)}\n" * 10
    modules = {f"demo/m{number}.py": f"def run_{number}(a): ...\n{padding}" for number in range(12)}
    wheel(dist, "1.0", modules | {"demo/broken.py": "def (:\n"})
    wheel(dist, "2.0", modules | {"demo/m3.py": "def run_3(): ...\n"})
    shared = wheelog("log", "demo", "--find-links", dist, "--format", "json", "--jobs", "2")
    alone = wheelog.json("diff", *sorted(dist.iterdir()))
    assert "demo: parsing" in shared.err
    assert "run_3" in alone["headline"]
    assert alone["headline"] in [release["headline"] for release in json.loads(shared.out)["releases"]]
