"""Requirements, metadata, findings and the authors' notes."""

import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.archives import sdist, wheel
from tests.support.running import compare
from wheelog.sources.dependencies import parse_dependency

CODE = {"demo/__init__.py": ""}
TERMS = [
    'os_name == "nt"',
    'python_version < "3.9"',
    'extra == "a"',
    '(sys_platform == "x" or os_name == "y")',
]


def metadata(dist, old, new):
    record = compare(wheel(dist, "1.0", CODE, **old), wheel(dist, "2.0", CODE, **new))
    return [(change["field"], change["scope"], change["old"], change["new"]) for change in record["metadata"]]


def kinds(record):
    return [(finding["kind"], finding["path"]) for finding in record["findings"]]


def test_reordering_and_respelling_is_no_change(dist):
    old = "Requires-Dist: A_b[y,x] (>=1.0,<2) ; os_name=='nt' and extra=='My_X'\n"
    old += "Requires-Dist: c\nRequires-Python: >=3.9"
    new = "Requires-Python: >= 3.9.0\r\nRequires-Dist: C\r\n"
    new += 'Requires-Dist: a-B[x,y]<2.0,>=1; extra == "my-x" and\r\n os_name == "nt"'
    entry_points = ("[g]\na=m:f\nb = m:g\n", "\ufeff[g]\r\n\r\nb=m : g\r\na = m:f\r\n")
    sides = [
        {"headers": headers, "entry_points": text}
        for headers, text in zip((old, new), entry_points, strict=True)
    ]
    assert metadata(dist, *sides) == []


def test_every_kind_of_metadata_change(dist):
    old = "Requires-Python: >=3.9\nLicense: MIT\nRequires-Dist: a~=1.0\nRequires-Dist: gone; os_name == 'nt'"
    new = "Requires-Python: >=3.10\nLicense-Expression: BSD-3-Clause\nRequires-Dist: a~=1.0.0\n"
    new += "Provides-Extra: x\nRequires-Dist: b; extra == 'x'\n\nRequires-Dist: only-in-the-description"
    assert metadata(
        dist,
        {"headers": old, "tag": "py2.py3-none-any"},
        {"headers": new, "entry_points": "[console_scripts]\nd=m:f"},
    ) == [
        ("Requires-Python", "", ">=3.9", ">=3.10"),
        ("Provides-Extra", "", None, "x"),
        ("Requires-Dist", "", "a~=1.0", "a~=1.0.0"),
        ("Requires-Dist", "extra x", None, "b"),
        ("Requires-Dist", 'os_name == "nt"', "gone", None),
        ("Entry-Point", "console_scripts", None, "d = m:f"),
        ("License", "", "MIT", "BSD-3-Clause"),
        ("Tag", "", "py2.py3-none-any", "py3-none-any"),
    ]


@given(st.permutations(TERMS), st.integers(1, 3))
def test_the_order_and_brackets_of_a_marker_do_not_count(terms, cut):
    shuffled = f"({' and '.join(terms[:cut])}) and {' and '.join(terms[cut:])}"
    assert parse_dependency(f"a; {shuffled}") == parse_dependency(f"a; {' and '.join(TERMS)}")
    assert parse_dependency(f"a; {shuffled}") != parse_dependency(f"a; {' or '.join(terms)}")


@given(st.text("ab1.>=<;()[] '\"@,", min_size=1))
def test_any_requirement_is_kept(text):
    assert parse_dependency(f"a{text}").shown.startswith("a")


def test_an_sdist_that_states_no_dependencies_is_not_compared(dist):
    record = compare(sdist(dist, "1.0", CODE), wheel(dist, "2.0", CODE, headers="Requires-Dist: a"))
    assert record["metadata"] == []
    assert "Dependencies are not compared" in record["not_compared"][0]
    assert (
        compare(sdist(dist, "1.0", CODE), sdist(dist, "2.0", CODE))["not_compared"] == record["not_compared"]
    )


