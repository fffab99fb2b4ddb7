"""`init --lock`, and its workflow's own shell steps."""

import re

import pytest
import yaml

from tests.support.browser import served
from tests.support.links import broken_links
from tests.support.running import commit_everything, git, require_program, tree
from tests.support.upgrades import small_upgrade, write_files
from wheelog.site.locks.publishing import SETTINGS, WORKFLOW

INIT = "init", "--lock", "api/requirements.txt", "--install-from", "git+https://example.org/you/wheelog.git"
THEIRS = {
    "mkdocs.yml": "site_name: Mine\nextra:\n  wheelog:\n    packages: [other]\n",
    "docs/index.md": "# Mine\n",
    ".github/workflows/test.yml": "name: Mine\n",
    "api/app.py": "from lib import goes\n",
}


@pytest.fixture
def repository(wheelog, dist, index):
    files = THEIRS | {"api/requirements.txt": small_upgrade(dist)["old.txt"]}
    commit_everything(write_files(wheelog.folder, files))
    return wheelog.folder


def workflow_of(repository):
    return yaml.safe_load((repository / WORKFLOW).read_text())


@pytest.mark.skipif("sys.platform == 'win32'", reason="the workflow's steps are bash")
def test_the_steps_build_the_site_and_publish_it_only_where_no_other_is(wheelog, repository, tmp_path):
    require_program("curl")
    wheelog(*INIT, "--last", "5")
    changed = git(repository, "status", "--porcelain", "-uall").decode().splitlines()
    assert changed == [f"?? {SETTINGS}", f"?? {WORKFLOW}"]
    before = tree(repository)
    assert wheelog(*INIT).out.count("kept") == 2 and tree(repository) == before
    workflow = workflow_of(repository)
    assert "api/requirements.txt" in workflow[True]["push"]["paths"] and workflow[True]["schedule"]

    def run(name, url, **env):
        [step] = [one for one in workflow["jobs"]["build"]["steps"] if one.get("name", "").startswith(name)]
        filled = {key: re.sub(r"\$\{\{.*", "", value) for key, value in step["env"].items()}
        (output := tmp_path / "output").write_text("")
        env = filled | {"SITE_URL": url.rstrip("/"), "GITHUB_OUTPUT": str(output)} | env
        wheelog("-ec", step["run"], program="bash", env=env)
        return output.read_text()

    run("Build", "https://example.org/repo")
    site = repository / "wheelog-site"
    assert "1 breaking in your code" in (site / "index.html").read_text("utf-8")
    assert "https://example.org/repo/lib/releases/2.0/" in (site / "feed.xml").read_text("utf-8")
    assert broken_links(site) == [] and tree(repository / "docs") == {"index.md": b"# Mine\n"}

    other, empty = write_files(tmp_path / "other", {"index.html": "Mine"}), tmp_path / "empty"
    for folder, env, publishes in (
        (site, {}, 1),
        (empty, {}, 1),
        (other, {}, 0),
        (other, {"OWNS_PAGES": "true"}, 1),
    ):
        with served(folder) as url:
            assert run("Make sure", url, **env) == "publish=true\n" * publishes


@pytest.mark.parametrize("sign", [None, "workflow", "branch", "file"])
def test_beside_a_pages_site_nothing_is_deployed_and_each_workflow_passes_actionlint(
    wheelog, repository, sign
):
    if sign == "branch":
        git(repository, "branch", "gh-pages")
    files = {"workflow": {".github/workflows/docs.yaml": "run: mkdocs gh-deploy"}, "file": {"docs/CNAME": ""}}
    private = {"api/requirements.txt": "--index-url https://example.org/simple/\nlib==1.0"}
    write_files(repository, files.get(sign, private))
    said = wheelog(*INIT).out
    assert ("deploy" in workflow_of(repository)["jobs"]) == (not sign) == ("deploys nothing" not in said)
    wheelog(WORKFLOW, program=require_program("actionlint"))


def test_a_lock_that_the_workflow_could_not_read_is_refused(wheelog, repository):
    write_files(repository.parent, {"outside.txt": "lib==1.0"})
    assert "Check its path" in wheelog.error(*INIT, "--lock", "absent.lock")
    assert "outside this folder" in wheelog.error(*INIT, "--lock", "../outside.txt", status=2)
    assert not (repository / SETTINGS).exists()
