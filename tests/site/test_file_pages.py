"""A file that never changed, and a former name, cost a signpost and no page."""

import random
import shutil

import pytest

from tests.support.archives import numbered_lines, renamed_bundles, wheel
from tests.support.links import broken_links
from tests.support.running import tree
from wheelog.formats.urls import history_folder
from wheelog.history.weave import USUAL_PACK_BYTES, packs
from wheelog.model.files import Member

STEADY = {f"demo/steady_{number}.py": numbered_lines(900, f"steady{number}") for number in range(20)}


def generated(wheelog, dist, *flags):
    wheelog("generate", "demo", "--find-links", dist, "--out", "docs/changelog", *flags)
    return tree(wheelog.folder / "docs/changelog/demo")


def test_only_the_last_name_of_a_changed_file_has_a_page(dist, wheelog):
    moved = numbered_lines(30)
    for version, name in enumerate(("first", "second", "third"), 1):
        later = {"demo/later.py": "later = 1\n"} if version > 1 else {}
        wheel(dist, f"{version}.0", {"demo/steady.py": "a = 1\n", f"demo/{name}.py": moved} | later)
    files = generated(wheelog, dist)
    for name in ("steady", "first", "second", "third", "later"):
        folder = history_folder(f"demo/{name}.py")
        has_page = name in ("third", "later")
        assert (f"{folder}index.md" in files, f"{folder}index.html" in files) == (has_page, not has_page)
        assert has_page or len(files[f"{folder}index.html"]) < 500


def test_a_name_that_another_file_took_keeps_a_page_of_its_own(dist, wheelog):
    wheel(dist, "1.0", {"demo/a.py": numbered_lines(30)})
    wheel(dist, "2.0", {"demo/b.py": numbered_lines(30)})
    wheel(dist, "3.0", {"demo/b.py": numbered_lines(30), "demo/a.py": "other = 1\n"})
    files = generated(wheelog, dist)
    rows = {name: files[f"{history_folder(f'demo/{name}.py')}index.md"].count(b'id="v-') for name in "ab"}
    assert rows == {"a": 3, "b": 2}


@pytest.mark.parametrize("extensions", ["[wheelog]", "[]"])
def test_the_strictest_mkdocs_has_no_warning_of_a_link(dist, wheelog, extensions):
    for version, name in enumerate(("first", "second", "third"), 1):
        wheel(dist, f"{version}.0", {"demo/steady.py": "a = 1\n", f"demo/{name}.py": numbered_lines(30)})
    generated(wheelog, dist)
    (wheelog.folder / "docs/index.md").write_text("# Mine\n")
    (wheelog.folder / "mkdocs.yml").write_text(
        f"site_name: Mine\nsite_url: https://example.org/repo/\nmarkdown_extensions: {extensions}\n"
        "validation: {unrecognized_links: warn, absolute_links: warn}\n"
    )
    wheelog("build", "--strict", program="mkdocs")
    assert not [link for link in broken_links(wheelog.folder / "site") if "files/" in link.partition(": ")[2]]


def test_a_first_change_and_a_rename_update_to_a_cold_build_and_touch_one_pack(dist, wheelog):
    def build(*flags):
        wheelog("build", "demo", "--find-links", dist, "--jobs", "1", *flags)
        return tree(wheelog.folder / "site")

    wheel(dist, "1.0", STEADY | {"demo/first.py": numbered_lines(30)})
    wheel(dist, "2.0", STEADY | {"demo/second.py": numbered_lines(30)})
    before = build()
    wheel(dist, "3.0", STEADY | {"demo/third.py": numbered_lines(30), "demo/steady_7.py": "now = 1\n"})
    after = build()
    shutil.rmtree(wheelog.folder / "site")
    assert build("--cache-dir", "empty") == after

    changed = f"demo/{history_folder('demo/steady_7.py')}index.html"
    assert (b"<wheelog-page" in before[changed], b"<wheelog-page" in after[changed]) == (False, True)
    large = [name for name, data in before.items() if "/unlisted/" in name and len(data) > 3000]
    assert len(large) > 1
    assert len(set(large) - set(after)) == 1
    assert before["demo/releases/1.0/index.html"] == after["demo/releases/1.0/index.html"]


def test_renamed_bundles_cost_in_proportion_to_the_releases(dist, wheelog):
    renamed_bundles(dist, 24)
    short, long = (
        sum(
            len(data)
            for name, data in generated(wheelog, dist, "--last", last).items()
            if not name.startswith("assets/")
        )
        for last in (6, 24)
    )
    assert long < 4.5 * short


@pytest.mark.parametrize("seed", range(5))
def test_packs_hold_each_file_once_and_losing_a_file_changes_only_its_own(seed):
    rng = random.Random(seed)
    sizes = [rng.choice([0, 300, 9_000, 60_000, USUAL_PACK_BYTES]) for _ in range(200)]
    members = [
        Member(f"demo/{number}.{rng.choice(['py', 'po'])}", "0" * 64, size, "text", 1, ())
        for number, size in enumerate(sizes)
    ]
    whole = list(packs(members))
    assert sorted(one.path for pack in whole for one in pack) == sorted(one.path for one in members)
    assert all(len(pack) == 1 for pack in whole if any(one.size >= USUAL_PACK_BYTES for one in pack))
    assert list(packs(reversed(members))) == whole
    for lost in rng.sample(members, 20):
        assert len(set(packs(one for one in members if one is not lost)) - set(whole)) <= 1
