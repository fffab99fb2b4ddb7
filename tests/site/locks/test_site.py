"""The site of a lock file: its table, its folders and its feed."""

import json
import re
from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import wheelog as library
from tests.support.archives import wheel
from tests.support.browser import ready, served
from tests.support.links import broken_links
from tests.support.running import Wheelog, tree
from tests.support.upgrades import NEW, OLD, uv_lock, write_files
from wheelog.site.locks import folders

LOCK = "lib==1.1\nuser==1.0\nquiet==1.0\nmissing==1.0\n"
ATOM = {"": "http://www.w3.org/2005/Atom"}


def write_releases(dist):
    for version, code in {"1.0": OLD, "1.1": OLD, "1.2": OLD + "x = 1\n", "2.0rc1": NEW, "2.0": NEW}.items():
        wheel(dist, version, {"lib/__init__.py": code}, name="lib")
    wheel(
        dist,
        "1.0",
        {"user.py": "from lib import goes  # <img src=x> | `\n"},
        name="user",
        headers="Requires-Dist: lib<2",
    )
    for version in ("1.0", "1.1"):
        notes = f"# {version}\n\n- Fix CVE-2025-1234 & <b>more</b>\n- Second\n"
        wheel(dist, version, {"quiet/__init__.py": "", "quiet/CHANGES.md": notes}, name="quiet")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    wheelog = Wheelog(tmp_path_factory.mktemp("lock") / "work")
    write_releases(wheelog.folder / "dist")
    write_files(wheelog.folder, {"requirements.txt": LOCK, "app.py": "import lib\nlib.goes()\n"})
    flags = "--find-links", "dist", "--show-own-code"
    built = wheelog("build", "--lock", "requirements.txt", *flags, status=1)
    assert "not updated: missing" in built.err
    printed = wheelog.json("outdated", *flags, status=1)["packages"]
    published = json.loads((wheelog.folder / "site/outdated.json").read_bytes())["packages"]
    assert published == [row | {"withheld": {"own": {}, "locked": {}}} for row in printed]
    return wheelog.folder / "site"


def releases_in(folder):
    return sorted(path.name for path in (folder / "releases").iterdir())


def test_each_package_that_is_behind_is_shown_from_its_pin_on(site):
    assert releases_in(site / "lib") == ["1.1", "1.2", "2.0"]
    assert not (site / "user").exists() and not (site / "missing").exists()
    assert broken_links(site) == []


def test_one_feed_has_every_release_after_a_pin_as_its_own_feed_does(site):
    def entries(folder):
        found = ElementTree.parse(folder / "feed.xml").findall("entry", ATOM)
        return {one.findtext("id", "", ATOM): one.findtext("content", "", ATOM).strip() for one in found}

    merged = entries(site)
    assert sorted(merged) == [f"urn:wheelog:{one}" for one in ("lib:1.2", "lib:2.0", "quiet:1.1")]
    assert merged.items() <= (entries(site / "lib") | entries(site / "quiet")).items()
    for link in ElementTree.parse(site / "feed.xml").findall("entry/link", ATOM):
        assert (site / link.get("href") / "index.html").is_file()


def test_the_table_sorts_filters_and_leads_on(site, visit):
    with served(site) as url:
        page = visit(url)
        names = page.locator(".wl-pins tbody tr:visible td:first-child")
        expect(names).to_have_text(["missing failed", "quiet", "lib"])
        expect(page.locator("[data-name=lib]")).to_contain_text("held back by user 1.0")
        page.get_by_role("button", name="Behind").click()
        expect(names).to_have_text(["lib", "quiet", "missing failed"])
        page.get_by_label("Filter by package").fill("cve-2025")
        expect(names).to_have_text(["quiet"])
        page.get_by_label("Filter by package").fill("")
        page.get_by_label("breaking").check()
        assert page.url.endswith("?with=breaking&sort=-behind")
        page.reload()
        expect(ready(page).locator(".wl-topics output")).to_have_text("1 of 3 packages")

        page.get_by_role("link", name="1 breaking in your code").click()
        expect(page.locator("h3:target + ul")).to_contain_text("app.py:2")
        expect(page.locator("h3:target + ul")).to_contain_text("<img src=x> | `")
        page.get_by_role("link", name="lib.goes", exact=True).click()
        assert "/lib/compare/1.1...2.0/" in page.url
        expect(page.locator(".wl-chosen.d").first).to_contain_text("def goes")

        page.goto(url)
        ready(page).get_by_role("link", name="lib", exact=True).click()
        expect(page.locator("tr:has([data-is=pinned])")).to_have_id("v-1.1")
        page.goto(f"{url}?find=goes")
        expect(page.locator(".wl-results h2")).to_have_text("Found in 1 of 2 packages")


