"""An update computes only the browser data that the new release touches."""

import pytest

from tests.support.archives import wheel
from tests.support.running import tree

FILES = 12


@pytest.mark.parametrize("window", [(), ("--last", "32")])
def test_an_update_renews_few_weaves_and_segments_and_equals_a_cold_build(dist, wheelog, window):
    def generate(out, *flags):
        wheelog("generate", "demo", "--find-links", dist, "--jobs", "1", "--out", out, *window, *flags)
        return tree(wheelog.folder / out / "demo/data")

    for number in range(41):  # each release adds a line to one file
        files = {
            f"demo/f{at}.txt": "".join(f"w{n}\n" for n in range(at, number + 1, FILES)) for at in range(FILES)
        }
        wheel(dist, f"1.{number}", files)
    before = generate("out", "--versions", "<1.40")
    after = generate("out")
    new = after.keys() - before.keys()
    ends = 2 if window else 1
    segments = {name.partition("/")[0] for name in after if name.startswith("words-")}
    assert 0 < len({name.partition("/")[0] for name in new} & segments) <= ends < len(segments)
    # At each end: the changed file, METADATA and RECORD.
    assert 3 <= sum(name.startswith("unlisted/") for name in new) <= 3 * ends
    assert generate("cold", "--cache-dir", "empty") == after
