"""Each stage is renewed by a change to its own code, and by no other."""

import ast
import pickle
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
import zstandard

from tests.support.archives import small_history, wheel
from tests.support.running import REPOSITORY, tree
from wheelog.cache.stages import imported_names, is_own_module


def stored(wheelog):
    """Per stage's function, the keys of its results. What is rendered from templates is left out."""
    with closing(sqlite3.connect(wheelog.cache / "stores/demo.1.sqlite")) as store:
        found = {}
        for (key,) in store.execute("SELECT key FROM results WHERE key NOT LIKE 'wheelog.site.%'"):
            found.setdefault(key.split()[0].rpartition(":")[2], set()).add(key)
        return found


def test_every_import_counts_towards_a_version():
    for path in (REPOSITORY / "generator/wheelog").rglob("*.py"):
        source, named = path.read_text("utf-8"), set()
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                named |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, path
                named |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        found = imported_names(source)
        assert named <= found, path
        assert set(filter(is_own_module, found)) <= named, path


def test_a_change_renews_the_stages_that_it_can_reach(dist, wheelog, tmp_path):
    copy = tmp_path / "copy/wheelog"
    shutil.copytree(REPOSITORY / "generator/wheelog", copy)
    shutil.copytree(REPOSITORY / "templates", copy / "templates")

    def generate(*flags):
        command = ["-m", "wheelog", "generate", "demo", "--find-links", dist, "--jobs", "1"]
        wheelog(*command, *flags, program=sys.executable, env={"PYTHONPATH": str(copy.parent)})
        return stored(wheelog)

    small_history(dist)
    first = generate()
    style = next((copy / "templates/styles").glob("*.css"))
    style.write_text(f"{style.read_text()}/* restyled */")
    assert generate() == first
    assert "/* restyled */" in next((wheelog.folder / "docs").rglob("wheelog.css")).read_text()

    reader = copy / "sources/layout.py"
    reader.write_text(
        f"{reader.read_text()}\nLayout.path_of = lambda self, name: name.replace('steady', 'calm')\n"
    )
    after = generate()
    assert after["diff_body"] >= first["diff_body"]
    for stage in ("read_snapshot", "compare_releases"):
        assert len(after[stage] - first[stage]) == len(first[stage])
    assert "demo/calm.py" in (wheelog.folder / "docs/changelog/demo/files/index.md").read_text()
    generate("--out", "cold", "--cache-dir", "empty")
    assert tree(wheelog.folder / "cold") == tree(wheelog.folder / "docs/changelog")


def test_a_new_table_of_the_standard_library_renews_comparisons(dist, wheelog, tmp_path):
    copy = shutil.copytree(REPOSITORY / "generator/wheelog", tmp_path / "copy/wheelog")
    shutil.copytree(REPOSITORY / "templates", copy / "templates")
    wheel(dist, "1.0", {"demo.py": "class C(dict):\n def merge(self): ..."})
    wheel(dist, "2.0", {"demo.py": "class C(dict): ..."})

    def removed():
        command = ["-m", "wheelog", "diff", "demo", "1.0", "2.0", "--find-links", dist]
        answer = wheelog.json(*command, program=sys.executable, env={"PYTHONPATH": str(copy.parent)})
        return [change["symbol"] for change in answer["api"] if change["kind"] == "removed"]

    assert removed() == ["demo.C.merge"]
    with (copy / "python/stdlib.txt").open("a") as table:
        table.write("members builtins.dict 8- merge\n")
    assert removed() == []


class Stowaway:
    def __reduce__(self):
        return open, ("unpickled", "w")


@pytest.mark.parametrize("value", [pickle.dumps(Stowaway()), b'{"members": 1}'])
def test_a_stored_result_is_checked_data(dist, index, wheelog, value):
    wheel(dist, "1.0", {"demo/a.txt": "a"})
    wheel(dist, "2.0", {"demo/a.txt": b"caf\xe9"})
    right = wheelog("diff", "demo", "1.0", "2.0").out
    with closing(sqlite3.connect(wheelog.cache / "stores/demo.1.sqlite")) as store, store:
        store.execute("UPDATE results SET value = ?", (zstandard.compress(value),))
    again = wheelog("diff", "demo", "1.0", "2.0")
    assert (again.out, "is damaged" in again.err) == (right, True)
    assert not (wheelog.folder / "unpickled").exists()
