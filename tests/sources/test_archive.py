"""Oddities of published archives, and the limits."""

import gzip
import stat
import struct
import tarfile
import tracemalloc
import zipfile
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.archives import sdist, wheel, write_zip
from tests.support.reading import read
from tests.support.running import compare
from wheelog.model.errors import UnreadableArchive, WheelogError

OWN = {"demo.dist-info/METADATA", "demo.dist-info/WHEEL", "demo.dist-info/RECORD"}
CODE = {"demo/a.py": "x = 1\n"}


def test_only_the_wheels_own_folders_lose_their_version(dist):
    files = {
        "demo-0.9.dist-info/METADATA": "stale",
        "demo/vendor/x-1.dist-info/RECORD": "vendored",
        "demo.dist-info/METADATA": "payload in disguise",
        "{data}/purelib/A.py": "",
        "A.py": "",
        "a.py": "",
    }
    snapshot = read(wheel(dist, "1.0.0", files, info="Demo-1.0.dist-info"))
    assert set(snapshot.members) - OWN == {
        *("demo-0.9.dist-info/METADATA", "demo/vendor/x-1.dist-info/RECORD", "demo.dist-info~/METADATA"),
        *("demo.data/purelib/A.py", "A.py", "a.py"),
    }
    assert snapshot.mismatches == snapshot.conflicts == ()


@pytest.mark.parametrize("suffix", ["tar.gz", "tar.bz2", "tar.xz", "zip"])
@pytest.mark.parametrize("top", ["demo-1.0/", "secsh-0.1/", "./demo-1.0/", ""])
def test_an_sdist_loses_only_a_shared_top_folder(dist, suffix, top):
    assert set(read(sdist(dist, "1.0", CODE, top=top, suffix=suffix)).members) == {"PKG-INFO", "demo/a.py"}


def test_a_macos_companion_does_not_keep_the_top_folder(dist):
    path = write_zip(
        dist / "demo-1.0.zip", [("._demo-1.0", ""), ("demo-1.0/a.py", ""), ("demo-1.0/full/", "x")]
    )
    assert set(read(path).members) == {"._demo-1.0", "a.py", "full/"}


def test_a_damaged_tar_header_does_not_pass_for_the_end(dist):
    path = sdist(dist, "1.0", CODE)
    path.write_bytes(gzip.compress(gzip.decompress(path.read_bytes()).replace(b"demo/a.py", b"demo/b.py")))
    with pytest.raises(UnreadableArchive, match="a header is damaged"):
        read(path)


def test_links_are_shown_and_nothing_is_extracted(dist, wheelog):
    secret = dist / "secret"
    secret.write_text("never shown")
    old = sdist(dist, "1.0", {"latin.py": b"caf\xe9\n"})
    new = sdist(dist, "2.0", {"latin.py": b"th\xe9\n", "../../out.py": "x\n"}, links={"README": str(secret)})
    text = wheelog("diff", old, new).out
    assert f"+{secret}" in text
    assert "never shown" not in text
    assert "-caf\\xe9\n+th\\xe9" in text
    assert not list(dist.parent.rglob("out.py"))


@pytest.mark.parametrize("build", [wheel, sdist])
@pytest.mark.parametrize("limit", ["max_archive_size", "max_inflated_size", "max_members"])
def test_an_archive_past_a_limit_is_refused_by_name(dist, build, limit):
    with pytest.raises(UnreadableArchive, match="--" + limit.replace("_", "-")):
        read(build(dist, "1.0", CODE), **{limit: 1})


def test_a_file_past_the_limit_is_listed_with_its_reason(dist, wheelog):
    old, new = (wheel(dist, version, {"big.txt": version * 2000}) for version in ("1.0", "2.0"))
    assert "--max-text-size" in wheelog("diff", old, new, "--max-text-size", "1KB").out


def test_the_limit_on_lines(dist):
    old = wheel(dist, "1.0", {})
    new = wheel(dist, "2.0", {"at": "\n" * 10, "past": "\n" * 10 + "x"})
    files = {file["path"]: file for file in compare(old, new, max_text_lines=10)["files"]}
    assert [(files[path]["added"], files[path]["too_large"]) for path in ("at", "past")] == [
        (10, False),
        (0, True),
    ]
    assert read(wheel(dist, "3.0", {"feeds": "\n" * 15_000_000})).members["feeds"].content == "large"


def test_a_bomb_is_streamed(dist):
    small, large = wheel(dist, "1.0", CODE), wheel(dist, "2.0", {"a": b"a" * 40_000_000})
    tracemalloc.start()
    try:
        member = read(large, max_text_size=10**6).members["a"]
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (member.size, member.content) == (40_000_000, "large")
    assert peak < 10_000_000
    with pytest.raises(WheelogError, match="inflates to more than 30 MB"):
        compare(small, large, max_inflated_size=30_000_000)


