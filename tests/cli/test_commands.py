"""The command line's fixed surface, its errors, and what reaches a terminal."""

import contextlib
import os
import re
import subprocess

import pytest
import requests

from tests.support.archives import small_history, wheel
from tests.support.running import tree

ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b\r\u202e"
SPELLED = r"\x1b]0;title\x07\x1b[2J\u009b\r\u202e"


def test_json_keys_stay(dist, index, wheelog):
    wheel(dist, "1.0", {"demo/a.py": "def f(): ...\n", "demo/old.txt": "moved\n"})
    wheel(dist, "2.0", {"demo/a.py": "", "demo/new.txt": "moved\n", "x.pth": ""}, headers="Requires-Dist: a")
    diff = wheelog.json("diff", "demo", "1", "v2.0.0")
    releases, log = wheelog.json("releases", "demo"), wheelog.json("log", "demo", "a.py")
    assert diff["format"] == releases["format"] == log["format"] == 1
    for record, keys in [
        (releases["releases"][0], "version filename yanked uploaded"),
        (diff["old"], "version filename file_count"),
        (diff["files"][1], "path old_path status binary old_size new_size added removed"),
        (diff["metadata"][0], "field old new"),
        (diff["api"][0], "symbol kind breaking old new"),
        (diff["findings"][0], "kind path message"),
        (log["events"][0], "version path status"),
    ]:
        assert record.keys() >= set(keys.split())


def test_urls_and_anchors_stay(dist, index, wheelog):
    small_history(dist, ["1.0", "1.1", "1!2.0+x"])
    wheelog("generate", "demo", "--out", "out", "--pairs", "1...1!2+x")
    files = tree(wheelog.folder / "out/demo")
    folders = (
        "",
        "files/",
        "search/",
        "compare/",
        "compare/1.0...1!2.0+x/",
        "releases/1.0/",
        "releases/1!2.0+x/",
    )
    assert files.keys() >= {f"{folder}index.md" for folder in (*folders, "files/demo-init-py-129d4f7e8bfc/")}
    assert files.keys() >= {"feed.xml", "releases/1.1/changes.diff", "releases/1.1/changes.json"}
    assert b'id="f-129d4f7e8bfc"' in files["releases/1.1/index.md"]
    assert files["releases/1.1/changes.json"] == wheelog("diff", "demo", "1.0", "1.1", "--format", "json").raw
    assert (
        files["releases/1.1/changes.diff"] == wheelog("diff", "demo", "1.0", "1.1", "--format", "patch").raw
    )


def test_markdown_for_a_pull_request_links_only_within_itself(dist, index, wheelog):
    small_history(dist)
    text = wheelog("diff", "demo", "1.0...2.0", "--format", "markdown").out
    assert "- ***breaking*** [`demo.run`](#f-" in text
    assert {target[0] for target in re.findall(r"\]\((.*?)\)", text)} == {"#"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("biuld demo", "Did you mean build?"),
        ("build demo --lsat 5", "Did you mean --last?"),
        ("build demo --platform windows", "such as win_amd64"),
        ("build demo --last 0", "a whole number from 1 up"),
        ("build demo --versions banana", "such as '>=2,<3'"),
        ("build demo>=2", "Write demo --versions '>=2'"),
        ("build", "no package to work on"),
        ("diff demo 1.0", "two versions"),
        ("diff demo", "two versions"),
        ("diff demo x.whl", "PKG latest x.whl"),
        ("diff demo 1 2 --fail-on braking", "Did you mean breaking?"),
        ("diff demo 1 2 --max-chars 5", "from 500 up"),
        ("diff demo 1 2 --max-chars 900 --format json", "--max-chars does not go with --format json"),
        ("diff demo 1 2 --stat --name-only", "does not go with"),
        ("log demo --json", "Did you mean --format json?"),
        ("log demo -p", "give a PATH"),
        ("log demo a.py --symbol f", "takes no PATH"),
        ("log demo -S ==", "-S takes words"),
        ("releases demo --find-links a --index-url http://127.0.0.1:9/", "either"),
    ],
)
def test_wrong_usage_exits_with_2(wheelog, arguments, message):
    assert message in wheelog.error(*arguments.split(), status=2)


def test_missing_files_and_folders(dist, wheelog):
    small_history(dist)
    assert "Did you mean demo?" in wheelog.error("releases", "deom", "--find-links", dist)
    assert "is not a folder" in wheelog.error("releases", "demo", "--find-links", "nowhere")
    assert "a.whl is not a file" in wheelog.error("diff", "a.whl", "b.whl")
    assert "nowhere.yml" in wheelog.error("build", "-f", "nowhere.yml")


@pytest.mark.parametrize(
    "arguments",
    [
        "releases demo",
        "log demo .py -p",
        "log demo -S title",
        *(f"diff demo 1 2 --format {style}" for style in ("text", "patch", "markdown")),
    ],
)
def test_a_release_cannot_drive_the_terminal(dist, index, wheelog, arguments):
    wheel(dist, "1.0", {})
    new = wheel(dist, "2.0", {f"{ESCAPES}.py": f"# {ESCAPES}\n"}, headers=f"License: {ESCAPES}")
    index.details = {new.name: {"yanked": ESCAPES}}
    shown = on_a_terminal(wheelog, *arguments.split(), NO_COLOR="1")
    assert SPELLED in shown
    assert shown.replace("\n", "").isprintable()


def on_a_terminal(wheelog, *arguments, **env):
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    for name in ("PAGER", "WHEELOG_PAGER", "NO_COLOR", "TERM"):
        wheelog.env.pop(name, None)
    run = wheelog.start(*arguments, stdin=subprocess.DEVNULL, stdout=terminal, env=env)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):  # how a closed terminal ends on Linux
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    run.communicate()
    assert run.returncode == 0
    return shown.decode().replace("\r\n", "\n")


def test_a_terminal_gets_colours_and_the_pager(dist, wheelog):
    diff = "diff", wheel(dist, "1.0", {}), wheel(dist, "2.0", {"a.txt": "new\n"})
    pager = "sed 's/^/paged:/'"
    assert "\npaged:\x1b[32m+new\x1b[0m\n" in on_a_terminal(wheelog, *diff, PAGER=pager)
    assert "\n+new\n" in on_a_terminal(wheelog, *diff, "--no-pager", "--color=never", PAGER=pager)
    assert "+new" in on_a_terminal(wheelog, *diff, PAGER="./no-such-pager")
    assert "\n+new\n" in wheelog(*diff, env={"PAGER": pager}).out
    assert "\n\x1b[32m+new\x1b[0m\n" in wheelog(*diff, "--color", env={"NO_COLOR": "1"}).out


def test_serve(dist, index, wheelog):
    small_history(dist)
    with wheelog.start("serve", "demo", "--port", "0") as server:
        try:
            url = re.search(r"http://127.0.0.1:(\d+)/", server.stdout.readline().decode())
            assert "since_2_0" in requests.get(f"{url[0]}demo/releases/2.0/").text
            missing = requests.get(f"{url[0]}demo/releases/9/")
            assert (missing.status_code, "Page not found" in missing.text) == (404, True)
            assert "Choose another with --port" in wheelog.error("serve", "demo", "--port", url[1])
        finally:
            server.terminate()
    assert list(wheelog.folder.iterdir()) == []
