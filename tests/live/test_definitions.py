"""The histories of real definitions, against an independent reading of every release with `ast`."""

import pytest

from tests.support.definitions import check_histories
from tests.support.oracles import wheel_files
from wheelog.cache.definition_histories import load_symbols
from wheelog.changelog import with_changelog
from wheelog.config.settings import Settings
from wheelog.history.symbols import find_symbol
from wheelog.model.tree import ReleaseTree
from wheelog.wording import headline

pytestmark = pytest.mark.live


def read(package, newest):
    """Each release's archive and comparison, and every definition's history."""

    def work(changelog):
        releases = changelog.selected()
        releases = changelog.sync(releases[: releases.index(changelog.find(newest)) + 1])
        tree = ReleaseTree.straight(releases)
        comparisons = changelog.compare_all(tree)
        archives = changelog.fetch([release.artifact for release in releases])
        versions = [release.version for release in releases]
        symbols = load_symbols(changelog.cache, changelog.segments(tree))
        return (
            dict(zip(versions, archives, strict=True)),
            dict(zip(versions, comparisons, strict=True)),
            symbols,
        )

    return with_changelog(package, Settings(), work)


@pytest.fixture(scope="module")
def flyte():
    return read("flyte", "2.12.1")


def test_no_release_is_missing_and_none_is_listed_in_vain(flyte):
    archives, comparisons, symbols = flyte
    counts = check_histories(symbols, ((version, wheel_files(path)) for version, path in archives.items()))
    print(f"{len(archives)} releases, {len(symbols)} histories: {dict(counts)}")
    assert len(archives) == 202 and min(counts.values()) > 50
    assert not any(comparison.unread_modules for comparison in comparisons.values())


@pytest.mark.parametrize("owner", ["", "Image.", "flyte.Image.", "flyte._image.Image."])
def test_names_as_people_have_them(flyte, owner):
    assert (
        find_symbol(f"{owner}from_uv_script", flyte[2], "flyte").name == "flyte._image.Image.from_uv_script"
    )


def test_a_headline_names_changed_code_where_the_api_has_no_news(flyte):
    comparison = flyte[1]["2.11.2"]
    assert any(f"`{change.short_name}`" in headline(comparison) for change in comparison.definitions)


def test_a_change_behind_an_unchanged_signature():
    comparison = with_changelog(
        "httpx", Settings(), lambda changelog: changelog.compare(*map(changelog.find, ("0.27.2", "0.28.0")))
    )
    changes = {change.name: (change.status, change.cosmetic) for change in comparison.definitions}
    assert changes["httpx._models.Request.__init__"] == ("modified", False)
