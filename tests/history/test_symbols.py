"""A definition's history, and `log --symbol`."""

import json
import sys
from pathlib import Path

import pytest

from tests.support.archives import wheel
from tests.support.definitions import check_histories, function, generate_definitions, traced, write_story
from tests.support.running import Wheelog
from wheelog.changelog import with_changelog
from wheelog.config.settings import Settings
from wheelog.history.symbols import match_symbols
from wheelog.model.tree import ReleaseTree
from wheelog.site.data import definitions as symbol_data
from wheelog.site.data.definition_data import SymbolData

CASES = json.loads(Path(__file__).with_name("symbol_cases.json").read_text())
ONE, TWO = function("one", "first"), function("two", "second")


def trace(dist):
    return traced("demo", find_links=(dist,), cache_dir=dist.parent / "cache", jobs=1)


def logger(folder):
    """Runs `log --symbol` on the archives in `folder/dist`."""
    wheelog = Wheelog(folder / "work", folder / "cache")

    def log(name, *arguments, **options):
        arguments = "log", "demo", "--symbol", name, "--find-links", folder / "dist", "--jobs", 1, *arguments
        return wheelog(*arguments, **options)

    return log


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    return write_story(tmp_path_factory.mktemp("story") / "dist")


@pytest.fixture
def history(dist):
    """Of one name, through releases of the module `demo.a`."""

    def ask(name, *sources):
        for version, source in enumerate(sources, 1):
            wheel(dist, str(version), {"demo/__init__.py": "", "demo/a.py": source})
        record = json.loads(logger(dist.parent)(name, "--format", "json").out)
        events = [(event["version"], event["status"], *event["details"]) for event in record["events"]]
        return record["details"], events

    return ask


def test_names_as_people_have_them(story):
    symbols = trace(story)
    assert [[typed, [symbol.name for symbol in match_symbols(typed, symbols)]] for typed, _ in CASES] == CASES


def test_a_history_follows_moves_and_renames(story):
    record = json.loads(logger(story.parent)("fetch", "--format", "json").out)
    keys = "version", "path", "status", "cosmetic", "added", "removed"
    assert [tuple(event[key] for key in keys) for event in record["events"]] == [
        ("1.0", "demo/_core.py", "added", False, 12, 0),
        ("1.1", "demo/_core.py", "modified", False, 2, 2),
        ("1.2", "demo/_core.py", "modified", True, 1, 1),
        ("2.0", "demo/_net.py", "moved", False, 1, 1),
        ("2.1", "demo/_net.py", "renamed", False, 1, 1),
    ]
    assert [event["details"] for event in record["events"]][1:] == [
        ["gains `retries`"],
        [],
        ["from `demo._core.fetch` to `demo._net.fetch`"],
        [
            "from `demo._net.fetch` to `demo._net.download`, with the same code",
            "`demo.fetch` is deprecated: “Use download.”",
        ],
    ]
    assert record["details"] == [
        "`demo.fetch` is deprecated as of 2.1: “Use download.”",
        "Known as `demo.download` and `demo.fetch`.",
        "Formerly `demo._net.fetch` and `demo._core.fetch`.",
    ]


def test_each_patch_is_of_the_definition_alone_and_numbered_as_its_file(story):
    text = logger(story.parent)("demo.download", "-p").out
    assert "@@ -1,10 +3,10 @@\n-def fetch(value):\n+def fetch(value, retries=3):\n" in text
    assert "@@ -3,7 +1,7 @@\n" in text
    assert "import os" not in text and "_steady" not in text


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("build", "fits 2 definitions. Name one of them:\n  demo._image.Image.build\n  demo.tools.build"),
        ("Image.biuld", "Did you mean Image.build?"),
        ("part_size", "search with `log -S`"),
    ],
)
def test_a_name_that_fits_several_or_none(story, name, message):
    assert message in logger(story.parent)(name, status=1).err


def test_a_restored_definition_goes_on(history):
    assert history("one", ONE, "", ONE, "") == (
        ["Gone since 4."],
        [("1", "added"), ("2", "removed"), ("3", "added"), ("4", "removed")],
    )


def test_a_name_that_another_definition_had(history):
    other = "another definition, which then had this name"
    _, events = history(
        "demo.a.one", ONE, ONE.replace("one", "uno"), ONE.replace("one", "uno") + "def one(): 1"
    )
    assert [(event[:2], other in event) for event in events] == [
        (("1", "added"), True),
        (("2", "renamed"), True),
        (("3", "added"), False),
    ]


def test_a_rename_to_the_name_of_a_removed_definition(history):
    details, events = history("one", ONE + TWO, TWO, TWO.replace("two", "one"))
    assert details == ["Formerly `demo.a.two`."]
    assert [event[:2] for event in events] == [
        ("1", "added"),
        ("1", "added"),
        ("2", "removed"),
        ("3", "renamed"),
    ]


