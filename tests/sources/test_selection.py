"""Version order, and which file stands for a release."""

import random
from functools import cache
from itertools import product

import pypi_simple
import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.tags import compatible_tags, cpython_tags, mac_platforms, parse_tag
from packaging.utils import canonicalize_name
from packaging.version import Version

from wheelog.config.settings import Settings
from wheelog.model.errors import WheelogError
from wheelog.model.releases import Artifact
from wheelog.sources.filenames import parse_filename
from wheelog.sources.selection import choose_releases, filter_releases
from wheelog.sources.versions import find_version, order_versions

PARTS = (
    ["", "1!"],
    ["0", "1", "10", "1.0", "1.2", "1.0.0"],
    ["", "a1", "b2", "rc1"],
    ["", ".post1"],
    ["", ".dev1"],
    ["", "+x"],
)
PEP_440 = st.sampled_from(list(map("".join, product(*PARTS))))


def releases(names, **settings):
    parsed = [(name, parse_filename(name, "demo")) for name in names]
    return choose_releases(
        [Artifact(name, one.version, one.kind, name) for name, one in parsed], Settings(**settings)
    )


@given(st.lists(PEP_440))
def test_valid_versions_follow_pep_440(spellings):
    assert [Version(version.name) for version in order_versions(spellings)] == sorted(
        set(map(Version, spellings))
    )


@given(st.lists(st.text("0123456789abcdr.-_", min_size=1, max_size=7)), st.randoms())
def test_any_versions_have_one_order(spellings, rng):
    ordered = order_versions(spellings)
    rng.shuffle(spellings)
    assert order_versions(spellings) == ordered
    assert {spelling for version in ordered for spelling in version.spellings} == set(spellings)


@given(
    st.sampled_from(["demo", "Demo", "demo-x", "demo_x", "demo.x", "demo-2"]),
    st.lists(
        st.sampled_from(["1", "1", ".0", "rc1", "b", ".post2", "-", "_", "/", "..", ".linux-i686"]),
        max_size=4,
    ),
    st.sampled_from([".tar.gz", ".zip", "-py3-none-any.whl", ".egg"]),
    st.sampled_from(["demo", "demo-x", None]),
)
def test_a_name_is_split_as_pypi_simple_does_and_its_version_is_a_safe_folder_name(stem, parts, suffix, hint):
    filename = f"{stem}-{''.join(parts)}{suffix}"
    if parsed := parse_filename(filename, hint):
        assert parsed.version[0].isalnum()
        assert "/" not in parsed.version
        if parsed.kind != "wheel":
            project, version, kind = pypi_simple.parse_filename(filename, hint)
            assert parsed == (canonicalize_name(project), version, kind if kind == "sdist" else "other")


@pytest.mark.parametrize(
    "history",
    [
        "2004a 2004b 2004b.2 2004d 2005a 2009p 2009r 2009u 2013b 2013d 2013.6 2014.1",
        "0.1-bulbasaur 0.1-charmander 0.9-doduo 0.9-ivysaur 1.0rc1 1.0 1.10",
    ],
)
def test_legacy_versions_keep_their_place(history):
    shuffled = random.Random(1).sample(history.split(), len(history.split()))
    assert [version.name for version in order_versions(shuffled)] == history.split()


def test_a_lettered_version_is_no_beta_among_its_siblings():
    assert [version.prerelease for version in order_versions(["2013b", "2013d"])] == [False, False]
    assert [version.prerelease for version in order_versions(["0.9g", "1.0b", "1.0"])] == [False, True, False]


@pytest.mark.parametrize(
    ("names", "version"),
    [
        (["demo-69.3.0-py3-none-any.whl", "demo-69.3.tar.gz"], "69.3.0"),
        (["demo-0.0.1_1-py2-none-any.whl", "demo-0.0.1-1.tar.gz"], "0.0.1.post1"),
    ],
)
def test_spellings_of_one_version_are_one_release(names, version):
    assert [(release.version, release.artifact.filename) for release in releases(names)] == [
        (version, names[0])
    ]


