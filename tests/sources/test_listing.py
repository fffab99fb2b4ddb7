"""Pages of an index, and folders, with odd entries."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.archives import sdist, wheel
from wheelog.model.errors import WheelogError
from wheelog.model.releases import Artifact
from wheelog.sources.folder import list_folder
from wheelog.sources.listing import parse_listing

PAGE = "https://example.org/simple/demo/"
GOOD = {"filename": "demo-1.0.tar.gz", "url": "1"}
HASH, CHECKSUM = "AB" * 32, f"sha256:{'ab' * 32}"
ENTRY = {"filename": "demo-2.0.tar.gz", "url": "../2", "hashes": {"md5": "0", "sha256": HASH}, "size": 7}
ENTRY["upload-time"] = "2025-03-01T13:00:00.123456+01:00"
READ = Artifact(
    "demo-2.0.tar.gz", "2.0", "sdist", "https://example.org/simple/2", CHECKSUM, 7, "2025-03-01T12:00:00Z"
)
BAD_ADDRESSES = [None, "http://[bad", "file:a.tar.gz", "http://example.org:99999/a", "http://a b/", "\ud800"]


def listed(*entries, **page):
    body = json.dumps({"files": entries, **page}).replace('"HUGE"', "9" * 5000)
    return parse_listing("demo", body.encode(), "application/json", PAGE, PAGE).artifacts


def linked(html):
    return parse_listing("demo", html.encode(), "text/html", PAGE, PAGE).artifacts


@pytest.mark.parametrize(
    ("change", "expected", "warning"),
    [
        ({}, READ, ""),
        ({"size": "7", "yanked": None, "provenance": None, "requires-python": 3}, READ, ""),
        *(({"yanked": no, "provenance": no}, READ, "") for no in (False, 0, "")),
        ({"yanked": 1, "provenance": "relative"}, replace(READ, yanked=True, provenance=True), ""),
        ({"upload-time": "yesterday"}, replace(READ, uploaded=None), "invalid upload-time of 1 file"),
        ({"upload-time": "0001-01-01T00:00+01:00"}, replace(READ, uploaded=None), "invalid upload-time"),
        *(({"size": size}, replace(READ, size=None), "invalid size") for size in ("big", -1, 0, 1.5, "HUGE")),
        *(
            ({"hashes": {"sha256": digest}}, replace(READ, checksum=None), "invalid hashes")
            for digest in ([1], "ab", "x" * 64)
        ),
        ({"filename": f"demo-2.0-py3-none-{'x' * 300}.whl"}, None, "1 file not named as releases"),
        ({"filename": f"demo-{'9' * 5000}.tar.gz"}, None, "1 file not named as releases"),
        *(({"url": url}, None, "valid HTTP address") for url in BAD_ADDRESSES),
        *(
            ({"url": url}, replace(READ, location=url), "")
            for url in ("http://[::1]:80/a b", "http://é.example.org/a")
        ),
    ],
)
def test_an_odd_entry_or_value_is_skipped_with_a_warning(caplog, change, expected, warning):
    first, *rest = listed(GOOD, ENTRY | change)
    assert (first.version, rest) == ("1.0", [expected] if expected else [])
    assert [warning in message and len(message) < 200 for message in caplog.messages] == [True] * bool(
        warning
    )


SCALARS = st.sampled_from([None, True, 0, -1, 1.5, "", "x", "HUGE", "\ud800"])
VALUES = SCALARS | st.lists(SCALARS, max_size=1) | st.dictionaries(st.just("sha256"), SCALARS)


@given(st.dictionaries(st.sampled_from([*ENTRY, "yanked", "provenance"]), VALUES), VALUES)
def test_no_entry_spoils_another(change, stray):
    assert listed(stray, GOOD | change, ENTRY)[-1] == READ


def test_in_html_the_name_comes_from_the_address():
    html = f"""<base href="/files/"><a href="demo-1.0%2Bx.tar.gz?token=a/b#sha256={HASH}">Download</a>
        <a href="demo-2.0.tar.gz" data-yanked>demo-9.0.tar.gz</a><a href="../">demo-8.0.tar.gz</a>"""
    assert [(one.filename, one.location, one.checksum, one.yanked) for one in linked(html)] == [
        ("demo-1.0+x.tar.gz", "https://example.org/files/demo-1.0%2Bx.tar.gz?token=a/b", CHECKSUM, False),
        ("demo-2.0.tar.gz", "https://example.org/files/demo-2.0.tar.gz", None, True),
    ]
    odd = '<meta name="pypi:project-status" content="new">'
    odd += '<a href="http://[bad/demo-1.zip"></a><a href="demo-2.zip"></a>'
    assert [artifact.version for artifact in linked(odd)] == ["2"]


@pytest.mark.parametrize(
    ("page", "meta", "message"),
    [
        ({"meta": {"api-version": "2.0"}}, 'repository-version" content="2.0', "newer Simple API"),
        (
            {"project-status": {"status": "quarantined"}},
            'project-status" content="quarantined',
            "quarantined",
        ),
    ],
)
def test_a_page_that_cannot_be_used_says_why(page, meta, message):
    with pytest.raises(WheelogError, match=message):
        listed(GOOD, **page)
    with pytest.raises(WheelogError, match=message):
        linked(f'<meta name="pypi:{meta}"><a href="demo-1.0.tar.gz"></a>')


def test_several_folders(tmp_path, caplog):
    folders = [tmp_path / "a", tmp_path / "b"]
    own = [wheel(folders[0], "1.0", {}, name="My.Demo"), sdist(folders[1], "2.0", {}, name="my-demo")]
    wheel(folders[1], "1.0", {}, name="My.Demo")
    sdist(folders[1], "3.0", {}, name="my-demo-extra")
    (folders[1] / "my_demo-4.0 (1).whl").touch()
    assert [artifact.location for artifact in list_folder(folders, "my-demo")] == list(map(str, own))
    assert caplog.messages == [
        "my-demo: skipped my_demo-4.0 (1).whl, which is not named like a wheel or an sdist"
    ]
    with pytest.raises(WheelogError, match=r"no archive of my-deno\. Did you mean my-demo"):
        list_folder(folders, "my-deno")
    with pytest.raises(WheelogError, match="c is not a folder"):
        list_folder([*folders, tmp_path / "c"], "my-demo")
