"""The real history of flyte, up to 2.12.1."""

import hashlib
import json
import random
import re
from collections import Counter
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.bench.inputs import flyte_wheels
from tests.support.browser import browser_diffs, browser_hits, served
from tests.support.links import broken_links
from tests.support.oracles import applied, scan_words, shipped_renames, text_files, wheel_files
from tests.support.ranges import GitHistory
from tests.support.running import Wheelog
from wheelog.config.settings import Settings
from wheelog.formats.urls import file_anchor, history_folder

pytestmark = pytest.mark.live
RANGE = ("--versions", "<=2.12.1")


@pytest.fixture(scope="module")
def flyte(tmp_path_factory):
    wheelog = Wheelog(tmp_path_factory.mktemp("flyte"), Settings().cache, live=True)
    wheelog("build", "flyte", *RANGE)  # a standalone build is strict
    archives = {path.name: path for path in flyte_wheels(tmp_path_factory.mktemp("wheels"))}
    releases = wheelog.json("releases", "flyte", *RANGE, "--offline")["releases"]
    wheels = {release["version"]: archives[release["filename"]] for release in releases}
    site = wheelog.folder / "site"
    records = {
        path.parent.name: json.loads(path.read_text()) for path in site.glob("flyte/releases/*/changes.json")
    }
    previous = {release["version"]: release["previous"] for release in releases}
    with served(site) as url:
        yield SimpleNamespace(
            wheelog=wheelog, wheels=wheels, previous=previous, site=site, records=records, url=f"{url}flyte/"
        )


def test_the_site(flyte):
    assert (len(flyte.wheels), len(flyte.records)) == (202, 201)
    assert sum(path.stat().st_size for path in flyte.site.rglob("*")) < 150e6
    assert sum(path.stat().st_size for path in flyte.site.glob("flyte/data/**/*.gz")) < 8e6
    assert broken_links(flyte.site) == []
    events = flyte.wheelog.json("log", "flyte", "flyte/_image.py", *RANGE, "--offline")["events"]
    statuses = {event["version"]: event["status"] for event in events}
    assert (len(events), statuses["0.1.0"], statuses["0.2.0a0"]) == (72, "removed", "added")
    assert flyte.records["0.1.0"]["new"]["yanked"]
    assert statuses["0.2.0b0"] == "added"  # it did not follow 0.2.0a0, which came later
    assert "compared with a younger one" in (flyte.site / "flyte/releases/0.1.0/index.html").read_text()


@pytest.mark.parametrize(
    ("old", "new", "first", "digest"),
    [
        ("0.2.0b26", "0.2.0b28", "flyte/_bin/runtime.py", "9fd0d106e3dfa63b"),
        (
            "2.0.0b25",
            "2.0.0b28",
            "{flyte-2.0.0b25.dist-info → flyte-2.0.0b28.dist-info}/RECORD",
            "9aed950be9fa8cdf",
        ),
    ],
)
def test_the_text_equals_published_diff_pages(flyte, old, new, first, digest):
    """Each digest is of a published page's text, from that file's name to its end."""
    text = flyte.wheelog("diff", "flyte", old, new, "--offline").out
    assert hashlib.sha256(text[text.index(f"\n{first}\n") :].strip().encode()).hexdigest()[:16] == digest


def test_every_patch_applies(flyte):
    for new, old in list(flyte.previous.items())[1:]:
        patch = (flyte.site / f"flyte/releases/{new}/changes.diff").read_bytes()
        before, after = (text_files(wheel_files(flyte.wheels[version])) for version in (old, new))
        assert applied(patch, before) == after, new


