"""The index that pip or uv would use."""

import subprocess
import sys

import pytest

from tests.support.upgrades import write_files
from wheelog.config.project import load_project
from wheelog.model.errors import WheelogError

OURS, OTHER = "https://example.org/ours/", "https://example.org/other/"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the files lie elsewhere")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "VIRTUAL_ENV"):
        monkeypatch.setenv(name, str(tmp_path / name))
    return tmp_path


def index_url():
    return load_project(None, ["a"], [], {}).packages["a"].index_url


@pytest.mark.parametrize(
    "variables",
    [
        {"UV_INDEX_URL": OURS},
        {"UV_DEFAULT_INDEX": f"ours={OURS}", "UV_INDEX_URL": OTHER},
        {"PIP_INDEX_URL": OURS, "UV_DEFAULT_INDEX": OTHER, "UV_INDEX": OTHER},
    ],
)
def test_a_variable_wins_over_a_file(home, monkeypatch, variables):
    write_files(home, {"named": f"[global]\nindex-url = {OTHER}"})
    for name, value in (variables | {"PIP_CONFIG_FILE": "named"}).items():
        monkeypatch.setenv(name, value)
    assert index_url() == OURS


@pytest.mark.parametrize(
    ("loser", "winner"),
    [
        ("XDG_CONFIG_DIRS/pip/pip.conf", "HOME/.pip/pip.conf"),
        ("HOME/.pip/pip.conf", "XDG_CONFIG_HOME/pip/pip.conf"),
        ("XDG_CONFIG_HOME/pip/pip.conf", "named"),
    ],
)
def test_pip_s_files_rank_as_in_pip(home, monkeypatch, loser, winner):
    monkeypatch.setenv("PIP_CONFIG_FILE", "named")
    text = f"[install]\r\nindex_url = {OURS}\r\n[global]\r\nindex-url = {OTHER}\r\n"
    write_files(home, {loser: f"[install]\nindex-url = {OTHER}", winner: text})
    pip = subprocess.check_output([sys.executable, "-m", "pip", "install", "--help"], text=True)
    assert index_url() == OURS and OURS in "".join(pip.split())


def test_the_user_s_uv_toml_counts_and_the_project_s_does_not(home, monkeypatch):
    monkeypatch.delenv("UV_NO_CONFIG")
    text = '[[index]]\nurl = "{}"\ndefault = true'
    write_files(home, {"XDG_CONFIG_HOME/uv/uv.toml": text.format(OURS), "uv.toml": text.format(OTHER)})
    assert index_url() == OURS


@pytest.mark.parametrize("variable", ["PIP_CONFIG_FILE", "UV_CONFIG_FILE"])
def test_a_damaged_file_is_named_and_not_quoted(home, monkeypatch, variable):
    monkeypatch.setenv(variable, str(write_files(home, {"named": "hunter2"}) / "named"))
    with pytest.raises(WheelogError, match=r"^\S*named is not valid[^2]*$"):
        index_url()
