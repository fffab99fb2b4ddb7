"""The branch under review cannot change the settings. Both indexes are the test's own, on loopback."""

import pytest

from tests.support.index import Index
from tests.support.running import commit_everything, git
from tests.support.upgrades import small_upgrade, write_files

REVIEW = "review", "--base", "main", "--fail-on", "breaking"
LOGIN = {"WHEELOG_INDEX_USERNAME": "name", "WHEELOG_INDEX_PASSWORD": "secret"}


def settings(text):
    return f"extra: {{wheelog: {{{text}}}}}"


@pytest.fixture
def branch(wheelog, dist, index):
    small_upgrade(dist)

    def make(before, after):
        files = {"requirements.txt": "lib==1.0", "a.py": "from lib import goes"}
        commit_everything(write_files(wheelog.folder, files | before))
        git(write_files(wheelog.folder, {"requirements.txt": "lib==2.0"} | after), "add", "-Af")

    return make


@pytest.mark.parametrize("name", ["mkdocs.yaml", "mkdocs.yml", "parent.yml", "pip.conf", "uv.toml"])
def test_a_branch_cannot_redirect_the_password(wheelog, dist, index, branch, name):
    index.login = b"name:secret"
    with Index(dist) as other:
        texts = {"pip.conf": f"[global]\nindex-url = {other.url}", "uv.toml": f'index-url = "{other.url}"'}
        before = {"mkdocs.yml": "INHERIT: parent.yml", "parent.yml": ""} if name == "parent.yml" else {}
        before["pip.conf"] = f"[global]\nindex-url = {index.url}"
        branch(before, {name: texts.get(name, settings(f"index_url: '{other.url}'"))})
        env = {"PIP_INDEX_URL": "", "PIP_CONFIG_FILE": "pip.conf", "UV_CONFIG_FILE": "uv.toml"}
        wheelog(*REVIEW, env=LOGIN | env, status=3)
    assert other.requests == []


def test_ignore_counts_from_the_base_or_from_a_named_file(wheelog, branch):
    branch({}, {"mkdocs.yml": settings("ignore: lib.*")})
    assert "-f mkdocs.yml" in wheelog(*REVIEW, status=3).err
    wheelog(*REVIEW, "-f", "mkdocs.yml")
    git(wheelog.folder, "commit", "-qm", "Ignore", "mkdocs.yml")
    (wheelog.folder / "mkdocs.yml").unlink()
    assert wheelog.json(*REVIEW)["ignored"] == 1


def test_templates_are_those_of_the_base(wheelog, branch):
    before = {"mkdocs.yml": settings("templates_dir: ours"), "ours/pages/review.md": "From the base"}
    branch(before, {"ours/pages/review.md": "From the branch"})
    assert wheelog(*REVIEW, "--format", "markdown", status=3).out.strip() == "From the base"


@pytest.mark.parametrize("added", [{}, {".cache/planted": ""}])
def test_a_cache_is_used_unless_the_branch_has_files_in_it(wheelog, branch, added):
    branch({"mkdocs.yml": settings("cache_dir: .cache"), ".gitignore": ".cache"}, added)
    wheelog(*REVIEW, status=3)
    assert (wheelog.folder / ".cache/archives").exists() == (not added)
