"""The review of a seeded project agrees with running its tests. Set REVIEW_SEEDS to try more seeds."""

import os

import pytest

from tests.support.archives import wheel
from tests.support.projects import LAYOUTS, failures, make_project
from tests.support.upgrades import review, write_files


@pytest.mark.parametrize("seed", range(int(os.environ.get("REVIEW_SEEDS", "1"))))
@pytest.mark.parametrize("layout", LAYOUTS)
def test_what_newly_fails_has_an_impact_and_what_runs_has_no_break(tmp_path, layout, seed):
    project = make_project(layout, seed, size=40)
    for (name, version), files in project.packages.items():
        wheel(tmp_path / "dist", version, files, name=name)
        write_files(tmp_path / f"{name}{version}", files)
    result = review(tmp_path, "lib==1", "lib==2\nlibtypes==1", project.files, jobs=1)
    assert result.not_reviewed == ()
    assert failures(project, tmp_path / "project", [tmp_path / "lib1"]) == {}
    failed = failures(project, tmp_path / "project", [tmp_path / "lib2", tmp_path / "libtypes1"])
    assert failed

    for number, case in enumerate(project.cases):
        impacts = [one for one in result.impacts if one.path in case.files]
        library = [files.get(f"lib/m{number}.py", "") for files in project.packages.values()]
        story = "\n".join(
            [*library, *(f"# {path}\n{text}" for path, text in case.files.items()), str(impacts)]
        )
        places = [failed[path] for path in case.files if path in failed]
        if not places:
            assert not [one for one in impacts if one.category in ("breaking", "unsure")], story
        wanted = ("breaking",) if case.is_certain else ("breaking", "unsure")
        for place in places:
            assert any(one.category in wanted and place in (None, [one.path, one.line]) for one in impacts), (
                story
            )
