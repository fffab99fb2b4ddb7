"""RECORD, as it is published, against the bytes."""

import base64
import csv
import hashlib
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.archives import wheel
from tests.support.reading import read
from wheelog.sources.record import parse_record

OWN = {"demo.dist-info/METADATA", "demo.dist-info/WHEEL", "demo.dist-info/RECORD"}
CODE = {"demo/a.py": "x = 1\n"}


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


@given(st.lists(st.text('a,"\r \0\x0c\u2028', max_size=8), max_size=4), st.sampled_from(["", "\ufeff"]))
def test_a_garbled_line_spoils_no_other_row(garbled, mark):
    rows = [(f"file{number}", f"sha256={number}", str(number)) for number in range(len(garbled))]
    text = "".join(f"{','.join(row)}\n{line}\n" for row, line in zip(rows, garbled, strict=True))
    parsed = list(parse_record(mark + text))
    assert [row for row in parsed if row in rows] == rows
    assert len(parsed) == len(rows) + sum(bool(line.strip()) for line in garbled)