def test_odd_headers_are_read_as_an_installer_would(dist):
    huge = "9" * 5000
    headers = f"Summary: x\rRequires-Dist: hidden>={huge}\nRequires-Python: >={huge}"
    assert [new for *_, new in metadata(dist, {}, {"headers": headers})] == [f">={huge}", f"hidden>={huge}"]


def test_findings_appear_once_and_the_release_still_gets_its_page(dist, wheelog):
    files = CODE | {
        "hook.pth": "import os\n",
        "lib/model.pth": b"\0weights",
        "demo/a.pyc": b"\0",
        "demo/helper": b"\x7fELF\0",
        "{data}/scripts/run": "#!python\n",
        "other.py": "admin = 1  # \u202e\nok = 2\nx\u200by = 3\n",
        "demo/persian.txt": "\ufeffمی\u200cخواهم\n",
    }
    loaded = {"entry_points": "[console_scripts]\nrun = demo:main\n"}
    old = wheel(dist, "1.0", CODE)
    new = wheel(dist, "2.0", files, extra=[("demo/__init__.py", "stale = 1\n")], **loaded)
    assert kinds(compare(old, new)) == [
        ("record-mismatch", "demo/__init__.py"),
        ("duplicate-member", "demo/__init__.py"),
        ("new-pth", "hook.pth"),
        ("new-binary", "demo/a.pyc"),
        ("new-binary", "demo/helper"),
        ("new-entry-point", "demo.dist-info/entry_points.txt"),
        ("new-script", "demo.data/scripts/run"),
        ("new-top-level", "other.py"),
        ("hidden-characters", "other.py"),
    ]
    assert kinds(compare(new, wheel(dist, "3.0", files, **loaded))) == []
    wheelog("generate", "demo", "--find-links", dist)
    page = (wheelog.folder / "docs/changelog/demo/releases/2.0/index.md").read_text()
    assert page.index("**new-pth**") < page.index("## RECORD summary") < page.index("+import os")


def test_findings_from_the_index(dist, index, wheelog):
    old, new = wheel(dist, "1.0", CODE), wheel(dist, "2.0", CODE)
    index.details = {old.name: {"provenance": "relative/provenance"}, new.name: {"yanked": "broken"}}
    findings = wheelog.json("diff", "demo", "1.0", "2.0")["findings"]
    assert [finding["kind"] for finding in findings] == ["yanked", "provenance-lost"]
    assert findings[0]["message"] == "2.0 is yanked: broken"


def test_the_authors_new_notes(dist):
    old, new = ({"CHANGES.rst": text} for text in ("1.0\n- first\n", "2.0\n\n- second\n1.0\n- first\n"))
    notes = compare(sdist(dist, "1.0", old), sdist(dist, "2.0", new))["notes"]
    assert notes == [{"version": "2.0", "path": "CHANGES.rst", "lines": ["2.0", "- second"], "omitted": 0}]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "__version__ = '1.0b1'\nversion_tuple = (1, 0, 'b1')",
            "__version__ = '1.1'\nversion_tuple = (1, 1)",
            True,
        ),
        ("commit_id = 'g12ab'", "commit_id = 'g34cd'", True),
        ("TIMEOUT = '1.0b1'", "TIMEOUT = '1.1'", False),
        ("__version__ = '1.0b1'", "__version__ = '1.1'; import evil", False),
    ],
)
def test_version_bump_only(dist, old, new, expected):
    record = compare(wheel(dist, "1.0b1", {"demo/_v.py": old}), wheel(dist, "1.1", {"demo/_v.py": new}))
    assert record["version_bump_only"] is expected


