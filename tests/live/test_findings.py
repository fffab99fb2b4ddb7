"""Findings on published releases: known accidents, and how often each kind fires."""

from collections import Counter

import pytest

import wheelog
from tests.support.running import Wheelog
from wheelog.changelog import with_changelog
from wheelog.config.settings import Settings

pytestmark = pytest.mark.live


@pytest.mark.parametrize(
    ("upgrade", "kind", "named"),
    [
        ("pysubs2 1.6.1 1.7.0", "missing-module", "pysubs2.formats"),
        ("importlib-resources 6.4.5 6.5.0", "undeclared-import", "typing_extensions"),
        ("responses 0.25.3 0.25.5", "lost-py-typed", "responses"),
    ],
)
def test_accidents(upgrade, kind, named):
    findings = wheelog.diff(*upgrade.split()).findings
    assert [named in finding.message for finding in findings if finding.kind == kind] == [True]


@pytest.mark.parametrize(
    ("package", "versions", "expected"),
    [
        (
            "flyte",
            "<=2.12.1",
            {"undeclared-import": 1, "new-entry-point": 9, "new-script": 2, "new-top-level": 1},
        ),
        ("click", "<=8.5.1", {"artifact-changed": 4}),
        (
            "httpx",
            "<=1.0.dev6",
            {"missing-module": 1, "lost-py-typed": 2, "new-entry-point": 1, "artifact-changed": 1},
        ),
        ("requests", "<=2.34.2", {"artifact-changed": 1, "import-time-effect": 3}),
    ],
)
def test_counts_over_whole_histories(package, versions, expected):
    comparisons = with_changelog(
        package, Settings(versions=versions), lambda changelog: changelog.compare_all(changelog.history())
    )
    kinds = Counter(finding.kind for comparison in comparisons for finding in comparison.summary.findings)
    assert {kind: n for kind, n in kinds.items() if kind not in ("yanked", "provenance-lost")} == expected


@pytest.mark.parametrize("style", ["text", "markdown"])
def test_a_short_report_of_django_still_has_its_changed_default(tmp_path, style):
    command = Wheelog(tmp_path, Settings().cache, live=True)
    text = command("diff", "django", "4.2", "5.0", "--max-chars", 65000, "--format", style).out
    assert len(text) <= 65000
    assert "USE_TZ" in text
