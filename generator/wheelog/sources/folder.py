"""A folder of archives in place of an index."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from packaging.utils import canonicalize_name

from wheelog.model.errors import WheelogError, did_you_mean
from wheelog.model.releases import Artifact
from wheelog.runtime.progress import warn
from wheelog.sources.filenames import FileName, parse_filename


def list_folder(folders: Sequence[Path], package: str) -> list[Artifact]:
    for folder in folders:
        if not folder.is_dir():
            raise WheelogError(f"{folder} is not a folder. --find-links takes a folder of wheels or sdists.")
    artifacts = []
    others = set()
    for path in (path for folder in folders for path in sorted(folder.iterdir())):
        name = parse_filename(path.name, package) if path.is_file() else None
        # "foo-bar-1.0.tar.gz" is not version "bar-1.0" of foo.
        if name and name.project == package and name.version.removeprefix("v")[:1].isdigit():
            artifacts.append(local_artifact(path, name))
        elif name:
            others.add(name.project)
        elif re.match(rf"{package}-\d.*-(whl|zip|gz)$", canonicalize_name(path.name)):
            warn(f"{package}: skipped {path.name}, which is not named like a wheel or an sdist")
    if not artifacts:
        hint = did_you_mean(package, others - {package}) or " Check the name and --find-links."
        raise WheelogError(f"{' or '.join(map(str, folders))} holds no archive of {package}.{hint}")
    return artifacts


def local_artifact(path: Path, name: FileName) -> Artifact:
    return Artifact(path.name, name.version, name.kind, str(path.absolute()), size=path.stat().st_size)


def file_checksum(path: Path, algorithm: str = "sha256") -> str:
    with path.open("rb") as file:
        return f"{algorithm}:{hashlib.file_digest(file, algorithm).hexdigest()}"
