"""A folder changes all at once, and an update touches only the files that change."""

import os
import random
from contextlib import closing
from itertools import count

import pytest

from tests.support.running import tree
from wheelog.cache.store import Store
from wheelog.model.errors import WheelogError
from wheelog.model.keys import digest_of
from wheelog.site.build import known_files
from wheelog.site.build.known_files import KnownFiles
from wheelog.site.build.writer import Folder


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "store")) as store:
        store.prepare()
        yield store


def write(target, files, store):
    with Folder(target, "site", disposable=False).replacing(KnownFiles(store), "key") as (staging, manifest):
        manifest["all"] = staging.write(files)


def random_files(chance):
    """Names in which a file of one set is often a folder of another."""
    names = {"/".join(chance.choices("abc", k=chance.randint(1, 3))) for _ in range(9)}
    files = [name for name in sorted(names) if not any(other.startswith(f"{name}/") for other in names)]
    return {name: chance.choice([b"one", b"two"]) for name in files}


def everything(folder):
    return tree(folder), sorted(path.relative_to(folder) for path in folder.rglob("*"))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("is_killed", [False, True])
def test_a_swap_that_stops_at_any_rename_is_undone(seed, is_killed, tmp_path, store, monkeypatch):
    chance, out, rename = random.Random(seed), tmp_path / "out", os.rename
    old, new = random_files(chance), random_files(chance)
    write(out, old, store)
    write(tmp_path / "cold", new, store)
    for folder in (out, tmp_path / "cold"):
        (folder / "CNAME").write_text("example.org")
    before = everything(out)
    for last in count():
        calls = count()

        def failing(*paths, calls=calls, last=last):
            # After a kill, no rename of that run happens any more.
            if (call := next(calls)) == last or (is_killed and call > last):
                raise OSError("stopped")
            rename(*paths)

        try:
            with monkeypatch.context() as patch:
                patch.setattr(os, "rename", failing)
                write(out, new, store)
            break
        except OSError:
            if is_killed and last:
                assert not out.exists()
                Folder(out, "site", disposable=False)
        assert everything(out) == before
    assert last > 3
    assert everything(out) == everything(tmp_path / "cold")
    assert not list(tmp_path.glob(".*"))


def test_nothing_is_written_or_dropped_through_a_link(tmp_path, store):
    out, theirs = tmp_path / "out", tmp_path / "theirs"
    write(out, {"pages/old": b"ours"}, store)
    (out / "pages").rename(theirs)
    (out / "pages").symlink_to(theirs)
    with pytest.raises(WheelogError, match="will not overwrite it"):
        write(out, {"pages/new": b"ours"}, store)
    write(out, {"other": b"ours"}, store)
    assert tree(theirs) == {"old": b"ours"}


def test_a_file_is_read_again_only_after_it_has_changed(tmp_path, store, monkeypatch):
    out, read, read_file = tmp_path / "out", [], known_files.read_file
    write(out, {"same": b"one", "edited": b"one"}, store)
    monkeypatch.setattr(known_files, "read_file", lambda path: read.append(path) or read_file(path))
    assert Folder(out, "site", disposable=False).is_current("key", KnownFiles(store))
    assert not read

    was = (out / "edited").stat()
    while (out / "edited").stat().st_ctime_ns == was.st_ctime_ns:  # the clock of files is coarse
        (out / "edited").write_bytes(b"two")
        os.utime(out / "edited", ns=(was.st_atime_ns, was.st_mtime_ns))
    assert not Folder(out, "site", disposable=False).is_current("key", KnownFiles(store))
    assert read == [str(out / "edited")]
    assert KnownFiles(store).digest(read[0]) == digest_of(b"two")
