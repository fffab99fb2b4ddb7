"""An archive of the package `demo`, read with no cache."""

from wheelog.config.settings import Settings
from wheelog.model.releases import Artifact
from wheelog.sources.filenames import parse_filename
from wheelog.sources.snapshot import read_snapshot


def read(path, known=None, **settings):
    name = parse_filename(path.name, "demo")
    artifact = Artifact(path.name, name.version, name.kind, str(path))
    known = {} if known is None else known
    return read_snapshot(path, "demo", artifact, Settings(**settings), lambda *_: None, known)
