"""Published releases that break naive readers."""

from collections import Counter

import pytest

from tests.support.oracles import applied, text_files, wheel_files
from tests.support.running import Wheelog
from wheelog.changelog import with_changelog
from wheelog.config.settings import Settings
from wheelog.formats.urls import history_folder

pytestmark = pytest.mark.live


def snapshot(package, version, **settings):
    def read(changelog):
        return changelog.cache.snapshot(*changelog.sync([changelog.find(version)]))

    return with_changelog(package, Settings(**settings), read)


def published(package):
    return with_changelog(package, Settings(), lambda changelog: changelog.published)


@pytest.fixture
def wheelog(tmp_path):
    return Wheelog(tmp_path, Settings().cache, live=True)


@pytest.mark.parametrize(
    ("package", "version", "files"),
    [
        ("furo", "2022.12.7", 84),
        ("wcwidth", "0.2.1", 22),
        ("mkdocstrings-python-xref", "1.6.2", 9),
        ("quart", "0.17.0", 47),
        ("paramiko", "0.1-bulbasaur", 14),
        ("hexdump", "3.3", 6),
        ("pgpdump", "1.5", 23),
    ],
)
def test_file_counts_without_false_findings(package, version, files):
    found = snapshot(package, version)
    assert (len(found.members), found.mismatches, found.conflicts) == (files, (), ())


def test_odd_members():
    assert snapshot("wcwidth", "0.8.3").members["wcwidth/textwrap.py,cover"].size == 31_107
    assert (
        sum(path.startswith("wcwidth-0.2.0.dist-info/") for path in snapshot("wcwidth", "0.2.1").members) == 3
    )
    assert snapshot("hexdump", "3.3").members["hexdump.py"].content == "text"
    assert snapshot("pgpdump", "1.5").members["README"].content == "link"
    assert snapshot("password-strength", "0.0.1-1").mismatches == ()


def test_odd_versions():
    assert len(published("password-strength")) == 6
    pytz = [release.version for release in published("pytz")]
    for run in (["2004b.2", "2004d", "2005a"], ["2009p", "2009r", "2009u"]):
        assert pytz[pytz.index(run[0]) :][:3] == run
    assert [release.version for release in published("paramiko")].index("1.0") == 8
    ty = [release for release in published("ty") if release.version in ("0.0.9", "0.0.10", "0.0.11")]
    assert [release.flavor for release in ty] == ["py3 linux_x86_64 wheel"] * 3


def test_names_that_differ_in_case_have_their_own_pages(wheelog):
    members = snapshot("fastspell", "0.1.1").members
    twins = {path: member.size for path, member in members.items() if path.lower().endswith("/fastspell.py")}
    assert sorted(twins.values()) == [3373, 7112]
    wheelog("generate", "fastspell", "--versions", "<=0.1.1", "--out", "out")
    folders = (wheelog.folder / "out/fastspell" / history_folder(path) for path in twins)
    assert len({page.read_text() for folder in folders for page in folder.iterdir()}) == 2


def test_a_change_of_line_endings_is_labelled_and_folded(wheelog):
    wheelog("generate", "pip", "--versions", ">=21.0.1,<=21.1", "--artifact", "sdist", "--out", "out")
    assert (wheelog.folder / "out/pip/releases/21.1/index.md").read_text().count(
        "folded: line endings only"
    ) > 100


def test_gzip_members_are_compared_and_searched_by_content(wheelog):
    files = wheelog.json("diff", "botocore", "1.45.7", "1.45.8")["files"]
    assert Counter(file["recompressed"] for file in files if file["path"].endswith(".gz")) == {
        False: 8,
        True: 977,
    }
    found = wheelog.json(
        "log", "botocore", "-S", "ConditionalRequestConflict", "--versions", ">=1.35.0,<=1.35.3"
    )
    assert [event["version"] for event in found["events"]] == ["1.35.2"]


def test_a_patch_with_gzip_members_applies(wheelog):
    def files(changelog):
        paths = changelog.fetch([changelog.find(version).artifact for version in ("1.45.7", "1.45.8")])
        return [text_files(wheel_files(path)) for path in paths]

    old, new = with_changelog("botocore", Settings(), files)
    assert applied(wheelog("diff", "botocore", "1.45.7", "1.45.8", "--format", "patch").raw, old) == new


def test_a_very_long_line_keeps_the_page_small(wheelog):
    wheelog("build", "furo", "--versions", "<=2022.12.7", "--last", "2")
    page = (wheelog.folder / "site/furo/releases/2022.12.7/index.html").read_text()
    assert "more characters</b>" in page
    assert len(page) < 300_000
