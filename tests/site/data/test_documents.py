"""The browser's data is plain JSON, and an update computes only what the new release touches."""

import gzip
import json

import pytest

from tests.support.archives import wheel
from tests.support.running import tree
from wheelog.site.data.documents import document, sharded

FILES = 12


@pytest.mark.parametrize("text", ["café ✓ 😀", "caf\udce9", "\\\udcff\\", '"\x00\u2028'])
@pytest.mark.parametrize("write", [document, sharded])
def test_any_text_comes_back_from_data_that_is_valid_utf8(write, text):
    [data] = write("paths", {text: [text]}).values()
    assert json.loads(gzip.decompress(data).decode()) == {text: [text]}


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