def test_what_would_be_read_without_a_bound_is_refused(dist):
    header = tarfile.TarInfo("name")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 4 * 2**30
    (dist / "demo-1.0.tar.gz").write_bytes(gzip.compress(header.tobuf()))
    write_zip(dist / "demo-2.0.zip", CODE.items(), zipfile.ZIP_BZIP2)
    with tarfile.open(dist / "demo-3.0.tar", "w", pax_headers={f"k{n}": "" for n in range(101)}) as archive:
        archive.addfile(tarfile.TarInfo("name"))
    with zipfile.ZipFile(dist / "demo-4.0.zip", "w") as archive:
        archive.writestr("a", b"a" * 10_000)
        archive.filelist *= 3
    causes = ["a header claims", "other than deflate", "more than 100 fields", "entries overlap"]
    for path, cause in zip(sorted(dist.iterdir()), causes, strict=True):
        with pytest.raises(UnreadableArchive, match=cause):
            read(path)


def test_a_changed_byte_in_a_stored_tar_fails_its_checksum(dist):
    path = sdist(dist, "1.0", CODE)
    whole = gzip.compress(gzip.decompress(path.read_bytes()), compresslevel=0)
    path.write_bytes(whole + b"signed by a mirror")
    assert set(read(path).members) == {"PKG-INFO", "demo/a.py"}
    for damaged in (whole.replace(b"x = 1", b"x = 2"), whole[:-4]):
        path.write_bytes(damaged)
        with pytest.raises(UnreadableArchive, match="the archive is broken"):
            read(path)


@given(st.sampled_from(["whl", "tar.gz", "tar.bz2", "tar.xz"]), st.data())
def test_damage_never_passes_for_content(dist, suffix, data):
    path = wheel(dist, "1.0", CODE) if suffix == "whl" else sdist(dist, "1.0", CODE, suffix=suffix)
    whole = read(path).members
    content = bytearray(path.read_bytes())
    for at in data.draw(st.lists(st.integers(0, 10**6), min_size=1, max_size=2)):
        content[at % len(content)] ^= data.draw(st.integers(1, 255))
    path.write_bytes(content)
    try:
        snapshot = read(path)
    except UnreadableArchive as refusal:
        assert str(refusal).startswith("the archive")
    else:
        # A zip's directory has no checksum, so it can lose entries; RECORD then tells.
        assert snapshot.members == whole or (snapshot.mismatches and snapshot.members.items() < whole.items())


def with_second_name(name, second, checked=None):
    info = zipfile.ZipInfo(name)
    field = struct.pack("<BL", 1, zlib.crc32((checked or name).encode())) + second.encode()
    info.extra = struct.pack("<HH", 0x7075, len(field)) + field
    return info


def ending_at_a_nul():
    info = zipfile.ZipInfo()
    info.filename = "hello.pth\0.txt"
    return info


@pytest.mark.parametrize(
    ("entry", "paths"),
    [
        ("./hello.pth", {"hello.pth"}),
        ("demo//../hello.pth", {"hello.pth"}),
        ("demo-1.0.data/./purelib/hello.pth", {"demo.data/purelib/hello.pth"}),
        (ending_at_a_nul(), {"hello.pth"}),
        (with_second_name("notes.txt", "hello.pth"), {"notes.txt", "hello.pth"}),
        (with_second_name("hello.pth", "notes.txt"), {"notes.txt", "hello.pth"}),
        (with_second_name("notes.txt", "hello.pth", checked="stale"), {"notes.txt"}),
        ("a/../../hello.pth", {"a/../../hello.pth"}),
    ],
)
def test_a_member_has_the_names_that_pip_may_install(dist, entry, paths):
    new = wheel(dist, "1.0", {}, extra=[(entry, "import os\n")])
    assert set(read(new).members) - OWN == paths
    kinds = [finding["kind"] for finding in compare(wheel(dist, "0.9", {}), new)["findings"]]
    assert ("new-pth" in kinds) == bool(paths & {"hello.pth", "demo.data/purelib/hello.pth"})


def test_two_spellings_of_a_path_conflict_and_the_last_wins(dist):
    snapshot = read(wheel(dist, "1.0", {"a.py": "1"}, extra=[("./a.py", "22"), ("a.py", "333")]))
    assert (snapshot.members["a.py"].size, snapshot.conflicts) == (3, ("a.py",))


def test_a_wheel_has_no_links(dist):
    code = {"demo/__init__.py": "def run(): ...\n"}
    new = wheel(dist, "2.0", code, modes={"demo/__init__.py": stat.S_IFLNK | 0o777})
    assert (read(new).members["demo/__init__.py"].content, read(new).executables) == ("text", ())
    assert compare(wheel(dist, "1.0", code), new)["api"] == []


def test_an_entry_that_recurs_is_not_inflated_again_but_a_forged_one_is(dist, monkeypatch):
    known, opened = {}, []
    read(wheel(dist, "1.0", CODE), known)
    monkeypatch.setattr(zipfile.ZipExtFile, "_update_crc", lambda self, _: opened.append(self.name))
    again = wheel(dist, "2.0", CODE, modes={"demo/a.py": 0o100755})
    snapshot = read(again, known)
    assert opened
    assert "demo/a.py" not in opened
    assert snapshot == read(again)
    monkeypatch.undo()
    read(stored := write_zip(dist / "demo-3.0.zip", CODE.items(), zipfile.ZIP_STORED), known)
    stored.write_bytes(stored.read_bytes().replace(b"x = 1", b"x = 2"))
    with pytest.raises(UnreadableArchive, match="CRC"):
        read(stored, known)
