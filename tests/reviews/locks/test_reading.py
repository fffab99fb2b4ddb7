import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.upgrades import uv_lock, write_files
from wheelog.model.errors import WheelogError
from wheelog.reviews.locks.reading import read_lock
from wheelog.reviews.locks.revisions import given_locks

HASH = "sha256:" + "a" * 64
FILES = f'[{{ file = "x.whl", hash = "{HASH}" }}]'
GIT = "https://example.org/tool.git"
# Each locks my-lib 1.0 with one hash, and a tool from a repository.
LOCKS = {
    "uv": uv_lock(
        ("My_Lib", "1.0", f'wheels = [{{ filename = "x.whl", hash = "{HASH}" }}]'),
        ("tool", "3", f'source = {{ git = "{GIT}?rev=main#abc" }}'),
    ),
    "poetry": f"""[[package]]\nname = "My.Lib"\nversion = "1.0"\nfiles = {FILES}
        markers = {{ main = "os_name == 'nt'" }}
        [[package]]\nname = "tool"\nversion = "3"
        source = {{ type = "git", url = "{GIT}", resolved_reference = "abc" }}
        [metadata]\nlock-version = "2.1" """,
    "poetry 1.1": f"""[[package]]\nname = "my-lib"\nversion = "1.0"
        [[package]]\nname = "tool"\nversion = "3"
        source = {{ type = "git", url = "{GIT}", resolved_reference = "abc" }}
        [metadata]\nlock-version = "1.1"\n[metadata.files]\nMy_Lib = {FILES}""",
    "pdm": f"""[metadata]\nlock_version = "4.5.0"
        [[package]]\nname = "my-lib"\nversion = "1.0"\nfiles = {FILES}
        [[package]]\nname = "my-lib"\nversion = "1.0"\nextras = ["x"]\ndependencies = ["my-lib==1.0"]
        [[package]]\nname = "tool"\nversion = "3"\ngit = "{GIT}"\nrevision = "abc" """,
    "pylock": f"""lock-version = "1.0"
        [[packages]]\nname = "my-lib"\nversion = "1.0"
        wheels = [{{ name = "x.whl", hashes = {{ sha256 = "{HASH[7:]}" }} }}]
        [[packages]]\nname = "tool"\nvcs = {{ type = "git", url = "{GIT}", commit-id = "abc" }}""",
    "pipenv": json.dumps(
        {
            "_meta": {},
            "default": {"my_lib": {"version": "==1.0", "hashes": [HASH]}},
            "docs": {"my-lib": {"version": "==1.0"}, "tool": {"git": GIT, "ref": "abc"}},
        },
        indent=1,
    ),
    "requirements": f"# pins\nmy_lib[x]==1.0 \\\n    --hash={HASH}\nmy-lib==1.0\n-e git+{GIT}@abc#egg=tool\n",
}


def read(data, beside=()):
    return read_lock(data if isinstance(data, bytes) else data.encode(), "the.lock", dict(beside).get)


@pytest.mark.parametrize("format", LOCKS)
def test_every_format_gives_the_same_pins(format):
    text = LOCKS[format]
    lock = read(text)
    assert lock.format == format.split()[0]
    found = [
        (pin.name, pin.version, pin.kind, pin.source, [one for _, one in pin.hashes]) for pin in lock.pins
    ]
    assert found == [("my-lib", "1.0", "index", "", [HASH]), ("tool", "abc", "git", GIT, [])]
    windows = ("\n\n" + text).replace("\n", "\r\n")
    assert read(windows.encode("utf-8-sig")) == read(windows.encode("utf-16")) == lock


def test_via_comments_give_the_edges():
    lock = read(
        "a==1\n    # via -r base.in\nb==1\n    # via\n    #   a\n    #   c\nc==1  # via app (setup.py)"
    )
    assert lock.direct == {"a", "c"}
    assert [pin.requires for pin in lock.pins] == [{"b"}, set(), {"b"}]


def test_the_project_file_says_what_is_direct():
    project = b'[tool.poetry.group.dev.dependencies]\nMy_Lib = "*"\n[project]\ndependencies = ["x[y]>=1"]'
    assert read(LOCKS["poetry"], {"pyproject.toml": project}).direct == {"my-lib", "x"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("# Title\n\nSome prose, and no pins.", "pins nothing"),
        ("requests\nflask>=2", "pins no package"),
        ('[project]\nname = "app"', "no known format"),
        ('{"lockfileVersion": 3}', "no known format"),
        ('version = 2\nrequires-python = ">=3"', "knows version 1"),
        ('lock-version = "2.0"', "knows version 1"),
        ("version = 1\n[[package]]\nname = 3", "package[0].name"),
        (uv_lock(("../../up", "1")), "name"),
        ("<<<<<<< HEAD\na==1\n=======\na==2\n>>>>>>> main", "merge conflict"),
        ('{"a":' * 100_000, "lock file"),
        (b"PK\x03\x04\xff\xfe\x00", "lock file"),
    ],
    ids=range(11),
)
def test_a_file_that_is_no_lock_gets_a_clear_error(data, cause):
    with pytest.raises(WheelogError, match=r"the\.lock") as refusal:
        read(data)
    assert cause in str(refusal.value)


@given(
    st.sampled_from(sorted(LOCKS)),
    st.integers(0, 400),
    st.integers(0, 12),
    st.text('"=[]{}\n1a.', max_size=3),
)
def test_a_damaged_lock_is_refused_or_read_without_other_errors(format, at, cut, put):
    text = LOCKS[format]
    try:
        lock = read(text[:at] + put + text[at + cut :])
    except WheelogError as refusal:
        assert "the.lock" in str(refusal)
    else:
        assert all(pin.name and (pin.version or pin.kind != "index") for pin in lock.pins)


def test_only_files_of_the_project_can_be_included(tmp_path, monkeypatch):
    files = {
        "base.txt": "a==1",
        "dev.txt": "-r base.txt\n-r dev.txt\nb==1",
        ".env": "KEY=secret",
        "../up.txt": "c==1",
    }
    monkeypatch.chdir(project := write_files(tmp_path / "project", files))
    assert [pin.name for pin in given_locks(*[project / "dev.txt"] * 2, None).pairs[0].new.pins] == ["a", "b"]
    for name in (".env", "../up.txt"):
        (project / "bad.txt").write_text(f"-r {name}\nb==1")
        with pytest.raises(WheelogError, match="not a file of this project"):
            given_locks(*[project / "bad.txt"] * 2, None)


def test_toml_is_utf_8_in_an_ascii_locale(wheelog):
    lock = LOCKS["poetry"].replace('version = "1.0"', 'version = "1.0"\ndescription = "café"')
    write_files(wheelog.folder, {"poetry.lock": lock})
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert wheelog.json("review", "poetry.lock", "poetry.lock", env=env, close_fds=True)["same"]
