"""`derive` makes its key from the arguments, and a result that is not stored is computed."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from tests.support.api_histories import write_history
from tests.support.archives import small_history
from wheelog.cache.briefs import load_briefs
from wheelog.changelog import with_changelog
from wheelog.config.settings import Settings
from wheelog.site.data import summaries
from wheelog.site.data.definition_data import SymbolData
from wheelog.site.history import Upgrade
from wheelog.site.pages.entries import entry_of


def run(dist, work, **settings):
    settings = Settings(find_links=(dist,), cache_dir=dist.parent / "cache", jobs=1, **settings)
    return with_changelog("demo", settings, work)


def test_a_stored_result_follows_its_arguments_and_the_settings(dist):
    def entries(changelog):
        cache, tree = changelog.cache, changelog.history()
        upgrades = list(map(Upgrade, tree.pairs))
        found = [cache.derive(entry_of, cache, upgrade) for upgrade in upgrades]
        assert found == [entry_of(cache, upgrade) for upgrade in upgrades]
        return found

    write_history(dist, 4)
    assert run(dist, entries) == run(dist, entries) != run(dist, entries, ignore=("*",))


@pytest.mark.parametrize("argument", [object(), len, lambda: None])
def test_an_argument_without_a_key_is_refused(dist, argument):
    with pytest.raises(TypeError, match="cache_key"):
        run(dist, lambda changelog: changelog.cache.derive(entry_of, changelog.cache, argument))


def test_a_release_is_known_by_its_bytes_and_listing_but_not_by_its_address(dist):
    small_history(dist)
    release = run(dist, lambda changelog: changelog.history().releases[0])

    def changed(**fields):
        return repr(replace(release, artifact=replace(release.artifact, **fields)))

    assert changed(location="elsewhere") == repr(release)
    assert repr(release) not in (changed(checksum="sha256:0"), changed(yanked=True), changed(uploaded="2020"))


@pytest.mark.parametrize("step", [1, 2, 3, 7])
def test_any_results_may_be_missing(dist, monkeypatch, step):
    def files(changelog):
        cache, segments = changelog.cache, changelog.segments(changelog.history())
        return summaries.summary_files(cache, load_briefs(cache, segments)) | SymbolData(
            tuple(segments)
        ).files(cache)

    monkeypatch.setattr(summaries, "LONG_RUN", 3)
    write_history(dist, 5)
    whole = run(dist, files)
    with closing(sqlite3.connect(dist.parent / "cache/stores/demo.1.sqlite")) as store, store:
        assert store.execute("DELETE FROM results WHERE rowid % ? = 0", (step,)).rowcount
    assert run(dist, files) == whole
