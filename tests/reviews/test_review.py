import ast
import cProfile
import pstats

import pytest

from tests.support.archives import sdist, wheel
from tests.support.running import commit_everything
from tests.support.upgrades import NEW, OLD, places, review, small_upgrade, uv_lock, write_files
from wheelog.reviews import packages
from wheelog.reviews.uses.code import find_uses

USE = "from lib import goes\n"


def versions(result):
    return [(one.package, one.old, one.new, one.status) for one in result.changes]


def test_each_package_has_its_status_and_who_asks_for_it(tmp_path, dist):
    small_upgrade(dist)
    for name, version in (("down", "1.9"), ("down", "1.10"), ("extra", "1.0"), ("left", "1.0")):
        wheel(dist, version, {f"{name}.py": ""}, name=name)
    root = "app", "0", 'source = { editable = "." }', 'dependencies = [{ name = "user" }, { name = "lib" }]'
    user = "user", "1.0", 'optional-dependencies = { more = [{ name = "down" }, { name = "extra" }] }'
    old = uv_lock(root, user, ("down", "1.10"), ("left", "1.0"), ("lib", "1.0"))
    result = review(tmp_path, old, uv_lock(root, user, ("down", "1.9"), ("extra", "1.0"), ("lib", "2.0")))
    assert versions(result) == [
        ("lib", "1.0", "2.0", "upgraded"),
        ("left", "1.0", None, "removed"),
        ("down", "1.10", "1.9", "downgraded"),
        ("extra", None, "1.0", "added"),
    ]
    assert [(one.direct, one.required_by) for one in result.changes[::2]] == [(True, ()), (False, ("user",))]
    assert "`goes`" in result.changes[0].headline


def test_without_edges_the_metadata_says_who_asks(tmp_path, dist):
    locks = small_upgrade(dist)
    wheel(dist, "1.0", {"user.py": ""}, name="user", headers="Requires-Dist: Lib>=1\n")
    [change] = review(tmp_path, *locks.values()).changes
    assert (change.direct, change.required_by) == (None, ("user",))


def test_a_removed_package_breaks_those_that_import_it(tmp_path, dist):
    small_upgrade(dist)
    result = review(tmp_path, "lib==1.0\nuser==1.0", "user==1.0")
    assert places(result) == [("user", "user/__init__.py", 2, "lib")]


@pytest.mark.parametrize(("heir", "category"), [("heir==1.0", None), ("heir @ git+file:///heir", "unsure")])
def test_a_module_may_move_to_another_package(tmp_path, dist, heir, category):
    small_upgrade(dist)
    wheel(dist, "1.0", {"lib.py": OLD}, name="heir")
    result = review(tmp_path, "lib==1.0\nuser==1.0", f"user==1.0\n{heir}")
    assert [one.category for one in result.impacts] == [category] * bool(category)


def test_packages_may_share_a_namespace(tmp_path, dist):
    wheel(dist, "1.0", {"space/a.py": OLD}, name="a")
    wheel(dist, "2.0", {"space/a.py": NEW}, name="a")
    wheel(dist, "1.0", {"space/b.py": "from space.a import goes\nfrom space import b"}, name="b")
    result = review(tmp_path, "a==1.0\nb==1.0", "a==2.0\nb==1.0", {"app.py": "from space.b import goes"})
    assert places(result) == [("b", "space/b.py", 1, "space.a.goes")]


def test_an_sdist_may_build_the_module_that_it_lacks(tmp_path, dist):
    wheel(dist, "1.0", {"lib/__init__.py": "", "lib/_speed.so": b"\x7fELF\0"}, name="lib")
    sdist(dist, "2.0", {"lib/__init__.py": "", "lib/_speed.c": ""}, name="lib")
    result = review(tmp_path, "lib==1.0", "lib==2.0", {"app.py": "import lib._speed"})
    assert [one.category for one in result.impacts] == ["unsure"]


