"""Version order, and which file stands for a release."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.version import Version

from wheelog.config.settings import Settings
from wheelog.model.errors import WheelogError
from wheelog.model.releases import Artifact
from wheelog.sources.filenames import parse_filename
from wheelog.sources.selection import choose_releases, filter_releases
from wheelog.sources.versions import find_version, order_versions

PEP_440 = st.from_regex(
    r"([12]!)?[0-3](\.[0-3]){0,2}((a|b|rc)[12])?(\.post1)?(\.dev1)?(\+x)?", fullmatch=True
)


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


@given(st.text("demo-_.10pywhltargz/", max_size=25), st.sampled_from([".whl", ".tar.gz", ".egg", ""]))
def test_a_parsed_version_is_a_safe_folder_name(stem, suffix):
    parsed = parse_filename(f"demo-{stem}{suffix}", "demo")
    assert parsed is None or (parsed.version[0].isalnum() and "/" not in parsed.version)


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
    ],
)
def test_artifact_choice(settings, chosen, others):
    [release] = releases([f"demo-1.0{ending}" for ending in (*others.split(), chosen)], **settings)
    assert release.artifact.filename == f"demo-1.0{chosen}"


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
