import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.upgrades import uv_lock
from wheelog.reviews.locks.reading import read_lock
from wheelog.reviews.plan import plan_review

A, B = (f"sha256:{digit * 64}" for digit in "ab")


def plan(old, new):
    return plan_review(*(read_lock(text.encode(), "lock", lambda name: None) for text in (old, new)))


def steps(result):
    return [tuple(pin and pin.version for pin in upgrade) for upgrade in result.upgrades]


def with_files(*files):
    wheels = ", ".join(f'{{ filename = "{name}", hash = "{digest}" }}' for name, digest in files)
    return uv_lock(("a", "1", f"wheels = [{wheels}]"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a==1.0\nb==2", "\ufeffB == 2.0.0\r\n\r\nA[extra]==1\r\na==1\r\n"),
        ("a==1; os_name=='nt' and python_version<'3.12'", "a==1; python_version<'3.12' and os_name=='nt'"),
        ("a==1", f"a==1 --hash={A}"),
        ("a==1", uv_lock(("a", "1"), ("app", "2", 'source = { virtual = "." }'))),
        (with_files(("x.whl", A), ("y.whl", B)), with_files(("x.whl", A))),
    ],
)
def test_another_spelling_is_no_change(old, new):
    assert plan(old, new).same


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        (f"a==1 --hash={A}", f"a==1 --hash={B}", "changed-hash"),
        (with_files(("x.whl", A)), with_files(("x.whl", B)), "changed-hash"),
        ("a==1", "-i https://example.org/simple\na==1", "changed-source"),
        ("a==1", "a @ git+https://example.org/a@main", "changed-source"),
    ],
)
def test_other_bytes_or_another_source_is_a_finding(old, new, kind):
    result = plan(old, new)
    assert ([one.kind for one in result.findings], result.upgrades, result.same) == ([kind], [], False)


def test_a_further_file_of_the_same_version_is_told():
    result = plan(with_files(("x.whl", A)), with_files(("x.whl", A), ("y.whl", B)))
    assert not result.same and "1 more file" in result.not_reviewed[0].reason


def test_entries_off_the_index_are_listed_with_the_reason():
    lock = "a==1\nb @ git+https://example.org/b@%s\n-e ./libs/c\nd>=2\ne @ https://example.org/e.zip\n-e .\n"
    result = plan(lock % "abc", lock % "def")
    assert {one.package: one.reason for one in result.not_reviewed} == {
        "./libs/c": "it comes from a path, ./libs/c",
        "b": "it comes from a repository, https://example.org/b; it changed from abc to def",
        "d": "it is not pinned to one version",
        "e": "it comes from an address, https://example.org/e.zip",
    }
    assert (result.same, plan(lock % "abc", lock % "abc").same) == (False, True)


def test_versions_of_one_name_pair_by_their_pythons():
    lock = "a==%s; python_version < '3.11'\na==%s; python_version >= '3.11'"
    assert steps(plan(lock % (1, 3), lock % (2, 4))) == [("1", "2"), ("3", "4")]
    assert steps(plan(lock % (1, 3), lock % (1, 4))) == [("3", "4")]
    assert steps(plan(lock % (1, 3), "a==3")) == [("1", "3")]
    assert steps(plan(lock % (1, 3), "a==3; python_version >= '3.11'")) == [("1", None)]


_MARKERS = st.sampled_from(
    ["", "; python_version < '3.11'", "; python_version >= '3.11'", "; os_name == 'nt'"]
)
_PINS = st.dictionaries(st.sampled_from("12345"), _MARKERS, max_size=3)


@given(_PINS, _PINS)
def test_every_version_that_comes_or_goes_is_in_a_step(old, new):
    found = steps(
        plan(*("\n".join(f"a=={version}{marker}" for version, marker in pins.items()) for pins in (old, new)))
    )
    assert old.keys() - new.keys() <= {before for before, _ in found} <= {*old, None}
    assert new.keys() - old.keys() <= {after for _, after in found} <= {*new, None}
    assert all(before != after for before, after in found)