def test_a_package_for_another_platform_is_read(tmp_path, dist):
    wheel(dist, "1.0", {"lib.py": OLD}, name="lib", tag="cp312-cp312-win_amd64")
    wheel(dist, "2.0", {"lib.py": NEW}, name="lib", tag="cp312-cp312-win_amd64")
    assert places(review(tmp_path, "lib==1.0", "lib==2.0", {"app.py": USE})) == [
        (None, "app.py", 1, "lib.goes")
    ]


def test_versions_of_one_name_meet_only_the_code_of_their_pythons(tmp_path, dist):
    small_upgrade(dist)
    wheel(dist, "1.1", {"user.py": "from lib import stays"}, name="user")
    early, late = (f"resolution-markers = [\"python_full_version {sign} '3.11'\"]" for sign in ("<", ">="))
    users = ("user", "1.0", early), ("user", "1.1", late)
    old, new = uv_lock(("lib", "1.0"), *users), uv_lock(("lib", "1.0", early), ("lib", "2.0", late), *users)
    code = f"import sys\nif sys.version_info < (3, 11):\n    {USE}else:\n    {USE}"
    result = review(tmp_path, old, new, {"app.py": code})
    assert versions(result) == [("lib", "1.0", "2.0", "upgraded")]
    assert places(result) == [(None, "app.py", 5, "lib.goes")]


@pytest.mark.parametrize("in_git", [False, True])
def test_own_code_leaves_out_environments_ignored_files_and_links(tmp_path, dist, in_git):
    small_upgrade(dist)
    left_out = ["env/lib/a.py", "x/site-packages/a.py", "build/a.py", "src/made_pb2.py", "../outside.py"]
    files = dict.fromkeys(["src/app/a.py", *left_out], USE) | {"env/pyvenv.cfg": ""}
    project = write_files(tmp_path / "project", files | {".gitignore": "build/\n*_pb2.py\n"})
    (project / "link.py").symlink_to(tmp_path / "outside.py")
    if in_git:
        commit_everything(project)
    result = review(tmp_path, "lib==1.0", "lib==2.0")
    assert ([one.path for one in result.impacts], result.searched.own_files) == (["src/app/a.py"], 1)


def test_an_own_module_hides_the_package_of_its_name(tmp_path, dist):
    small_upgrade(dist)
    files = {"a/run.py": USE, "a/lib.py": OLD, "b/run.py": USE, "b/lib/data.py": ""}
    assert [one.path for one in review(tmp_path, "lib==1.0", "lib==2.0", files).impacts] == ["b/run.py"]


def test_any_encoding_is_read_and_what_does_not_parse_is_named(tmp_path, dist):
    small_upgrade(dist)
    files = {
        "bom.py": b"\xef\xbb\xbf" + USE.encode(),
        "crlf.py": b"\r\n\x0c\r\nfrom lib import goes\r\n",
        "latin.py": b"# coding: latin-1\nfrom lib import goes  # caf\xe9\n",
        "broken.py": USE + "def (\n",
        "deep.py": USE + "x = " + "1 + " * 5000 + "1\n",
    }
    result = review(tmp_path, "lib==1.0", "lib==2.0", files)
    assert [(one.path, one.line) for one in result.impacts] == [
        ("bom.py", 1),
        ("crlf.py", 3),
        ("latin.py", 2),
    ]
    [note] = result.not_reviewed
    assert (note.package, note.failed) == (None, False)
    assert note.reason.endswith("`broken.py`, `deep.py`")


def test_findings_are_of_upgraded_and_added_packages_and_can_be_ignored(tmp_path, dist):
    small_upgrade(dist)
    wheel(dist, "2.0", {"lib/__init__.py": NEW, "lib.pth": "src\n"}, name="lib")
    wheel(dist, "1.0", {"extra.py": "import os\nos.system('true')\n"}, name="extra")
    locks = "lib==1.0\nuser==1.0", "lib==2.0\nuser==1.0\nextra==1.0"
    found = [(one.package, one.kind, one.path, one.line) for one in review(tmp_path, *locks).findings]
    assert found == [("extra", "import-time-effect", "extra.py", 2), ("lib", "new-pth", "lib.pth", 0)]
    quiet = review(tmp_path, *locks, ignore=["lib.go*", "new-pth"])
    assert (quiet.impacts, len(quiet.findings), quiet.ignored) == ((), 1, 2)


