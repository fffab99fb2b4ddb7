"""The recall benchmark must be able to fail."""

from types import SimpleNamespace

import pytest

from tests.accuracy.recall import Score, meets_targets, refuted, right_lines, run
from tests.accuracy.upgrades import Case
from tests.support.upgrades import write_files

APP = "import lib\nlib.works()\nlib.fails(\n    1,\n)\nlib.works()"


def test_a_run_gives_the_right_lines_and_refutes_a_claim_on_one_that_worked(tmp_path):
    project = write_files(tmp_path / "project", {"app.py": APP})
    site = write_files(tmp_path / "site", {"lib.py": "def works(): ...\ndef fails(x): x.nothing"})
    app = project / "app.py"
    outcome = run(project, {"lib": site}, [app])
    assert outcome["kinds"][0] == "AttributeError"
    assert right_lines(Case("", "", "", APP), outcome, [project], []) == {(app, 3), (app, 4), (app, 5)}
    claims = [(SimpleNamespace(line=line, code="", user=None), (app, line)) for line in (2, 4, 6)]
    assert [one.line for one in refuted(claims, outcome)] == [2]


@pytest.mark.parametrize(
    ("breaking", "peer", "false", "is_met"),
    [(3, 3, [], True), (2, 0, [], False), (3, 4, [], False), (4, 0, ["app.py:1"], False)],
)
def test_targets(breaking, peer, false, is_met):
    scores = [
        Score("TypeError", True, "breaking" if at < breaking else "unsure", at < peer, false, 0)
        for at in range(4)
    ]
    assert meets_targets(scores) == is_met
