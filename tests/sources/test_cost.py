"""Inputs that take a moment in linear time, and minutes in quadratic time."""

import json

import pytest

from tests.support.archives import sdist
from tests.support.reading import read
from wheelog.compare.hunks import parse_hunks
from wheelog.compare.renames import Renames, role_of
from wheelog.config.requirement_lines import read_lines
from wheelog.config.settings import Settings
from wheelog.model.errors import WheelogError
from wheelog.model.files import FileChange, Member
from wheelog.render.patch import render_patch
from wheelog.sources.filenames import parse_filename
from wheelog.sources.layout import Layout
from wheelog.sources.listing import parse_listing
from wheelog.sources.record import find_mismatches
from wheelog.sources.selection import choose_releases
from wheelog.sources.versions import find_version

LONG = 400_000


def member(path, digest="0"):
    return Member(path, digest, 1, "text", 1, ())


@pytest.mark.parametrize("piece", ["-", "1-", "1.", "./", "/.", '",', " ", ".abi3", "-0123abcd"])
def test_one_long_name(piece):
    name = piece * (LONG // len(piece))
    assert parse_filename(f"demo-{name}.tar.gz", "demo") is None
    assert Layout([f"demo-{name}.dist-info/x"], "demo", "1", is_wheel=True).path_of(f"{name}x").endswith("x")
    assert role_of(f"demo.libs/{name}/x").endswith("/x")
    assert len(list(find_mismatches(f"{name}x,,", "RECORD", {"a": member("a")}, max))) == 2
    assert render_patch([FileChange(None, member(f"{name}x"))], lambda *_: b"")


def test_a_long_line_of_a_diff_or_a_requirements_file():
    assert len(parse_hunks(b"@@ -1 +1 @@ " + b"@@ -1" * LONG + b"\n+a\n")) == 1
    for blank in (" ", " \\\n"):
        [line] = read_lines(f"a{blank * (LONG)}==1".encode(), "r.txt", {})
        assert str(line.requirement) == "a==1"
    with pytest.raises(WheelogError, match="line 1"):
        read_lines(b"a ; " + b"(" * LONG, "r.txt", {})


def test_a_deep_path(dist):
    path = "a/" * 100_000 + "b.py"
    assert path in read(sdist(dist, "1.0", {path: ""})).members


def test_a_listing_of_many_releases():
    files = [{"filename": f"demo-1.{number}-py3-none-any.whl", "url": "x"} for number in range(10_000)]
    artifacts = parse_listing("demo", json.dumps({"files": files}).encode(), "json", "http://example.org", "")
    versions = [release.version for release in choose_releases(artifacts, Settings())]
    with pytest.raises(WheelogError, match=r"Did you mean 1\.9999\?"):
        find_version("demo", "2", versions)
    with pytest.raises(WheelogError, match="has no release"):
        find_version("demo", "9" * 5000, versions[:3])


def test_many_removed_files_that_each_share_a_line_with_one_large_added_file():
    texts = {str(number): b"%d\n" % number for number in range(20_000)}
    removed = [member(name, name) for name in texts]
    texts["all"] = b"".join(b"%d\n" % number for number in range(200_000))
    assert Renames(removed, [member("all", "all")], texts.get, len(removed)).pairs == []
