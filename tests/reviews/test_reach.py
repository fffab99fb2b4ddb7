"""Which module an import means, in the project and across locked packages."""

import pytest

from tests.support.archives import wheel
from tests.support.upgrades import NEW, OLD, places, review, small_upgrade

USE = "from lib import goes\n"
BILLING = "app/services/billing.py"


@pytest.mark.parametrize(
    ("files", "is_hidden"),
    [
        ({"app/services/lib.py": "helper = 1"}, False),
        ({"app/services/lib.py": "import lib\ndef goes(): ..."}, False),
        ({"app/services/lib.py": OLD, "app/__init__.py": ""}, False),
        ({"app/services/lib.py": OLD, "main.py": "from app.services import billing"}, False),
        ({"app/services/lib.py": OLD, "app/services/other.py": "from . import billing"}, False),
        ({"tools/lib.py": OLD}, False),
        ({"app/services/lib.py": OLD}, True),
        ({"lib.py": OLD}, True),
        ({"src/lib/__init__.py": "from lib.core import *", "src/lib/core.py": OLD}, True),
    ],
)
def test_an_own_module_hides_a_package_only_if_it_can_be_what_is_imported(tmp_path, dist, files, is_hidden):
    small_upgrade(dist)
    result = review(tmp_path, "lib==1.0", "lib==2.0", {BILLING: USE} | files)
    assert places(result) == ([] if is_hidden else [(None, BILLING, 1, "lib.goes")])


def test_each_service_has_its_own_module_of_a_name(tmp_path, dist):
    small_upgrade(dist)
    use = "from db import engine\nengine.goes"
    files = {"a/db.py": "import lib as engine", "b/db.py": "engine = 1", "a/x/use.py": use, "b/x/use.py": use}
    assert [one.path for one in review(tmp_path, "lib==1.0", "lib==2.0", files).impacts] == ["a/x/use.py"]


def test_shipped_tests_break_nothing_unless_the_package_imports_them(tmp_path, dist):
    small_upgrade(dist)
    test = USE + "def test_it(): ..."
    tests = ["tests/a.py", "user/tests/data.py", "user/conftest.py", "user/test/util.py"]
    files = dict.fromkeys(tests, USE) | dict.fromkeys(["user/test/test_a.py", "user/a_test.py"], test)
    offered = ["user/sub/test/client.py", "user/test_utils.py", "user/testing.py", "user/tests/needed.py"]
    files |= dict.fromkeys(offered, USE) | {"user/__init__.py": "from .tests import needed"}
    wheel(dist, "1.0", files, name="user")
    assert [one.path for one in review(tmp_path, "lib==1.0\nuser==1.0", "user==1.0").impacts] == offered


@pytest.mark.parametrize(
    ("types", "other", "categories"),
    [
        ("from libtypes import *", OLD, []),
        ("from os.path import *\nfrom lib._more import *", OLD, []),
        ("from libtypes import *", NEW, ["breaking"]),
        ("from libtypes import *", OLD + "__all__ = ['stays']", ["breaking"]),
        ("from libtypes import *", "def goes(needed): ...", ["breaking"]),
        ("from libtypes import goes", "def goes(needed): ...", ["breaking"]),
        ("from libtypes import *", "from unlocked import *", ["unsure"]),
        ("from libtypes import *\nfrom unlocked import *", NEW, ["unsure"]),
        ("from libtypes import *\ndef __getattr__(name): return find(name)", NEW, ["unsure"]),
    ],
)
def test_a_name_is_resolved_in_the_locked_package_that_it_now_comes_from(
    tmp_path, dist, types, other, categories
):
    wheel(dist, "1", {"lib/types.py": OLD}, name="lib")
    wheel(dist, "2", {"lib/types.py": types, "lib/_more.py": "from libtypes import *"}, name="lib")
    wheel(dist, "1", {"libtypes.py": other}, name="libtypes")
    code = {"app.py": "from lib.types import goes\ngoes()"}
    result = review(tmp_path, "lib==1\nlibtypes==1", "lib==2\nlibtypes==1", code)
    assert [one.category for one in result.impacts] == categories
