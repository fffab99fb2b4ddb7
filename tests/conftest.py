import compileall
import os
import signal

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect

pytest.register_assert_rewrite("tests.support")

from tests.support.browser import THRIFTY, Visitor, chromium  # noqa: E402
from tests.support.index import Index  # noqa: E402
from tests.support.running import REPOSITORY, WITHOUT_INSTALLER_SETTINGS, Wheelog  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
expect.set_options(timeout=15_000)  # a busy machine is slow, not wrong


def pytest_configure(config):
    # A background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # As pip does on install. With PYTHONDONTWRITEBYTECODE, each command would compile wheelog anew.
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(REPOSITORY / "generator", quiet=1)


@pytest.fixture(autouse=True)
def without_this_machine_s_indexes(request, monkeypatch):
    if not request.node.get_closest_marker("live"):
        for name, value in WITHOUT_INSTALLER_SETTINGS.items():
            if value:
                monkeypatch.setenv(name, value)
            elif name in os.environ:
                monkeypatch.delenv(name)


@pytest.fixture
def dist(tmp_path):
    """A folder for archives."""
    (tmp_path / "dist").mkdir()
    return tmp_path / "dist"


@pytest.fixture
def wheelog(tmp_path):
    return Wheelog(tmp_path / "work")


@pytest.fixture
def index(dist, wheelog):
    """An index over `dist`, which `wheelog` uses unless told otherwise."""
    with Index(dist) as running:
        wheelog.env["PIP_INDEX_URL"] = running.url
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium(*THRIFTY) as running:
        yield running


@pytest.fixture
def visit(browser):
    visitor = Visitor(browser)
    yield visitor
    visitor.close()
    assert visitor.problems == []