def test_an_alias_that_was_a_removed_definitions_name(history):
    assert history("a.one", ONE, TWO + "one = two\n") == (
        ["Known as `demo.a.one`.", "Before 2, `demo.a.one` was another definition, with its own history."],
        [("2", "added")],
    )


def test_a_private_functions_signature_is_told_as_written(history):
    _, events = history("_f", "def _f(a): 1", "def _f(b, c): 1", "def _f(b, c=1): 1")
    assert [event[2:] for event in events[1:]] == [
        ("gains `b` and `c`", "loses `a`"),
        ("changes its signature",),
    ]


def test_the_fields_of_a_dataclass_are_its_signature(history):
    source = "from dataclasses import dataclass\n@dataclass\nclass Cron:\n    rule: str\n"
    _, events = history(
        "demo.a.Cron.__init__", source, source + "    zone: str = ''\n"
    )  # as a summary has it
    assert events[1] == ("2", "modified", "gains `zone`")


@pytest.mark.parametrize(
    ("sources", "unread"), [((ONE, ONE + "(", ONE), "2 and 3"), ((ONE + "(", ONE, TWO), "1 and 2")]
)
def test_it_says_where_changes_may_be_missing(history, sources, unread):
    details, _ = history("one", *sources)
    assert details[-1] == f"Its file could not be read in {unread}, so changes may be missing."


@pytest.mark.parametrize("seed", range(4))
def test_generated_histories(dist, seed):
    releases, names = generate_definitions(dist, seed, length=12)
    symbols = trace(dist)
    counts = check_histories(symbols, releases.items())
    assert min(counts[status] for status in ("modified", "cosmetic", "moved", "renamed", "removed")) > 0
    for key in names["1.0"]:
        called = [named[key] for named in names.values() if key in named]
        [symbol] = match_symbols(called[0], symbols)
        assert (symbol.name, {symbol.name, *symbol.former_names}) == (called[-1], set(called))


def documents(dist, cache, versions=None, watch=None):
    """The browser's data. `watch` sees each call made for it, once the releases are compared."""

    def write(changelog):
        segments = changelog.segments(ReleaseTree.straight(changelog.history().releases[:versions]))
        sys.setprofile(watch)
        try:
            return SymbolData(tuple(segments)).files(changelog.cache)
        finally:
            sys.setprofile(None)

    return with_changelog("demo", Settings(find_links=(dist,), cache_dir=dist.parent / cache, jobs=1), write)


def test_updates_give_the_data_of_a_cold_build(dist):
    generate_definitions(dist, seed=0, length=12)
    for versions in range(1, 13):
        updated = documents(dist, "warm", versions)
    assert updated == documents(dist, "cold")


def test_an_update_words_only_the_files_that_it_touches_or_exports(dist):
    files = {"demo/a.py": ONE, "demo/_b.py": TWO, "demo/_c.py": "def three(): pass", "demo/__init__.py": ""}
    wheel(dist, "1", files)
    documents(dist, "warm")
    wheel(dist, "2", files | {"demo/a.py": "@cache\n" + ONE, "demo/__init__.py": "from ._b import two"})
    worded = set()

    def watch(frame, *_):
        if frame.f_code is symbol_data.event_notes.__code__:
            worded.add(frame.f_locals["symbol"].name)

    assert documents(dist, "warm", watch=watch) == documents(dist, "cold")
    assert worded == {"demo.a.one", "demo._b.two"}


def test_the_cost_grows_with_the_number_of_definitions(tmp_path):
    def work(count):
        """In calls, and in bytes written."""
        dist = tmp_path / str(count) / "dist"
        for version, name in enumerate("fg"):
            wheel(
                dist, str(version), {"demo/a.py": "".join(f"def {name}{n}(): x{n}\n" for n in range(count))}
            )
        calls = []
        files = documents(dist, "cache", watch=lambda *_: calls.append(1))
        return len(calls), sum(map(len, files.values()))

    assert all(large < 12 * small for small, large in zip(work(30), work(300), strict=True))


def test_a_file_that_is_copied_and_deleted_a_release_later(dist):
    lone = function("main", "lone")
    old = {"demo/client.py": ONE + TWO, "demo/tool.py": lone}
    new = {"demo/_client.py": ONE + TWO, "demo/other.py": function("main", "unrelated")}
    for version, files in enumerate([old, old | new, new], 1):
        wheel(dist, str(version), {"demo/__init__.py": ""} | files)

    def notes(name):
        return json.loads(logger(dist.parent)(name, "--format", "json").out)["details"]

    assert "Its file was copied in 2. For the time since, see `demo._client.one`." in notes("client.one")
    assert notes("one") == ["Its file began as a copy in 2. For the time before, see `demo.client.one`."]
    assert notes("tool.main") == ["Gone since 3."]


def test_an_annotation_that_the_api_does_not_report(history):
    _, events = history("_f", "def _f(url: Address): return url\n", "def _f(url: str): return url\n")
    assert events[-1] == ("2", "modified", "changes only annotations")
