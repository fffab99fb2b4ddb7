import os
import re
import shutil
import time
from contextlib import contextmanager

from tests.support.archives import small_history
from tests.support.running import tree
from wheelog.cache.opening import lock_of, store_path
from wheelog.runtime.locks import exclusive


def test_info_and_prune(dist, index, wheelog):
    assert "holds 0 B" in wheelog("cache", "info").out
    for name in ("demo", "other"):
        small_history(dist, name=name)
        wheelog("diff", name, "1.0", "2.0")
    assert re.search(r"\n  demo .* KB \(archives .*, stores .*, listings", wheelog("cache", "info").out)
    theirs = {"notes.txt": b"mine", "archives/demo/mine.whl": b"mine", "stores/mine.sqlite": b"mine"}
    for name, data in theirs.items():
        (wheelog.cache / name).write_bytes(data)
    whole = tree(wheelog.cache)
    assert "Nothing to remove" in wheelog("cache", "prune").out
    assert tree(wheelog.cache) == whole

    long_ago = time.time() - 40 * 24 * 3600
    for name in whole:
        os.utime(wheelog.cache / name, (long_ago, long_ago))
    wheelog("diff", "demo", "1.0", "2.0", "--offline")  # a use keeps all that belongs to the package
    wheelog("cache", "prune")
    assert whole.keys() - tree(wheelog.cache).keys() == {
        name for name in whole if "other" in name and not name.endswith(".lock")
    }

    ours = {name: len(data) for name, data in tree(wheelog.cache).items() if name not in theirs}
    limit = sum(size for name, size in ours.items() if not name.startswith("archives/"))
    assert re.match(r"Removed .* \(archives [^,]*\)\n", wheelog("cache", "prune", "--max-size", limit).out)
    wheelog("diff", "demo", "1.0", "2.0", "--offline")  # the store has what the archives held
    wheelog("cache", "prune", "--max-size", "1")
    assert {name: data for name, data in tree(wheelog.cache).items() if data} == theirs


@contextmanager
def build_between_two_packages(dist, wheelog):
    """Yield a run of `build aaa bbb` on an old cache. It waits before `bbb` until the block ends."""
    for name in ("aaa", "bbb"):
        small_history(dist, name=name)
    wheelog("build", "aaa", "bbb")
    long_ago = time.time() - 31 * 24 * 3600
    for name in tree(wheelog.cache):
        os.utime(wheelog.cache / name, (long_ago, long_ago))
    with exclusive(lock_of(store_path(wheelog.cache, "bbb")), "bbb"):
        build = wheelog.start("build", "aaa", "bbb")
        assert any(b"the cache of bbb" in line for line in build.stderr)
        yield build


def test_prune_waits_for_a_build(dist, index, wheelog):
    with build_between_two_packages(dist, wheelog) as build:
        whole = tree(wheelog.folder / "site")
        prune = wheelog.start("cache", "prune")
        assert b"the cache of a site" in prune.stderr.readline()
    for run in (build, prune):
        errors = run.communicate()[1]
        assert run.returncode == 0, errors
    assert tree(wheelog.folder / "site") == whole
    wheelog("build", "aaa", "bbb", "--offline")  # what the build used is still there


def test_a_site_does_not_lose_a_package_whose_pages_are_deleted_meanwhile(dist, index, wheelog):
    with build_between_two_packages(dist, wheelog) as build:
        whole = tree(wheelog.folder / "site")
        shutil.rmtree(*wheelog.cache.glob("pages/*/docs/aaa"))
    assert b"aaa was deleted while wheelog ran" in build.communicate()[1]
    assert (build.returncode, tree(wheelog.folder / "site")) == (1, whole)
