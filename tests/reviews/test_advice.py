"""What to write in place of something that is removed, in a review and in a summary."""

import pytest

from tests.support.archives import wheel
from tests.support.upgrades import review

OLD = """import warnings
from lib.core import kept, travels

def goes():
    warnings.warn("Use `stays`.", DeprecationWarning)

def silent(): ...

def __getattr__(name):
    if name != "utc":
        raise AttributeError(name)
    warnings.warn("Use datetime's.", DeprecationWarning)
    return 0

class Client:
    def __init__(self, *, proxies=None, app=None, plain=None):
        if proxies:
            warnings.warn("Use 'proxy'.", DeprecationWarning)
        if app:
            warnings.warn("Use 'transport'.", DeprecationWarning)

__all__ = ["kept", "travels", "goes", "silent", "Client"]
"""
KEPT = "def kept(): ...\n"
TRAVELS = "def travels(far):\n    way = far + 1\n    return way * 2\n"


@pytest.fixture(autouse=True)
def releases(dist):
    wheel(dist, "1.0", {"lib/__init__.py": OLD, "lib/core.py": KEPT + TRAVELS}, name="lib")
    new = "class Client:\n    def __init__(self): ...\n"
    wheel(dist, "2.0", {"lib/__init__.py": new, "lib/core.py": KEPT, "lib/away.py": TRAVELS}, name="lib")


def test_an_impact_has_the_advice_on_the_very_thing_that_it_loses(tmp_path):
    expected = {
        "goes()": ("is gone", "Use `stays`."),
        "silent()": ("is gone", None),
        "utc": ("is gone", "Use datetime's."),
        "Client(app=1, proxies=1)": ("no longer takes `app`", "Use 'transport'."),
        "Client(plain=1, proxies=1)": ("no longer takes `plain`", None),
        "kept": ("is gone; it is now `lib.core.kept`", None),
        "travels": ("is gone; it is now `lib.away.travels`", None),
    }
    code = "import lib\n" + "".join(f"lib.{use}\n" for use in expected)
    result = review(tmp_path, "lib==1.0", "lib==2.0", {"app.py": code})
    assert {one.code.removeprefix("lib."): (one.message, one.advice) for one in result.impacts} == expected


def test_a_renamed_module_is_named_but_a_mere_namesake_is_not(tmp_path, dist):
    namesake = "def kept(a, b):\n    for one in a:\n        print(one, b)\n    raise SystemExit\n"
    wheel(
        dist,
        "3.0",
        {"lib/__init__.py": "", "lib/far.py": TRAVELS, "lib/core.py": "", "lib/x.py": namesake},
        name="lib",
    )
    code = "import lib.away\nfrom lib.core import kept\n"
    result = review(tmp_path, "lib==2.0", "lib==3.0", {"app.py": code})
    assert [one.message for one in result.impacts] == ["is gone; it is now `lib.far`", "is gone"]


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_summary_gives_the_same_advice(wheelog, index, format):
    text = wheelog("diff", "lib", "1.0", "2.0", "--summary", "--format", format).out
    for advice in ("goes: “Use `stays`.”", "utc: “Use datetime's.”", "proxies: “Use 'proxy'.”"):
        assert text.count(advice) == 1
    assert "it is now lib.away.travels" in text.replace("`", "")
