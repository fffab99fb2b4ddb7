"""The summary of a range, which the browser looks up, against Python's comparison of the two ends."""

import random
import re
from itertools import combinations

import pytest

from tests.support.archives import sdist, wheel
from tests.support.browser import in_modules, served
from tests.support.index import Index
from tests.support.running import Wheelog
from wheelog.changelog import with_changelog
from wheelog.config.settings import Settings
from wheelog.render import wording
from wheelog.render.verdicts.tracks import MOST_STATES

IGNORED = ("demo.quiet*", "demo.core.named", "new-script")
PARAMETERS = ["url", "timeout=5", "retries: int = 2", "proxies=None", "_inner=None"]
# What the browser quotes or lists per release has no twin in a comparison of the two ends.
NOT_NETTED = ("The authors' notes", "Changed definitions")
READ_SUMMARY = """const text = (node) => node.textContent.replace(/\\s+/g, " ").trim();
    const shown = "h2, li, .wl-summary > details > summary";
    const lines = (root) => [...root.querySelectorAll(shown)].map((node) => {
      const copy = node.cloneNode(true);
      const sides = [...copy.querySelectorAll("del, ins")].map(text);
      for (const extra of copy.querySelectorAll(".wl-signature, li summary, a:has(em)")) extra.remove();
      return [text(copy), ...sides].join(" | ");
    });
    return Promise.all(x.map(async (pair) => lines(await m.rangeSummary(site, ...pair))));"""


def random_files(rng, version):
    def maybe(text, chance=0.5):
        return text * (rng.random() < chance)

    shared = [one for one in PARAMETERS if rng.random() < 0.75]

    def function(name, indent=""):
        own = [one.replace("5", rng.choice("556")) for one in shared if rng.random() < 0.9]
        head = f"{maybe('async ', 0.1)}def {name}({', '.join(['self'] * bool(indent) + own)}):"
        warns = maybe(f'warnings.warn("use less of {name}", DeprecationWarning)', 0.15) or "pass"
        return f"{indent}{head}\n{indent}    {warns}\n"

    names = ["get", "put", "post", "quiet", "named"]
    holder = rng.choice(["Base", "Child"])
    core = "import warnings\n" + "".join(maybe(function(name), 0.85) for name in names)
    core += maybe(f"LIMIT = {rng.randint(1, 3)}\n", 0.8) + f"BUILD = 'b{rng.random()}'\n"
    for name, base in (("Base", ""), ("Child", maybe("(Base)", 0.8))):
        core += f"class {name}{base}:\n    size = {rng.randint(1, 2)}\n" + function("send", "    ") * (
            name == holder
        )
    core += maybe("def __getattr__(name):\n    return load(name)\n", 0.2)
    helpers = "".join(maybe(function(f"fake_{number}"), 0.7) for number in range(9))
    files = {
        "demo/__init__.py": f"from .core import *\n__version__ = '{version}'\n",
        "demo/core.py": core,
        "demo/testing.py": f"import warnings\n{helpers}",
        "demo/more.py": maybe(f"def broken(: {version}\n", 0.2) + maybe("def extra(): ...\n"),
        "demo/fast.so": b"\x7fELF\0" + bytes([rng.randint(1, 2)]),
    }
    optional = {
        "hook.pth": f"import demo{rng.randint(1, 2)}\n",
        "demo/py.typed": "",
        "demo/odd.txt": "a\u202eb\n" + maybe("c\u202ed\n"),
        "demo/parts/one.py": "".join(f"def part_{number}(): ...\n" for number in range(3)),
    }
    return files | {path: text for path, text in optional.items() if rng.random() < 0.5}


