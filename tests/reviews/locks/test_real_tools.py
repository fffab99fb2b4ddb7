"""Lock files as the real tools write them, against an index on loopback."""

import os
import subprocess
import sys

import pytest

from tests.support.archives import wheel
from tests.support.running import BIN, require_program
from tests.support.upgrades import NEW, OLD, write_files

PYTHON = "{}.{}".format(*sys.version_info)
PROJECT = (
    f'[project]\nname = "app"\nversion = "0"\nrequires-python = ">={PYTHON}"\ndependencies = ["user[fast]"]\n'
)
PIPFILE = '[[source]]\nname = "own"\nurl = "{url}"\nverify_ssl = false\n'
PIPFILE += '[packages]\nuser = {{ extras = ["fast"] }}\n'
POETRY = (
    PROJECT + '[tool.poetry]\npackage-mode = false\n[[tool.poetry.source]]\nname = "own"\nurl = "{url}"\n'
)
PDM = PROJECT + '[[tool.pdm.source]]\nname = "pypi"\nurl = "{url}"\n'
INPUT = "requirements.in", "user[fast]"
# The file that the user writes and its text, the command, and the lock that it writes.
TOOLS = {
    "uv lock": ("pyproject.toml", PROJECT, "uv lock", "uv.lock"),
    "uv export": ("pyproject.toml", PROJECT, "uv export -o pylock.toml", "pylock.toml"),
    "uv compile": (*INPUT, "uv pip compile --generate-hashes requirements.in -o pins.txt", "pins.txt"),
    "poetry": ("pyproject.toml", POETRY, "poetry lock", "poetry.lock"),
    "pdm": ("pyproject.toml", PDM, "pdm lock", "pdm.lock"),
    "pdm urls": ("pyproject.toml", PDM, "pdm lock -S static_urls", "pdm.lock"),
    "pipenv": ("Pipfile", PIPFILE, "pipenv lock", "Pipfile.lock"),
    "pip-compile": (*INPUT, "pip-compile --generate-hashes --no-strip-extras", "requirements.txt"),
    "pip lock": (*INPUT, "pip lock -r requirements.in", "pylock.toml"),
}


@pytest.fixture
def run(tmp_path, index, wheelog):
    """With nobody's settings, and no index but ours."""
    home = str(tmp_path / "home")
    env = {"HOME": home, "USERPROFILE": home, "PATH": os.environ["PATH"] + os.pathsep + str(BIN)}
    env |= {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP") if name in os.environ}
    env |= dict.fromkeys(("PIP_INDEX_URL", "UV_DEFAULT_INDEX", "PIPENV_PYPI_MIRROR"), index.url)
    env |= dict.fromkeys(
        ("UV_NO_CONFIG", "UV_NO_CACHE", "PIP_NO_CACHE_DIR", "PIP_DISABLE_PIP_VERSION_CHECK"), "1"
    )
    env |= dict.fromkeys(("UV_PYTHON", "PDM_PYTHON", "PIPENV_PYTHON"), sys.executable)
    env |= {"UV_PYTHON_DOWNLOADS": "never", "PIP_CONFIG_FILE": os.devnull, "PDM_CHECK_UPDATE": "false"}
    env |= {"POETRY_VIRTUALENVS_CREATE": "false", "POETRY_KEYRING_ENABLED": "false", "LANG": "C.UTF-8"}
    env |= {"VIRTUALENV_NO_PERIODIC_UPDATE": "1"}

    def run(folder, command):
        name, *arguments = command.split()
        program = require_program(str(BIN / name), name) if name == "uv" else require_program(name)
        result = subprocess.run(
            [program, *arguments], cwd=folder, env=env | {"HOME": home + folder.name}, capture_output=True
        )
        assert result.returncode == 0, result.stdout + result.stderr

    return run


def publish_first(dist):
    wheel(dist, "1.0", {"lib/__init__.py": OLD}, name="lib")
    needs = 'Provides-Extra: fast\nRequires-Dist: lib; extra == "fast"\n'
    wheel(dist, "1.0", {"user.py": "from lib import goes"}, name="user", headers=needs)


def publish_second(dist, headers=""):
    wheel(dist, "2.0", {"lib/__init__.py": NEW}, name="lib", headers=f"Requires-Dist: helper\n{headers}")
    wheel(dist, "1.0", {"helper.py": ""}, name="helper")


@pytest.mark.parametrize(
    "tool",
    [tool if tool.startswith("uv") else pytest.param(tool, marks=pytest.mark.locktools) for tool in TOOLS],
)
def test_an_upgrade_as_the_tool_locks_it(wheelog, dist, index, run, tool):
    name, text, command, lock = TOOLS[tool]
    for side, publish in (("old", publish_first), ("new", publish_second)):
        publish(dist)
        run(write_files(wheelog.folder / side, {name: text.format(url=index.url)}), command)
    result = wheelog.json("review", f"old/{lock}", f"new/{lock}", "--jobs", "1")
    changes = {(one["package"], one["old"], one["new"], one["status"]) for one in result["changes"]}
    assert changes == {("lib", "1.0", "2.0", "upgraded"), ("helper", None, "1.0", "added")}
    assert [one["required_by"] for one in result["changes"] if one["package"] == "helper"] == [["lib"]]
    assert [(one["user"], one["path"], one["symbol"]) for one in result["impacts"]] == [
        ("user", "user.py", "lib.goes")
    ]
    assert result["findings"] == result["not_reviewed"] == []

    # The hashes were understood: other bytes under the same name are refused.
    wheel(dist, "2.0", {"lib/__init__.py": OLD}, name="lib")
    assert "hashes" in wheelog("review", f"old/{lock}", f"new/{lock}", "--jobs", "1", status=1).out


def test_a_uv_workspace_with_two_versions_of_a_name(wheelog, dist, index, run):
    member = PROJECT.replace('"app"', '"member"')
    root = PROJECT.replace("user[fast]", "member") + '[tool.uv.workspace]\nmembers = ["member"]\n'
    files = {
        "pyproject.toml": root + "[tool.uv.sources]\nmember = { workspace = true }",
        "member/pyproject.toml": member,
    }
    publish_first(dist)
    run(write_files(wheelog.folder / "old", files), "uv lock")
    later = f">=3.{sys.version_info.minor + 1}"
    publish_second(dist, f"Requires-Python: {later}\n")
    index.details["lib-2.0-py3-none-any.whl"] = {"requires-python": later}
    run(write_files(wheelog.folder / "new", files), "uv lock")
    assert (wheelog.folder / "new/uv.lock").read_text().count('[[package]]\nname = "lib"') == 2

    result = wheelog.json("review", "old/uv.lock", "new/uv.lock", "--jobs", "1")
    assert [(one["package"], one["old"], one["new"]) for one in result["changes"]] == [
        ("helper", None, "1.0"),
        ("lib", "1.0", "2.0"),
    ]
    assert (len(result["impacts"]), result["not_reviewed"]) == (1, [])
