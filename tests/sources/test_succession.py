"""Which release each one is compared with."""

import pytest

import wheelog as library
from tests.support.archives import sdist
from tests.support.trees import publish, upload_on


def previous(index, tmp_path, **settings):
    listed = library.log("demo", index_url=index.url, cache_dir=tmp_path / "cache", **settings).releases
    return " ".join(f"{one.previous}>{one.version}" for one in listed if one.previous)


# Each release is version:day, with "!" for one that cannot be read.
@pytest.mark.parametrize(
    ("uploads", "settings", "pairs"),
    [
        ("1.0:0 1.1:5 2.0:9", {}, "1.0>1.1 1.1>2.0"),
        ("1.0:0 1.1:9 2.0:5", {}, "1.0>1.1 1.0>2.0"),
        ("1.0:0 1.1:5.99 2.0:5", {}, "1.0>1.1 1.1>2.0"),
        ("1.0:0 1.1:6 2.0:5", {}, "1.0>1.1 1.0>2.0"),
        ("1.0:8 1.1:9 2.0:0", {}, "1.0>1.1 1.1>2.0"),
        ("1.0:0 1.1:4 1.2:9 2.0a1:2 2.0:6", {}, "1.0>1.1 1.1>1.2 1.0>2.0a1 2.0a1>2.0"),
        ("1.0:0 1.1:4 1.2:9 2.0a1:2 2.0:6", {"no_pre": True}, "1.0>1.1 1.1>1.2 1.1>2.0"),
        ("1.0:0 1.1:4 2.0:2! 2.1:6", {}, "1.0>1.1 1.0>2.1"),
        ("1.0:0! 1.1:4 2.0:2", {}, "1.1>2.0"),
        ("1.0:0 1.1:2 1.2:4", {"versions": "!=1.1"}, "1.0>1.2"),
        ("1.0:0 1.1:2 1.2:4", {"last": 2}, "1.1>1.2"),
        ("1.0:0 1.1:9 2.0:5", {"last": 2}, "1.0>2.0"),
        ("1.0:0 1.1:9 2.0:5", {"last": 1}, ""),
        ("1.0:0 1.1:2! 1.2:9 2.0:5", {"last": 2}, "1.0>2.0"),
        ("1.0:0 1.1:9 2.0:5! 2.1:7", {"versions": ">1.0"}, "1.0>2.1"),
    ],
)
def test_the_previous_release(index, tmp_path, uploads, settings, pairs):
    for version, day in (upload.split(":") for upload in uploads.split()):
        path = publish(index, version, float(day.rstrip("!")))
        if day.endswith("!"):
            path.write_text("not an archive")
    assert previous(index, tmp_path, **settings) == pairs


def test_a_release_is_as_old_as_its_first_file(index, tmp_path):
    for version, day in (("1.0", 0), ("1.1", 90), ("2.0", 5)):
        publish(index, version, day)
    upload_on(index, sdist(index.folder, "1.1", {}), 2)
    assert previous(index, tmp_path) == "1.0>1.1 1.1>2.0"


def test_a_backport_does_not_change_which_file_a_later_version_takes(index, tmp_path):
    for version, day, pythons in (("1.0", 0, [310]), ("1.1", 9, [311]), ("2.0", 5, [310, 311])):
        for python in pythons:
            publish(index, version, day, tag=f"cp{python}-cp{python}-manylinux2014_x86_64")
    *_, newest = library.releases("demo", index_url=index.url, cache_dir=tmp_path / "cache").releases
    assert "cp310" in newest.filename