@pytest.mark.parametrize(
    ("settings", "chosen", "others"),
    [
        ({}, "-py3-none-any.whl", "-cp312-cp312-manylinux2014_x86_64.whl .tar.gz"),
        ({}, "-cp312-cp312-manylinux1_x86_64.whl", "-cp313-cp313-musllinux_1_2_x86_64.whl .tar.gz"),
        ({}, "-cp312-cp312-linux_x86_64.whl", "-cp39-cp39-linux_x86_64.whl -cp313-cp313t-linux_x86_64.whl"),
        ({}, "-10-py3-none-any.whl", "-9-py3-none-any.whl -py3-none-any.whl"),
        ({}, ".tar.gz", "-cp312-cp312-win_amd64.whl .zip .tar.bz2 -py2.7.egg .linux-x86_64.tar.gz"),
        ({"artifact": "sdist"}, ".zip", "-py3-none-any.whl"),
        ({"platform": "win_amd64"}, "-cp312-cp312-win_amd64.whl", "-cp312-cp312-linux_x86_64.whl"),
        ({"platform": "macosx_14_0_arm64"}, "-cp312-cp312-macosx_10_9_universal2.whl", ".tar.gz"),
        ({}, "-cp312-cp312-linux_x86_64.whl", "-py2-none-any.whl -pp3-none-any.whl .tar.gz"),
        ({}, "-py2-none-any.whl", "-cp27-cp27mu-linux_x86_64.whl .tar.gz"),
        ({}, ".tar.gz", "-pp310-pypy310_pp73-linux_x86_64.whl"),
        ({}, "-cp315-abi3.abi3t-linux_x86_64.whl", "-cp314-cp314-linux_x86_64.whl"),
        ({"platform": "macosx_10_15_x86_64"}, "-cp36-cp36m-macosx_10_6_intel.whl", ".tar.gz"),
        ({"platform": "macosx_11_0_arm64"}, ".tar.gz", "-cp36-cp36m-macosx_10_6_intel.whl"),
    ],
)
def test_artifact_choice(settings, chosen, others):
    [release] = releases([f"demo-1.0{ending}" for ending in (*others.split(), chosen)], **settings)
    assert release.artifact.filename == f"demo-1.0{chosen}"


INTERPRETERS = (
    "py2-none py3-none py2.py3-none cp27-cp27mu cp312-cp312 cp312-cp312d cp39-abi3 cp312-abi3.abi3t"
)
INTERPRETERS += " cp312-cp312t pp310-pypy310_pp73 pp3-none"
PLATFORMS = "any win_amd64 macosx_10_6_intel macosx_10_9_universal2 macosx_11_0_arm64 macosx_14_0_arm64"
PLATFORMS += " macosx_10_9_x86_64 macosx_14_0_x86_64 macosx_10_6_i386"
TAGS = st.lists(
    st.tuples(st.sampled_from(INTERPRETERS.split()), st.sampled_from(PLATFORMS.split()))
    .map("-".join)
    .filter(lambda tag: tag.endswith("-none-any") or not tag.endswith("any")),
    min_size=1,
    max_size=6,
)


@cache
def installable_on(processor):
    platforms = list(mac_platforms((12, 0), processor))
    return {*cpython_tags((3, 12), ["cp312"], platforms), *compatible_tags((3, 12), "cp312", platforms)}


@given(TAGS, TAGS, st.sampled_from(["x86_64", "arm64"]))
def test_the_chosen_wheel_is_one_that_packaging_would_install(earlier, offered, processor):
    names = [
        f"demo-{version}-{tag}.whl" for version, tags in (("1", earlier), ("2", offered)) for tag in tags
    ]
    *_, release = releases(names, platform=f"macosx_12_0_{processor}")
    if installable := [f"demo-2-{tag}.whl" for tag in offered if parse_tag(tag) & installable_on(processor)]:
        assert not release.gap
        assert release.artifact.filename in installable


@pytest.mark.parametrize("first", ["pp310-pypy310_pp73", "cp27-cp27mu", "cp313-cp313t"])
def test_an_unusual_interpreter_is_left_at_the_first_chance(first):
    names = [f"demo-{v}-{tag}-linux_x86_64.whl" for v, tag in [(1, first), (2, first), (2, "cp39-cp39")]]
    assert [release.artifact.filename for release in releases(names)] == names[::2]


def test_neighbours_stay_alike_while_they_can():
    offered = {"1": ["cp39"], "2": ["cp39", "cp312"], "3": ["cp311", "cp312"]}
    glibc = {"1": "2_17", "2": "2_24", "3": "2_17"}
    names = [f"demo-{v}-{tag}-{tag}-manylinux_{glibc[v]}_x86_64.whl" for v in offered for tag in offered[v]]
    assert [release.flavor for release in releases(names)] == [
        f"{tag} linux_x86_64 wheel" for tag in ("cp39", "cp39", "cp312")
    ]


def test_a_release_without_a_usable_file_is_a_gap():
    egg, windows = releases(["demo-1.0-py2.7.egg", "demo-2.0-cp312-cp312-win_amd64.whl"])
    assert "neither a wheel nor an sdist" in egg.gap
    assert "--platform win_amd64" in windows.gap


def test_filters():
    every = releases([f"demo-{version}.tar.gz" for version in ("1.0", "2.0b1", "2.0", "2.1", "3.0")])

    def kept(**settings):
        return [release.version for release in filter_releases("demo", every, Settings(**settings))]

    assert kept(versions="<=2.0") == ["1.0", "2.0b1", "2.0"]
    assert kept(versions="<3", no_pre=True, last=3) == ["1.0", "2.0", "2.1"]
    with pytest.raises(WheelogError, match="Widen --versions"):
        kept(versions=">9")


@pytest.mark.parametrize("typed", ["2.0.0b25", "v2.0.0B25", " 2b25 ", "2.0-beta.25"])
def test_versions_as_people_type_them(typed):
    assert find_version("demo", typed, ["1.0", "2.0.0b25"]) == "2.0.0b25"