def write_history(dist, seed):
    rng = random.Random(seed)
    details = {}
    for number in range(9):
        version = f"1.{number}"
        headers = [f"Requires-Dist: {name}>={rng.randint(1, 2)}{rng.choice(['', '.0'])}" for name in "xyz"]
        headers += [f"Requires-Dist: demo-core=={version}", "Requires-Dist: w; extra == 'fast'"]
        headers += [f"License: {rng.choice(['MIT', 'BSD-3-Clause'])}", "Classifier: License :: MIT License"]
        headers = "\n".join(header for header in headers if rng.random() < 0.75)
        files = random_files(rng, version)
        if number == seed % 3:
            path = sdist(dist, version, files)
        else:
            files |= {"{data}/scripts/run": "#!python\n"} if rng.random() < 0.5 else {}
            points = "[console_scripts]\nrun = demo:get\n" * (rng.random() < 0.5)
            path = wheel(dist, version, files, headers=headers, entry_points=points)
        details[path.name] = {"yanked": rng.choice([False, False, "broken"])}
        details[path.name] |= {"provenance": "proof"} if rng.random() < 0.5 else {}
    return details


def as_lines(sections):
    def line(item):
        text = f"{item.tag} {item.subject.text} " + "".join(part.text for part in item.parts)
        text += ": " + ", ".join(member.text for member in item.members) if item.members else ""
        return " | ".join(filter(None, [" ".join(text.split()), item.before, item.after]))

    for title, items, folds in sections:
        yield from (title, *map(line, items))
        for fold in folds:
            yield from (fold.title, *map(line, fold.items))


def without_dates(lines):
    """Only a history knows when something was deprecated."""
    return [re.sub(r"deprecated since [\d.]+", "deprecated before", line) for line in lines]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_every_range_equals_the_direct_comparison(seed, tmp_path, dist, visit):
    wheelog = Wheelog(tmp_path / "work")
    with Index(dist) as index:
        index.details = write_history(dist, seed)
        wheelog("build", "demo", "--index-url", index.url, "--ignore", ",".join(IGNORED), "--jobs", "1")
        settings = Settings(index_url=index.url, cache_dir=wheelog.cache, ignore=IGNORED, jobs=1)

        def compare_all(changelog):
            pairs = combinations(changelog.history(), 2)
            return {(old.version, new.version): changelog.compare(old, new) for old, new in pairs}

        direct = with_changelog("demo", settings, compare_all)
    with served(wheelog.folder / "site") as url:
        found = in_modules(
            visit(f"{url}demo/compare/"), "diff/summary", READ_SUMMARY, list(map(list, direct))
        )
    titles = set()
    for (pair, comparison), lines in zip(direct.items(), found, strict=True):
        sections = [one for one in wording.sections(comparison, for_page=True) if one.title not in NOT_NETTED]
        assert without_dates(lines) == without_dates(as_lines(sections)), pair
        titles |= {section.title for section in sections}
    assert len(titles) >= 8, titles


def test_a_range_links_dates_and_quotes_what_its_releases_did(dist, wheelog, visit):
    warns = 'if proxies is not None: warnings.warn("proxies is deprecated", DeprecationWarning)'
    sources = [
        "def get(url, proxies=None, follow=True): ...",
        "def get(url, proxies=None): ...",
        f"def get(url, proxies=None):\n    {warns}",
        "def get(url): ...",
        "def get(url: str): ...",
    ]
    restless = [f"def restless(only_in_{number}=None): ..." for number in range(MOST_STATES + 1)]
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
        assert [quote.strip() for quote in summary.locator(".wl-quote").all_text_contents()] == [
            f"- news of {number}" for number in (3, 2, 1)
        ]
        summary = visit(f"{url}demo/compare/?from=1.0&to=1.{MOST_STATES}").locator("#summary")
        assert "demo.restless changed too often" in summary.inner_text()
        summary = visit(f"{url}demo/compare/?from=1.2&to=1.3").locator("#summary")
        assert "loses proxies (deprecated since 1.2)" in summary.inner_text()
        assert "loses only_in_2" in summary.inner_text()
        assert "too often" not in summary.inner_text()
