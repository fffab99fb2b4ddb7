"""Requirement files, read as pip reads them."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wheelog.config.project import load_project
from wheelog.config.requirement_lines import read_lines
from wheelog.model.errors import WheelogError

PRIVATE = "https://example.org/private/"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PIP_INDEX_URL", "https://example.org/public/")


def packages(text, path="r.txt", encoding="utf-8", **flags):
    Path(path).write_bytes(text.encode(encoding))
    return load_project(None, [], [Path(path)], flags).packages


def test_requirements_as_people_write_them(caplog):
    Path("more.txt").write_text("-r requirements.txt\nlast\n")
    Path("requirements.txt").write_bytes(
        "\ufeff# pinned\r\n\r\n--index-url https://example.org/simple\r\n"
        "Django[argon2] >= 4.2, < 5  # why\r\n"
        "zope.interface==6.0 \\\r\n    --hash=sha256:aa \\\r\n    --hash=sha256:bb\r\n    # via django\r\n"
        'pywin32; sys_platform == "win32"\r\ndjango\r\n'
        "-e .\r\n./local\r\ngit+https://u:secret@example.org/x.git#egg=x\r\nname @ https://example.org/x.zip\r\n"
        "-c constraints.txt\r\n-rmore.txt".encode()
    )
    found = load_project(None, [], [Path("requirements.txt")], {})
    assert list(found.packages) == ["django", "zope-interface", "pywin32", "last"]
    assert found.packages["django"].index_url == "https://example.org/simple/"
    warnings = caplog.text
    assert re.findall(r"line (\d+) is skipped", warnings) == ["11", "12", "13", "14", "15"]
    assert "secret" not in warnings


@given(
    st.lists(
        st.sampled_from(
            ["", "  ", "# c", "{}", "{} >=1 # c", " {}[x]==1 \\\n --hash=a:b", "{};os_name=='a'", "{}==1 ;"]
        )
    )
)
def test_decoration_never_changes_the_names(lines):
    Path("r.txt").write_text("\n".join(line.format(f"p{at}") for at, line in enumerate(lines)))
    expected = [f"p{at}" for at, line in enumerate(lines) if "{}" in line]
    assert list(load_project(None, [], [Path("r.txt")], {}).packages) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a\n\xe9\n", "Save it as UTF-8"),
        (b"a\nb = 1", "line 2"),
        pytest.param(b"a" + b" \\\n --hash=a:b" * 20_000, "line 1 is longer than 200,000", id="long"),
        (
            b"a\n--index_url https://u:secret@example.org",
            "line 2: '--index_url https://example.org' is not an option",
        ),
        (b"-i 'open", "is not an option"),
        (b"a==${NOT_SET}", "needs the variable NOT_SET"),
        (b"-r gone.txt", "cannot read the requirements file gone.txt"),
        (b"--no-index\na", "line 1: --no-index leaves nothing to read"),
        (b"--no-index -f https://example.org", "expected a folder"),
    ],
)
def test_a_bad_requirements_file_is_explained(content, message):
    Path("r.txt").write_bytes(content)
    with pytest.raises(WheelogError, match=message):
        load_project(None, [], [Path("r.txt")], {})


@pytest.mark.parametrize(
    "line",
    [
        "--pre --index-url {}",
        "--index-url={} --pre",
        "-i{}",
        "--only-final :all:\t-i '{}'",
        "--index {}",
        "-c c.txt",
    ],
)
def test_every_option_of_a_line_is_read(line):
    Path("c.txt").write_text(f"-i {PRIVATE}\nonly-constrained<2")
    found = packages(f"a --config-settings x=y\n{line.format(PRIVATE)}")
    assert {name: settings.index_url for name, settings in found.items()} == {"a": PRIVATE}


def test_no_index_reads_the_folders(caplog):
    Path("sub/beside").mkdir(parents=True)
    text = f"--no-index -f beside -f here\n-i {PRIVATE}\n--find-links {Path('a b').absolute().as_uri()}\na"
    settings = packages(text, "sub/r.txt")["a"]
    folders = tuple(Path(name).absolute() for name in ("sub/beside", "here", "a b"))
    assert (settings.find_links, settings.index_url, caplog.text) == (folders, None, "")
    assert packages(text, index_url=PRIVATE)["a"].find_links == ()
    assert packages("-f here\na")["a"].find_links == ()
    assert "only together with --no-index" in caplog.text


def test_variables_need_their_braces(monkeypatch):
    for name, value in {"PIN": "1.0", "INNER": "inner.txt", "NAME": "secret"}.items():
        monkeypatch.setenv(name, value)
    Path("inner.txt").write_text("b")
    found = packages("a==${PIN}\n-r ${INNER}\n-i https://u:${NAME}@example.org/$NAME/")
    assert list(found) == ["a", "b"]
    assert found["a"].index_url == "https://u:secret@example.org/$NAME/"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_file_saved_on_windows(encoding):
    assert list(packages("\ufeffa==1 # é\r\nb\r\n", encoding=encoding)) == ["a", "b"]


def test_a_comment_may_be_in_any_encoding():
    assert list(packages("# café\na==1 # é\n", encoding="cp1252")) == ["a"]


def test_hashes_and_comments_stay_with_their_requirement():
    text = b"# header\na==1 \\\n  --hash=sha256:aa \\\n  --hash=sha256:bb\n  # via\n  #   b\nb==2  # via c\n"
    assert [(line.number, line.text, line.options, line.comments) for line in read_lines(text, "r", {})] == [
        (2, "a==1", {"hashes": ["sha256:aa", "sha256:bb"]}, ["# via", "#   b"]),
        (7, "b==2", {}, ["# via c"]),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\\\n==1\nb\\", [(1, "a==1"), (3, "b")]),
        ("# not continued \\\na", [(2, "a")]),
        ("a\\\n# ends the line\nb", [(1, "a"), (3, "b")]),
        ("a # continued \\\nb\nc", [(1, "a"), (3, "c")]),
        ("a @ https://example.org/a#egg=a\t# why", [(1, "a @ https://example.org/a#egg=a")]),
        ("a-b\fc\rd", [(1, "a-b"), (2, "c"), (3, "d")]),
    ],
)
def test_lines_are_joined_and_split_as_pip_does(text, expected):
    assert [(line.number, line.text) for line in read_lines(text.encode(), "r", {})] == expected