def test_a_broken_archive_or_a_bug_stops_only_its_package(tmp_path, dist, monkeypatch):
    locks = small_upgrade(dist)
    wheel(dist, "1.0", {"cut.py": ""}, name="cut").write_bytes(b"PK")
    wheel(dist, "1.0", {"odd.py": ""}, name="odd")
    search = packages.search
    monkeypatch.setattr(
        packages, "search", lambda one, names: 1 / 0 if one.package == "odd" else search(one, names)
    )
    result = review(tmp_path, *(f"{lock}cut==1.0\nodd==1.0" for lock in locks.values()))
    assert [(one.package, one.failed) for one in result.not_reviewed] == [("cut", True), ("odd", True)]
    assert (len(result.impacts), result.searched.packages) == (1, 2)


def test_only_files_that_can_reach_the_package_are_parsed(monkeypatch):
    sources = {f"app/other{n}.py": f"from app.b import util\nutil.stays({n})".encode() for n in range(50)}
    sources |= {
        "app/a/util.py": USE.encode(),
        "app/b/util.py": b"",
        "app/heir.py": b"from .a import util\nutil.goes()",
    }
    parsed, parse = [], ast.parse
    monkeypatch.setattr(
        ast, "parse", lambda source, **options: parsed.append(source) or parse(source, **options)
    )
    usage = find_uses(sources, ["lib"], "linux_x86_64", installed=True)
    monkeypatch.undo()
    assert [use.path for use in usage.uses] == ["app/a/util.py", "app/heir.py"]
    assert {text.encode() for text in parsed} == {sources[use.path] for use in usage.uses}


SHAPES = {
    "uses": lambda n: {"a.py": "import lib\n" + "lib.a.b(1)\n" * n},
    "guards": lambda n: {
        "a.py": "import lib\n" + "".join(f"if not hasattr(lib, 'a{i}'): raise\n" for i in range(n))
    },
    "bases": lambda n: {"a.py": "from lib import C\n" + "class C(C):\n  def f(s): s.g()\n" * n},
    "stars": lambda n: {
        f"m{i}.py": f"import lib\nfrom m{i + 1} import *\nfrom m{i + 2} import *\nx" for i in range(n)
    },
    "circle": lambda n: {
        f"m{i}.py": f"import lib, m{(i + 1) % n} as m\nclass C(m.C.D): ..." for i in range(n)
    },
}


@pytest.mark.parametrize("shape", SHAPES)
def test_ten_times_the_code_costs_about_ten_times_as_much(shape):
    def calls(size):
        sources = {path: text.encode() for path, text in SHAPES[shape](size).items()}
        with cProfile.Profile() as profile:
            assert find_uses(sources, ["lib"], "linux_x86_64", installed=False).uses
        return pstats.Stats(profile).total_calls

    assert calls(600) < 20 * calls(60)


def test_without_news_of_the_api_a_headline_names_the_changed_definitions(tmp_path, dist):
    for version, value in (("1.0", 1), ("2.0", 2)):
        wheel(dist, version, {"lib.py": f"def stays():\n    return {value}\n"}, name="lib")
    cold, warm = (review(tmp_path, "lib==1.0", "lib==2.0").changes[0].headline for _ in range(2))
    assert cold == warm
    assert "stays`" in cold


def test_native_code_that_is_replaced_is_named(tmp_path, dist):
    for version in ("1.0", "2.0"):
        wheel(dist, version, {f"lib/fast{version[0]}.so": f"\0{version}"}, name="lib")
    assert review(tmp_path, uv_lock(("lib", "1.0")), uv_lock(("lib", "2.0"))).native == ("lib",)
