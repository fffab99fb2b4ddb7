"""Flags, mkdocs.yml and requirement files, as people really write them."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.running import REPOSITORY
from wheelog.config.project import load_project
from wheelog.config.settings import OPTIONS
from wheelog.model.errors import WheelogError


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
        ("[a]", "must hold settings"),
        ("{versions: >=2}", "line 3 is not valid YAML"),
    ],
)
def test_a_mistyped_setting_is_named(settings, message):
    with pytest.raises(WheelogError, match=f"^mkdocs.yml.*{re.escape(message)}"):
        project(settings)


@given(st.sampled_from(list(OPTIONS.values())), st.text("0123456789.,_ kKmMbB<>=/:-", max_size=8))
def test_any_value_is_parsed_or_explained(option, text):
    try:
        assert option.parse(f" {text}\r") == option.parse(text)
    except ValueError as error:
        assert str(error).startswith("expected")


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
        st.sampled_from(["", "  ", "# c", "{}", "{} >=1 # c", " {}[x]==1 \\\n --hash=a:b", "{};os_name=='a'"])
    )
)
def test_decoration_never_changes_the_names(lines):
    Path("r.txt").write_text("\n".join(line.format(f"p{at}") for at, line in enumerate(lines)))
    expected = [f"p{at}" for at, line in enumerate(lines) if "{}" in line]
    assert list(load_project(None, [], [Path("r.txt")], {}).packages) == expected


@pytest.mark.parametrize(
    ("content", "message"), [(b"a\n\xe9\n", "Save it as UTF-8"), (b"a\nb = 1", "line 2")]
)
def test_a_bad_requirements_file_is_explained(content, message):
    Path("r.txt").write_bytes(content)
    with pytest.raises(WheelogError, match=message):
        load_project(None, [], [Path("r.txt")], {})


def test_the_manual_lists_every_setting_as_the_code_declares_it():
    def row(option):
        default = f"`{option.shown_default}`" if option.shown_default else ""
        return f"| `{option.name}` | {default} | {option.help.replace('<', '&lt;')} |"

    manual = (REPOSITORY / "docs/settings.md").read_text("utf-8")
    rows = re.findall(r"^\| `\w+` \|.*", manual.partition("## Reference")[2], re.MULTILINE)
    assert rows == list(map(row, OPTIONS.values()))
