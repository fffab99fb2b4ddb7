"""Oddities of published archives, RECORD, and the limits."""

import base64
import csv
import gzip
import hashlib
import io
import resource
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.archives import sdist, wheel, write_zip
from wheelog.config.settings import Settings
from wheelog.model.errors import UnreadableArchive
from wheelog.model.releases import Artifact
from wheelog.sources.filenames import parse_filename
from wheelog.sources.record import parse_record
from wheelog.sources.snapshot import read_snapshot

OWN = {"demo.dist-info/METADATA", "demo.dist-info/WHEEL", "demo.dist-info/RECORD"}
CODE = {"demo/a.py": "x = 1\n"}


def read(path, **settings):
    name = parse_filename(path.name, "demo")
    artifact = Artifact(path.name, name.version, name.kind, str(path))
    return read_snapshot(path, "demo", artifact, Settings(**settings), lambda *_: None, {})


def with_first_row(change):
    return lambda rows: [change(*rows[0]), *rows[1:]]


def digest(algorithm):
    return hashlib.new(algorithm, b"x = 1\n").digest()


@pytest.mark.parametrize(
    "row",
    [
        lambda path, _, size: [path, f"sha256={digest('sha256').hex()}", size],
        lambda path, _, size: [path, f"sha256={base64.b64encode(digest('sha256')).decode()}", size],
        lambda path, _, size: [path, f"sha512={base64.urlsafe_b64encode(digest('sha512')).decode()}", size],
        lambda path, *rest: [path.replace("/", "\\"), *rest],
        lambda path, *rest: [f"/{path}", *rest],
        lambda path, *_: [path, "", ""],
    ],
)
def test_other_spellings_in_record_are_no_mismatch(dist, row):
    assert read(wheel(dist, "1.0", CODE, record=with_first_row(row))).mismatches == ()


@pytest.mark.parametrize(
    ("oddities", "path", "problem"),
    [
        ({"record": with_first_row(lambda path, _, size: [path, "sha256=AA", size])}, "demo/a.py", "hash"),
        ({"record": with_first_row(lambda path, _, size: [path, "sha512=AA", size])}, "demo/a.py", "hash"),
        ({"record": with_first_row(lambda path, hash, _: [path, hash, 7])}, "demo/a.py", "RECORD says 7"),
        ({"record": lambda rows: [*rows, ["ghost.py", "", ""]]}, "ghost.py", "does not hold"),
        ({"extra": [("stowaway.py", "")]}, "stowaway.py", "does not list"),
    ],
)
def test_record_is_checked_against_the_bytes(dist, oddities, path, problem):
    [(where, message)] = read(wheel(dist, "1.0", CODE, **oddities)).mismatches
    assert where == path
    assert problem in message


def test_commas_repeats_folders_and_signatures(dist):
    extra = [("demo/a,b.py", "x"), ("demo/", ""), ("demo-1.0.dist-info/RECORD.jws", "{}")]
    unquoted = lambda rows: [["demo/a", "b.py", *rows[0][1:]], *rows]  # noqa: E731
    snapshot = read(wheel(dist, "1.0", {"demo/a,b.py": "x"}, record=unquoted, extra=extra))
    assert set(snapshot.members) == {"demo/a,b.py", "demo.dist-info/RECORD.jws", *OWN}
    assert snapshot.mismatches == snapshot.conflicts == ()


@given(st.lists(st.tuples(st.text('ab ,"\\/é', min_size=1), st.text("a=_"), st.text("12"))), st.booleans())
def test_record_rows_round_trip(rows, crlf):
    text = io.StringIO()
    csv.writer(text, lineterminator="\r\n" if crlf else "\n").writerows(rows)
    assert list(parse_record(text.getvalue())) == rows


@given(st.text())
def test_any_text_parses_as_a_record(text):
    assert len(list(parse_record(text))) <= text.count("\n") + 1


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
    assert "past the size limit (--max-text-size)" in wheelog("diff", old, new, "--max-text-size", "1KB").out


def test_bombs_stay_under_a_memory_cap(dist, wheelog):
    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))

    small = wheel(dist, "1.0", CODE)
    large = dist / "demo-2.0-py3-none-any.whl"
    with (
        zipfile.ZipFile(large, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a", "w") as out,
    ):
        for _ in range(1100):
            out.write(b"a" * 2**20)
    files = wheelog.json("diff", small, large, preexec_fn=capped)["files"]
    assert [file["new_size"] for file in files if file["too_large"]] == [1100 * 2**20]
    assert "inflates to more" in wheelog.error(
        "diff", small, large, "--max-inflated-size", "1GB", preexec_fn=capped
    )

    header = tarfile.TarInfo("name")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 4 * 2**30
    (dist / "demo-3.0.tar.gz").write_bytes(gzip.compress(header.tobuf()))
    assert "a header claims" in wheelog.error("diff", small, dist / "demo-3.0.tar.gz", preexec_fn=capped)
    bzipped = write_zip(dist / "demo-4.0.zip", CODE.items(), zipfile.ZIP_BZIP2)
    assert "other than deflate" in wheelog.error("diff", small, bzipped)


@given(st.sampled_from([wheel, sdist]), st.data())
def test_a_damaged_archive_is_read_or_refused(dist, build, data):
    path = build(dist, "1.0", CODE)
    content = bytearray(path.read_bytes())
    for at in data.draw(st.lists(st.integers(0, len(content) - 1), min_size=1, max_size=4)):
        content[at] = data.draw(st.integers(0, 255))
    path.write_bytes(content)
    try:
        assert read(path).members
    except UnreadableArchive as refusal:
        assert str(refusal).startswith("the archive")
