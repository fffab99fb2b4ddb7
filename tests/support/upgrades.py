"""Small upgrades: archives, the two lock files around them, and their review."""

import wheelog
from tests.support.archives import wheel

OLD = "def stays(): ...\ndef goes(): ...\n"
NEW = "def stays(): ...\n"


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def small_upgrade(dist):
    """lib 2.0 loses `goes`, which `user` imports without declaring lib."""
    wheel(dist, "1.0", {"lib/__init__.py": OLD}, name="lib")
    wheel(dist, "2.0", {"lib/__init__.py": NEW}, name="lib")
    wheel(dist, "1.0", {"user/__init__.py": "import os\nfrom lib import goes\n"}, name="user")
    return {"old.txt": "lib==1.0\nuser==1.0\n", "new.txt": "lib==2.0\nuser==1.0\n"}


def review(folder, old, new, files=None, **settings):
    """In this process, from the archives in `folder`/dist, with the project in `folder`/project."""
    project = write_files(folder / "project", {"old.lock": old, "new.lock": new, **(files or {})})
    source = {} if "index_url" in settings else {"find_links": folder / "dist"}
    return wheelog.review(
        project / "old.lock", project / "new.lock", cache_dir=folder / "cache", **source | settings
    )


def outdated(folder, lock, files=None, **settings):
    """As `review`, for one lock."""
    project = write_files(folder / "project", {"pins.lock": lock, **(files or {})})
    source = {} if "index_url" in settings else {"find_links": folder / "dist"}
    return wheelog.outdated(project / "pins.lock", cache_dir=folder / "cache", **source | settings)


def places(result, category="breaking"):
    return [(one.user, one.path, one.line, one.symbol) for one in result.impacts if one.category == category]


def uv_lock(*packages, python=">=3.9"):
    """Each package is its name, its version, and any further lines of its table."""
    tables = (
        f'[[package]]\nname = "{name}"\nversion = "{version}"\n'
        + ("" if any(line.startswith("source") for line in lines) else 'source = { registry = "" }\n')
        + "".join(f"{line}\n" for line in lines)
        for name, version, *lines in packages
    )
    return "\n".join([f'version = 1\nrequires-python = "{python}"\n', *tables])
