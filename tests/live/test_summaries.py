"""What the summaries of well-known upgrades must say."""

import pytest

from wheelog import wording
from wheelog.changelog import with_changelog
from wheelog.config.settings import Settings

pytestmark = pytest.mark.live


def compared(package, *versions):
    return with_changelog(
        package, Settings(), lambda changelog: changelog.compare(*map(changelog.find, versions))
    )


@pytest.mark.parametrize(
    ("upgrade", "start"),
    [
        ("flyte 2.0.0b26 2.0.0b28", "`Cron` gains `timezone`"),
        ("flyte 2.11.1 2.11.2", "changes `EnumTransformer."),
        ("httpx 0.27.2 0.28.0", "`Client`, `AsyncClient` and 9 more lose `proxies`"),
        ("flyte 2.6.9 2.6.10", "drops the option `--plugin-variants`"),
        ("pydantic 1.10.13 2.9.2", "largely rewrites its API"),
        ("pytz 2022.1 2022.2", "changes 131 data files"),
        ("requests 2.33.1 2.34.0", "now ships `py.typed`"),
    ],
)
def test_headlines(upgrade, start):
    assert wording.headline(compared(*upgrade.split())).startswith(start)


def test_eleven_signatures_lose_proxies_in_one_item():
    breaking = wording.sections(compared("httpx", "0.27.2", "0.28.0"))[0]
    [item] = [item for item in breaking.items if "`proxies`" in wording.plain(item.parts)]
    assert len(item.members) == 11


def test_a_dropped_licence_field_is_no_change():
    assert "License" not in [change.field for change in compared("click", "8.1.7", "8.1.8").summary.metadata]
