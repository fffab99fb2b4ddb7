"""A project that the index marks as archived or deprecated."""

import gzip
import json

import pytest

from tests.support.archives import small_history
from wheelog.model.releases import ProjectStatus
from wheelog.sources.listing import parse_listing

MARK = {"status": "archived", "reason": "Use <b>other</b>"}
SAID = "The index marks demo as archived: Use <b>other</b>"


def test_every_command_says_so(dist, index, wheelog):
    small_history(dist)
    assert "project_status" not in wheelog.json("diff", "demo", "1.0", "2.0")
    index.status = MARK
    for question in (["releases", "demo"], ["log", "demo"], ["diff", "demo", "1.0", "2.0"]):
        assert SAID in wheelog(*question).out
        assert wheelog.json(*question, "--offline")["project_status"] == MARK
    wheelog("diff", "demo", "1.0", "2.0", "--fail-on", "project-status", status=3)
    for version in ("1.0", "2.0"):
        (wheelog.folder / f"{version}.txt").write_text(f"demo=={version}\n")
    assert SAID in wheelog("review", "1.0.txt", "2.0.txt").out


def test_the_site_follows_the_index(dist, index, wheelog):
    small_history(dist)
    for index.status in ({}, MARK, {"status": "active"}):
        wheelog("build", "demo")
        for page in ("site/index.html", "site/demo/index.html"):
            text = (wheelog.folder / page).read_text()
            assert ("marks demo as archived" in text) == (index.status == MARK)
            assert "<b>other" not in text


def test_a_listing_that_was_cached_without_a_status(dist, index, wheelog):
    small_history(dist)
    index.status = MARK
    wheelog("releases", "demo")
    [path] = wheelog.cache.glob("listings/*/demo.json.gz")
    saved = json.loads(gzip.decompress(path.read_bytes())) | {"reader": 3}
    del saved["status"]
    path.write_bytes(gzip.compress(json.dumps(saved).encode()))
    assert len(wheelog.json("releases", "demo", "--offline")["releases"]) == 3
    assert SAID in wheelog("releases", "demo").out


@pytest.mark.parametrize(
    ("status", "expected"), [("deprecated", ProjectStatus("deprecated", "Too old")), ("novel", None)]
)
def test_an_html_index(status, expected):
    page = (
        f'<meta name="pypi:project-status" content="{status}">'
        '<meta name="pypi:project-status-reason" content="Too\nold"><a href="demo-1.0.tar.gz">demo</a>'
    )
    assert parse_listing("demo", page.encode(), "text/html", "http://example.org/", "").status == expected
