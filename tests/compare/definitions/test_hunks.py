from wheelog.compare.definitions.hunks import definition_hunks
from wheelog.model.definitions import Location


def hunks(old_lines, old, new_lines, new):
    sides = [lines and Location("a.f", "a.py", lines) for lines in (old_lines, new_lines)]
    return [[hunk.header, *hunk.lines] for hunk in definition_hunks(sides[0], old, sides[1], new)]


def test_no_hunk_spans_what_lies_between_two_parts():
    assert hunks(((1, 2), (4, 5)), b"a\nb\n-\nc\nd\n", ((2, 3), (6, 7)), b"-\na\nB\n-\n-\nc\nD") == [
        ["@@ -1,2 +2,2 @@", " a", "-b", "+B"],
        ["@@ -4,2 +6,2 @@", " c", "-d", "+D"],
    ]


def test_a_side_that_lacks_the_definition():
    assert hunks(None, b"", ((2, 3),), b"-\na\nb\n") == [["@@ -0,0 +2,2 @@", "+a", "+b"]]
    assert hunks(((2, 2),), b"-\na\n", None, b"") == [["@@ -2 +0,0 @@", "-a"]]
