"""Folders of archives in place of an index."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from wheelog.model.errors import WheelogError, did_you_mean
from wheelog.model.releases import Artifact
from wheelog.runtime.progress import warn
from wheelog.sources.filenames import FileName, parse_filename


def list_folder(folders: Sequence[Path], package: str) -> list[Artifact]:
    """List the package's archives in the folders. Of two with one name, the earlier folder's counts."""
    # "foo-bar-1.0.tar.gz" is not version "bar-1.0" of foo.
    own = re.compile(package.replace("-", "[-_.]+") + r"[-_.]+v?\d", re.IGNORECASE)
    artifacts: dict[str, Artifact] = {}
    for folder in folders:
        if not folder.is_dir():
            raise WheelogError(f"{folder} is not a folder. --find-links takes a folder of wheels or sdists.")
        folder = folder.absolute()
        for filename in sorted(filter(own.match, os.listdir(folder))):
            path = folder / filename
            name = parse_filename(filename, package) if path.is_file() else None
            if name and name.project == package:
                artifacts.setdefault(filename, local_artifact(path, name))
            elif not name and filename.lower().endswith((".whl", ".zip", ".gz")):
                warn(f"{package}: skipped {filename}, which is not named like a wheel or an sdist")
    if not artifacts:
        names = (parse_filename(filename) for folder in folders for filename in os.listdir(folder))
        hint = did_you_mean(package, {name.project for name in names if name} - {package})
        where = " or ".join(map(str, folders))
        raise WheelogError(
            f"{where} holds no archive of {package}.{hint or ' Check the name and --find-links.'}"
        )
    return list(artifacts.values())


def local_artifact(path: Path, name: FileName) -> Artifact:
    return Artifact(path.name, name.version, name.kind, str(path.absolute()), size=path.stat().st_size)


def file_checksum(path: Path, algorithm: str = "sha256") -> str:
    """Return the file's hash as "algorithm:hex"."""
    with path.open("rb") as file:
        return f"{algorithm}:{hashlib.file_digest(file, algorithm).hexdigest()}"
