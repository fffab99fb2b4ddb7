"""Installing, `wheelog init`, and the workflows' own shell steps."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
import yaml

from tests.support.archives import small_history
from tests.support.links import broken_links
from tests.support.running import REPOSITORY, Wheelog, commit_everything, git, require_program, tree

SOURCE = "git+https://example.org/you/wheelog.git"
# Dependencies come from the tests' own environment, so that pip needs no network.
OFFLINE_PIP = {
    "PIP_NO_INDEX": "1",
    "PIP_NO_DEPS": "1",
    "PIP_NO_BUILD_ISOLATION": "0",
    "PIP_IGNORE_INSTALLED": "1",
}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("generator", "templates"):
        shutil.copytree(
            REPOSITORY / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info")
        )
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(REPOSITORY / name, folder)
    commit_everything(folder)
    return folder


def fresh_python(folder):
    """The environment of a Python that has wheelog's dependencies, but no wheelog."""
    venv.create(folder)
    next(folder.glob("lib/*/site-packages")).joinpath("dependencies.pth").write_text(
        sysconfig.get_path("purelib")
    )
    return OFFLINE_PIP | {"PATH": f"{folder}/bin{os.pathsep}{os.defpath}"}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_builds_in_an_empty_folder(checkout, dist, index, wheelog, tmp_path, source):
    small_history(dist, [f"1.{minor}" for minor in range(7)])
    target = f"git+{checkout.as_uri()}"
    if source == "wheel":
        build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "built", checkout]
        subprocess.run(build, check=True, capture_output=True)
        [target] = (tmp_path / "built").glob("*.whl")
    wheelog.env |= fresh_python(tmp_path / "venv")
    wheelog("-m", "pip", "install", target, program="python")
    installed = {"program": tmp_path / "venv/bin/wheelog"}
    wheelog("build", "demo", "--last", "5", **installed)
    assert len(list((wheelog.folder / "site/demo/releases").iterdir())) == 5
    assert broken_links(wheelog.folder / "site") == []
    if source == "wheel":
        assert "--install-from" in wheelog.error("init", "demo", **installed)
    else:
        wheelog("init", "demo", **installed)
        commit = git(checkout, "rev-parse", "HEAD").decode().strip()
        assert (
            f"pip install {target}@{commit}\n" in (wheelog.folder / ".github/workflows/pages.yml").read_text()
        )


def test_init_overwrites_nothing(wheelog):
    theirs = {"mkdocs.yml": b"site_name: Mine\n", ".gitignore": b"mine\n"}
    for name, data in theirs.items():
        (wheelog.folder / name).write_bytes(data)
    told = wheelog("init", "Demo", "--last", "9", "--install-from", SOURCE).out
    written = tree(wheelog.folder)
    assert written.keys() - theirs.keys() == {".github/workflows/pages.yml"}
    assert written.items() >= theirs.items()
    for advice in ('packages: ["demo"]', "last: 9", "/docs/changelog/", "Settings > Pages"):
        assert advice in told
    wheelog("init", "other", "--matrix", "--install-from", SOURCE)
    assert tree(wheelog.folder) == written


@pytest.mark.parametrize(
    "source", ["wheelog", "wheelog==0.1", "${{ secrets.X }}/a", "--index-url=x/y", "a/b\nrm"]
)
def test_the_workflow_installs_only_from_a_real_source(wheelog, source):
    assert "--install-from takes" in wheelog.error("init", "demo", f"--install-from={source}", status=2)


@pytest.mark.parametrize("flags", [[], ["--matrix", "--review"], None])
def test_workflows_pass_actionlint(wheelog, flags):
    actionlint = require_program("actionlint")
    if flags is not None:
        wheelog("init", "a", "b", "--install-from", SOURCE, *flags)
    workflows = list((REPOSITORY if flags is None else wheelog.folder).glob(".github/workflows/*.yml"))
    assert workflows
    wheelog(*workflows, program=actionlint)


def run_job(job, origin, folder, artifacts, package=""):
    """Run the job's shell steps as they are, and stand in for the hosted actions."""
    values = {"matrix.package": package, "steps.pages.outputs.base_url": "https://example.org/repo"}

    def filled(settings):
        return {
            key: re.sub(r"\$\{\{ (.*?) }}", lambda use: values.get(use[1], ""), str(text))
            for key, text in settings.items()
        }

    runner = Wheelog(folder / "checkout")
    for step in job["steps"]:
        action, inputs = step.get("uses", "").partition("@")[0], filled(step.get("with", {}))
        if "run" in step:
            runner("-ec", step["run"], program="bash", env=filled(job.get("env", {}) | step.get("env", {})))
        elif action == "actions/checkout":
            git(runner.folder, "clone", "-q", origin, ".")
        elif action == "actions/setup-python":
            runner.env |= fresh_python(folder / "venv")
        elif action == "actions/upload-artifact":
            shutil.copy(runner.folder / inputs["path"], artifacts)
        elif action == "actions/download-artifact":
            shutil.copytree(artifacts, runner.folder / inputs["path"])
        elif action == "actions/upload-pages-artifact":
            shutil.copytree(
                runner.folder / inputs["path"], artifacts / "pages", ignore=shutil.ignore_patterns(".*")
            )
        elif action == "actions/cache/save":
            assert step["if"].startswith("always()")
            saved = list((runner.folder / inputs["path"]).glob("archives/*"))
    assert job.get("needs") or saved


@pytest.mark.parametrize("flags", [[], ["--matrix"]])
def test_the_workflows_steps_build_the_site_from_an_empty_cache(
    checkout, dist, index, wheelog, tmp_path, flags
):
    for name in ("demo", "other"):
        small_history(dist, name=name)
    wheelog("init", "demo", "other", "--install-from", f"git+{checkout.as_uri()}", *flags)
    commit_everything(wheelog.folder)
    workflow = yaml.safe_load((wheelog.folder / ".github/workflows/pages.yml").read_text())
    assert workflow[True].keys() == {"push", "schedule", "workflow_dispatch"}  # YAML reads `on` as true
    jobs, artifacts = workflow["jobs"], tmp_path / "artifacts"
    assert [name for name, job in jobs.items() if "write" in job["permissions"].values()] == ["deploy"]
    artifacts.mkdir()
    for package in jobs["generate"]["strategy"]["matrix"]["package"] if flags else []:
        run_job(jobs["generate"], wheelog.folder, tmp_path / package, artifacts, package)
    run_job(jobs["build"], wheelog.folder, tmp_path / "build", artifacts)
    assert len(index.downloads) == 6
    assert broken_links(artifacts / "pages") == []
    for name in ("demo", "other"):
        assert "<wheelog-page" in (artifacts / f"pages/changelog/{name}/releases/2.0/index.html").read_text()
        assert (
            f"example.org/repo/changelog/{name}/releases/2.0/"
            in (artifacts / f"pages/changelog/{name}/feed.xml").read_text()
        )
