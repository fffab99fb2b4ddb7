"""Which files hold notes, and which section each version gets."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wheelog.notes.files import may_hold_notes, read_notes
from wheelog.notes.titles import version_key, version_of


def sections(text, path="CHANGELOG.md"):
    found = read_notes({path: text if isinstance(text, bytes) else text.encode()}, "demo").sections
    return {version: note.text for version, note in found.items()}


@pytest.mark.parametrize(
    ("title", "version"),
    [
        ("2.32.4 (2025-06-10)", "2.32.4"),
        ("Version 8.2.0", "8.2"),
        ("0.28.0 (28th November, 2024)", "0.28"),
        ("[26.1.0](https://example.org/tree/26.1.0) - 2026-03-19", "26.1"),
        ("[1.2.3] - 2024.01.05", "1.2.3"),
        ("`1.2 <https://example.org/1.1...1.2>`_ - 2020-01-01", "1.2"),
        ("v2.14.0b1 (2026-11-19)", "2.14b1"),
        ("1.0.0-beta.2", "1.0b2"),
        ("1.0 rc1", "1.0rc1"),
        ("1.0 (beta 2)", "1.0b2"),
        ("1.0.post1", "1.0.post1"),
        ("2024-01-05 Version 1.2", "1.2"),
        ("2024.1.5", "2024.1.5"),
        ("Demo 4.2.11 release notes", "4.2.11"),
        ("What's new in PyDemo 6.4", "6.4"),
        ("Version 3.19 released 2024-08-14", "3.19"),
        ("v75", "75.0"),
        ("Upgrading to 2.0", None),
        ("Python 3.12", None),
        ("Other 1.2 (2020-01-01)", None),
        ("2.0 migration guide", None),
        ("1.0.x", None),
        ("1.0 series", None),
        ("1.0 -> 1.1", None),
        ("1.0 and 1.0.1", None),
        ("1.0-hotfix", None),
        ("1.0+local", None),
        ("Changes since 1.0", None),
        ("Unreleased", None),
        ("2024", None),
    ],
)
def test_the_version_of_a_heading(title, version):
    assert version_of(title, "demo") == version


STYLES = {
    "hashes": ("CHANGES.md", "## {0} (2024-01-02)\n\n### Fixed\n\n- {1}\n"),
    "underlined": ("HISTORY.md", "{0}\n------\n\n- {1}\n"),
    "overlined": ("NEWS.rst", "=======\nv{0}\n=======\n\nFixed\n=====\n\n- {1}\n"),
    "bold": ("docs/versionhistory.rst", "**{0}**\n\n- {1}\n"),
    "plain": ("ChangeLog", "Version {0}, 2 May 2020\n  * {1}\n"),
    "items": ("CHANGES", "* {0} (June 1, 2020)\n    * {1}\n"),
    "directive": ("changelog.rst", ".. changelog::\n    :version: {0}\n\n    .. change::\n\n        {1}\n"),
}
VERSIONS = ["1.0", "1.0.1", "1.0rc1", "1.0.post1", "1.1", "1.10", "10.0", "11.0", "0.1.0"]


@given(st.permutations(VERSIONS), st.sampled_from(list(STYLES.values())), st.sampled_from(["\n", "\r\n"]))
def test_each_version_gets_its_own_words_and_no_others(versions, style, ending):
    path, form = style
    text = "\n".join(
        form.format(version, f"word{at}x, unlike in {versions[0]}") for at, version in enumerate(versions)
    )
    found = sections(("\ufeff" + text.replace("\n", ending)).encode(), path)
    assert list(found) == list(map(version_key, versions))
    for at, section in enumerate(found.values()):
        assert f"word{at}x" in section and section.count("word") == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Unreleased\n- a\n## 1.0\n- b", {"1.0": "- b"}),
        ("## 1.0\n- a\n### Unreleased\n- b", {"1.0": "- a"}),
        ("## 2.0\n### Upgrading from 1.0\n- a", {"2.0": "### Upgrading from 1.0\n- a"}),
        ("## 2.0\n```\n## 1.0\n```\n- a", {"2.0": "```\n## 1.0\n```\n- a"}),
        ("## 2.0\n```\n- a\n## 1.0\n- b", {"2.0": "```\n- a", "1.0": "- b"}),
        ("## 1.0\n- a\n### 1.0rc1\n- b", {"1.0": "- a", "1.0rc1": "- b"}),
        ("## 1.0\n## Fixed\n- a\n## Licence\nMIT", {"1.0": "## Fixed\n- a"}),
        ("# 1.5\nSeries\n## 1.5.1\n- a\n## 1.5.0\n- b", {"1.5.1": "- a", "1.5": "- b"}),
        ("## 2.0\n- a\n\n1.0 (2001-01-01)\n- b", {"2.0": "- a", "1.0": "- b"}),
        ("## 2.0\n- 1.0\n\n1.0 was slow, and\nstill is", {"2.0": "- 1.0\n\n1.0 was slow, and\nstill is"}),
        ("## 2.0\n## 1.0\n- a\n\n[2.0]: https://example.org/CVE-2020-1234", {"1.0": "- a"}),
    ],
)
def test_where_a_section_ends(text, expected):
    assert sections(text) == expected


def test_a_file_per_release_is_that_release_s_whole():
    text = "Demo 4.2 release notes\n======================\n\nIntro\n\nFixes\n======\n\n* a"
    assert sections(text, "docs/releases/4.2.txt") == {"4.2": "Intro\n\nFixes\n======\n\n* a"}
    assert sections("* a", "docs/whatsnew/v2.2.1.rst") == {"2.2.1": "* a"}


def test_a_section_past_the_limit_counts_what_it_leaves_out():
    [note] = read_notes({"NEWS": b"1.0\n" + b"- 1234567\n" * 20_010}, "demo").sections.values()
    assert (note.text.count("\n") + 1, note.omitted) == (20_000, 10)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("CHANGES.rst", True),
        ("src/demo/ChangeLog", True),
        ("doc/build/changelog/changelog_20.rst", True),
        ("docs/release-notes.md", True),
        ("docs/releases/4.2.11.txt", True),
        ("doc/whatsnew/3/3.1/index.rst", True),
        ("docs/2023-news.rst", True),
        ("docs/releases/index.txt", False),
        ("vendor/zlib/ChangeLog", False),
        ("libuv/ChangeLog", False),
        ("tests/data/CHANGES.md", False),
        ("docs/1.2.txt", False),
        ("demo/history.py", False),
    ],
)
def test_only_the_package_s_own_files_count(path, expected):
    assert may_hold_notes(path, "demo", is_wheel=False) is expected


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Changelog, https://example.org/a(b)", "https://example.org/a%28b%29"),
        ("Release Notes, http://example.org/n", "http://example.org/n"),
        ("Changes, javascript:alert(1)", ""),
        ("Source, https://example.org/", ""),
    ],
)
def test_the_changelog_that_the_metadata_names(header, expected):
    assert read_notes({"PKG-INFO": f"Project-URL: {header}\n".encode()}, "demo").changelog_url == expected
