"""Two sites that the browser tests share: one written by hand, and generated histories."""

from types import SimpleNamespace

import pytest

from tests.support.archives import numbered_lines, sdist, wheel
from tests.support.browser import served
from tests.support.histories import generate_history
from tests.support.index import Index
from tests.support.running import Wheelog

HOSTILE = "<img src=x onerror=alert(1)> **b** `c` [l](u) {{ 7*7 }} {% x %} &amp; \"'"
FIRST, SECOND = numbered_lines(5, "upper"), numbered_lines(5, "lower")
CORE = f'''def fetch(url: str, retries=3):
    """Fetch it."""
    return "value one"  # note

{numbered_lines(80)}'''


def write_demo(dist):
    core = CORE
    files = {
        "demo/__init__.py": "from ._core import fetch\n",
        "demo/old_name.py": numbered_lines(30, "moved"),
        "demo/spaces.py": "if a:\n  b\n",
        "demo/flip.txt": "first\n",
        "demo/logo.png": b"\0one",
        "CHANGES.md": "start\n",
        "demo/order.txt": FIRST + SECOND,
    }
    wheel(dist, "1.0", files | {"demo/_core.py": core}, headers="Requires-Dist: idna>=2")
    core = core.replace("line_40 = 40", "import faulthandler\n\nline_40 = 41").replace("one", "two")
    files |= {"demo/flip.txt": "second\n", "demo/spaces.py": "if a:\n\tb  \n", "demo/logo.png": b"\0two"}
    files |= {"demo/made_pb2.py": numbered_lines(9, "made"), "demo/app.js": "var a;" * 1000}
    files["demo/order.txt"] = SECOND + FIRST
    files |= {"demo/中文.txt": "发布历史 ephemeral\r\n\u202eend"}
    wheel(dist, "1.1", files | {"demo/_core.py": core}, headers="Requires-Dist: idna>=2")
    (dist / "demo-1.2-py3-none-any.whl").write_text("not a zip")
    core = core.replace(", retries=3", "").replace("line_70 = 70\n", "")
    files |= {"demo/flip.txt": "first\n", "demo/new_name.py": files.pop("demo/old_name.py") + "more = 1\n"}
    files["demo/order.txt"] = FIRST + SECOND + "tail\n"
    del files["demo/中文.txt"]
    files |= {
        f"{HOSTILE}\x1b\n.pth": f"{HOSTILE}\x1b[2J\n</div></script>\n",
        "CHANGES.md": f"# 2.0\n\n{HOSTILE}\n\n    {HOSTILE}\n\n# 1.0\nstart\n",
    }
    files |= {"demo/_core.py": core, "demo/large.py": numbered_lines(900, "large")}
    wheel(dist, "2.0", files, headers=f"Requires-Dist: idna>=3\nLicense: {HOSTILE}")
    sdist(dist, "2.1", files | {"setup.py": "pass\n"})


def build(folder, *arguments, details=None):
    with Index(folder / "dist") as index:
        index.details = details or {}
        wheelog = Wheelog(folder / "work")
        wheelog.env["PIP_INDEX_URL"] = index.url
        wheelog("build", "demo", "--site-url", "https://example.org/repo/", *arguments)
    return wheelog


@pytest.fixture(scope="session")
def demo(tmp_path_factory, browser):
    folder = tmp_path_factory.mktemp("demo")
    write_demo(folder / "dist")
    yank = {"demo-2.0-py3-none-any.whl": {"yanked": HOSTILE}}
    wheelog = build(folder, "--pairs", "1.0...2.0", "--page-budget", "40KB", details=yank)
    with served(wheelog.folder / "site") as url:
        yield SimpleNamespace(
            url=f"{url}demo/", site=wheelog.folder / "site", hostile=HOSTILE, dist=folder / "dist"
        )


@pytest.fixture(scope="session", params=[1, 2, 3])
def generated(request, tmp_path_factory, browser):
    folder = tmp_path_factory.mktemp("generated")
    oddities = {"sdists": 4, "gaps": (0, 7)} if request.param > 1 else {}
    archives = generate_history(folder / "dist", request.param, length=14, reuse_at=9, **oddities)
    wheelog = build(folder)
    with served(wheelog.folder / "site") as url:
        yield SimpleNamespace(
            url=f"{url}demo/", site=wheelog.folder / "site", wheels=archives, wheelog=wheelog
        )
