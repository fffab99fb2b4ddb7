"""The obvious recipe: unzip each wheel, `git diff --no-index`, and a stock Material site.

usage: python baseline.py WHEEL_DIR OUT_DIR
"""

import csv
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from packaging.version import Version

CONFIG = """\
site_name: Release diffs
theme: {name: material, font: false}
markdown_extensions: [tables, pymdownx.highlight, pymdownx.superfences]
"""
GIT_DIFF = [
    "git",
    "-c",
    "core.quotepath=off",
    "diff",
    "--no-index",
    "--no-prefix",
    "--no-color",
    "--no-ext-diff",
    "-M",
]


def unversioned(path):
    return re.sub(r"^([^/-]+)-[^/]+\.(dist-info|data)(?=/|$)", r"\1.\2", path)


def unpack(wheel, folder):
    """Extract under version-free names, and return RECORD as {path: hash}."""
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    for top in list(folder.iterdir()):
        top.rename(folder / unversioned(top.name))
    record = next(folder.glob("*.dist-info/RECORD"))
    rows = {unversioned(row[0]): row[1] for row in csv.reader(record.read_text("utf-8").splitlines()) if row}
    record.unlink()  # the table stands for it
    return rows


def page(title, old, new, work):
    lines = [f"# {title}", "", "| File | Change |", "|---|---|"]
    for path in sorted(old.keys() | new.keys()):
        if old.get(path) != new.get(path):
            status = "added" if path not in old else "removed" if path not in new else "changed"
            lines.append(f"| `{path}` | {status} |")
    git = subprocess.run([*GIT_DIFF, "a", "b"], cwd=work, stdout=subprocess.PIPE)
    if git.returncode > 1:
        sys.exit(f"git diff failed for {title}")
    for chunk in re.split(r"(?m)^diff --git ", git.stdout.decode("utf-8", "replace"))[1:]:
        header, _, body = chunk.partition("\n")
        path = re.split(r' "?[ab]/', header)[-1]
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`{3,}", body))])
        lines += ["", f"## `{path}`", "", f"{fence}diff", body.rstrip("\n"), fence]
    return "\n".join(lines) + "\n"


def main(wheels, out):
    docs, work = out / "docs", out / "work"
    docs.mkdir(parents=True)  # refuses a used folder, so every run is cold
    (out / "mkdocs.yml").write_text(CONFIG)
    (docs / "index.md").write_text("# Release diffs\n")
    previous = None
    ordered = sorted((Version(wheel.name.split("-")[1]), wheel) for wheel in wheels.glob("*.whl"))
    for number, (version, wheel) in enumerate(ordered):
        record = unpack(wheel, work / "b")
        if previous:
            text = page(f"{previous[0]} to {version}", previous[1], record, work)
            (docs / f"{number:04}-{version}.md").write_text(text, "utf-8")
            shutil.rmtree(work / "a")
        (work / "b").rename(work / "a")
        previous = version, record
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q"], cwd=out, check=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
