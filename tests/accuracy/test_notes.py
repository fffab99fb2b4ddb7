"""The judge of notes must be able to say no."""

import pytest

from tests.accuracy.notes import judge, spelled
from wheelog.model.notes import AuthorNote

TEXTS = {"CHANGES.md": ["## 1.0.1", "- later fix", "## 1.0", "- first words", "## 1.0rc1", "- early try"]}


@pytest.mark.parametrize(
    ("version", "text", "verdict"),
    [
        ("1.0.0", "- first words", "right"),
        ("1.0.0", "- later fix", "wrong"),
        ("1.0.0", "- first words\n## 1.0rc1\n- early try", "wrong"),
        ("1.0.0", None, "missed"),
        ("0.9", None, "none"),
    ],
)
def test_verdicts(version, text, verdict):
    note = text and AuthorNote(version, "CHANGES.md", "markdown", "", text)
    assert judge(note, version, [spelled("1.0.1"), spelled("1.0rc1")], TEXTS)[0] == verdict
