"""`diff --symbol` and `diff --traceback`."""

import pytest

import wheelog as library
from tests.support.archives import wheel
from tests.support.calls import TRACEBACK, write_client


@pytest.fixture
def diff(dist, tmp_path):
    write_client(dist)

    def run(old, new, **asked):
        return library.diff("demo", old, new, find_links=dist, cache_dir=tmp_path / "cache", **asked)

    return run


def listed(answer):
    return [(one.status, " ".join(name.split(".", 2)[2] for name in one.via)) for one in answer.definitions]


def test_the_cause_is_found_beneath_an_unchanged_function(diff):
    answer = diff("1.0", "1.1", symbol="Client.get")
    assert listed(answer) == [("modified", "Client.get Client.request Base.build_request Request.__init__")]
    assert answer.definitions[0].patch == (
        "@@ -2,2 +2,2 @@\n     def __init__(self, url, params):\n"
        '-        self.url = url + (params or "")\n+        self.url = params or url\n'
    )
    assert [one.path for one in answer.files] == ["demo/_models.py"]
    assert listed(diff("1.0", "1.1", symbol="demo.option")) == [("modified", "option Option.__init__")]


def test_overrides_moves_and_removals_are_listed_nearest_first(diff):
    assert listed(diff("1.1", "1.2", symbol="Client.request")) == [
        ("modified", "Client.request HTTPAdapter.send"),
        ("moved", "Client.request Base.build_request tidy"),
        ("added", "Client.request HTTPAdapter.send HTTPAdapter._open"),
        ("removed", "Client.request HTTPAdapter.send HTTPAdapter.connect"),
    ]


def test_a_change_that_is_undone_and_a_plain_rename_do_not_count(diff):
    names = [one.name for one in diff("1.0", "2.0", symbol="Client.request").definitions]
    assert names and not [name for name in names if name.endswith(("__init__", "describe", "spell"))]


def test_a_class_starts_from_its_bases_and_members_and_shows_only_its_own_lines(diff):
    first = diff("1.1", "1.2", symbol="demo.Client").definitions[0]
    assert first.via == ("demo._client.Client", "demo._client.Base")
    assert first.patch.splitlines()[1:] == [" class Base:", "-    retries = 1", "+    retries = 3"]


def test_a_traceback_starts_from_its_innermost_frame(diff):
    assert listed(diff("1.1", "1.2", traceback=TRACEBACK))[:2] == [
        ("modified", "HTTPAdapter.send"),
        ("added", "HTTPAdapter.send HTTPAdapter._open"),
    ]
    with pytest.raises(library.WheelogError, match="no frame of the traceback is in a function of demo"):
        diff("1.1", "1.2", traceback=TRACEBACK.replace("/demo/", "/other/_vendor/demo/"))


def test_an_unread_file_is_named_and_its_definitions_are_not_called_removed(dist, tmp_path):
    user = {"demo/__init__.py": "from .part import inner\ndef outer(): inner()\n"}
    wheel(dist, "1", user | {"demo/part.py": "def inner(): pass\n"})
    wheel(dist, "2", user | {"demo/part.py": "def inner(:\n"})
    for ends in ("12", "21"):
        answer = library.diff("demo", *ends, symbol="outer", find_links=dist, cache_dir=tmp_path / "cache")
        assert answer.definitions == () and answer.not_followed.endswith("Not read: demo/part.py.")


def test_each_format_has_the_chain_and_the_hunks(dist, index, wheelog):
    write_client(dist)
    asked = "diff", "demo", "1.0", "1.2", "--symbol", "Client.get"
    text = wheelog(*asked).out
    assert "5 definitions changed in or beneath demo._client.Client.get, nearest first.\n" in text
    assert "   via Client.get → Client.request → HTTPAdapter.send\n@@ -7,2 +7,2 @@\n" in text
    assert "unused" not in text and "Not followed: " in text
    assert "@@" not in wheelog(*asked, "--stat").out
    short = wheelog(*asked, "--format", "markdown", "--max-chars", "800").out
    assert "via `Client.get` → `Client.request` → `HTTPAdapter.send`\n\n```diff\n" in short
    assert len(short) <= 800 and "the farthest 4 definitions" in short
    (wheelog.folder / "saved.txt").write_bytes(TRACEBACK.replace("\n", "\r\n").encode("utf-8-sig"))
    saved = wheelog.json(*asked[:4], "--traceback", "saved.txt")
    assert saved["definitions"][0]["via"] == ["demo.adapters.HTTPAdapter.send"]
    with (wheelog.folder / "saved.txt").open() as piped:
        assert wheelog.json(*asked[:4], "--traceback", "-", stdin=piped) == saved


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--symbol", "get", "--format", "patch"], "--format patch does not go with --symbol"),
        (["--symbol", "get", "util.py"], "take no PATH"),
        (["--traceback", "absent.txt"], "cannot read the traceback in absent.txt"),
        (["--traceback", "empty.txt"], "the traceback has no frames"),
    ],
)
def test_wrong_usage_is_refused_before_anything_is_fetched(flags, said, wheelog):
    (wheelog.folder / "empty.txt").write_text("KeyError: 1\n")
    assert said in wheelog("diff", "demo", "1", "2", *flags, status=2).err
