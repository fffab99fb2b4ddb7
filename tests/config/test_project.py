"""Flags and mkdocs.yml, as people really write them."""

import re
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.running import REPOSITORY
from wheelog.config.keywords import parse_keywords
from wheelog.config.project import load_project
from wheelog.config.settings import OPTIONS
from wheelog.model.errors import WheelogError

UNITS = {"": 1, "B": 1, "KB": 10**3, "M": 10**6, "GB": 10**9, "KiB": 2**10, "MiB": 2**20}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PIP_INDEX_URL", raising=False)


def project(settings, **flags):
    Path("mkdocs.yml").write_bytes(
        f"\ufeffx: !!python/name:no.such\r\nextra:\r\n  wheelog: {settings}\r\n".encode()
    )
    return load_project(None, [], [], flags)


@pytest.mark.parametrize(
    "packages",
    [
        "[{name: My_Pkg, versions: 2.10}, b]",
        "[My.Pkg: {versions: '==2.10'}, b]",
        "{my-pkg: {versions: 2.10}, b: }",
    ],
)
def test_each_package_has_its_own_settings(packages):
    found = project(f"{{last: 5, no-pre: yes, packages: {packages}}}").packages
    assert {name: (one.versions, one.last, one.no_pre) for name, one in found.items()} == {
        "my-pkg": ("==2.10", 5, True),
        "b": (None, 5, True),
    }


def test_an_unquoted_exclusion():
    assert project("{versions: !=1.1 }").settings.versions == "!=1.1"


def test_flags_win():
    settings = project(
        "{find_links: dist, packages: [a: {last: 2}]}", last=3, index_url="http://example.org/"
    ).packages["a"]
    assert (settings.last, settings.find_links, settings.index_url) == (3, (), "http://example.org/")


def test_inheritance_and_the_environment(monkeypatch):
    monkeypatch.setenv("COUNT", "7")
    Path("base.yml").write_text("extra: {wheelog: {packages: [a], last: 1}}")
    Path("mkdocs.yml").write_text("INHERIT: base.yml\nextra: {wheelog: {last: !ENV COUNT}}")
    assert load_project(None, [], [], {}).packages["a"].last == 7


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("{pakages: [a]}", "Did you mean packages?"),
        ("{packages: [{name: a, lats: 2}]}", "packages (a) has no setting 'lats'. Did you mean last?"),
        ("{last: five}", "last: expected a whole number"),
        ("{last: {a: b}}", "must be a value"),
        ("{pairs: [1.0-2.0]}", "expected OLD...NEW"),
        ("{packages: [a, A]}", "names a twice"),
        ("{packages: [a: {max_site_size: 1GB}]}", "about the whole site"),
        ("{packages: [a>=2]}", "is not a package name"),
        ("{index_url: 'https://u:se/cret@example.org'}", "percent-encode"),
        ("{find_links: 'https://u:secret@example.org'}", "find_links: expected a folder"),
        ("{index_url: !ENV NOT_SET_ANYWHERE }", "index_url is empty"),
        ("{find_links: [a, !ENV NOT_SET_ANYWHERE ]}", "must be a value"),
        ("{find_links: []}", "find_links is empty"),
        ("[a]", "must hold settings"),
        ("{versions: >=2}", "line 3 is not valid YAML"),
    ],
)
def test_a_mistyped_setting_is_named(settings, message):
    with pytest.raises(WheelogError, match=f"^mkdocs.yml.*{re.escape(message)}"):
        project(settings)


def test_any_value_is_parsed_or_explained():
    texts = [
        "",
        "0",
        "-1",
        "1,00",
        "1,000",
        "1.5",
        "1e3",
        "5kb",
        "0.0001",
        "²",
        "9" * 5000,
        ">=",
        "a...",
        "//[",
        "http://[",
    ]
    for option, text in product(OPTIONS.values(), texts):
        try:
            value = option.parse(text)
        except ValueError as error:
            assert str(error).startswith("expected"), (option.name, text)
        else:
            assert option.parse(f" {text}\r") == value
            assert value or option.name == "retries" or option.metavar in ("", "SPEC") or option.repeatable


@given(st.integers(1, 10**7), st.sampled_from(list(UNITS)), st.sampled_from(["", " "]), st.booleans())
def test_numbers_and_sizes_as_people_write_them(number, unit, gap, lower):
    assert {OPTIONS["last"].parse(f"{number:{style}}") for style in ("", ",", "_")} == {number}
    assert (
        OPTIONS["max_text_size"].parse(f"{number}{gap}{unit.lower() if lower else unit}")
        == number * UNITS[unit]
    )


@pytest.mark.parametrize(("written", "folders"), [("a,b", ["a,b"]), ("[a, b c]", ["a", "b c"])])
def test_one_folder_or_several_beside_the_file(written, folders):
    Path("site").mkdir()
    Path("site/mkdocs.yml").write_text(f"extra:\n  wheelog:\n    find_links: {written}")
    settings = load_project(Path("site/mkdocs.yml"), [], [], {}).settings
    assert settings.find_links == tuple(Path("site", name) for name in folders)


def test_keywords_are_checked_like_the_file():
    given = {"find_links": Path("a"), "last": 3, "no_pre": True, "pairs": [("1", "2")], "versions": None}
    assert parse_keywords(given) == {
        "find_links": (Path("a"),),
        "last": 3,
        "no_pre": True,
        "pairs": (("1", "2"),),
    }
    with pytest.raises(WheelogError, match="Did you mean last"):
        parse_keywords({"lats": 3})


def test_the_manual_lists_every_setting_as_the_code_declares_it():
    def row(option):
        default = f"`{option.shown_default}`" if option.shown_default else ""
        return f"| `{option.name}` | {default} | {option.help.replace('<', '&lt;')} |"

    manual = (REPOSITORY / "docs/settings.md").read_text("utf-8")
    rows = re.findall(r"^\| `\w+` \|.*", manual.partition("## Reference")[2], re.MULTILINE)
    assert rows == list(map(row, OPTIONS.values()))