@pytest.mark.parametrize(("width", "scheme"), [(1280, "dark"), (390, "light")])
def test_the_home_page_fits_and_is_accessible(site, visit, width, scheme):
    with served(site) as url:
        for path in ("", "lib/"):
            page = visit(url + path, width, color_scheme=scheme)
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            violations = Axe().run(page).response["violations"]
            assert [one["id"] for one in violations if one["impact"] in ("serious", "critical")] == []


def test_a_package_far_behind_keeps_its_pin_and_its_newest_releases(tmp_path, dist, monkeypatch):
    for minor in range(6):
        wheel(dist, f"1.{minor}", {"lib.py": f"x = {minor}\n"}, name="lib")
    monkeypatch.setattr(folders, "MOST_SHOWN", 2)
    lock = write_files(tmp_path, {"pins.txt": "lib==1.0"}) / "pins.txt"
    for last, shown in ((None, ["1.0", "1.4", "1.5"]), (3, ["1.0", "1.3", "1.4", "1.5"])):
        library.outdated(
            lock, out=tmp_path / "site", find_links=dist, cache_dir=tmp_path / "cache", last=last
        )
        assert releases_in(tmp_path / "site/lib") == shown
        timeline = (tmp_path / "site/lib/index.html").read_text("utf-8")
        assert f"{6 - len(shown)} older releases have no page" in timeline


def test_an_update_equals_a_first_build_and_drops_only_what_it_wrote(wheelog, dist, index):
    write_releases(dist)
    settings = "site_name: Mine\nnot_in_nav: '*'\nextra:\n  wheelog:\n    lock: uv.lock\n"
    write_files(
        wheelog.folder, {"mkdocs.yml": settings, "uv.lock": uv_lock(("lib", "1.0"), ("quiet", "1.0"))}
    )
    wheelog("generate")
    root = write_files(wheelog.folder / "docs/changelog", {"quiet/mine.txt": "mine"})
    split = [f"resolution-markers = [\"python_full_version {sign} '3.12'\"]" for sign in ("<", ">=")]
    moved = uv_lock(("lib", "1.1", split[0]), ("lib", "1.2", split[1]), ("quiet", "1.1"))
    write_files(wheelog.folder, {"uv.lock": moved})
    wheelog("generate")
    wheelog("generate", "--out", "fresh", "--cache-dir", "other-cache")
    assert tree(root) == tree(wheelog.folder / "fresh") | {"quiet/mine.txt": b"mine"}
    assert len(re.findall(r"\*\*\*pinned", (root / "lib/index.md").read_text("utf-8"))) == 2
    wheelog("build")
    assert "wl-pins" in (wheelog.folder / "site/changelog/index.html").read_text("utf-8")


def test_a_lock_that_is_up_to_date_has_a_site_too(wheelog, dist, index):
    write_releases(dist)
    write_files(wheelog.folder, {"pins.txt": "lib==2.0"})
    wheelog("build", "--lock", "pins.txt")
    assert "Behind: 0 of 1 package" in (wheelog.folder / "site/index.html").read_text("utf-8")
    assert index.downloads == ["lib-2.0-py3-none-any.whl"] and broken_links(wheelog.folder / "site") == []
    index.faults = {"lib": [404]}
    assert "nothing was changed" in wheelog("build", "--lock", "pins.txt", status=1).err
    assert "either --lock or" in wheelog.error("build", "lib", "--lock", "pins.txt", status=2)
    assert "Drop --merge" in wheelog.error("build", "--merge", "--lock", "pins.txt", status=2)
