import json
import re
from html import unescape

import pytest
import yaml

from tests.support.archives import wheel
from tests.support.browser import served
from tests.support.links import broken_links
from tests.support.running import commit_everything, git
from tests.support.upgrades import NEW, small_upgrade, write_files
from wheelog.formats.urls import file_anchor

SOURCE = "git+https://example.org/you/wheelog.git"


def test_the_site_links_the_report_to_each_upgrade_s_diffs(wheelog, dist, index):
    old, new = small_upgrade(dist).values()
    wheel(dist, "2.0", {"lib/__init__.py": NEW, "lib.pth": "src\n"}, name="lib")
    for name, version in (("down", "1.0"), ("down", "2.0"), ("extra", "1.0")):
        wheel(dist, version, {f"{name}.py": f"def since_{version[0]}(): ...\n"}, name=name)
    code = "import lib\nlib.goes()  # <script>alert(1)</script>\n"
    locks = {"old.txt": old + "down==2.0", "new.txt": new + "down==1.0\nextra==1.0"}
    write_files(wheelog.folder, locks | {"app.py": code})
    result = wheelog.json("review", *locks, "--out", "site", "--jobs", "1")

    site = wheelog.folder / "site"
    home = (site / "index.html").read_text("utf-8")
    assert json.loads((site / "review.json").read_bytes()) == result
    assert "# <script>alert" in unescape(home) and "<script>alert" not in home
    pages = {
        "lib/releases/2.0/": "goes",
        "down/compare/2.0...1.0/": "since_2",
        "extra/releases/1.0/": "extra.py",
    }
    for page, text in pages.items():
        assert f'href="{page}"' in home
        assert text in (site / page / "index.html").read_text("utf-8")
    assert b"-def goes" in (site / "lib/releases/2.0/changes.diff").read_bytes()
    assert 'href="lib/files/lib-pth-' in home
    assert broken_links(site) == []

    # A later review replaces the site whole.
    wheelog("review", "old.txt", "old.txt", "--out", "site")
    assert not (site / "lib").exists()


def test_each_impact_leads_to_the_line_that_causes_it(wheelog, dist, index, visit):
    old = "import os\n\ndef _hidden(): ...\n\ndef run(\n    a,\n    old=1,\n):\n    return a\n"
    wheel(dist, "1.0", {"lib/__init__.py": old, "lib/part.py": "x = 1\n"}, name="lib")
    wheel(dist, "2.0", {"lib/__init__.py": "def run(\n    a,\n):\n    return [a]\n"}, name="lib")
    code = "import lib\nlib._hidden()\nlib.run(1, old=2)\nlib.os\nimport lib.part\n"
    write_files(wheelog.folder, {"old.txt": "lib==1.0", "new.txt": "lib==2.0", "app.py": code})
    wheelog("review", "old.txt", "new.txt", "--out", "site", "--jobs", "1")
    assert broken_links(wheelog.folder / "site") == []
    with served(wheelog.folder / "site") as url:
        page = visit(url)
        for symbol, line in {"lib._hidden": "def _hidden", "lib.run": "old=1", "lib.os": "import os"}.items():
            page.get_by_role("link", name=symbol, exact=True).click()
            assert line in page.locator(".wl-chosen.d").first.inner_text()
            page.goto(url)
        link = page.get_by_role("link", name="lib.part", exact=True).get_attribute("href")
        assert link.endswith(f"lib/releases/2.0/#{file_anchor('lib/part.py')}")


def test_a_folder_of_someone_else_s_is_kept_and_the_report_still_printed(wheelog, dist, index):
    write_files(wheelog.folder, small_upgrade(dist) | {"site/mine.txt": "mine"})
    assert "lib.goes" in wheelog("review", "old.txt", "new.txt", "--out", "site", status=1).out
    assert [path.name for path in (wheelog.folder / "site").iterdir()] == ["mine.txt"]


@pytest.mark.skipif("sys.platform == 'win32'", reason="the workflow's steps are bash")
def test_the_workflow_s_steps_run_on_a_pull_request(wheelog, dist, index, tmp_path):
    old, new = small_upgrade(dist).values()
    secret = index.url.replace("//", "//name:hunter2@")
    wheelog("init", "--review", "--install-from", SOURCE, "--index-url", secret)
    text = (wheelog.folder / ".github/workflows/review.yml").read_text()
    workflow = yaml.safe_load(text)
    assert workflow["permissions"] == {"contents": "read"} and list(workflow[True]) == ["pull_request"]
    assert "hunter2" not in text
    assert "kept" in wheelog("init", "--review", "--install-from", SOURCE).out

    commit_everything(
        write_files(wheelog.folder, {"requirements.txt": old, "app.py": "from lib import goes"})
    )
    write_files(wheelog.folder, {"requirements.txt": new})
    git(wheelog.folder, "commit", "-qam", "Upgrade")
    runner = {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    steps = [step for step in workflow["jobs"]["review"]["steps"] if "wheelog review" in step.get("run", "")]
    for step, status in zip(steps, (0, 3), strict=True):
        env = runner | {name: re.sub(r"\$\{\{.*", "", value) for name, value in step["env"].items()}
        last = wheelog("-ec", step["run"], program="bash", env=env, status=status)
    assert (tmp_path / "summary").read_text("utf-8").startswith("# Review")
    assert (tmp_path / "review/lib/releases/2.0/index.html").is_file()
    assert last.out.startswith("::error file=app.py,line=1,")
