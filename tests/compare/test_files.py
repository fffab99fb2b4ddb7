"""Hunks, patches and renames, with git as the oracle."""

import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.archives import numbered_lines, sdist, wheel
from tests.support.oracles import applied, git_hunks, text_files
from tests.support.reading import read
from tests.support.running import compare
from wheelog.changelog import compare_archives
from wheelog.compare.files import compare_files
from wheelog.compare.hunks import diff_body
from wheelog.config.settings import Settings
from wheelog.formats.patch import render_patch

PIECES = [
    b"a\n",
    b"def f():\n",
    b"\n",
    b"c\r\n",
    b"\r",
    b"\t",
    b"\xff\xe9",
    b"-- x\n",
    b"@@ -1 +1 @@\n",
    b"\\ x\n",
]
TEXT = st.lists(st.sampled_from(PIECES), max_size=25).map(b"".join)
NAMES = ["a.py", "d/b c.py", "é/日本.txt", "-x"]
if sys.platform == "linux":  # git writes these files, and other systems cannot hold such names
    NAMES += ["A.py", 'q"uo\\te', "tab\there", "new\nline", " sp ", "raw\udcff"]
FILES = st.dictionaries(st.sampled_from(NAMES), TEXT | st.just(b"\0binary"), max_size=6)


def patch_of(old, new):
    with compare_archives(old, new, Settings()) as (comparison, changelog):
        cache = changelog.cache
        return render_patch(comparison.files, cache.diff_body)


def statuses(record):
    return {file["path"]: (file["status"], file.get("old_path")) for file in record["files"]}


@settings(max_examples=60)
@given(FILES, FILES)
def test_git_apply_turns_the_old_text_files_into_the_new(old, new):
    old, new = ({"PKG-INFO": b"same\n", **files} for files in (old, new))
    with tempfile.TemporaryDirectory() as folder:
        patch = patch_of(sdist(Path(folder), "1.0", old), sdist(Path(folder), "2.0", new))
    assert applied(patch, text_files(old)) == text_files(new)


@given(TEXT, TEXT, st.sampled_from([3, 3, 0, 1, 10**12]), st.booleans())
def test_hunks_are_gits(old, new, context, ignore_space):
    def without_headings(body):  # git cuts a heading at a byte that is not UTF-8
        return [line.partition(b" @@")[0] for line in body.split(b"\n")]

    expected = git_hunks(old, new, f"-U{min(context, 99)}", *["-w"] * ignore_space)
    assert without_headings(diff_body(old, new, context, ignore_space)) == without_headings(expected)


@pytest.mark.parametrize("build", [wheel, sdist])
def test_executable_bits_are_a_fact_beside_the_changes(dist, build):
    files = {"lost": "a\n", "gained": "b\n", "kept": "c\n"}
    old = build(
        dist, "1.0", files | {"x/moved": "d\n"}, modes=dict.fromkeys(["lost", "kept", "x/moved"], 0o100755)
    )
    new = build(
        dist,
        "2.0",
        files | {"y/moved": "d\n", "new": "e\n"},
        modes=dict.fromkeys(["gained", "kept", "new"], 0o100700),
    )
    found = compare_files(read(old), read(new), lambda _: b"", lambda *_: [], 0)
    assert (found.became_executable, found.no_longer_executable) == (("gained",), ("lost", "y/moved"))
    assert not files.keys() & {change.path for change in found.changes}


def test_what_git_cannot_apply_stays_in_the_patch_as_comments(dist):
    files = {
        "../up.py": "escape\n",
        ".git/config": "hook\n",
        "b.bin": b"\0",
        "ok.py": "fine\n",
        "PKG-INFO": "",
    }
    patch = patch_of(sdist(dist, "1.0", {"PKG-INFO": ""}), sdist(dist, "2.0", files, links={"L": "ok.py"}))
    assert applied(patch, {}) == {"ok.py": b"fine\n"}
    for comment in (b"# +escape\n", b"# +hook\n", b"# + b.bin (binary, 1 bytes", b"# +ok.py\n"):
        assert comment in patch


