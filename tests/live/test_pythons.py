"""`diff` gives the same answer on the oldest Python that runs wheelog as on the newest."""

import os
import shutil
import subprocess

import pytest

from tests.support.running import REPOSITORY, Wheelog, require_program

pytestmark = pytest.mark.live

PYTHONS = ("python3.11", "python3.15")
# The newer release of each has syntax that the oldest Python cannot parse.
UPGRADES = ["sphinx 8.2.3 9.2.0", "scanpy 1.11.5 1.13.1", "tdom 0.1.15 0.1.20"]


def install_wheelog(interpreter, folder):
    """Install a copy of this checkout into a new virtual environment, and return its `wheelog`."""
    source = folder / "source"
    for name in ("generator", "templates"):
        shutil.copytree(REPOSITORY / name, source / name)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(REPOSITORY / name, source)
    subprocess.run([interpreter, "-m", "venv", folder / "venv"], check=True)
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([programs / "python", "-m", "pip", "install", "--quiet", source], check=True)
    return str(programs / "wheelog")


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    interpreters = [require_program(name) for name in PYTHONS]
    return [install_wheelog(one, tmp_path_factory.mktemp("python")) for one in interpreters]


@pytest.mark.parametrize("upgrade", UPGRADES)
def test_the_answer_does_not_depend_on_the_python(programs, upgrade, tmp_path):
    oldest, newest = (
        Wheelog(tmp_path / name, live=True).json("diff", *upgrade.split(), program=program)
        for name, program in zip(PYTHONS, programs, strict=True)
    )
    assert newest["api"]
    assert newest["not_analysed"] == []
    assert oldest == newest
