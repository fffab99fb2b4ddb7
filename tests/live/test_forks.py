"""Real histories that fork."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.support.browser import served
from tests.support.links import broken_links
from tests.support.running import Wheelog
from wheelog.config.settings import Settings

pytestmark = pytest.mark.live
URLLIB3 = ("--versions", "<=2.5.0")
DJANGO = ("--versions", ">=4.2,<=5.0.14")


@pytest.fixture
def command(tmp_path):
    return Wheelog(tmp_path, Settings().cache, live=True)


def jumps(releases):
    """The previous release of each that does not follow the next lower version."""
    readable = [release for release in releases if not release.get("skipped")]
    pairs = pairwise(readable)
    return {new["version"]: new["previous"] for old, new in pairs if new["previous"] != old["version"]}


@pytest.mark.parametrize(
    ("package", "options", "expected"),
    [
        ("flyte", ("--versions", "<=2.12.1"), {"0.2.0b0": "0.1.0", "2.1.0": "2.0.11", "2.6.0b0": "2.5.19"}),
        ("urllib3", URLLIB3, {"1.25": "1.24.2", "2.0.0a1": "1.26.12"}),
        ("urllib3", (*URLLIB3, "--no-pre"), {"1.25": "1.24.2", "2.0.0": "1.26.15"}),
        ("django", DJANGO, {"5.0a1": "4.2.5"}),
        ("httpx", ("--versions", "<=1.0.dev1"), {"1.0.dev1": "0.28.1"}),
        ("anyio", ("--versions", ">=4.4,<4.7"), {"4.6.0": "4.5.0"}),
        ("fastapi", ("--versions", ">=0.143.4,<=0.143.5"), {}),  # uploaded in the other order, on one day
    ],
)
def test_previous_releases(command, package, options, expected):
    assert jumps(command.json("releases", package, *options)["releases"]) == expected


def test_urllib3_does_not_drop_a_fix_that_came_later(command, visit):
    command("build", "urllib3", *URLLIB3)
    site = command.folder / "site"
    assert broken_links(site) == []
    patch = (site / "urllib3/releases/2.0.0a1/changes.diff").read_text()
    assert '"Cookie", "Authorization", "Proxy-Authorization"' not in patch
    with served(site) as url:
        page = visit(f"{url}urllib3/releases/2.0.0a1/")
        expect(page.locator(".wl-fork")).to_contain_text(
            "the 1.26.x line went on with 1.26.13, up to 1.26.20"
        )
        page.get_by_role("link", name="Compare 1.26.20 → 2.0.0a1").click()
        page.locator(".wl-record a", has_text="urllib3/util/retry.py").click()
        undone = page.locator(".d", has_text='"Cookie", "Authorization", "Proxy-Authorization"')
        expect(undone.locator(".wl-credit")).to_have_text("1.26.19 (1.26.x)")


def test_a_later_fix_of_django_is_not_gone(command):
    found = command.json("log", "django", "-S", "MAX_URL_LENGTH", *DJANGO)
    assert found["gone_since"] is None
    assert [line["line"] for line in found["side_lines"]] == ["4.2.x"]
    assert "5.0a1" not in [event["version"] for event in found["events"]]


def test_a_fix_of_django_arrived_on_both_lines(command):
    said = command("log", "django", "-S", "MAX_IPV6_ADDRESS_LENGTH", *DJANGO).out
    assert "first added in 5.0.11; on the 4.2.x line, first added in 4.2.18" in said
