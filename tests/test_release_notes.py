"""Where notes come from, what that costs, and where they are shown."""

import feedparser
import pytest
from playwright.sync_api import expect

from tests.support.archives import sdist, wheel
from tests.support.browser import served
from tests.support.running import tree

SECTIONS = {
    "1.0": "- First.",
    "1.1": "- Fix CVE-2024-47081 in `demo.f0()`, thanks @someone (#12).",
    "1.2": "Released 2025-01-01\n\n- Remove `f1`; walruses rejoice.",
    "1.3": "- Quicker.",
}


def publish(dist, versions, headers="", changelog=True):
    for version in versions:
        at = list(SECTIONS).index(version)
        code = "".join(f"def f{number}(): ...\n" for number in range(at, 5))
        wheel(dist, version, {"demo/__init__.py": code}, headers=headers)
        text = "\n".join(f"## {one}\n{SECTIONS[one]}" for one in list(SECTIONS)[at::-1])
        sdist(dist, version, {"CHANGES.md": text} if changelog else {})


def sdists(index):
    return [name for name in index.downloads if name.endswith(".tar.gz")]


def test_one_sdist_covers_the_history_and_is_kept(dist, index, wheelog):
    publish(dist, SECTIONS)
    record = wheelog.json("diff", "demo", "1.0", "1.2")
    assert [(note["version"], note["path"]) for note in record["notes"]] == [
        ("1.2", "CHANGES.md"),
        ("1.1", "CHANGES.md"),
    ]
    assert record["advisories"] == ["CVE-2024-47081"]
    assert record["headline"].startswith("the notes name CVE-2024-47081; ")
    assert [one["advisories"] for one in wheelog.json("log", "demo")["releases"]] == [
        [],
        ["CVE-2024-47081"],
        [],
        [],
    ]
    assert "| Remove `f1`; walruses rejoice." in wheelog("log", "demo").out
    assert "> -   Quicker." in wheelog("log", "demo", "--format", "markdown").out
    assert sdists(index) == ["demo-1.3.tar.gz"]
    assert wheelog.json("diff", "demo", "1.0", "1.2", "--offline") == record
    assert wheelog.json("diff", "demo", "1.2", "1.0")["notes"] == []


def test_no_sdist_is_fetched_when_told_so_or_when_the_wheel_has_notes(dist, index, wheelog):
    publish(dist, SECTIONS)
    assert wheelog.json("diff", "demo", "1.0", "1.1", "--no-sdist-notes")["notes"] == []
    wheel(dist, "1.3", {"demo/NEWS": "1.3\n- From the wheel\n1.2\n- Too"})
    assert [note["lines"][1] for note in wheelog.json("diff", "demo", "1.1", "1.3")["notes"]] == [
        "- From the wheel",
        "- Too",
    ]
    assert sdists(index) == []


def test_a_package_without_notes_costs_two_sdists_once_and_links_to_its_changelog(dist, index, wheelog):
    publish(dist, SECTIONS, "Project-URL: Changelog, https://example.org/news", changelog=False)
    for _ in range(2):
        wheelog("log", "demo")
    assert sdists(index) == ["demo-1.3.tar.gz", "demo-1.2.tar.gz"]
    pasted = wheelog("diff", "demo", "1.2", "1.3", "--format", "markdown").out
    assert "No notes were found for 1.3. [The authors' changelog](https://example.org/news)" in pasted


def test_a_maintenance_line_has_its_own_sdist_and_a_draft_counts_for_nothing(dist, index, wheelog):
    texts = {
        "1.0": ("01", "1.0\n- a"),
        "2.0": ("05", "2.0\n- b\n1.0.1\n- a draft\n1.0\n- a"),
        "1.0.1": ("10", "1.0.1\n- c\n1.0\n- a"),
        "1.0.2": ("15", "1.0.2\n- d\n1.0.1\n- c\n1.0\n- a"),
    }
    for version, (day, text) in texts.items():
        for path in wheel(dist, version, {"demo/__init__.py": ""}), sdist(dist, version, {"NEWS": text}):
            index.details[path.name] = {"upload-time": f"2025-03-{day}T12:00:00Z"}
    assert [note["lines"] for note in wheelog.json("diff", "demo", "1.0", "1.0.1")["notes"]] == [
        ["1.0.1", "- c"]
    ]
    assert [note["version"] for note in wheelog.json("diff", "demo", "1.0", "2.0")["notes"]] == ["2.0"]
    assert sorted(sdists(index)) == ["demo-1.0.2.tar.gz", "demo-2.0.tar.gz"]


