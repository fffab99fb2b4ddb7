"""Sites past max_site_size: the advice, and fit_site_size."""

import gzip
import random
import re

import pytest

from tests.support.archives import wheel
from tests.support.links import broken_links
from tests.support.running import Wheelog, tree

RELEASES = 12


def size(site):
    return sum(map(len, site.values()))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Each release rewrites a module of 300 lines, so that its diff is most of what it costs."""
    folder = tmp_path_factory.mktemp("budget")
    rng = random.Random(1)
    for number in range(RELEASES):
        module = "".join(
            f"_name_{rng.randrange(50)} = call({rng.randrange(50)}, 'text')\n" for _ in range(300)
        )
        for name in ("demo", "other", "third"):
            wheel(folder / "dist", f"1.{number}", {f"{name}/core.py": module}, name=name)
    wheelog = Wheelog(folder / "work")
    wheelog.build = ("build", "--find-links", folder / "dist", "--jobs", "1", "demo")
    assert "MB of 1 GB allowed" in wheelog(*wheelog.build).out
    wheelog.site = tree(wheelog.folder / "site")
    return wheelog


def test_a_site_past_its_budget_is_not_written_and_the_advice_is_near_the_limit(built):
    limit = ("--max-site-size", size(built.site) - 300_000)
    advice = re.search(
        rf"demo: .* for {RELEASES} releases; try `last: (\d+)`", built.error(*built.build, *limit)
    )
    assert tree(built.folder / "site") == built.site
    keep = int(advice[1])
    assert keep > 2
    built(*built.build, *limit, "--last", keep, "--out", "shorter")
    assert "past max_site_size" in built.error(*built.build, *limit, "--last", keep + 2, "--out", "shorter")


def test_the_advice_knows_that_files_which_no_longer_change_lose_their_pages(dist, wheelog):
    for number in range(5):
        wheel(dist, f"1.{number}", {f"demo/{name}.txt": f"{name} {min(number, 1)}\n" for name in range(60)})
    build = ("build", "demo", "--find-links", dist, "--jobs", "1")
    wheelog(*build)
    limit = ("--max-site-size", size(tree(wheelog.folder / "site")) - 400_000)
    assert "try `last: 4`" in wheelog.error(*build, *limit)
    wheelog(*build, *limit, "--last", 4)


def test_a_site_that_cannot_fit_fails_before_further_packages_are_read(built):
    refusal = built.error(*built.build, "other", "third", "--max-site-size", "300KB")
    assert "That alone is past the limit" in refusal
    assert "building the site" not in refusal
    assert not list(built.cache.glob("stores/other*"))


def test_fitting_lightens_the_oldest_pages_and_no_more_than_it_must(built):
    def fit(limit, out="fitted", *flags):
        told = built(*built.build, "--fit-site-size", "--max-site-size", limit, "--out", out, *flags).err
        return told, tree(built.folder / out)

    assert fit(size(built.site) + 1000)[1] == built.site
    limit = size(built.site) - 200_000
    told, site = fit(limit)
    assert limit - 100_000 < size(site) <= limit
    light = sorted(int(name.split("/")[2][2:]) for name in site if name.endswith("changes.diff.gz"))
    assert light == list(range(1, len(light) + 1))
    assert f"demo: {len(light)} releases up to 1.{light[-1]} got lighter pages" in told
    for name, data in built.site.items():
        if not name.startswith((".wheelog", *(f"demo/releases/1.{number}/" for number in light))):
            assert site[name] == data
    page = "demo/releases/1.1/"
    assert gzip.decompress(site[f"{page}changes.diff.gz"]) == built.site[f"{page}changes.diff"]
    assert b"RECORD summary" in site[f"{page}index.html"]
    assert b"_name_" not in site[f"{page}index.html"]
    assert broken_links(built.folder / "fitted") == []
    assert fit(limit, "cold", "--cache-dir", "empty")[1] == site
