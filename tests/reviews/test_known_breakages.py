"""Real breakages between locked packages, rebuilt in small. tests/live/test_review.py has the real ones."""

import pytest

from tests.support.archives import wheel
from tests.support.upgrades import places, review

TEST_CLIENT = """import httpx
class TestClient(httpx.Client):
    def __init__(self, app):
        super().__init__(%sbase_url="http://testserver")
"""
GUARDED = """def patch_click():
    try:
        from click import core
        from click import _unicodefun
    except %s:
        return
"""
# The upgraded package's two releases; the user's file; its code that breaks, the line, and code that works.
KINDS = {
    "werkzeug": (
        {"werkzeug/__init__.py": "", "werkzeug/urls.py": "def url_quote(text): ...\ndef iri_to_uri(): ..."},
        {"werkzeug/__init__.py": "", "werkzeug/urls.py": "def iri_to_uri(): ..."},
        "flask/app.py",
        ("import os\nfrom werkzeug.urls import url_quote", 2, "from werkzeug.urls import iri_to_uri"),
    ),
    "click-private": (
        {"click/__init__.py": "", "click/core.py": "", "click/_unicodefun.py": ""},
        {"click/__init__.py": "", "click/core.py": ""},
        "black/__init__.py",
        (GUARDED % "ModuleNotFoundError", 4, GUARDED % "ImportError"),
    ),
    "click-override": (
        {"click/core.py": "class Parameter:\n  def make_metavar(self): ...\nclass Argument(Parameter): ..."},
        {"click/core.py": "class Parameter:\n  def make_metavar(s, ctx): ...\nclass Argument(Parameter): 0"},
        "typer/core.py",
        (
            "import click.core\nclass A(click.core.Argument):\n  def make_metavar(self): ...",
            3,
            "import click.core\nclass A(click.core.Argument):\n  def make_metavar(self, ctx=None): ...",
        ),
    ),
    "httpx": (
        {"httpx.py": "class Client:\n  def __init__(self, *, base_url='', app=None): ..."},
        {"httpx.py": "class Client:\n  def __init__(self, *, base_url=''): ..."},
        "starlette/testclient.py",
        (TEST_CLIENT % "app=app, ", 4, TEST_CLIENT % ""),
    ),
    "marshmallow": (
        {"marshmallow.py": "__version_info__ = (1, 0)\ndef __getattr__(name):\n  raise AttributeError(name)"},
        {"marshmallow.py": "class Schema: ..."},
        "environs/__init__.py",
        ("import marshmallow as ma\nNEW = ma.__version_info__ >= (3, 13)", 2, "import marshmallow as ma"),
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_breakage_is_found_and_its_repair_shows_none(tmp_path, dist, kind):
    old, new, path, (broken, line, repaired) = KINDS[kind]
    library, user = kind.partition("-")[0], path.partition("/")[0]
    for name, version, files in (
        (library, "1.0", old),
        (library, "2.0", new),
        (user, "1.0", {path: broken}),
        (user, "1.1", {path: repaired}),
    ):
        wheel(dist, version, files, name=name)

    def reviewed(version):
        return review(tmp_path, *(f"{library}=={side}\n{user}=={version}" for side in ("1.0", "2.0")))

    assert [place[:3] for place in places(reviewed("1.0"))] == [(user, path, line)]
    control = reviewed("1.1")
    assert (control.impacts, control.not_reviewed, control.searched.packages) == ((), (), 2)