def test_renames(dist):
    body, other = numbered_lines(20), numbered_lines(20, "other")
    old = {"p/same.py": other, "p/edit.py": body, "p/__init__.py": "", "gone.py": "gone\n", "py.typed": ""}
    new = {"q/same.py": other, "q/new.py": body + "more\n", "q/__init__.py": "", "come.py": "come\n", "x": ""}
    old["_c.cpython-39-x86_64-linux-gnu.so"], new["_c.cpython-313-x86_64-linux-gnu.so"] = (
        b"\x7fELF\0a",
        b"\x7fELF\0b",
    )
    old["demo.libs/libz-0123abcd.so.1"], new["demo.libs/libz-4567cdef.so.2"] = b"\0c", b"\0d"
    pair = wheel(dist, "1.0", old), wheel(dist, "2.0", new)
    record = compare(*pair)
    assert {path: change for path, change in statuses(record).items() if "dist-info" not in path} == {
        "q/same.py": ("renamed", "p/same.py"),
        "q/new.py": ("renamed", "p/edit.py"),
        "q/__init__.py": ("renamed", "p/__init__.py"),
        "_c.cpython-313-x86_64-linux-gnu.so": ("renamed", "_c.cpython-39-x86_64-linux-gnu.so"),
        "demo.libs/libz-4567cdef.so.2": ("renamed", "demo.libs/libz-0123abcd.so.1"),
        **dict.fromkeys(["gone.py", "py.typed"], ("removed", None)),
        **dict.fromkeys(["come.py", "x"], ("added", None)),
    }
    assert "new-binary" not in [finding["kind"] for finding in record["findings"]]
    capped = compare(*pair, max_rename_candidates=1)
    assert statuses(capped)["q/new.py"] == ("added", None)
    assert any("--max-rename-candidates" in remark for remark in capped["not_compared"])


def test_a_switch_from_sdist_to_wheel_is_no_rewrite(dist, wheelog):
    code = {"demo/__init__.py": "def run(): ...\n", "demo/core.py": numbered_lines(50)}
    beside = {
        "setup.py": "def main(): ...\n",
        "tests/__init__.py": "",
        "tests/test_a.py": numbered_lines(99, "t"),
    }
    beside |= {
        "src/demo.egg-info/PKG-INFO": "",
        "src/demo.egg-info/requires.txt": "idna>=2\n\n[socks]\nPySocks\n",
    }
    old = sdist(dist, "1.0", {f"src/{path}": text for path, text in code.items()} | beside)
    headers = 'Requires-Dist: idna (>=2)\nProvides-Extra: socks\nRequires-Dist: pysocks; extra == "socks"'
    new = wheel(dist, "1.1", code, headers=headers)
    record = compare(old, new)
    assert record["api"] == record["metadata"] == []
    assert [finding["kind"] for finding in record["findings"]] == ["artifact-changed"]
    assert statuses(record)["demo/core.py"] == ("renamed", "src/demo/core.py")
    assert statuses(record)["demo.dist-info/METADATA"] == ("renamed", "PKG-INFO")
    assert "3 files changed, +5 −2, 7 more only in the sdist or the wheel" in wheelog("diff", old, new).out


def test_folds_say_why(dist):
    old = {"crlf.py": "a\r\nb\r\n", "plain.py": "a\n"}
    new = {"crlf.py": "a\nb\n", "plain.py": "b\n", "x_pb2.py": "x\n", "made.py": "# DO NOT EDIT\n"}
    new |= {"app.js": "x;" * 5000, "huge.py": numbered_lines(2000)}
    with compare_archives(wheel(dist, "1.0", old), wheel(dist, "2.0", new), Settings()) as (comparison, _):
        assert {change.path: change.fold for change in comparison.files if change.fold} == {
            "crlf.py": "line endings only",
            "x_pb2.py": "generated",
            "made.py": "generated",
            "app.js": "minified",
            "huge.py": "very large diff",
            "demo.dist-info/RECORD": "raw RECORD",
        }


def test_text_format(dist, wheelog):
    old, new = (wheel(dist, v, {"z.py": f"{v}\n", "{data}/scripts/run": f"{v}\n"}) for v in ("1.0", "2.0"))
    text = wheelog("diff", old, new).out
    assert text.startswith("demo 1.0__py3-none-any.whl → 2.0__py3-none-any.whl\n")
    hunk = "\n\n@@ -1 +1 @@\n-1.0\n+2.0\n\n"
    assert f"\nz.py{hunk}{{demo-1.0.data → demo-2.0.data}}/scripts/run{hunk}{{demo-1.0.dist-info" in text
    assert text.index("dist-info}/METADATA") < text.index("dist-info}/RECORD")
