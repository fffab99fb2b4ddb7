"""The summary of a range, which the browser looks up, against Python's comparison of the two ends."""

import re
from itertools import combinations

import pytest

from tests.support.api_histories import write_history
from tests.support.archives import wheel
from tests.support.browser import in_modules, served
from tests.support.index import Index
from wheelog import wording
from wheelog.changelog import with_changelog
from wheelog.config.project import Project
from wheelog.config.settings import Settings
from wheelog.site import pipeline
from wheelog.site.build.layouts import choose_layout
from wheelog.site.data import summaries
from wheelog.site.data.ranges.tracks import REACH

IGNORED = ("demo.quiet*", "demo.core.named", "new-script")
# What the browser lists per release has no twin in a comparison of the two ends.
NOT_NETTED = ("Changed definitions",)
READ_SUMMARY = """const text = (node) => node.textContent.replace(/\\s+/g, " ").trim();
    const shown = "h2, li, .wl-summary > details > summary";
    const lines = (root) => [...root.querySelectorAll(shown)].map((node) => {
      const copy = node.cloneNode(true);
      const sides = [...copy.querySelectorAll("del, ins")].map(text);
      for (const extra of copy.querySelectorAll(".wl-signature, li summary, a:has(em)")) extra.remove();
      return [text(copy), ...sides].join(" | ");
    });
    return Promise.all(x.map(async (pair) => lines(await m.rangeSummary(site, ...pair))));"""


def as_lines(sections):
    def line(item):
        text = f"{item.tag} {item.subject.text} " + "".join(part.text for part in item.parts)
        text += ": " + ", ".join(member.text for member in item.members) if item.members else ""
        text = " ".join([text, *item.quoted])
        return " | ".join(filter(None, [" ".join(text.split()), item.before, item.after]))

    for title, items, folds in sections:
        yield from (title, *map(line, items))
        for fold in folds:
            yield from (fold.title, *map(line, fold.items))


def without_dates(lines):
    """Only a history knows when something was deprecated."""
    return [re.sub(r" \((\d+ )?(already )?deprecated[^)]*\)", " (deprecated)", line) for line in lines]


@pytest.mark.parametrize(("seed", "forks"), [(1, False), (2, False), (3, False), (1, True), (2, True)])
def test_every_range_equals_the_direct_comparison(seed, forks, tmp_path, dist, visit, monkeypatch):
    monkeypatch.setattr(summaries, "LONG_RUN", seed * 3)
    site = tmp_path / "site"
    with Index(dist) as index:
        index.details = write_history(dist, seed, forks)
        settings = Settings(index_url=index.url, cache_dir=tmp_path / "cache", ignore=IGNORED, jobs=1)
        project = Project(settings, {"demo": settings}, False, None, {})
        pipeline.build(project, choose_layout(project, site, merge=False), merge=False)

        def compare_all(changelog):
            pairs = combinations(changelog.history().releases, 2)
            return {(old.version, new.version): changelog.compare(old, new) for old, new in pairs}

        direct = with_changelog("demo", settings, compare_all)
    assert len(list(site.glob("demo/data/summary-*"))) == 8 // (seed * 3)
    with served(site) as url:
        found = in_modules(
            visit(f"{url}demo/compare/"), "diff/summary", READ_SUMMARY, list(map(list, direct))
        )
    titles = set()
    for (pair, comparison), lines in zip(direct.items(), found, strict=True):
        sections = [one for one in wording.sections(comparison, for_page=True) if one.title not in NOT_NETTED]
        assert without_dates(lines) == without_dates(as_lines(sections)), pair
        titles |= {section.title for section in sections}
    assert len(titles) >= 8, titles
    assert "Options and environment variables" in titles


def test_a_range_links_dates_and_quotes_what_its_releases_did(dist, wheelog, visit):
    warns = 'if proxies is not None: warnings.warn("proxies is deprecated", DeprecationWarning)'
    sources = [
        "def get(url, proxies=None, follow=True): ...",
        "def get(url, proxies=None): ...",
        f"def get(url, proxies=None):\n    {warns}",
        "def get(url): ...",
        "def get(url: str): ...",
    ]
    restless = [f"def restless(only_in_{number}=None): ..." for number in range(REACH + 2)]
    for number, changing in enumerate(restless):
        source = f"import warnings\n{sources[min(number, 4)]}\n{changing}\n"
        notes = f"\n# Changelog\n\n- news of {min(number, 3)}"
        wheel(dist, f"1.{number}", {"demo/__init__.py": source}, headers=notes)
    wheelog("build", "demo", "--find-links", dist, "--jobs", "1")
    with served(wheelog.folder / "site") as url:
        summary = visit(f"{url}demo/compare/?from=1.0&to=1.4").locator("#summary")
        # The signature changed again afterwards.
        assert "/releases/1.3/#" in summary.locator("li", has_text="loses proxies").first.locator(
            "a"
        ).first.get_attribute("href")
        assert summary.locator("#notes li").all_text_contents() == [
            f"news of {number}" for number in (3, 2, 1)
        ]
        summary = visit(f"{url}demo/compare/?from=1.0&to=1.{REACH + 1}").locator("#summary")
        assert "demo.restless changed too often" in summary.inner_text()
        summary = visit(f"{url}demo/compare/?from=1.2&to=1.3").locator("#summary")
        assert "loses proxies (deprecated since 1.2)" in summary.inner_text()
        assert summary.locator(".wl-quote").first.inner_text() == "proxies: “proxies is deprecated”"
        assert "loses only_in_2" in summary.inner_text()
        assert "too often" not in summary.inner_text()
