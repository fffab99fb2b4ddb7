"""Gzip members, compared by what they inflate to."""

import gzip
import hashlib
import struct
import zlib

import pytest

from tests.support.archives import gzipped, numbered_lines, sdist, wheel
from tests.support.oracles import applied
from tests.support.reading import read
from tests.support.running import compare
from wheelog.changelog import with_changelog
from wheelog.config.settings import Settings
from wheelog.model.errors import UnreadableArchive

TEXT = numbered_lines(30)


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def test_content_is_compared_and_searched_and_the_shipped_bytes_are_reported(dist, wheelog):
    old = {"a.py": b"1\n", "edited.gz": gzipped(TEXT), "same.gz": gzipped("x\n"), "b.tgz": gzipped(b"\0")}
    new = {"a.py": b"2\n", "edited.gz": gzipped(TEXT + "fresh\n", 1)}
    new |= {"same.gz": gzipped("x\n", level=0), "b.tgz": gzipped(b"\0", 1)}
    pair = wheel(dist, "1.0", old), wheel(dist, "2.0", new)
    record = compare(*pair)
    files = {file["path"]: file for file in record["files"] if "dist-info" not in file["path"]}
    assert {path: (file["added"], file["recompressed"], file["binary"]) for path, file in files.items()} == {
        "a.py": (1, False, False),
        "edited.gz": (1, False, False),
        "same.gz": (0, True, False),
        "b.tgz": (0, True, True),
    }
    for path, file in files.items():
        assert (file["old_sha256"], file["old_size"]) == (sha256(old[path]), len(old[path]))
        assert (file["new_sha256"], file["new_size"]) == (sha256(new[path]), len(new[path]))
    assert read(pair[1]).mismatches == ()
    events = wheelog.json("log", "demo", "-S", "fresh", "--find-links", dist)["events"]
    assert [(event["version"], event["path"]) for event in events] == [("2.0", "edited.gz")]


def test_the_patch_shows_the_content_and_still_applies(dist, wheelog):
    old = {"PKG-INFO": b"", "a.py": b"1\n", "edited.gz": gzipped(TEXT), "same.gz": gzipped(TEXT)}
    new = old | {"a.py": b"2\n", "edited.gz": gzipped(TEXT + "fresh\n"), "same.gz": gzipped(TEXT, 1)}
    patch = wheelog("diff", sdist(dist, "1.0", old), sdist(dist, "2.0", new), "--format", "patch").raw
    assert applied(patch, old) == old | {"a.py": b"2\n"}
    assert b"\n#  line_30 = 30\n# +fresh\n" in patch
    assert b"line_1 = 1" not in patch
    assert sha256(new["edited.gz"]).encode() in patch
    assert b"# = same.gz (recompressed)\n" in patch


def test_record_is_checked_against_the_shipped_bytes(dist):
    restamped = wheel(dist, "1.0", {"a.gz": gzipped(TEXT)}, extra=[("a.gz", gzipped(TEXT, 1))])
    assert read(restamped).mismatches == (("a.gz", "its hash is not the one that RECORD gives"),)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("cut.gz", gzipped(TEXT)[:-5]),
        ("header.gz", gzipped(TEXT, name="name")[:12]),
        ("checksum.gz", gzipped(TEXT, level=0).replace(b"line_9", b"lime_9")),
        ("trailer.gz", gzipped(TEXT) + b"hidden"),
        ("setup.py", gzipped(TEXT)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_whole_gzip_file_stays_a_binary(dist, name, data):
    member = read(wheel(dist, "1.0", {name: data})).members[name]
    assert (member.content, member.digest, member.gzip_digest) == ("binary", sha256(data), None)


def test_every_stream_of_a_gzip_file_counts(dist):
    member = read(wheel(dist, "1.0", {"a.gz": gzipped("a\n") + gzipped("b\n")})).members["a.gz"]
    assert (member.digest, member.lines) == (sha256(b"a\nb\n"), 2)


def test_the_limits_apply_inside(dist):
    path = wheel(dist, "1.0", {f"{name}.gz": gzipped(f"{name}\n" * 30_000) for name in "ab"})
    assert read(path).members["a.gz"].content == "text"
    for limit in ("max_text_size", "max_text_lines"):
        assert read(path, **{limit: 20_000}).members["a.gz"].content == "large"
    with pytest.raises(UnreadableArchive, match="--max-inflated-size"):
        read(path, max_inflated_size=100_000)


def with_every_header_field(data):
    header = data[:3] + bytes([2 | 4 | 8 | 16]) + data[4:10] + b"\2\0\0\0" + b"name\0comment\0"
    return header + struct.pack("<H", zlib.crc32(header) & 0xFFFF) + data[10:]


def test_another_header_is_not_inflated_again_in_a_later_run_but_still_counts(dist, tmp_path, monkeypatch):
    def stored(version, data, **limits):
        def work(changelog):
            [release] = changelog.sync([changelog.find(version)])
            return release.gap or changelog.cache.read(changelog.cache.snapshot(release).members["a.gz"])

        wheel(dist, version, {"a.gz": data})
        return with_changelog("demo", Settings(find_links=(dist,), cache_dir=tmp_path, **limits), work)

    text = b"text\n" * 10_000
    first, others = gzipped(text), [gzipped(text, 5, "a"), with_every_header_field(gzipped(text))]
    assert stored("1", first) == text
    assert [gzip.decompress(data) for data in others] == [text, text]
    monkeypatch.delattr(gzip, "GzipFile")
    assert [stored(f"2.{number}", data) for number, data in enumerate(others)] == [text, text]
    assert "--max-inflated-size" in stored("3", first, max_inflated_size=40_000)