def test_a_final_s_notes_answer_for_its_pre_releases(dist, index, wheelog):
    for version, code in (("1.0", "def a(): ...\ndef b(): ..."), ("2.0rc1", ""), ("2.0", "")):
        wheel(dist, version, {"demo/__init__.py": code})
    sdist(dist, "2.0", {"NEWS": "2.0\n- `b` is gone"})
    wheelog("build", "demo", "--out", "site")
    pages = [
        (wheelog.folder / f"site/demo/releases/{one}/index.html").read_text() for one in ("2.0", "2.0rc1")
    ]
    assert ["Not named in the notes: 1 of 2" in page for page in pages] == [True, False]
    assert ["is gone" in page for page in pages] == [True, False]


def test_a_range_with_a_release_without_notes_claims_nothing(dist, index, wheelog):
    publish(dist, SECTIONS, changelog=False)
    sdist(dist, "1.3", {"NEWS": "1.3\n- f2"})
    assert [one["in_notes"] for one in wheelog.json("diff", "demo", "1.1", "1.3")["api"]] == [None, True]


def test_an_sdist_past_the_size_is_not_fetched(dist, index, wheelog):
    publish(dist, ["1.0", "1.1"])
    index.details["demo-1.1.tar.gz"] = {"size": 70 * 10**6}
    assert (
        "demo-1.1.tar.gz is not read, as the archive is larger than 64 MB"
        in wheelog("diff", "demo", "1.0", "1.1").out
    )
    assert sdists(index) == []


@pytest.mark.parametrize("fault", [404, "wrong"])
def test_a_lost_sdist_is_said_and_tried_again(dist, index, wheelog, fault):
    publish(dist, ["1.0", "1.1"])
    index.faults["demo-1.1.tar.gz"] = [fault] * 9
    page = wheelog.folder / "site/demo/releases/1.1/index.html"
    wheelog("build", "demo", "--out", "site", "--retries", "0")
    assert "demo-1.1.tar.gz could not be fetched" in page.read_text()
    index.faults.clear()
    wheelog("build", "demo", "--out", "site")
    assert "CVE-2024-47081" in page.read_text() and "could not" not in page.read_text()


def test_an_update_equals_a_first_build_and_leaves_old_pages_alone(dist, index, wheelog, tmp_path):
    publish(dist, ["1.0", "1.1", "1.2"])
    wheelog("build", "demo", "--out", "site")
    page = wheelog.folder / "site/demo/releases/1.1/index.html"
    before = page.read_bytes(), page.stat().st_mtime_ns
    publish(dist, ["1.3"])
    wheelog("build", "demo", "--out", "site")
    assert (page.read_bytes(), page.stat().st_mtime_ns) == before
    wheelog("build", "demo", "--out", "cold", "--cache-dir", tmp_path / "empty")
    assert tree(wheelog.folder / "site/demo") == tree(wheelog.folder / "cold/demo")


def test_a_review_lists_the_advisories_that_it_passes(dist, index, wheelog):
    publish(dist, SECTIONS)
    for name, version in (("old.txt", "1.0"), ("new.txt", "1.2")):
        (wheelog.folder / name).write_text(f"demo=={version}\n")
    assert wheelog.json("review", "old.txt", "new.txt")["changes"][0]["advisories"] == ["CVE-2024-47081"]
    for form in ("text", "markdown"):
        assert (
            "the notes name CVE-2024-47081" in wheelog("review", "old.txt", "new.txt", "--format", form).out
        )
    assert sdists(index) == ["demo-1.3.tar.gz"]
    assert "wheelog diff" in wheelog.error(
        "review", "old.txt", "new.txt", "--fail-on", "unmentioned", status=2
    )


def test_a_reader_meets_the_notes_everywhere(dist, index, wheelog, visit):
    publish(dist, SECTIONS)
    wheelog("build", "demo", "--out", "site")
    site = wheelog.folder / "site"
    assert "walruses" in feedparser.parse((site / "demo/feed.xml").read_text()).entries[1].content[0].value
    with served(site) as url:
        page = visit(f"{url}demo/?with=security")
        expect(page.locator("tr[data-topics]:visible q")).to_contain_text(["Fix CVE-2024-47081"])
        page = visit(f"{url}demo/releases/1.1/")
        assert "#f-" in page.locator("#notes a", has_text="demo.f0()").get_attribute("href")
        page = visit(f"{url}demo/compare/?from=1.0&to=1.3")
        expect(page.locator("#notes summary")).to_have_text(["1.2", "1.1: the notes name CVE-2024-47081"])
        expect(page.locator(".wl-unnamed")).to_contain_text("1 of 3")
        expect(page.locator("#summary li:has(> em)")).to_contain_text(["demo.f2"])
        page = visit(f"{url}demo/search/?find=Walruses")
        expect(page.locator(".wl-authors")).to_have_text("1.2Remove f1; walruses rejoice.")