def test_summaries(flyte):
    late = flyte.wheelog.json("diff", "flyte", "2.0.0b25", "2.0.0b28", "--offline")
    assert (len(late["files"]), [file["status"] for file in late["files"]].count("added")) == (49, 8)
    assert [(change["scope"], change["old"], change["new"]) for change in late["metadata"]] == [
        ("", None, "connector"),
        ("", "flyteidl2==2.0.0a10", "flyteidl2==2.0.0a11"),
        *(
            ("extra connector", None, name)
            for name in ("grpcio-health-checking", "httpx", "prometheus-client")
        ),
    ]

    def api(record, symbol):
        return [
            (change["details"], change["breaking"]) for change in record["api"] if change["symbol"] == symbol
        ]

    assert api(late, "flyte.init") == [(["gains `sync_local_sys_paths`"], False)]
    early = flyte.wheelog.json("diff", "flyte", "0.2.0b26", "0.2.0b28", "--offline")
    assert api(early, "flyte.Image.from_uv_script") == [(["loses `arch`", "gains `platform`"], True)]
    history = {
        version: api(record, "flyte.Image.from_dockerfile") for version, record in flyte.records.items()
    }
    assert {version: changes[0][0] for version, changes in history.items() if changes} == {
        "0.2.0b15": ["loses `tag`"],
        "0.2.0b28": ["gains `platform`"],
        "2.1.3": ["changes the annotation of `file`"],
    }
    for version in ("2.0.6", "2.3.4"):
        paths = [file["path"] for file in flyte.records[version]["files"]]
        assert [path for path in paths if path.startswith("flyte/")] == ["flyte/_version.py"]
    kinds = {finding["kind"] for record in flyte.records.values() for finding in record["findings"]}
    assert kinds.isdisjoint({"record-mismatch", "new-pth", "new-binary"})


def test_search(flyte, visit):
    page = visit(f"{flyte.url}search/?find=faulthandler")
    expect(page.locator(".wl-answer")).to_contain_text("first added in 0.2.0b27")
    expect(page.locator(".wl-hit header a")).to_have_text(
        ["flyte/_bin/runtime.py", "flyte.data/scripts/runtime.py"]
    )
    page.fill(".wl-search input", "_image.py")
    expect(page.locator(".wl-results > :first-child li").first).to_contain_text("flyte/_image.py72 changes")
    page.fill(".wl-search input", "faulthandlerxyz")
    expect(page.locator(".wl-results")).to_contain_text(re.compile("not (a|found as a) whole word"))
    page.fill(".wl-search input", "_datastructures.py")
    expect(page.locator(".wl-found li").first).to_contain_text("renamed to flyte/models.py in 0.2.0b2")
    page.goto(f"{flyte.url}{history_folder('flyte/_datastructures.py')}?at=2.12.1")
    expect(page.locator(".wl-blame .wl-notice")).to_contain_text("renamed to flyte/models.py in 0.2.0b2")


def test_random_words_equal_an_independent_scan(flyte, visit):
    rng = random.Random(1)
    sampled = (wheel_files(path) for path in rng.sample(list(flyte.wheels.values()), 10))
    sources = (data for files in sampled for path, data in files.items() if path.endswith(".py"))
    vocabulary = {word.decode().lower() for data in sources for word in re.findall(rb"\b\w{1,80}\b", data)}
    words = rng.sample(sorted(vocabulary), 200)
    releases = ((version, wheel_files(path)) for version, path in flyte.wheels.items())
    assert browser_hits(visit(flyte.url), words) == scan_words(
        releases, shipped_renames(flyte.site / "flyte"), words, flyte.previous
    )


def test_compare(flyte, visit):
    page = visit(f"{flyte.url}compare/?from=2.0.0b25&to=2.0.0b28")
    files = flyte.wheelog.json("diff", "flyte", "2.0.0b25", "2.0.0b28", "--offline")["files"]
    names = [" → ".join(filter(None, (file.get("old_path"), file["path"]))) for file in files]
    expect(page.locator(".wl-record .wl-path")).to_have_text(names)
    page = visit(f"{flyte.url}compare/?from=0.2.0b26&to=0.2.0b28")
    page.locator(".wl-record a").first.click()
    expect(page.locator(".a", has_text="import faulthandler").first.get_by_role("link")).to_have_text(
        "0.2.0b27"
    )
    page.goto(f"{flyte.url}compare/?from=2.0.0b25&to=2.0.0#{file_anchor('flyte/app/_parameter.py')}-R1")
    expect(page.locator(".wl-chosen .wl-credit")).to_have_text("2.0.0b32")


def test_random_ranges_have_gits_files_hunks_and_credits(flyte, visit):
    page, rng, versions = visit(flyte.url), random.Random(1), ["2.12.1"]
    while previous := flyte.previous[versions[0]]:  # the main line
        versions.insert(0, previous)
    history = GitHistory(
        {version: flyte.wheels[version] for version in versions}, shipped_renames(flyte.site / "flyte")
    )
    kinds = Counter()
    for _ in range(20):
        old, new = sorted(rng.sample(versions, 2), key=versions.index)
        kinds += history.check(old, new, browser_diffs(page, old, new))
    print(f"lines by their kind of credit: {dict(kinds)}")
    assert kinds["own"] > 100_000
