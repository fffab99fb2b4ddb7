"""Right answers from git and from plain scans of the archives, without wheelog's code."""

import json
import re
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

from tests.support.running import git, tree


def wheel_files(path):
    """A wheel's members under version-free paths."""
    with zipfile.ZipFile(path) as archive:
        return {
            re.sub(r"^(\w+)-[^/]+\.(dist-info|data)/", r"\1.\2/", name): archive.read(name)
            for name in archive.namelist()
            if not name.endswith("/")
        }


def text_files(files):
    return {path: data for path, data in files.items() if b"\0" not in data}


def applied(patch, files):
    """The files after `git apply`."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path, data in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        git(folder, "apply", "--allow-empty", "--whitespace=nowarn", input=patch)
        return tree(folder)


def git_hunks(old, new, *options):
    with tempfile.TemporaryDirectory() as name:
        Path(name, "old").write_bytes(old)
        Path(name, "new").write_bytes(new)
        output = git(
            name,
            "diff",
            "--no-index",
            "--text",
            "--no-indent-heuristic",
            *options,
            "old",
            "new",
            status=(0, 1),
        )
    return output[output.find(b"\n@@") + 1 :] if b"\n@@" in output else b""


def git_changed_lines(old, new):
    return [line for line in git_hunks(old, new).split(b"\n") if line[:1] in (b"+", b"-")]


def scan_words(releases, renames, words, previous):
    """Per ASCII word, {(version, path): (added, removed)} by git's diffs.

    `releases` yields (version, files); `renames[version]` maps a new path to its old one.
    `previous` has the version that each is compared with.
    """
    found = {word: {} for word in words}
    shipped, children = {}, Counter(previous.values())
    for version, files in releases:
        children[parent := previous[version]] -= 1
        before = shipped[parent] if parent and children[parent] else shipped.pop(parent, {})
        files = {path: data for path, data in text_files(files).items() if not path.endswith("/RECORD")}
        moved = renames.get(version, {})
        for path in files.keys() | (before.keys() - set(moved.values())):
            old, new = before.get(moved.get(path, path), b""), files.get(path, b"")
            if old == new:
                continue
            whole = [b"-" + line for line in old.split(b"\n")] + [b"+" + line for line in new.split(b"\n")]
            counts = Counter()
            for line in git_changed_lines(old, new) if old and new else whole:
                text = line[1:].decode(errors="surrogateescape")
                if len(text) <= 20_000:
                    counts.update(
                        (word, line[:1]) for word in found.keys() & re.findall(r"\w+", text.lower())
                    )
            for word in {word for word, _ in counts}:
                found[word][version, path] = counts[word, b"+"], counts[word, b"-"]
        shipped[version] = files
    return found


def shipped_renames(package_folder):
    """Which files count as moved is wheelog's call; a scan takes that from the published JSON."""
    return {
        path.parent.name: {
            file["path"]: file["old_path"]
            for file in json.loads(path.read_text())["files"]
            if "old_path" in file
        }
        for path in package_folder.glob("releases/*/changes.json")
    }
