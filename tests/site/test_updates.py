"""A build reuses earlier pages, and its site is the one that a cold build gives."""

import shutil

import pytest

from tests.support.archives import small_history
from tests.support.running import tree

CONFIG = """\
site_name: Mine
theme: {name: material, font: false, custom_dir: overrides}
plugins: []
nav: [index.md, changelog/index.md]
not_in_nav: /changelog/*/**
extra: {wheelog: {packages: [demo], jobs: 1}}
"""
# Each page that the theme renders gets another number, so a reused page can be told from a new one.
STAMP = """{% extends "base.html" %}{% block footer %}stamp {{ range(10**9)|random }}{% endblock %}"""
PAGE = "changelog/demo/releases/1.1/index.html"


@pytest.fixture
def project(dist, index, wheelog):
    small_history(dist)
    files = {
        "mkdocs.yml": CONFIG,
        "docs/index.md": "# Manual\n",
        "overrides/main.html": '{% extends "base.html" %}',
    }
    for name, text in files.items():
        (wheelog.folder / name).parent.mkdir(exist_ok=True)
        (wheelog.folder / name).write_text(text)
    return wheelog


def build(project, *flags):
    project("build", *flags)
    return tree(project.folder / "site")


def test_a_page_is_built_again_only_when_something_that_shapes_it_changes(project, dist):
    folder = project.folder
    (folder / "overrides/main.html").write_text(STAMP)
    (folder / "docs/other.md").write_text("[MkDocs warns of this link](missing.md)\n")
    first = build(project)
    small_history(dist, ["3.0"])
    for checked_out_afresh in ("site", "docs/changelog"):
        shutil.rmtree(folder / checked_out_afresh)
    updated = build(project)
    assert updated[PAGE] == first[PAGE]
    assert updated["index.html"] != first["index.html"]

    for name, old, new in [
        ("docs/index.md", "Manual", "Handbook"),
        ("overrides/main.html", "stamp", "postmark"),
        ("mkdocs.yml", "Mine", "Renamed"),
        ("docs/changelog/demo/releases/1.1/index.md", "RECORD summary", "Edited by its owner"),
    ]:
        (folder / name).write_text((folder / name).read_text().replace(old, new))
        assert new in build(project, "--merge")[PAGE].decode()

    (folder / "hook.py").write_text("def on_page_content(html, **_):\n    return html + 'hooked'\n")
    (folder / "mkdocs.yml").write_text(f"{CONFIG}hooks: [hook.py]\n")
    hooked = build(project)[PAGE]
    assert b"hooked" in hooked
    assert build(project)[PAGE] != hooked


def test_an_update_equals_a_cold_build_and_leaves_unchanged_files_alone(project, dist):
    site = project.folder / "site"
    project.env["SITE_URL"] = "https://example.org/repo/"
    before = build(project, "--last", "3")
    stamps = {name: (site / name).stat().st_mtime_ns for name in before}
    small_history(dist, ["3.0"])
    after = build(project, "--last", "3")
    untouched = {name for name in after if (site / name).stat().st_mtime_ns == stamps.get(name)}
    assert untouched == {name for name, data in after.items() if data == before.get(name)}
    for folder in (site, project.folder / "docs/changelog"):
        shutil.rmtree(folder)
    assert build(project, "--last", "3", "--cache-dir", "empty") == after


@pytest.mark.parametrize("name", ["changelog.md", "changelog.markdown"])
def test_a_page_of_the_sites_own_is_never_replaced(project, name):
    (project.folder / "docs" / name).write_text("# My changelog\n")
    for command in ("generate", "build"):
        refusal = project.error(command)
        assert name in refusal
        assert "changelog_dir" in refusal
    assert not (project.folder / "docs/changelog").exists()
    project("generate", "--changelog-dir", "releases")


@pytest.mark.parametrize("damage", ["{}", "[]", '{"format": 1, "key": "", "units": 3}', '{"form'])
def test_a_damaged_manifest_in_the_users_folder_gets_a_plain_message(project, damage):
    project("generate")
    (project.folder / "docs/changelog/demo/.wheelog/package.json").write_text(damage)
    before = tree(project.folder)
    assert "package.json is damaged" in project.error("generate")
    assert tree(project.folder) == before


def test_a_damaged_manifest_in_the_cache_is_rebuilt(dist, index, wheelog):
    small_history(dist)
    whole = build(wheelog, "demo", "--jobs", "1")
    [manifest] = wheelog.cache.glob("pages/*/docs/demo/.wheelog/package.json")
    for damage in (manifest.unlink, lambda: manifest.write_text("{}")):
        damage()
        assert build(wheelog, "demo", "--jobs", "1") == whole