def test_no_code_of_a_release_ever_runs(dist, wheelog, tmp_path):
    canary = tmp_path / "canary"
    sing = f"import pathlib; pathlib.Path({str(canary)!r}).touch()\n"
    names = (
        "setup.py",
        "demo/__init__.py",
        "sitecustomize.py",
        "conftest.py",
        "hook.pth",
        "mkdocs/__init__.py",
    )
    sdist(dist, "1.0", dict.fromkeys(names, sing))
    wheel(
        dist, "2.0", dict.fromkeys(names, sing + "x = 1\n"), entry_points="[mkdocs.plugins]\nsearch = demo:x"
    )
    for command in (["build", "demo"], ["diff", "demo", "1.0", "2.0"], ["log", "demo", "-S", "pathlib"]):
        wheelog(*command, "--find-links", dist)
    assert not canary.exists()
    wheelog("-c", sing, program="python")
    assert canary.exists()


BSD = "Classifier: License :: OSI Approved :: BSD License"


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        (f"License: BSD-3-Clause\n{BSD}", BSD, False),
        (BSD, "License-Expression: BSD-3-Clause", False),
        ("License: Apache 2.0", "License-Expression: Apache-2.0", False),
        (f"License: BSD-3-Clause\n{BSD}", f"License-Expression: BSD-2-Clause\n{BSD}", True),
        (BSD, "License-Expression: BSD-3-Clause AND SSPL-1.0", True),
        (BSD, "License: MIT", True),
        ("License: GPL-2.0", "License: GPL-2.0+", True),
        ("License: MIT", "License: MIT-0", True),
        (BSD, "", True),
    ],
)
def test_a_licence_changes_only_where_it_is_another(dist, old, new, changes):
    assert bool(metadata(dist, {"headers": old}, {"headers": new})) is changes


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "\n# Demo\nOld words\n## Release Information\n### Fixed\n* a\n## Credits\nMe",
            "\n# Demo\nNew words\n## Release Information\n### Fixed\n* b\n## Credits\nWe",
            ["### Fixed", "* b"],
        ),
        (
            "\nHistory\n-------\n\n1.0\n---\n\n- a\n\nThanks\n------\nMe",
            "\r\nHistory\r\n-------\n\n2.0\n---\n\n- b\n\n1.0\n---\n\n- a\n\nThanks\n------\nWe",
            ["2.0", "---", "- b"],
        ),
        (
            "Description: Demo\n        \n        Changes\n        =======\n        - a",
            "Description: Demo\n        \n        Changes\n        =======\n        - b\n        - a",
            ["- b"],
        ),
        ("\n```\n# Changes\n```\nold", "\n```\n# Changes\n```\nnew", None),
    ],
)
def test_the_authors_notes_in_the_description(dist, old, new, expected):
    notes = compare(wheel(dist, "1.0", CODE, headers=old), wheel(dist, "2.0", CODE, headers=new))["notes"]
    assert [note["lines"] for note in notes] == [expected] * bool(expected)


@pytest.mark.parametrize("news", ["", "2.0\nFixed\n- b\n"], ids=["alone", "beside news"])
def test_old_notes_with_other_line_endings_are_no_news(dist, news):
    old = "1.0\nFixed\n- a\n"
    pair = (
        wheel(dist, "1.0", CODE | {"demo/NEWS": old.replace("\n", "\r\n")}),
        wheel(dist, "2.0", CODE | {"demo/NEWS": news + old}),
    )
    assert [note["lines"] for note in compare(*pair)["notes"]] == [news.splitlines()] * bool(news)


def test_a_lost_executable_bit_is_no_mere_version_bump(dist):
    paths = [wheel(dist, version, {"{data}/scripts/run": "#!python\n"}) for version in ("1.0", "2.0")]
    with zipfile.ZipFile(paths[0]) as archive:
        entries = [(info, archive.read(info)) for info in archive.infolist()]
    with zipfile.ZipFile(paths[0], "w") as archive:
        for info, content in entries:
            info.external_attr = (0o100755 if info.filename.endswith("/run") else 0o100644) << 16
            archive.writestr(info, content)
    record = compare(*paths)
    assert not record["version_bump_only"]
    assert record["headline"] == "`demo.data/scripts/run` is no longer executable"
    assert not any(file["path"].endswith("/run") for file in record["files"])
