"""The shape of a history."""

import pytest

from wheelog.model.releases import Artifact, Release
from wheelog.model.tree import ReleaseTree


def grown(text):
    """Each word is a version, or `parent>version` where it does not follow the one before."""
    parents, last = {}, None
    for word in text.split():
        parent, forks, version = word.rpartition(">")
        parents[version], last = (parent or None) if forks else last, version
    file = Artifact("", "", "wheel", "")
    return ReleaseTree([Release(version, file) for version in parents], parents)


@pytest.mark.parametrize(
    ("history", "lines"),
    [
        ("4.2 4.2.5 4.2.6 4.2.30 4.2.5>5.0a1 5.0", {"": "4.2 4.2.5 5.0a1 5.0", "4.2.x": "4.2.6 4.2.30"}),
        ("1.3.3 1.3.4 1.3.3>1.3.5", {"": "1.3.3 1.3.5", "1.3.4": "1.3.4"}),
        ("1.0.0 1.0.1 1.0.0>1.0.2 1.0.0>2.0", {"": "1.0.0 2.0", "1.0.x": "1.0.2", "1.0.1": "1.0.1"}),
        ("1 2 1>3", {"": "1 3", "2": "2"}),
    ],
)
def test_lines_and_their_names(history, lines):
    assert {line.name: " ".join(line.versions) for line in grown(history).lines} == lines


def test_ancestors():
    tree = grown("1.0 1.1 1.2 1.1>2.0 2.1 >3.0")
    assert list(tree.ancestors("2.1")) == ["2.0", "1.1", "1.0"]
    assert [tree.common_ancestor("2.1", other) for other in ("1.2", "1.0", "3.0")] == ["1.1", "1.0", None]
    assert [one for one in tree.position if tree.leads_to(one, "2.0")] == ["1.0", "1.1", "2.0"]


def test_each_release_inherits_what_its_ancestors_did_and_no_more():
    tree = grown("1.0 1.1 1.2 1.1>1.3 1.1>2.0 >3.0 2.0>3.1")
    for version, seen in zip(tree.position, tree.inherit(list, list.copy), strict=True):
        assert seen[::-1] == list(tree.ancestors(version))
        seen.append(version)
