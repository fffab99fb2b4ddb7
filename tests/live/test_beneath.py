"""Real regressions whose cause lies beneath the function that was called."""

import pytest

import wheelog

pytestmark = pytest.mark.live


@pytest.mark.parametrize(
    ("upgrade", "called", "cause"),
    [
        ("httpx 0.27.2 0.28.0", "Client.get", "httpx._models.Request.__init__"),
        ("click 8.1.8 8.2.0", "click.option", "click.core.Option.__init__"),
        ("requests 2.31.0 2.32.0", "requests.get", "requests.adapters.HTTPAdapter.send"),
    ],
)
def test_the_cause_is_among_the_first_ten(upgrade, called, cause):
    assert cause in [one.name for one in wheelog.diff(*upgrade.split(), symbol=called).definitions[:10]]
