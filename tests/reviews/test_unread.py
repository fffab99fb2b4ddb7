"""A file that cannot be read is named, and does not let `--fail-on` pass unless `ignore` accepts it."""

import pytest

from tests.support.archives import sdist, wheel
from tests.support.upgrades import NEW, OLD, small_upgrade, write_files

BROKEN = "import lib\ndef (\n"
REVIEW = "review", "old.txt", "new.txt"


@pytest.fixture
def project(wheelog, dist, index):
    small_upgrade(dist)
    return write_files(
        wheelog.folder, {"old.txt": "lib==1.0", "new.txt": "lib==2.0", "unrelated.py": "def ("}
    )


@pytest.mark.parametrize("format", ["text", "markdown", "github", "json"])
def test_an_own_file_is_named_in_every_format(wheelog, project, format):
    write_files(project, {"app/broken.py": BROKEN})
    result = wheelog(*REVIEW, "--format", format, "--fail-on", "breaking", status=3)
    assert "app/broken.py" in result.out and "unrelated" not in result.out
    assert "none found." not in result.out
    assert "1 file could not be read" in result.err and "app/broken.py" in result.err


def test_an_own_file_can_be_accepted_and_hides_no_finding(wheelog, project):
    write_files(project, {"app/broken.py": BROKEN})
    assert "Incomplete: 1 file could not be read." in wheelog(*REVIEW, "--fail-on", "findings").out
    accepted = wheelog(
        *REVIEW, "--fail-on", "breaking", "--ignore", "app/broken.py", "--format", "github"
    ).out
    assert "app/broken.py" in accepted and accepted.endswith("none found in what was read.\n")


@pytest.mark.parametrize(
    ("name", "version", "path", "fail_on", "status"),
    [
        ("user", "1.0", "user/broken.py", "breaking", 3),
        ("user", "1.0", "user/tests/broken.py", "breaking,findings", 0),
        ("lib", "2.0", "lib/_broken.py", "breaking", 3),
        ("extra", "1.0", "extra/broken.py", "findings", 3),
    ],
)
def test_a_file_of_a_locked_package(wheelog, project, dist, name, version, path, fail_on, status):
    for one in ("user", "extra"):
        wheel(dist, "1.0", {f"{one}/__init__.py": ""}, name=one)
    wheel(dist, version, {f"{name}/__init__.py": NEW, path: BROKEN}, name=name)
    write_files(project, {"old.txt": "lib==1.0\nuser==1.0", "new.txt": "lib==2.0\nuser==1.0\nextra==1.0"})
    result = wheelog(*REVIEW, "--fail-on", fail_on, "--format", "github", status=status)
    assert (path in result.out) == (path in result.err) == bool(status)


@pytest.mark.parametrize(
    ("path", "flags", "status"),
    [
        ("lib/core.py", "--fail-on breaking", 3),
        ("lib/core.py", "--fail-on import-time-effect", 3),
        ("lib/core.py", "--fail-on new-binary", 0),
        ("lib/core.py", "--fail-on breaking,findings --ignore lib/core.py", 0),
        ("lib/core.py", "lib/__init__.py --fail-on breaking,findings", 0),
        ("lib/_unused.py", "--fail-on breaking", 0),
        ("lib/_unused.py", "--fail-on findings", 3),
        ("setup.py", "--fail-on breaking", 0),
        ("setup.py", "--fail-on findings", 3),
        ("tests/data/bad.py", "--fail-on breaking,findings", 0),
        ("lib/templates/{{name}}/app.py", "--fail-on breaking,findings", 0),
    ],
)
def test_diff_fails_only_on_a_file_that_bears_on_the_question(wheelog, dist, path, flags, status):
    same = {"lib/__init__.py": "", "lib/unchanged.py": "def ("}
    old, new = (sdist(dist, v, same | {path: text}, name="lib") for v, text in (("1", OLD), ("2", "def (\n")))
    assert (path in wheelog("diff", old, new, *flags.split(), status=status).err) == bool(status)
