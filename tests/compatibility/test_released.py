"""What earlier commits stored, printed and published keeps working. `write_fixture.py` recorded it."""

import json
import re
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.links import Page, broken_links
from tests.support.running import Wheelog, tree
from wheelog.formats.urls import file_anchor

# The ids that the manual names. The theme's, and those of headings, were never promised.
ANCHOR = re.compile(r"f-\w+|v-.*|summary|record-summary|diffs|files")
# What a feed reader tells a new or a changed entry by.
ENTRY = re.compile("<id>.*</id>|<updated>.*</updated>")


only_0_1 = pytest.mark.parametrize("released", ["cf84034"], indirect=True)
only_before_0_1 = pytest.mark.parametrize("released", ["38b2a2c"], indirect=True)


@pytest.fixture(params=["38b2a2c", "cf84034"])
def released(request, tmp_path):
    with tarfile.open(Path(__file__).with_name(f"{request.param}.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    wheelog = Wheelog(tmp_path / "work", tmp_path / "cache")
    wheelog.told = json.loads((tmp_path / "told.json").read_text())
    wheelog.env["PIP_INDEX_URL"] = wheelog.told["index"]
    return wheelog


def holds(now, before):
    """Later releases may add keys, and remove none."""
    if isinstance(before, dict):
        return all(key in now and holds(now[key], value) for key, value in before.items())
    if isinstance(before, list):
        return len(now) == len(before) and all(any(holds(one, old) for one in now) for old in before)
    return now == before


def test_its_cache_gives_its_answers_without_a_download(released):
    for query, before in released.told["answers"].items():
        now = released.json(*query.split(), "--offline")
        for key, value in before.items():
            assert holds(now[key], value), (query, key, now[key], value)


@only_0_1
def test_its_stored_results_are_dropped(released):
    def keys():
        with closing(sqlite3.connect(released.cache / "stores/demo.1.sqlite")) as store:
            return set(store.execute("SELECT key FROM results"))

    before = keys()
    released("diff", "demo", "1.1", "2.0", "--offline")
    assert before
    assert keys()
    assert not keys() & before


def test_its_flags_stay(released):
    for command, flags in released.told["flags"].items():
        assert set(flags) <= set(re.findall(r"--?[\w-]+", released(command, "--help").out))


@pytest.mark.parametrize("released", ["38b2a2c", "cf84034", "cf84034-forked"], indirect=True)
def test_its_folder_and_site_update_in_place_and_keep_their_addresses(released):
    site, docs = released.folder / "site", released.folder / "docs"
    anchors = {path: set(filter(ANCHOR.fullmatch, Page(path).ids)) for path in site.rglob("index.html")}
    addresses = [*site.rglob("changes.*"), *site.rglob("feed.xml")]
    entries = ENTRY.findall((site / "changelog/demo/feed.xml").read_text())
    (site / "CNAME").write_text("example.org")

    released("build", "--offline")
    assert len(anchors) > 15
    # A signpost passes its anchor on, which tests/browser/test_signposts.py checks.
    pages = {path: ids for path, ids in anchors.items() if "location.replace(" not in path.read_text("utf-8")}
    assert len(pages) > 10
    lost = {anchor for path, ids in pages.items() for anchor in ids - set(Page(path).ids)}
    # The backward pair said that 2.0a1 removed a file which only a later backport had.
    is_forked = (site / "changelog/demo/releases/2.0a1").is_dir()
    assert lost == ({"v-2.0a1", file_anchor("demo/compat.py")} if is_forked else set())
    assert all(path.is_file() for path in addresses)
    assert ENTRY.findall((site / "changelog/demo/feed.xml").read_text()) == entries
    (site / "CNAME").unlink()
    updated = tree(site), tree(docs)
    for folder in (site, docs):
        shutil.rmtree(folder)
    shutil.rmtree(released.cache / "stores")
    released("build", "--offline")
    assert updated == (tree(site), tree(docs))


@pytest.mark.parametrize("released", ["cf84034-forked"], indirect=True)
def test_its_backward_pair_is_corrected_and_no_other_changes(released):
    def diffs():
        return {path.parent.name: path.read_bytes() for path in released.folder.glob("site/**/changes.diff")}

    before = diffs()
    released("build", "--offline")
    assert [version for version, diff in diffs().items() if diff != before[version]] == ["2.0a1"]
    assert b"-def shim" in before["2.0a1"]
    assert b"shim" not in diffs()["2.0a1"]


@only_before_0_1
def test_a_folder_of_whole_pages_asks_to_be_generated_again(released):
    (released.folder / "docs/index.md").write_text("# Mine\n")
    before = tree(released.folder)
    assert "Run `wheelog generate`" in released.error("build", "--merge")
    assert tree(released.folder) == before
    mkdocs = ("build", "--strict", "-d", "again")
    assert "Run `wheelog generate`" in released(*mkdocs, program="mkdocs", status=1).err
    page = released.folder / "again/changelog/demo/releases/2.0/index.html"
    assert "Run <code>wheelog generate</code>" in page.read_text()

    released("generate", "--offline")
    released(*mkdocs, program="mkdocs")
    assert "<wheelog-page" in page.read_text()


@only_0_1
def test_the_extension_still_accepts_docs_dir(released):
    config = released.folder / "mkdocs.yml"
    config.write_text(config.read_text().replace("[wheelog]", "[{wheelog: {docs_dir: docs}}]"))
    released("build", "-d", "again", program="mkdocs")
    assert "<wheelog-page" in (released.folder / "again/changelog/demo/index.html").read_text()


@only_0_1
@pytest.mark.parametrize("builder", ["mkdocs build --strict -d again", "wheelog build --merge --out again"])
def test_its_folder_builds_without_being_generated_again(released, builder):
    program, *arguments = builder.split()
    package = released.folder / "docs/changelog/demo"
    before = tree(package)
    (released.folder / "docs/index.md").write_text("# Mine\n")
    released(*arguments, program=program)
    assert tree(package) == before
    assert broken_links(released.folder / "again") == []
    pages = list((released.folder / "site/changelog/demo").rglob("index.html"))
    assert pages
    for page in pages:
        content = re.search("<wheelog-page.*</wheelog-page>", page.read_text(), re.DOTALL)[0]
        again = (released.folder / "again" / page.relative_to(released.folder / "site")).read_text()
        assert content in re.sub(r' data-digest="\w+"', "", again)  # by which a page notices that it is stale
