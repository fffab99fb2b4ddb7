"""Running wheelog as a user does, and in this process where a test needs many runs."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.forking import PROGRAMS, run_forked
from wheelog.changelog import compare_archives
from wheelog.config.settings import Settings
from wheelog.formats.answering import diff_answer
from wheelog.formats.json_text import answer_json
from wheelog.release_notes import ReleaseNotes
from wheelog.wording import headline

REPOSITORY = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
# What keeps the indexes of this machine's pip and uv out of a test. An empty value stands for none.
WITHOUT_INSTALLER_SETTINGS = {"PIP_CONFIG_FILE": os.devnull, "UV_NO_CONFIG": "1"} | dict.fromkeys(
    (
        *("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "UV_CONFIG_FILE"),
        *("UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_INDEX", "UV_EXTRA_INDEX_URL"),
    ),
    "",
)


class Wheelog:
    def __init__(self, folder, cache=None, live=False):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.cache = cache or folder.parent / f"{folder.name}-cache"
        self.env = {**os.environ, "WHEELOG_CACHE_DIR": str(self.cache), "SOURCE_DATE_EPOCH": "1750000000"}
        self.env |= {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "NO_MKDOCS_2_WARNING": "1"}
        if not live:
            # Port 9 on loopback: a test that forgets to name its source fails, and reaches no real index.
            self.env = {
                name: value
                for name, value in (self.env | WITHOUT_INSTALLER_SETTINGS).items()
                if value and not name.lower().endswith("_proxy")
            }
            self.env["PIP_INDEX_URL"] = "http://127.0.0.1:9/simple/"

    def start(self, *arguments, program="wheelog", env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        command = [shutil.which(program, path=self.env["PATH"]) or program, *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.folder, env=self.env | (env or {}), **options)

    def __call__(self, *arguments, status=0, program="wheelog", env=None, **options):
        if options or program not in PROGRAMS or sys.platform != "linux":
            process = self.start(*arguments, program=program, env=env, **options)
            raw, errors = process.communicate(timeout=900)
        else:
            process = run_forked([program, *map(str, arguments)], self.folder, self.env | (env or {}))
            raw, errors = process.stdout, process.stderr
        process.raw, process.out, process.err = raw, raw.decode(errors="replace"), errors.decode()
        assert "Traceback" not in process.err, process.err
        assert process.returncode == status, process.out + process.err
        return process

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--format", "json", **options).out)

    def error(self, *arguments, status=1, **options):
        result = self(*arguments, status=status, **options)
        assert result.err.count("error:") == 1, result.err
        return result.err


def compare(old, new, **settings):
    """What `wheelog diff OLD NEW --format json` prints."""
    with compare_archives(old, new, Settings(**settings)) as (comparison, changelog):
        comparison = ReleaseNotes(changelog, [comparison.pair], listed=False).added_to(comparison)
        return json.loads(answer_json(diff_answer(comparison, headline(comparison))))


def tree(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def git(folder, *arguments, status=(0,), **options):
    """Git with nobody's personal settings."""
    env = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    env["GIT_CEILING_DIRECTORIES"] = str(Path(folder).parent)
    identity = ["-c", "user.name=wheelog tests", "-c", "user.email=tests@example.org"]
    result = subprocess.run(
        ["git", *identity, *arguments], cwd=folder, env=env, capture_output=True, **options
    )
    assert result.returncode in status, result.stderr
    return result.stdout


def commit_everything(folder):
    git(folder, "init", "-qb", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Start")


def require_program(*names):
    """Its path. Without it the test is skipped, except in CI, where nothing may go unchecked."""
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        give_up = pytest.fail if os.getenv("CI") == "true" else pytest.skip
        give_up(f"{names[0]} is not on the PATH")
    return path
