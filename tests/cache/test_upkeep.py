import os
import re
import time

from tests.support.archives import small_history
from tests.support.running import tree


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
