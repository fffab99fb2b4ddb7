"""The command line's fixed surface, its errors, and what reaches a terminal."""

import contextlib
import os
import pty
import re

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
    assert "- **breaking** [`demo.run`](#f-" in text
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
        ("log demo", "give a PATH"),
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
    screen, terminal = pty.openpty()
    run = wheelog.start(*arguments.split(), stdout=terminal, env={"NO_COLOR": "1"})
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):  # how a closed terminal ends on Linux
        while chunk := os.read(screen, 4096):
            shown += chunk
    assert run.wait() == 0
    assert SPELLED in shown.decode()
    assert shown.decode().replace("\r\n", "").isprintable()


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
