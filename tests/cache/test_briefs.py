"""Briefs say what comparisons say, and an update loads them in place of the comparisons."""

import pytest

from tests.support.api_histories import write_history
from tests.support.archives import wheel
from wheelog.cache.briefs import load_briefs
from wheelog.cache.package import PackageCache
from wheelog.changelog import with_changelog
from wheelog.config.settings import Settings
from wheelog.site.build.root import Root
from wheelog.site.pipeline import generate_package


def run(dist, work, **settings):
    settings = Settings(find_links=(dist,), cache_dir=dist.parent / "cache", jobs=1, **settings)
    return with_changelog("demo", settings, work)


@pytest.mark.parametrize("seed", [1, 4])
def test_briefs_have_the_files_and_dates_of_their_comparisons(seed, dist):
    def told(history):
        return [(one.pair, one.files, one.deprecation_dates) for one in history]

    def check(changelog):
        tree = changelog.history()
        briefs = load_briefs(changelog.cache, changelog.segments(tree))
        assert told(briefs) == told(changelog.compare_all(tree))
        assert any(one.deprecation_dates for one in briefs)

    write_history(dist, seed)
    run(dist, check)


def test_an_update_loads_only_the_newest_comparisons(dist, tmp_path, monkeypatch):
    def generate(changelog):
        generate_package(Root(tmp_path / "out", ""), changelog)

    for number in range(41):
        wheel(dist, f"1.{number}", {"demo/__init__.py": f"def run(a{number}): ...\n"})
    run(dist, generate, versions="<1.40")
    loaded, compare = set(), PackageCache.compare
    monkeypatch.setattr(
        PackageCache, "compare", lambda cache, pair: loaded.add(pair[1].version) or compare(cache, pair)
    )
    run(dist, generate)
    assert {"1.39", "1.40"} <= loaded <= {f"1.{number}" for number in range(32, 41)}
