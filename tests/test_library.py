"""The Python API."""

import ast
import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import pytest

import wheelog as library
from tests.support.archives import small_history, wheel


@pytest.fixture
def settings(dist, tmp_path, monkeypatch):
    small_history(dist)
    moved = {
        "demo/__init__.py": "def run(): ...\n",
        "demo/moved.py": "line_1 = 1\n",
        "demo/é\n.pth": "",
        "x.pth": "",
    }
    wheel(dist, "3.0", moved | {"demo/CHANGES.md": "- More.\n"}, headers="Requires-Dist: other")
    monkeypatch.chdir(tmp_path)
    return {"find_links": dist, "cache_dir": tmp_path / "cache"}


OPTIONAL_KEYS = {"old_path", "patch", "project_status", "side_lines", "not_followed", "via"}


def assert_same(value, printed):
    """Keys that the JSON leaves out are None."""
    if isinstance(printed, dict):
        names = {field.name for field in dataclasses.fields(value)}
        assert printed.keys() <= names <= printed.keys() | OPTIONAL_KEYS
        for name in names:
            assert_same(getattr(value, name), printed.get(name))
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(value, min(names), None)
    elif isinstance(printed, list):
        assert isinstance(value, tuple)
        for one, other in zip(value, printed, strict=True):
            assert_same(one, other)
    else:
        assert value == printed


@pytest.mark.parametrize(
    ("command", "keywords", "flags"),
    [
        ("releases demo", {"last": 2}, "--last 2"),
        ("diff demo 1.0 latest", {"ignore": ["new-top-level"]}, "--ignore new-top-level"),
        ("diff demo 1.0..2.0 __init__.py", {"ignore_all_space": True}, "-w"),
        ("log Demo", {"versions": "<3"}, "--versions <3"),
        ("log demo steady.py", {"patch": True}, "-p"),
        ("log demo", {"word": "line_1"}, "-S line_1"),
        ("log demo", {"symbol": "run", "patch": True}, "--symbol run -p"),
    ],
)
def test_attributes_are_the_keys_of_the_json(wheelog, settings, command, keywords, flags):
    name, *operands = command.split()
    printed = wheelog.json(*command.split(), *flags.split(), "--find-links", settings["find_links"])
    assert_same(getattr(library, name)(*operands, **keywords, **settings), printed)


def test_review(wheelog, settings):
    locks = [wheelog.folder / name for name in ("old.txt", "new.txt")]
    for lock, version in zip(locks, ("1.0", "2.0"), strict=True):
        lock.write_text(f"demo=={version}\n")
    (wheelog.folder / "app.py").write_text("import demo\ndemo.run(since_1_0=1)\n")
    review = library.review(*locks, **settings)
    assert [(impact.path, impact.line, impact.category) for impact in review.impacts] == [
        ("app.py", 2, "breaking")
    ]
    assert_same(review, wheelog.json("review", *locks, "--find-links", settings["find_links"]))


def test_every_expected_failure_is_one_error(settings, dist):
    (dist / "file").touch()
    for message, call in {
        "has no release 9": lambda: library.diff("demo", "1.0", "9", **settings),
        "Did you mean last?": lambda: library.releases("demo", lats=1, **settings),
        "last: expected a whole number": lambda: library.log("demo", last=0, **settings),
        "Put it in quotes": lambda: library.diff("demo", 1.1, 2.0, **settings),
        "is not a file": lambda: library.diff(Path("a.whl"), Path("b.whl")),
        "Check the path": lambda: library.log("demo", **settings | {"cache_dir": dist / "file"}),
        "two lock files": lambda: library.review(**settings),
    }.items():
        with pytest.raises(library.WheelogError, match=message):
            call()


SCRIPT = """
import gc, json, signal, sys
import wheelog
light = sorted(name for name in sys.modules if name.startswith("wheelog"))
state = lambda: ([*map(signal.getsignal, signal.Signals)], gc.get_threshold(), gc.get_freeze_count())
before = state()
from wheelog import *
versions = [release.version for release in log("demo", find_links="dist", cache_dir="cache").releases]
open("seen", "a").write(json.dumps([light, len(versions), state() == before]))
"""


def test_a_script_without_a_main_guard_is_left_alone(dist, tmp_path):
    small_history(dist, [f"1.{number}" for number in range(10)])
    (dist / "demo-1.10-py3-none-any.whl").write_bytes(b"broken, which the command warns of")
    (tmp_path / "script.py").write_text(SCRIPT)
    run = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")
    assert json.loads((tmp_path / "seen").read_text()) == [
        ["wheelog", "wheelog.model", "wheelog.model.errors"],
        11,
        True,
    ]


def test_only_the_command_line_prints_handles_signals_or_exits():
    forbidden = {"print", "input", "exit", "quit", "SystemExit", "sys.exit", "sys.stdout", "sys.stderr"}
    forbidden |= {"os._exit", "signal.signal", "enable_time_limits", "relax_garbage_collector"}
    root = Path(library.__file__).parent
    found = {
        (path.relative_to(root).as_posix(), getattr(top, "name", ""))
        for path in root.rglob("*.py")
        if path.parent.name != "cli"
        for top in ast.parse(path.read_bytes()).body
        for node in ast.walk(top)
        if (isinstance(node, ast.Name) and node.id in forbidden)
        or (isinstance(node, ast.Attribute) and f"{getattr(node.value, 'id', '')}.{node.attr}" in forbidden)
    }
    # These run only in a process that wheelog owns: the command's, or a worker's.
    assert found == {
        ("__main__.py", ""),
        ("python/parser_process.py", "_serve"),
        ("runtime/time_limit.py", "enable_time_limits"),
        ("runtime/workers.py", "_start_worker"),
        ("runtime/workers.py", "_end_with"),
    }
