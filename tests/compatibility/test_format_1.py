"""What commit 38b2a2c stored, printed and published keeps working. `write_fixture.py` recorded it."""

import json
import re
import shutil
import tarfile
from pathlib import Path

import pytest

from tests.support.links import Page, broken_links
from tests.support.running import Wheelog, tree

# The ids that the manual names. The theme's, and those of headings, were never promised.
ANCHOR = re.compile(r"f-\w+|v-.*|summary|record-summary|diffs|files")


@pytest.fixture
def released(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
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


def test_its_flags_stay(released):
    for command, flags in released.told["flags"].items():
        assert set(flags) <= set(re.findall(r"--?[\w-]+", released(command, "--help").out))


def test_its_folder_and_site_update_in_place_and_keep_their_addresses(released):
    site, docs = released.folder / "site", released.folder / "docs"
    anchors = {path: set(filter(ANCHOR.fullmatch, Page(path).ids)) for path in site.rglob("index.html")}
    addresses = [*site.rglob("changes.*"), *site.rglob("feed.xml")]
    entry_ids = re.findall("<id>.*</id>", (site / "changelog/demo/feed.xml").read_text())
    (site / "CNAME").write_text("example.org")

    released("build", "--offline")
    assert len(anchors) > 15
    assert {
        path: ids - set(Page(path).ids) for path, ids in anchors.items() if ids - set(Page(path).ids)
    } == {}
    assert all(path.is_file() for path in addresses)
    assert re.findall("<id>.*</id>", (site / "changelog/demo/feed.xml").read_text()) == entry_ids
    (site / "CNAME").unlink()
    updated = tree(site), tree(docs)
    for folder in (site, docs):
        shutil.rmtree(folder)
    released("build", "--offline")
    assert updated == (tree(site), tree(docs))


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
        assert content in (released.folder / "again" / page.relative_to(released.folder / "site")).read_text()
