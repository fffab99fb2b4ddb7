"""Records what a released wheelog stores and prints, for the tests beside this file.

usage: python -m tests.compatibility.write_fixture PATH/TO/ITS/bin/wheelog COMMIT.tar.xz

A name that ends in `-forked.tar.xz` gets a history with backports.
"""

import json
import re
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.support.archives import numbered_lines, sdist, wheel
from tests.support.index import Index
from tests.support.running import Wheelog
from tests.support.trees import write_backported

QUERIES = ["releases demo", "diff demo 1.1 2.0", "log demo core.py -p", "log demo -S timeout"]
COMMANDS = ["build", "serve", "generate", "init", "releases", "diff", "log", "review", "cache"]
CONFIG = """\
site_name: Mine
site_url: https://example.org/repo/
theme: {name: material, font: false}
plugins: []
markdown_extensions: [wheelog]
nav: [changelog/index.md]
not_in_nav: /changelog/*/**
extra:
  wheelog:
    packages:
      - name: demo
        pairs: [1.0...2.0]
"""


def write_releases(dist):
    files = {"demo/__init__.py": "def run(a): ...\ndef stop(): ...\n", "demo/old.py": numbered_lines(9)}
    sdist(dist, "1.0", files)
    wheel(dist, "1.1", files | {"CHANGES.md": "first\n"}, headers="Requires-Dist: idna>=2")
    (dist / "demo-1.2-py3-none-any.whl").write_text("not a zip")
    files = {"demo/__init__.py": "def run(a, timeout=1): ...\n", "demo/core.py": numbered_lines(10)}
    files |= {"CHANGES.md": "second\nfirst\n", "hook.pth": "demo\n"}
    wheel(dist, "2.0", files, headers="Requires-Dist: idna>=3")


def main(program, fixture):
    with tempfile.TemporaryDirectory() as temporary:
        top = Path(temporary)
        (top / "dist").mkdir()
        wheelog = Wheelog(top / "work", top / "cache")
        (wheelog.folder / "mkdocs.yml").write_text(CONFIG)
        with Index(top / "dist") as index:
            wheelog.env["PIP_INDEX_URL"] = index.url
            is_forked = fixture.endswith("-forked.tar.xz")
            write_backported(index) if is_forked else write_releases(index.folder)
            wheelog("build", program=program)
            answers = {
                query: wheelog.json(*query.split(), program=program) for query in QUERIES if not is_forked
            }
        helps = {name: wheelog(name, "--help", program=program).out for name in COMMANDS}
        flags = {
            name: sorted(set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", text)))
            for name, text in helps.items()
        }
        (top / "told.json").write_text(json.dumps({"index": index.url, "answers": answers, "flags": flags}))
        shutil.rmtree(wheelog.folder / "site/assets")  # the theme's own files
        with tarfile.open(fixture, "w:xz") as archive:
            for name in ("work", "cache", "told.json"):
                archive.add(top / name, name)


if __name__ == "__main__":
    main(*sys.argv[1:])
