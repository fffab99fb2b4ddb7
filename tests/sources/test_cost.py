"""Inputs that take a moment in linear time, and minutes in quadratic time."""

import json
import tarfile
from string import ascii_letters

import pytest

from tests.support.archives import sdist
from tests.support.reading import read
from wheelog.compare.hunks import parse_hunks
from wheelog.compare.renames import Renames
from wheelog.config.requirement_lines import read_lines
from wheelog.config.settings import Settings
from wheelog.formats.patch import render_patch
from wheelog.model.errors import UnreadableArchive, WheelogError
from wheelog.model.files import FileChange, Member
from wheelog.model.paths import role_of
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
        read_lines(b"a ; " + b"(" * 100_000, "r.txt", {})


def test_a_requirement_that_keeps_looking_like_a_file():
    with pytest.raises(WheelogError, match="is not a requirement"):
        read_lines(b"a.whl[]" * 28_000 + b"x", "r.txt", {})


@pytest.mark.parametrize(
    "fields",
    [
        b"1" * LONG,
        b"2 " * (LONG // 10) + b"=\n",
        b"%d a=%s\n" % (LONG + 10, b"1" * LONG),
        b"6 a=b\n\0" + b"1" * LONG,
    ],
    ids=["digits", "overlapping records", "digits in a record", "digits after the records"],
)
def test_an_extended_tar_header(dist, fields):
    header = tarfile.TarInfo("header")
    header.type, header.size = tarfile.XHDTYPE, len(fields)
    path = dist / "demo-1.0.tar"
    path.write_bytes(header.tobuf() + fields + bytes(-len(fields) % 512) + tarfile.TarInfo("a").tobuf())
    with pytest.raises(UnreadableArchive, match="an extended header is damaged"):
        read(path)
    # As the content of a file, the same bytes are no header.
    files = {"header": header.tobuf(), "fields": fields, "both": path.read_bytes(), "é": ""}
    assert set(read(sdist(dist, "2.0", files)).members) == {"PKG-INFO", *files}


def test_long_names_count_against_the_limit_on_entries(dist):
    files = {letter * 60_000: "" for letter in ascii_letters}
    for path in (sdist(dist, "1.0", files), sdist(dist, "1.0", files, suffix="zip")):
        with pytest.raises(UnreadableArchive, match="--max-members"):
            read(path, max_members=1000)


def test_a_deep_path(dist):
    path = "a/" * 100_000 + "b.py"
    assert path in read(sdist(dist, "1.0", {path: ""})).members


def test_a_listing_of_many_releases():
    files = [{"filename": f"demo-1.{number}-py3-none-any.whl", "url": "x"} for number in range(10_000)]
    artifacts, _ = parse_listing(
        "demo", json.dumps({"files": files}).encode(), "json", "http://example.org", ""
    )
    versions = [release.version for release in choose_releases(artifacts, Settings())]
    with pytest.raises(WheelogError, match=r"Did you mean 1\.9999\?"):
        find_version("demo", "2", versions)
    with pytest.raises(WheelogError, match="has no release"):
        find_version("demo", "9" * 5000, versions[:3])


def test_many_removed_files_that_each_share_a_line_with_one_large_added_file():
    texts = {str(number): b"%d\n" % number for number in range(5_000)}
    removed = [member(name, name) for name in texts]
    texts["all"] = b"".join(b"%d\n" % number for number in range(100_000))
    assert Renames(removed, [member("all", "all")], texts.get, len(removed)).pairs == []
